//! Sorts triangles into those that stay together as they are, and those that are cut.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::authored::authored_groups;
use super::zones::{Zone, zones};
use super::{Building, Class, Lifetime, Part};
use crate::math::Bounds;
use crate::mesh::{Corner, Regions, Shape, Triangle};
use crate::surface::Kind;

/// A shell stays whole if it is smaller than this across, in meters, and in m².
const SMALL_SHELL: [f32; 2] = [2.2, 2.0];
/// The same for a beam, a frame or a door, and for all of a node.
const JOINERY: [f32; 2] = [6.5, 7.0];
const SMALL_NODE: [f32; 2] = [2.9, 14.0];
/// A frame or a sill that is welded to its wall has at least this many triangles, in faces narrower
/// than this many meters, and is no larger than a small node.
const FITTING: (usize, f32) = (24, 0.2);
/// Nothing counts as small that is more than this share of the building across.
const MAX_SHARE: [f32; 2] = [0.35, 0.62];
/// Paving this near the ground, in meters, never falls. A terrace goes with its building.
const PAVING_LEVEL: f32 = 0.6;
/// A building has at most this many whole parts. With a rest for each piece, and the most blocks,
/// rafters and heaps, every number still fits in 16 bits.
const MAX_WHOLE: usize = 12_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    /// In this part.
    Whole(u32),
    Cut(Zone),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Uncut {
    #[error("it is scaled to nothing along one axis. Give it a thickness")]
    Flattened,
    #[error(
        "its triangles are too tangled to cut within the budget. Raise ruin_detail, or split the model among several AgedBuilding nodes"
    )]
    TooTangled,
    #[error(
        "the building has over {MAX_WHOLE} small separate pieces, so the rest of it goes as one. Split the model among several AgedBuilding nodes"
    )]
    TooManyParts,
}

pub struct Sorting {
    /// These three are for each triangle.
    pub assignments: Vec<Assignment>,
    pub zones: Vec<Zone>,
    pub small_shells: Vec<Option<u32>>,
    pub shells: Regions,
    pub whole: Vec<Part>,
    /// The pieces that should have been cut, and why they weren't.
    pub uncut: Vec<(usize, Uncut)>,
    numbers: FxHashMap<(u32, Group), u32>,
}

/// What makes one whole part within a piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Fixed,
    /// What is left when there are too many.
    Rest,
    Authored([u8; 3]),
    Pane(u32),
    /// Cloth and plants, which are never cut.
    Region(usize),
    Node,
    Shell(usize),
    Fitting(usize),
}

/// The size of a set of triangles, and what it is mostly made of.
struct Extent {
    across: f32,
    area: f32,
    kind: Kind,
}

impl Sorting {
    pub fn new(building: Building) -> Sorting {
        let Building { shape, kinds, windows, .. } = building;
        let (soup, count) = (&shape.soup, kinds.len());
        let mut sorting = Sorting {
            assignments: vec![Assignment::Whole(0); count],
            zones: zones(building),
            small_shells: vec![None; count],
            shells: shells(shape),
            whole: Vec::new(),
            uncut: Vec::new(),
            numbers: FxHashMap::default(),
        };
        let mut of_piece = vec![Vec::new(); soup.model.pieces.len()];
        (0..count).for_each(|index| of_piece[soup.triangles[index].piece as usize].push(index));
        let nodes: Vec<Extent> = of_piece.iter().map(|all| Extent::of(building, all)).collect();
        let members = sorting.shells.members();
        let mut shell_counts = vec![0; nodes.len()];
        members.iter().for_each(|all| shell_counts[soup.triangles[all[0]].piece as usize] += 1);

        let fits = |extent: &Extent, [across, area]: [f32; 2], share: f32| {
            extent.across < across.min(share * soup.bounds.size().length()) && extent.area < area
        };
        let is_on_ground =
            |triangle: &Triangle| building.ground.clearance(triangle.center()) < PAVING_LEVEL;
        // Moss or a poster that is painted on a wall leaves no hole in it.
        let is_loose =
            |index: usize| soup.whole(&soup.triangles[index]).area == soup.triangles[index].area;
        let groups = authored_groups(soup);
        let fittings = narrow_stretches(building, &sorting.zones);
        let is_fitting: Vec<bool> = (fittings.members().iter())
            .map(|all| {
                all.len() >= FITTING.0 && fits(&Extent::of(building, all), SMALL_NODE, MAX_SHARE[0])
            })
            .collect();
        for (number, shell) in members.iter().enumerate() {
            let piece = soup.triangles[shell[0]].piece as usize;
            let (extent, node) = (Extent::of(building, shell), &nodes[piece]);
            let is_joinery = |extent: &Extent| matches!(extent.kind, Kind::Wood | Kind::Metal);
            let is_small = fits(&extent, SMALL_SHELL, MAX_SHARE[0]);
            let stays_whole =
                is_small || is_joinery(&extent) && fits(&extent, JOINERY, MAX_SHARE[1]);
            let group = if is_joinery(node) && fits(node, SMALL_NODE, MAX_SHARE[0])
                || stays_whole && shell_counts[piece] == 1
            {
                Some((Group::Node, node.kind))
            } else {
                stays_whole.then_some((Group::Shell(number), extent.kind))
            };
            for &index in shell {
                let triangle = &soup.triangles[index];
                let sorted = match (groups.get(index).copied().flatten(), windows.pane_of(index)) {
                    _ if kinds[index] == Kind::Unaged => Some((Group::Fixed, Class::Trim)),
                    (Some(color), _) => Some(authored(color)),
                    (_, Some(pane)) => Some((Group::Pane(pane), Class::Pane)),
                    _ if kinds[index] == Kind::Paving && is_on_ground(triangle) => {
                        Some((Group::Fixed, Class::Trim))
                    }
                    _ if matches!(kinds[index], Kind::Cloth | Kind::Plant) && is_loose(index) => {
                        Some((Group::Region(building.regions.of(index)), Class::Trim))
                    }
                    _ if group.is_none() && is_fitting[fittings.of(index)] => {
                        Some((Group::Fitting(fittings.of(index)), Class::Trim))
                    }
                    _ => group.map(|(group, kind)| match kind {
                        Kind::Roof => (group, Class::Roof),
                        _ => (group, Class::Trim),
                    }),
                };
                sorting.small_shells[index] = is_small.then_some(number as u32);
                sorting.assignments[index] = match sorted {
                    Some((group, class)) => sorting.whole_part(building, index, group, class),
                    None => Assignment::Cut(sorting.zones[index]),
                };
            }
        }
        let is_flat = |piece: usize| soup.model.pieces[piece].placed.is_flattened();
        sorting.leave_whole(building, is_flat, Some(Uncut::Flattened));
        sorting
    }

    /// Makes a part of each shell that was to be cut in the chosen pieces.
    pub fn leave_whole(
        &mut self,
        building: Building,
        is_chosen: impl Fn(usize) -> bool,
        why: Option<Uncut>,
    ) {
        for (index, triangle) in building.shape.soup.triangles.iter().enumerate() {
            let piece = triangle.piece as usize;
            if matches!(self.assignments[index], Assignment::Cut(_)) && is_chosen(piece) {
                let group = Group::Shell(self.shells.of(index));
                self.assignments[index] = self.whole_part(building, index, group, Class::Wall);
                let is_new = self.uncut.last().is_none_or(|last| last.0 != piece);
                self.uncut.extend(why.filter(|_| is_new).map(|why| (piece, why)));
            }
        }
    }

    fn whole_part(
        &mut self,
        building: Building,
        index: usize,
        group: Group,
        class: Class,
    ) -> Assignment {
        let piece = building.shape.soup.triangles[index].piece;
        let is_over = self.whole.len() >= MAX_WHOLE && !self.numbers.contains_key(&(piece, group));
        let group = if is_over { Group::Rest } else { group };
        if is_over && !self.numbers.contains_key(&(piece, group)) {
            self.uncut.push((piece as usize, Uncut::TooManyParts));
        }
        Assignment::Whole(*self.numbers.entry((piece, group)).or_insert_with(|| {
            let lifetime = match group {
                Group::Fixed => Lifetime::Protected,
                Group::Authored(_) => Lifetime::Authored,
                _ => Lifetime::Usual,
            };
            self.whole
                .push(Part { is_node: group == Group::Node, ..Part::new(piece, class, lifetime) });
            self.whole.len() as u32 - 1
        }))
    }
}

impl Extent {
    fn of(building: Building, members: &[usize]) -> Extent {
        let triangles = &building.shape.soup.triangles;
        let mut areas = [0.0f32; Kind::ALL.len()];
        for &index in members {
            areas[building.kinds[index] as usize] += triangles[index].area;
        }
        let solid = Kind::ALL.into_iter().filter(|&kind| kind != Kind::Glass);
        let kind = solid.max_by(|a, b| areas[*a as usize].total_cmp(&areas[*b as usize]));
        let bounds = Bounds::of(members.iter().flat_map(|&index| triangles[index].points));
        let kind = kind.unwrap_or(Kind::Plaster);
        Extent { across: bounds.size().length(), area: areas.iter().sum(), kind }
    }
}

/// Triangles of one piece that share points.
fn shells(shape: &Shape) -> Regions {
    let mut first_at = FxHashMap::default();
    let corners = (0..shape.soup.triangles.len()).flat_map(Corner::of);
    let joins = corners.map(|corner| {
        let index = corner.triangle();
        let place = (shape.soup.triangles[index].piece, shape.topology.point(corner));
        (index, *first_at.entry(place).or_insert(index))
    });
    Regions::new(shape.soup.triangles.len(), joins)
}

/// Narrow faces of one material that meet, in the walls.
fn narrow_stretches(building: Building, zones: &[Zone]) -> Regions {
    let Building { shape, swatches, .. } = building;
    let is_narrow =
        |index: usize| zones[index] == Zone::Wall && shape.patches.width_at(index) < FITTING.1;
    let piece = |index: usize| shape.soup.triangles[index].piece;
    let is_one = |&(a, b): &(usize, usize)| {
        is_narrow(a) && is_narrow(b) && swatches[a] == swatches[b] && piece(a) == piece(b)
    };
    Regions::new(zones.len(), shape.topology.pairs(|_, _| true).filter(is_one))
}

/// Black and white never break.
fn authored(color: [u8; 3]) -> (Group, Class) {
    match color {
        [0, 0, 0] | [255, 255, 255] => (Group::Fixed, Class::Wall),
        bytes => (Group::Authored(bytes), Class::Trim),
    }
}
