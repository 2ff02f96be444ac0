//! Grows vines on a baked model, once, for the highest vine number.
//!
//! | Module | Job |
//! |---|---|
//! | [`schedule`] | How much of a growth shows at a number |
//! | `host` | Footing, doors, glass, eaves and kit pieces |
//! | `roots`, `stems`, `tip`, `crawl`, `room`, `girth` | Where stems start, and how they climb, branch and share the wall |
//! | `curtains`, `leaves`, `weeds`, [`pergola`] | What grows on them and beside them |
//! | `history` | Which plants on a whole building are old |
//! | `ruin_plants`, `tree`, `windows` | What grows where a ruin lets the sky in, and through its broken glass |
//! | `paving` | Where the cracks run that weeds stand in |
//! | `gaps` | Which plants come late |
//! | `footing`, `life` | When each goes, as the building falls |
//! | [`mesh`], [`picture`] | The triangles and the leaf picture that draw it all |
//!
//! # Method
//!
//! A growth reads the bake's fields, kinds and edges, and is cached by the model, the settings and the
//! variant. Everything in it has a birth: the stem length at which it comes. One uniform reveals it.
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Doors | Each wall is scanned with rays for upright strips that are open, recessed or of a minor material | Names don't tell a door from the wall that holds it |
//! | Stems | A 9 cm ball rolls over the triangles, and the stem follows where it touches | It needs no shared edges, bridges joints, and fits through no crack |
//! | Side shoots | All stems grow in step, and each side of the model has an allowance of cover that rises with the length | Growth nests, and a wall with windows gets as much as a plain one |
//! | Leaves | Up to four a step, in layers that come as the wall round the node fills | Tips stay sparse while old growth gets deep |
//! | Ruin | Each vertex has the least life of the parts between it and its root, for the eight orders that its growth meets | The seed picks both, so no lookup is needed |
//! | Old plants | The wettest roots, 6 m apart on walls that last, get trunks that fork, start again where they are barred, and grow faster than the rest | One number still reveals all |
//! | Plants in a ruin | They are set on the heaps at a few stages, and each shows in the orders of the fall that it fits. Later falls bury them | The shader needs no heights |
//! | Far mesh | One leaf in four, enlarged. The shader shrinks the others by distance before the meshes swap | The cover stays the same, with no pop |
//!
//! Leaves, stems and timber are one surface and one shader. The workers write it in the engine's own buffer
//! format, since `add_surface_from_arrays` would take a quarter of a growth's time on the main thread.

mod crawl;
mod curtains;
mod drift;
mod footing;
mod gaps;
mod girth;
mod history;
mod host;
mod leaves;
mod life;
pub mod mesh;
mod paving;
pub mod pergola;
pub mod picture;
mod plant;
mod room;
mod roots;
mod ruin_plants;
pub mod schedule;
mod settings;
mod shown;
mod stems;
#[cfg(test)]
mod tests;
mod tip;
mod tree;
mod weeds;
mod windows;

pub use footing::Footing;
pub use host::Door;
pub use life::{LIFE_STEPS, Life};
use serde::{Deserialize, Serialize};

pub use paving::SLAB;
use pergola::Pergola;
pub use plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
pub use roots::MARKER_RANGE;
use schedule::is_born;
pub use settings::{Marker, MarkerRole, Settings, Sides, VARIANTS};
pub use shown::ShownGrowth;

use crate::bake::Site;
use crate::model::Model;
use crate::random::{Dice, mix};

/// Growth stops at this many stem nodes, which cover about 1,500 m².
pub const MAX_NODES: usize = 120_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GrowError {
    #[error(
        "there is nothing to climb: the target has no outdoor wall above the ground. Check its scale, meters_per_unit and ground, or add a root marker"
    )]
    NothingToClimb,
    #[error(
        "there is nowhere to root: doors, glass or keep-out volumes cover every wall. Make the volumes smaller, or add a root marker"
    )]
    AllKeptClear,
    #[error("find_roots is off, and no root marker is near a wall. Add one, or turn it on")]
    NoRoots,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub vines: Plants,
    pub weeds: Plants,
    pub pergolas: Vec<Pergola>,
    pub doors: Vec<Door>,
    /// The stem length at which the budget of nodes was reached, and that budget.
    pub cut_off: Option<(f32, usize)>,
    /// The root markers that found no place.
    pub lost_markers: Vec<usize>,
}

/// `site` is from the bake of `model`.
pub fn grow(
    model: &Model,
    site: &Site,
    settings: &Settings,
    footing: Option<Footing>,
) -> Result<Growth, GrowError> {
    let key = mix(u64::from(settings.variant));
    let (drift, mut dice) = (drift::Drift::new(key), Dice::new(key));
    let host = host::Host::new(model, site, settings);
    let (spots, lips) = rayon::join(|| host::Spots::new(&host), || host::Lips::new(&host));
    let (roots, lost_markers) = roots::find(&host, &spots, settings, &drift, &mut dice);
    let is_paved = settings.weeds
        && settings.finds_roots
        && spots.all.iter().any(|spot| spot.is_paving && spot.is_allowed);
    if roots.is_empty() && !is_paved {
        let walls = || spots.all.iter().filter(|spot| spot.normal.y.abs() < host::WALL_SLOPE);
        return Err(match walls().next() {
            _ if !settings.finds_roots => GrowError::NoRoots,
            Some(_) if walls().all(|spot| !spot.is_allowed) => GrowError::AllKeptClear,
            _ => GrowError::NothingToClimb,
        });
    }
    // A kit's stems must meet those of the next piece in time.
    let is_kit_piece = model.stacking.is_some() || host.front.is_some();
    let roots = if is_kit_piece {
        roots
    } else {
        history::thin_out(&host, roots, settings.density, footing, &mut dice)
    };
    let gaps = (!is_kit_piece).then(|| gaps::Gaps::new(&drift, &roots));
    let room_at = |leaf_size: f32| room::Room::new(&host, &spots, settings.density, leaf_size);
    let mut grow_at = |factor: f32| {
        let (room, leaf_size) = (room_at(settings.leaf_size * factor), settings.leaf_size * factor);
        let curtains = curtains::Curtains::new(&host, &lips, settings, &drift, &mut dice);
        (stems::grow(&host, room, curtains, &roots, settings, &drift, &mut dice), leaf_size)
    };
    let grow_stems = || {
        if is_kit_piece {
            return grow_at(1.0);
        }
        let trunks = settings.reach * roots.iter().filter_map(|root| root.old_length).sum::<f32>();
        let factor = settings.likely_enlargement(room_at(settings.leaf_size).allowance(), trunks);
        let grown = grow_at(factor);
        let nodes = grown.0.stems.iter().map(|stem| stem.nodes.len()).sum();
        settings.further_enlargement(factor, nodes).map_or(grown, grow_at)
    };
    let grow_weeds = || {
        let (everywhere, dice) = (settings.finds_roots, &mut Dice::new(key + 1));
        let has_soil = model.stacking.is_none_or(|stacking| !stacking.is_raised());
        (settings.weeds && has_soil).then(|| {
            let mut beds = weeds::beds(&host, &spots, &lips, &roots, everywhere, &drift, dice);
            gaps.iter().for_each(|gaps| weeds::postpone(&mut beds, gaps));
            let mut weeds = weeds::grow(&host, &beds, footing, dice);
            if let Some(footing) = footing.filter(|_| everywhere && !is_kit_piece) {
                ruin_plants::grow(&host, footing, dice, &mut weeds);
            }
            girth::thicken(&mut weeds.stems);
            weeds
        })
    };
    let ((stems::GrownStems { mut stems, room, cut_off }, leaf_size), weeds) =
        rayon::join(grow_stems, grow_weeds);
    footing.iter().for_each(|footing| footing.settle_stems(&mut stems));
    let bare_wood = leaves::bare_wood(&stems, &drift);
    let setter =
        leaves::Setter { host: &host, room: &room, drift: &drift, bare_wood, leaf_size, key };
    let (mut leaves, of_stems) = setter.leaves(&stems);
    let (counts, leafy_ends): (Vec<usize>, Vec<usize>) = of_stems.into_iter().unzip();
    gaps.iter().for_each(|gaps| gaps.postpone(&mut stems, &mut leaves, &counts));
    girth::prune(&mut stems, leafy_ends);
    let pergolas = match settings.pergolas {
        true => pergola::build(&host, &drift, settings.leaf_size, &mut Dice::new(key + 2)),
        false => Vec::new(),
    };
    let (mut vines, mut weeds) = (Plants { stems, leaves }, weeds.unwrap_or_default());
    if let Some(footing) = footing.filter(|_| !is_kit_piece) {
        windows::enter(footing, leaf_size, &mut dice, &mut vines);
    }
    [&mut vines, &mut weeds].into_iter().for_each(Plants::round);
    let cut_off = cut_off.map(|length| (length, settings.node_budget()));
    Ok(Growth { vines, weeds, pergolas, doors: host.doors, cut_off, lost_markers })
}

/// The doors that vines keep clear of, if no marker says otherwise.
pub fn find_doors(model: &Model, site: &Site) -> Vec<Door> {
    host::Host::new(model, site, &Settings::default()).doors
}

/// The share of `points` that lie in front of the model's glass or in its doorways, and how many of
/// those it has.
pub(crate) fn blocking(
    model: &Model,
    site: &Site,
    settings: &Settings,
    points: &[glam::Vec3],
) -> (f32, usize) {
    let host = host::Host::new(model, site, settings);
    let count = points.iter().filter(|&&point| !host.is_allowed(&[point])).count();
    let has_glass = site.faces.iter().any(|face| face.window.is_some());
    (count as f32 / points.len().max(1) as f32, host.doors.len() + usize::from(has_glass))
}

/// How much of a growth shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    /// The longest stem's length in meters.
    pub grown: f32,
    /// The building's.
    pub order: usize,
    pub missing: f32,
    pub has_rubble: bool,
}

impl From<f32> for Stage {
    /// On a whole building.
    fn from(grown: f32) -> Stage {
        Stage { grown, order: 0, missing: 0.0, has_rubble: true }
    }
}

impl Plants {
    /// The nodes of each stem that shows.
    pub fn stems_at(&self, stage: impl Into<Stage>) -> impl Iterator<Item = &[Node]> {
        let stage @ Stage { grown, .. } = stage.into();
        let shows = move |node: &Node| is_born(node.birth, grown) && node.life.lasts(stage);
        let shown =
            self.stems.iter().map(move |stem| &stem.nodes[..stem.nodes.partition_point(shows)]);
        shown.filter(|nodes| nodes.len() > 1)
    }

    pub fn leaves_at(&self, stage: impl Into<Stage>) -> impl Iterator<Item = &Leaf> {
        let stage @ Stage { grown, .. } = stage.into();
        self.leaves
            .iter()
            .filter(move |leaf| grown > 0.0 && leaf.birth < grown && leaf.life.lasts(stage))
    }
}
