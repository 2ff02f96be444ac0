//! One analysis of a model into parts, which drives both its ruin and its assembly.
//!
//! | Module | Job |
//! |---|---|
//! | `zones`, `authored`, `sorting` | Which triangles stay together as they are, and which are cut |
//! | `cut` | Cuts walls along courses and roofs into patches, and closes each piece |
//! | `panes` | When each pane shatters |
//! | `debris` | Rafters and rubble |
//! | `fate` | What rests on what, when each part goes, and when it flies |
//! | `ruin` | What is kept for queries |

mod authored;
mod cut;
mod debris;
mod fate;
mod panes;
mod ruin;
mod sorting;
#[cfg(test)]
mod tests;
mod zones;

pub use fate::{Flight, NEVER, ORDERS, order_of};
use glam::Vec3;
pub(crate) use panes::{SHATTERINGS, shattering};
pub use ruin::{Ruin, SkinFace};
use serde::{Deserialize, Serialize};
use sorting::Sorting;
pub use sorting::Uncut;

use crate::math::Bounds;
use crate::mesh::{Regions, Shape};
use crate::model::Model;
use crate::progress::Progress;
use crate::surface::{Kind, Windows};
use crate::weather::GroundHeights;

/// At a detail of 1, a bake adds at most this many triangles, or as many as the model has, up to the
/// second.
pub const TRIANGLE_BUDGET: usize = 20_000;
const MAX_BUDGET: usize = 300_000;
/// The share of the budget that cutting leaves for rafters and rubble.
const DEBRIS_SHARE: f32 = 0.22;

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
    /// For a pane, the set of times at which it shatters.
    pub shattering: Option<u8>,
    pub kind: Kind,
    /// Of the user's triangles in it, in m².
    pub area: f32,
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

/// A triangle of a part, counterclockwise seen from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facet {
    pub points: [Vec3; 3],
    /// The user's triangle that it was cut from, or that it takes its material from.
    pub source: u32,
    pub part: u32,
    pub finish: Finish,
    /// An added face has the picture that its source has round the second point at the first.
    pub anchor: [Vec3; 2],
}

pub(crate) struct Parts {
    pub ruin: Ruin,
    pub facets: Vec<Facet>,
    pub rubble: Vec<debris::Rubble>,
    /// For each heap of rubble: its piece, and the value at which it starts in each order.
    pub heaps: Vec<(u32, [f32; ORDERS])>,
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
    pub regions: &'a Regions,
    pub windows: &'a Windows,
    pub ground: &'a GroundHeights,
}

impl Class {
    pub fn name(self) -> &'static str {
        ["wall", "rafter", "roof", "trim", "pane"][self as usize]
    }
}

impl Facet {
    fn added(points: [Vec3; 3], source: u32, part: u32, finish: Finish, at: [Vec3; 2]) -> Facet {
        Facet { points, source, part, finish, anchor: at }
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
    /// The user's wish for it, from −1 (it stays) to 1 (it goes early).
    pub(crate) fn bias(&self, model: &Model) -> f32 {
        match self.lifetime {
            Lifetime::Protected => -1.0,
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
    /// The number of the record that follows those of the parts and the heaps.
    pub fn opening(&self) -> usize {
        self.ruin.parts.len() + self.heaps.len()
    }

    pub fn new(building: Building, progress: &Progress) -> Option<Parts> {
        let soup = &building.shape.soup;
        let budget = soup.triangles.len().clamp(TRIANGLE_BUDGET, MAX_BUDGET) as f32;
        let budget = budget * soup.model.ruin_detail;
        let mut sorting = Sorting::new(building);
        let cut::Cut { mut parts, mut facets, block } =
            cut::cut(building, &mut sorting, (budget * (1.0 - DEBRIS_SHARE)) as usize);
        progress.advance(0.15)?;
        let cut_count = facets.len();
        let room = |facets: &[Facet]| {
            (soup.triangles.len() + budget as usize).saturating_sub(facets.len())
        };
        let rafter_room = room(&facets) / 4;
        debris::add_rafters(building, &sorting, rafter_room, &mut parts, &mut facets);
        measure(building, &mut parts, &facets);
        panes::choose_shatterings(building, &mut parts);
        progress.advance(0.03)?;
        let ruin = Ruin::new(building, parts, &facets, block);
        progress.advance(0.12)?;
        let (rubble, heaps) = debris::rubble(building, &ruin, room(&facets));
        let debris_count = facets.len() - cut_count + rubble.len();
        let Sorting { small_shells, uncut, .. } = sorting;
        Some(Parts { ruin, facets, rubble, heaps, small_shells, uncut, debris_count })
    }
}

/// Fills in what follows from each part's facets.
fn measure(building: Building, parts: &mut [Part], facets: &[Facet]) {
    #[derive(Clone, Default)]
    struct PartSums {
        weight: f32,
        moment: Vec3,
        facing: Vec3,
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
    }
}
