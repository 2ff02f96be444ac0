//! What hits add to an aftermath: higher heaps, parts that lie on them, and light through the holes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{IVec2, Quat, Vec3};

use super::heaps::{Field, REST};
use super::poses::lay_alone;
use super::{Aftermath, Grounds};
use crate::model::Kind;
use crate::parts::plan::STEPS;
use crate::parts::remains::{HeapRoom, SUNK};
use crate::parts::{Class, NEVER, Ruin};
use crate::random::{Dice, mix};

const INSIDE_SHARE: f32 = 0.5;
/// This share of the parts lies on the heap, up to the second number of them.
const LYING: (f32, usize) = (0.4, 48);
/// Their least and greatest lengths, in meters.
const LENGTHS: [f32; 2] = [0.3, 6.0];
/// The most light, and what a hole in a wall lets in. It falls to nothing over this many meters.
const LIGHT: [u8; 2] = [15, 13];
const SPREAD: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NodeDebris {
    pub node: u16,
    /// 0 if no added heap is near, or else the added height in steps, plus one.
    pub steps: u8,
    /// The light on the top floor in the low four bits, and on the ground floor in the high ones.
    pub light: u8,
}

#[derive(Debug, Default, PartialEq)]
pub struct AddedDebris {
    /// In rising order, both.
    pub nodes: Box<[NodeDebris]>,
    /// A part, and the rotation and the shift that take it to where it lies.
    pub lying: Box<[(u16, [f32; 4], Vec3)]>,
}

impl HeapRoom {
    fn new(grounds: &Grounds) -> HeapRoom {
        let lattice = &grounds.plan.lattice;
        let mut cells = vec![u16::MAX; lattice.count()];
        (0..).zip(&grounds.cells).for_each(|(at, cell)| cells[usize::from(cell.node)] = at);
        let has_cell = |node: Option<usize>| node.is_some_and(|own| cells[own] != u16::MAX);
        let room = |node: usize| {
            let is_inner = corner_of(grounds, node).into_iter().all(has_cell);
            [254.0 * grounds.height_step * f32::from(is_inner), 0.0]
        };
        let mut limits = Vec::from_iter((0..cells.len()).map(room));
        for node in (0..cells.len()).chain((0..cells.len()).rev()) {
            for other in STEPS.iter().filter_map(|&step| lattice.beside(node, step)) {
                limits[node][0] = limits[node][0].min(limits[other][0] + REST * lattice.cell);
            }
        }
        HeapRoom { limits, cells }
    }
}

/// The cells that a node is a corner of.
fn corner_of(grounds: &Grounds, node: usize) -> [Option<usize>; 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
        .map(|step| grounds.plan.lattice.beside(node, -step))
}

impl AddedDebris {
    /// `fallen` are the parts that hits have brought down. `stands` knows of those and of age's.
    pub(crate) fn of(
        ruin: &Ruin,
        (order, missing, has_rubble): (usize, f32, bool),
        fallen: &[usize],
        stands: impl Fn(usize) -> bool + Copy,
    ) -> AddedDebris {
        let Some(grounds) = ruin.grounds.as_ref().filter(|_| !fallen.is_empty()) else {
            return AddedDebris::default();
        };
        let mut nodes = light(ruin, grounds, fallen, stands);
        let mut lying = Vec::new();
        if has_rubble {
            let aged =
                |node: usize| ruin.aftermaths[order].heap_at(grounds, node, missing).max(0.0);
            let mut heights = Vec::from_iter((0..grounds.limits.len()).map(aged));
            for (node, steps) in pile(ruin, grounds, &heights, fallen, stands) {
                heights[node] += f32::from(steps) * grounds.height_step;
                nodes.entry(node).or_default().steps = steps + 1;
                for cell in corner_of(grounds, node).into_iter().flatten() {
                    let own = &mut nodes.entry(cell).or_default().steps;
                    *own = (*own).max(1);
                }
            }
            lying = lay(ruin, grounds, &heights, fallen, stands);
        }
        let numbered = |(node, own): (usize, NodeDebris)| NodeDebris { node: node as u16, ..own };
        AddedDebris { nodes: nodes.into_iter().map(numbered).collect(), lying: lying.into() }
    }

    pub fn at(&self, node: usize) -> NodeDebris {
        let found = self.nodes.binary_search_by_key(&node, |own| own.node.into());
        found.map_or(NodeDebris::default(), |at| self.nodes[at])
    }

    /// In meters.
    pub fn height_at(&self, grounds: &Grounds, node: usize) -> f32 {
        f32::from(self.at(node).steps.saturating_sub(1)) * grounds.height_step
    }

    /// The triangles of the heaps that it has raised, counterclockwise seen from above.
    pub fn heap_faces<'a>(
        &'a self,
        ruin: &'a Ruin,
        order: usize,
        missing: f32,
    ) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        let both = ruin.grounds.as_ref().zip(ruin.heap_room.get());
        both.into_iter().flat_map(move |(grounds, room)| {
            let raised = self.nodes.iter().filter(|own| own.steps > 0);
            let cells = raised.filter_map(|own| {
                grounds.cells.get(usize::from(room.cells[usize::from(own.node)]))
            });
            let lifted = move |(point, node): (Vec3, u16)| {
                let aged = ruin.aftermaths[order].heap_at(grounds, node.into(), missing).max(0.0);
                point + Vec3::Y * (aged + self.height_at(grounds, node.into()))
            };
            cells.flat_map(move |cell| cell.faces.iter().map(move |face| face.map(lifted)))
        })
    }
}

/// The nodes that rise over the `aged` heights, and by how many steps.
fn pile(
    ruin: &Ruin,
    grounds: &Grounds,
    aged: &[f32],
    fallen: &[usize],
    stands: impl Fn(usize) -> bool,
) -> Vec<(usize, u8)> {
    let (room, lattice) =
        (ruin.heap_room.get_or_init(|| HeapRoom::new(grounds)), &grounds.plan.lattice);
    let mut field = Field::new(grounds, &room.limits);
    field.heights.copy_from_slice(aged);
    field.open_gates(|part| !stands(part));
    for &part in fallen {
        field.drop_part(ruin, &ruin.parts[part], INSIDE_SHARE, &mut Dice::new(part as u64));
    }
    field.settle();
    let mut added =
        Vec::from_iter(field.heights.iter().zip(aged).map(|(now, aged)| (now - aged).max(0.0)));
    let mut nodes = BTreeSet::from_iter((0..added.len()).filter(|&node| added[node] > 0.0));
    for _ in 0..2 {
        let round = nodes.iter().flat_map(|&node| STEPS.map(|step| lattice.beside(node, step)));
        nodes.extend(Vec::from_iter(round.flatten()));
        let smooth = Vec::from_iter(nodes.iter().map(|&node| field.smoothed(&added, node)));
        nodes.iter().zip(smooth).for_each(|(&node, height)| added[node] = height);
    }
    let steps = |node: usize| {
        let height = field.roughened(node, added[node]).min(room.limits[node][0]);
        (height > SUNK).then(|| (node, ((height / grounds.height_step + 0.5) as u8).min(254)))
    };
    nodes.into_iter().filter_map(steps).collect()
}

/// Each part's place depends on no other's, so that a later hit moves none of them.
fn lay(
    ruin: &Ruin,
    grounds: &Grounds,
    heights: &[f32],
    fallen: &[usize],
    stands: impl Fn(usize) -> bool,
) -> Vec<(u16, [f32; 4], Vec3)> {
    let luck = |part: usize| (mix(part as u64) >> 40) as f32 / (1 << 24) as f32;
    let may_lie = |&part: &usize| {
        let own = &ruin.parts[part];
        let length = own.bounds.size().length() / ruin.stone_scale.min(1.0);
        luck(part) < LYING.0
            && own.volume > 0.0
            && !own.is_hidden
            && !own.is_snow
            && own.kind != Kind::Plant
            && (LENGTHS[0]..LENGTHS[1]).contains(&length)
    };
    let mut chosen = Vec::from_iter(fallen.iter().copied().filter(may_lie));
    chosen.sort_by_key(|&part| luck(part).to_bits());
    chosen.truncate(LYING.1);
    chosen.sort_unstable();
    let values =
        Vec::from_iter((0..ruin.parts.len()).map(|part| if stands(part) { NEVER } else { 0.0 }));
    let heights =
        heights.iter().map(|height| [(height / grounds.height_step + 1.5) as u8; 4]).collect();
    let heaps = Aftermath { heights, ..Aftermath::default() };
    let laid = |part: usize| {
        let (rotation, shift): (Quat, Vec3) = lay_alone(ruin, grounds, (&values, &heaps), part)?;
        Some((part as u16, rotation.into(), shift))
    };
    chosen.into_iter().filter_map(laid).collect()
}

fn light(
    ruin: &Ruin,
    grounds: &Grounds,
    fallen: &[usize],
    stands: impl Fn(usize) -> bool,
) -> BTreeMap<usize, NodeDebris> {
    let (plan, mut nodes) = (&grounds.plan, BTreeMap::<usize, NodeDebris>::new());
    let fade = ((f32::from(LIGHT[0]) * plan.lattice.cell / SPREAD).round() as u8).max(1);
    let is_open = |node: usize, floor: usize| {
        grounds.covers[node][..=floor].iter().flatten().all(|&part| !stands(part as usize))
    };
    for floor in 0..2 {
        let source = |&part: &usize| {
            let own = &ruin.parts[part];
            let node = plan.lattice.nearest(own.center);
            match own.class {
                Class::Roof => is_open(node, floor).then_some((node, LIGHT[0])),
                Class::Wall | Class::Trim if !own.is_interior && own.area > 0.1 => (floor == 0
                    || !grounds.is_top_floor(ruin, node, own.center.y))
                .then_some((node, LIGHT[1])),
                _ => None,
            }
        };
        let mut waiting = VecDeque::from_iter(fallen.iter().filter_map(source));
        while let Some((node, level)) = waiting.pop_front() {
            let (light, shift) = (&mut nodes.entry(node).or_default().light, 4 * floor);
            if level > *light >> shift & 15 {
                *light = *light & !(15 << shift) | level << shift;
                // The inner face of a wall may be nearest to a node outside.
                let others = STEPS.iter().filter_map(|&step| plan.lattice.beside(node, step));
                let lit = others.filter(|&other| {
                    level > fade && (plan.is_indoors[node] || plan.is_indoors[other])
                });
                waiting.extend(lit.map(|other| (other, level - fade)));
            }
        }
    }
    nodes
}
