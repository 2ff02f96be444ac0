//! One analysis of a model into parts, which drives both its ruin and its assembly.
//!
//! | Module | Job |
//! |---|---|
//! | `zones`, `authored`, `sorting` | Which triangles stay together as they are, and which are cut |
//! | `budget` | How many triangles may be added |
//! | `cut` | Cuts walls along courses and roofs into patches, and closes each piece |
//! | `panes` | When each pane shatters |
//! | `plan`, `entrance`, `chimneys`, `interior` | What is indoors, the way in, and the stacks and floors of a hollow model |
//! | `aftermath`, `remains` | Works out the heaps and the pieces that hang or lie; and what is kept of those |
//! | `debris` | Rafters, and the meshes of heaps and stones |
//! | `fate` | What rests on what, when each part goes, and when each flies |
//! | `collapse` | What a hit brings down |
//! | `ruin`, `roof_points` | What is kept for queries, and what each part keeps dry |
//!
//! # Method
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Cells | Each course, and the roof, is the Voronoi diagram of sites on its own surface | Joints run across a wall whichever way it faces, and its two sides get the same ones |
//! | Cutting | Triangles are clipped in doubles, and get a vertex wherever another ends on their sides. Small ones go whole to one cell | T-junctions would show as pinholes |
//! | Block size | It is searched for until the cut fills its budget. Each try is judged by closing one patch in seven | Closing is most of a cut's time |
//! | Thickness | A ball is pushed inward from each corner of a patch, until it is free or wedged | It needs no closed mesh, and finds the middle of a solid wall |
//! | Closing | Each loop of a patch's outline gets a rim and a lining. A closure that would hide the outside is tried deeper, then thinner, and its last such faces are dropped | A closed surface shows a front face from every side, however tangled it is |
//! | Rafters | Planes are fitted to the roof's heights, seen from above | Modeled tiles have no useful normals |
//! | Supports | Parts touch where they share a small voxel. They are ranked from the ground up, and a part needs an earlier one on each side that has any | No two parts hold each other, and no beam hangs by one end |
//! | Orders | Each part has a time, cut short by its supports. The walls' pace is searched for until about half is gone and the outline has changed | Any model ends as a ruin, neither whole nor flat |
//! | Spans | Each part has the octagon, seen from above, through which its load reaches the ground. One too far from that falls, as does a beam whose middle is outside what still touches it | Contacts alone would let a wall corbel out without end |
//! | Plan | A lattice along the walls. Rays from each node tell outdoors from a room, and a room from a hollow | It needs no closed mesh |
//! | Chimneys | A narrow cluster of masonry that has roof round its foot, over a hollow, gets a stack down to the floor | Models only stand them on the roof, so they would fall with it |
//! | Way in | The cheapest straight passage, by the area in it. Its parts become fittings, which hold nothing up | The wall over it stands, as over a door |
//! | Interior | Storeys are voted for by the windows. Each member goes a while after the sky has reached it | It holds nothing of the model up, so it can be added last |
//! | Aftermath | Fallen volume is poured on the plan and slides to its angle of rest, at four values of `missing`. Pieces turn on a hinge until they meet something, and are then laid on the heap | It is a plain function of when each part goes, so any set of fallen parts can be given to it |
//! | Rubble | One height field and a set of stones, which the vertex shader lifts by the order's heights | One fixed mesh serves all 32 orders |
//!
//! Added faces are in the user's own surfaces, so they cost no draw call and have the same material. They
//! are stored as a point, which only our shader unfolds, and a second run of LODs leaves them out while nothing has gone.
//! The first LOD of a ruin leaves out the stones, and the smallest of them.
//! No triangle spans two parts, so the vertex shader can collapse or move each by its number.

mod aftermath;
mod authored;
mod budget;
mod chimneys;
mod collapse;
mod cut;
mod debris;
mod entrance;
mod fate;
mod interior;
mod panes;
mod plan;
mod remains;
mod roof_points;
mod ruin;
mod sorting;
#[cfg(test)]
mod tests;
mod zones;

pub use aftermath::{AddedDebris, LATEST_SKY, NodeDebris};
pub use budget::TRIANGLE_BUDGET;
pub(crate) use collapse::Collapse;
pub(crate) use debris::Rubble;
pub use fate::{Flight, NEVER, ORDERS, order_of};
use glam::Vec3;
pub(crate) use panes::{SHATTERINGS, shattering};
pub use remains::{Aftermath, BEND_LENGTH, Grounds, HINGE_SPAN, Pose, STAGES};
pub use ruin::{Ruin, SkinFace};
use serde::{Deserialize, Serialize};
use sorting::Sorting;
pub use sorting::Uncut;

use crate::math::Bounds;
use crate::mesh::{Regions, Shape};
use crate::model::Model;
use crate::progress::Progress;
use crate::surface::Labels;
use crate::surface::{Kind, Windows};
use crate::weather::GroundHeights;

/// The share of the budget for cutting. Rafters, stacks and then the interior may take these shares of the rest.
const CUT_SHARE: f32 = 0.43;
const RAFTER_SHARE: f32 = 0.17;
const STACK_SHARE: f32 = 0.03;
const INTERIOR_SHARE: f32 = 0.42;
/// A model whose walls are under this share of it is built of loose stones or logs.
const LEAST_WALLS: f32 = 0.1;

/// What a part does in the building. Those listed first hold the later ones up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Wall,
    Rafter,
    Roof,
    Trim,
    Pane,
}

/// Whether something other than its class decides when a part goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lifetime {
    Usual,
    Authored,
    Protected,
}

/// A part lies within one piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub piece: u32,
    pub class: Class,
    pub lifetime: Lifetime,
    /// Whether it is all of its node, but for the glass.
    pub is_node: bool,
    /// Whether its piece was hidden at the bake.
    pub is_hidden: bool,
    /// Whether it was added to a hollow model.
    pub is_interior: bool,
    /// Whether it is of a chimney that has a stack, or of that stack.
    pub is_chimney: bool,
    /// Whether snow is most of what shows of it. That leaves nothing of its own color.
    pub is_snow: bool,
    /// Whether the model has its back as well as its front.
    pub(crate) is_two_faced: bool,
    /// Whether rubble lies on it.
    pub is_floor: bool,
    /// Whether no hit breaks it.
    pub is_protected: bool,
    /// Whether it is in the way in.
    pub is_in_passage: bool,
    /// For a pane, the set of times at which it shatters.
    pub shattering: Option<u8>,
    pub kind: Kind,
    /// Of the user's triangles in it, in m².
    pub area: f32,
    /// In m³: its area times the usual thickness of its kind.
    pub volume: f32,
    /// The mean of its outer faces.
    pub normal: Vec3,
    pub bounds: Bounds,
    pub center: Vec3,
    /// Level, and toward the outdoors. For a rafter that is downhill.
    pub front: Vec3,
    /// The user's triangle that has the most of it.
    pub(crate) donor: u32,
}

/// What a facet shows. `shaders/baked.gdshaderinc` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash, Serialize, Deserialize)]
pub enum Finish {
    /// The user's own surface.
    Skin,
    /// An added face in the user's material.
    Lining,
    /// The rough inside of a break.
    Core,
    Timber,
}

/// What an added face is made of. `shaders/core.gdshaderinc` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stuff {
    /// What its finish and its source say, with the source's own picture.
    Own,
    /// The same in the source's mean color.
    Bare,
    InnerWall,
    Boards,
    Slab,
    Rebar,
    Heap,
}

/// A triangle of a part, counterclockwise seen from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facet {
    pub points: [Vec3; 3],
    /// The user's triangle that it was cut from, or that it takes its material from.
    pub source: u32,
    pub part: u32,
    pub finish: Finish,
    pub stuff: Stuff,
    /// An added face has the picture that its source has round the second point at the first.
    pub anchor: [Vec3; 2],
}

pub(crate) struct Parts {
    pub ruin: Ruin,
    pub facets: Vec<Facet>,
    pub rubble: Vec<debris::Rubble>,
    /// For each of the user's triangles, its shell if that is a small one.
    pub small_shells: Vec<Option<u32>>,
    pub uncut: Vec<(usize, Uncut)>,
    /// How many of the added triangles are rafters and rubble.
    pub debris_count: usize,
}

/// What every step reads.
#[derive(Clone, Copy)]
pub(crate) struct Building<'a> {
    pub shape: &'a Shape<'a>,
    pub kinds: &'a [Kind],
    pub swatches: &'a [u32],
    pub is_palette: &'a [bool],
    /// For each swatch.
    pub is_snow: &'a [bool],
    pub regions: &'a Regions,
    pub labels: &'a Labels,
    pub windows: &'a Windows,
    pub ground: &'a GroundHeights,
}

impl Facet {
    fn added(points: [Vec3; 3], source: u32, part: u32, finish: Finish, at: [Vec3; 2]) -> Facet {
        Facet { points, source, part, finish, stuff: Stuff::Own, anchor: at }
    }

    /// Its normal times its area.
    pub fn vector(&self) -> Vec3 {
        let [a, b, c] = self.points;
        (b - a).cross(c - a) / 2.0
    }

    pub fn center(&self) -> Vec3 {
        self.points.iter().sum::<Vec3>() / 3.0
    }
}

impl Part {
    pub fn role(&self) -> &'static str {
        let names = match self.is_interior {
            true => ["partition", "beam", "floor", "", ""],
            false => ["wall", "rafter", "roof", "trim", "pane"],
        };
        let is_wall = self.is_in_passage && self.class == Class::Trim && self.kind.is_mineral();
        names[if is_wall { 0 } else { self.class as usize }]
    }

    /// Whether it was torn from a wall or a roof of metal.
    fn is_sheet(&self) -> bool {
        self.kind == Kind::Metal && matches!(self.class, Class::Wall | Class::Roof)
    }

    pub(crate) fn bounds_of(parts: &[Part], chosen: &[usize]) -> Bounds {
        Bounds::of(chosen.iter().flat_map(|&at| [parts[at].bounds.min, parts[at].bounds.max]))
    }

    /// The user's wish for it, from −1 (it stays) to 1 (it goes early).
    pub(crate) fn bias(&self, model: &Model) -> f32 {
        match self.lifetime {
            Lifetime::Protected => -1.0,
            _ if self.is_floor => -1.0,
            _ if model.pieces[self.piece as usize].orders.is_protected => -1.0,
            _ => model
                .volumes
                .iter()
                .map(|volume| volume.ruin * volume.weight(self.center))
                .sum::<f32>()
                .clamp(-1.0, 1.0),
        }
    }

    fn new(piece: u32, class: Class, lifetime: Lifetime) -> Part {
        Part {
            piece,
            class,
            lifetime,
            is_node: false,
            is_hidden: false,
            is_interior: false,
            is_chimney: false,
            is_snow: false,
            is_two_faced: false,
            is_floor: false,
            is_protected: false,
            is_in_passage: false,
            volume: 0.0,
            normal: Vec3::Y,
            shattering: None,
            kind: Kind::Wood,
            area: 0.0,
            bounds: Bounds::EMPTY,
            center: Vec3::ZERO,
            front: Vec3::Z,
            donor: 0,
        }
    }
}

impl Parts {
    /// The number of the record that follows those of the parts.
    pub fn opening(&self) -> usize {
        self.ruin.parts.len()
    }

    pub fn new(building: Building, progress: &Progress) -> Option<Parts> {
        let (soup, mut sorting) = (&building.shape.soup, Sorting::new(building));
        let budget = budget::budget(soup, &sorting.shells);
        let (cut::Cut { mut parts, mut facets, block }, (plan, floors)) = rayon::join(
            || cut::cut(building, &mut sorting, (budget * CUT_SHARE) as usize),
            || plan::Plan::new(building),
        );
        progress.advance(0.15)?;
        let mut cut_count = facets.len();
        let room = |facets: &[Facet], share: f32| {
            let left = (soup.triangles.len() + budget as usize).saturating_sub(facets.len());
            (left.min((budget * (1.0 - CUT_SHARE)) as usize) as f32 * share) as usize
        };
        debris::add_rafters(
            building,
            &sorting,
            room(&facets, RAFTER_SHARE),
            &mut parts,
            &mut facets,
        );
        measure(building, &mut parts, &facets);
        let block = stack_loose_parts(&mut parts).map_or(block, |own| own.min(block));
        keep_floors(&mut parts, &facets, floors);
        if soup.model.stacking.is_none() {
            let room = room(&facets, STACK_SHARE);
            chimneys::add_stacks(building, (&plan, &sorting.zones), room, &mut parts, &mut facets);
        }
        let entrances = entrance::choose(building, &plan, &mut parts, &facets);
        cut_count -= entrance::remove_bars(&entrances, &mut facets);
        panes::choose_shatterings(building, &mut parts);
        progress.advance(0.03)?;
        let mut ruin = Ruin::new(building, parts, &facets, block);
        progress.advance(0.08)?;
        interior::add(
            building,
            (&plan, &entrances),
            room(&facets, INTERIOR_SHARE),
            &mut ruin,
            &mut facets,
        );
        if budget > 0.0 {
            aftermath::add(&mut ruin, plan, entrances, soup.model.stacking.is_some());
        }
        ruin.finish(building, block);
        progress.advance(0.04)?;
        let left = ((budget * (1.0 - CUT_SHARE)) as usize).saturating_sub(facets.len() - cut_count);
        let rubble = debris::rubble(building, &mut ruin, left);
        let debris_count = facets.len() - cut_count + rubble.len();
        let Sorting { small_shells, uncut, .. } = sorting;
        Some(Parts { ruin, facets, rubble, small_shells, uncut, debris_count })
    }
}

/// Takes the small parts for blocks of wall, if the model has hardly any others. Gives their length then.
fn stack_loose_parts(parts: &mut [Part]) -> Option<f32> {
    let area_of = |class: Class| {
        parts.iter().filter(|own| own.class == class).map(|own| own.area).sum::<f32>()
    };
    let is_loose = area_of(Class::Wall) < LEAST_WALLS * area_of(Class::Trim);
    let is_block = |part: &&mut Part| {
        is_loose && part.class == Class::Trim && part.lifetime == Lifetime::Usual
    };
    let mut heights = Vec::new();
    for part in parts.iter_mut().filter(is_block) {
        part.class = Class::Wall;
        heights.push(part.bounds.size().y);
    }
    heights.sort_by(f32::total_cmp);
    heights.get(heights.len() / 2).map(|height| (height / cut::COURSE).max(0.1))
}

/// Rubble lies on these of the user's triangles, so they never go.
fn keep_floors(parts: &mut [Part], facets: &[Facet], mut floors: Vec<usize>) {
    floors.sort_unstable();
    for facet in facets.iter().filter(|facet| facet.finish == Finish::Skin) {
        let part = &mut parts[facet.part as usize];
        if part.lifetime == Lifetime::Usual
            && floors.binary_search(&(facet.source as usize)).is_ok()
        {
            part.is_floor = part.bounds.max.y < facet.center().y + 0.3;
        }
    }
}

/// Fills in what follows from each part's facets.
fn measure(building: Building, parts: &mut [Part], facets: &[Facet]) {
    #[derive(Clone, Default)]
    struct PartSums {
        weight: f32,
        moment: Vec3,
        facing: Vec3,
        skin: Vec3,
        largest: f32,
    }
    let mut sums = vec![PartSums::default(); parts.len()];
    for facet in facets.iter().filter(|facet| matches!(facet.finish, Finish::Skin | Finish::Timber))
    {
        let (part, sums) = (&mut parts[facet.part as usize], &mut sums[facet.part as usize]);
        let (source, area) = (facet.source as usize, facet.vector().length().max(1e-12));
        let shown = 0.01 + building.shape.openness[source];
        part.bounds.extend(facet.points);
        sums.weight += area;
        sums.moment += facet.center() * area;
        sums.facing += facet.vector() * shown;
        if facet.finish == Finish::Skin {
            part.area += area;
            sums.skin += facet.vector();
        }
        if area * shown > sums.largest {
            (sums.largest, part.donor) = (area * shown, facet.source);
        }
    }
    let middle = building.shape.soup.bounds.center();
    for (part, sums) in parts.iter_mut().zip(sums) {
        part.center = (sums.moment / sums.weight).max(part.bounds.min).min(part.bounds.max);
        part.is_hidden = !building.shape.soup.model.pieces[part.piece as usize].visible;
        if part.class != Class::Rafter {
            let outward = (part.center - middle).with_y(0.0).normalize_or(Vec3::Z);
            part.front =
                (sums.facing.with_y(0.0) / sums.weight + outward * 0.02).normalize_or(outward);
            part.kind = building.kinds[part.donor as usize];
        }
        part.is_snow = building.is_snow[building.swatches[part.donor as usize] as usize];
        part.is_two_faced = sums.skin.length() < 0.4 * part.area;
        part.normal = sums.facing.normalize_or(part.front);
        part.volume = match part.class {
            Class::Rafter => 0.025 * sums.weight,
            Class::Roof => part.area * Kind::Roof.thickness(),
            Class::Trim => part.area * part.kind.thickness().min(Kind::Wood.thickness()),
            _ => part.area * part.kind.thickness(),
        };
    }
}
