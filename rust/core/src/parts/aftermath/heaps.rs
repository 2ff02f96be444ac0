//! Heaps as a height field on the plan. What falls is poured on it, and slides until it lies at its angle of rest.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec2, Vec3};

use super::Grounds;
use crate::math::{ramp, turned};
use crate::model::Kind;
use crate::parts::entrance::{Entrance, WIDTH};
use crate::parts::plan::{Plan, STEPS};
use crate::parts::remains::{HeapCell, STAGES, SUNK};
use crate::parts::{Class, Part, Ruin};
use crate::random::Dice;

/// The tangent of the angle of rest, and that of a ramp to an entrance.
pub const REST: f32 = 0.6;
const RAMP: f32 = 0.4;
/// The room that a broken part takes, over its volume. The volume of a part with two faces counts both, and
/// metal crumples.
const BULKING: f32 = 1.1;
const TWO_FACED_BULKING: f32 = 0.97;
const METAL_BULKING: f32 = 1.7;
/// A heap is rough by this share of a cell, and its thinnest skirt by the second in meters.
const ROUGHNESS: [f32; 2] = [0.17, 0.09];
/// In meters.
const MOST_LIFT: f32 = 0.12;
/// The most that lies in a passage, in meters.
const PASSAGE_HEIGHT: f32 = 0.2;
/// A body with no code for stairs gets up a step of this many meters.
const LEAST_STEP: f32 = 0.08;
const INSIDE_SHARE: f32 = 0.78;
/// How far from its wall a part lands, in meters, and the added share of the height that it fell.
const THROW: [f32; 2] = [0.55, 0.07];
/// What falls further than the first, in meters, lands up to the second further out for each meter more. The third
/// share of it slides off whatever it meets, into the street.
pub const TOWER: [f32; 3] = [15.0, 0.2, 0.75];
/// A slide of less than this share of a cell is not followed.
const LEAST_SLIDE: f32 = 0.02;
/// On either side of a wall's face, the surface ends this many meters behind that face.
const WALL_DEPTHS: [f32; 2] = [0.03, 0.1];
const AROUND: [IVec2; 8] = {
    let [a, b, c, d] = STEPS;
    [a, b, c, d, IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)]
};

impl Grounds {
    pub(crate) fn new(
        ruin: &Ruin,
        plan: Plan,
        entrances: Vec<Entrance>,
        is_piece: bool,
    ) -> Grounds {
        let (lattice, count) = (plan.lattice, plan.lattice.count());
        let mut walls = BTreeMap::new();
        for node in (0..count).filter(|&node| plan.is_indoors[node]) {
            for other in STEPS.iter().filter_map(|&step| lattice.beside(node, step)) {
                let (from, to) = (plan.point(other), plan.point(node));
                let (way, knee) = ((to - from).with_y(0.0) / lattice.cell, from.y.max(to.y) + 0.3);
                let hit = || ruin.first_hit(from.with_y(knee), way, lattice.cell, |_| true);
                walls.extend(
                    (!plan.is_indoors[other]).then(hit).flatten().map(|hit| ([node, other], hit)),
                );
            }
        }
        let limit = |node: usize| {
            let point = plan.point(node);
            let place = lattice.place(node);
            let edge =
                REST * lattice.cell * place.min(lattice.size - 1 - place).min_element() as f32;
            entrances.iter().fold([edge, 0.0f32], |[most, least], own| {
                let (aside, step) =
                    ((own.distance(point) - WIDTH / 2.0).max(0.0), own.path[0].y - point.y);
                let out = (own.path[0] - own.path[1]).normalize_or_zero();
                let past = ((point - own.path[0]).dot(out) + WIDTH / 2.0).max(0.0);
                let along = (point - own.path[0]).reject_from_normalized(out).with_y(0.0).length();
                let ramp = step - RAMP * past - REST * (along - WIDTH / 2.0).max(0.0);
                let is_near = own.distance(point) < WIDTH + step / RAMP;
                let ramp = if is_near && step > LEAST_STEP { ramp } else { 0.0 };
                [most.min(step.max(0.0) + PASSAGE_HEIGHT + REST * aside), least.max(ramp)]
            })
        };
        let tallest = ruin.parts.iter().map(|part| part.bounds.max.y).fold(f32::MIN, f32::max);
        let lowest = plan.floors.iter().copied().fold(f32::MAX, f32::min);
        Grounds {
            height_step: ((tallest - lowest) / 2.0).clamp(0.5, 14.0) / 254.0,
            cells: (0..count).filter_map(|node| cell(&plan, node, &walls)).collect(),
            limits: (0..count).map(limit).collect(),
            gates: walls
                .iter()
                .map(|(ends, hit)| (ends.map(|end| end as u32), hit.0.part))
                .collect(),
            covers: super::sky::covers(ruin, &plan),
            plan,
            entrances,
            is_piece,
        }
    }
}

/// By the nodes inside and outside: the face between them, and its distance from the one outside.
type Walls = BTreeMap<[usize; 2], (crate::parts::SkinFace, f32)>;

fn cell(plan: &Plan, node: usize, walls: &Walls) -> Option<HeapCell> {
    let lattice = &plan.lattice;
    let corners =
        [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|step| lattice.beside(node, step));
    let corners = [corners[0]?, corners[1]?, corners[2]?, corners[3]?];
    let point = |node: usize| {
        let is_by_wall = STEPS.iter().any(|&step| {
            lattice
                .beside(node, step)
                .is_some_and(|other| plan.is_indoors[other] != plan.is_indoors[node])
        });
        let mut dice = Dice::new(node as u64);
        let shift = Vec2::new(dice.within(0.27), dice.within(0.27)) * f32::from(!is_by_wall);
        plan.point(node) + lattice.way(shift) * lattice.cell - Vec3::Y * SUNK
    };
    // Round its outline: what is outside, what is inside, and what lies within the wall.
    let mut loops: [Vec<(Vec3, u16)>; 3] = Default::default();
    let is_walled = (0..4).any(|at| {
        walls.contains_key(&[corners[at], corners[(at + 1) % 4]])
            || walls.contains_key(&[corners[at], corners[(at + 3) % 4]])
    });
    for at in 0..4 {
        let ends = [corners[at], corners[(at + 1) % 4]];
        let sides = ends.map(|end| usize::from(is_walled && plan.is_indoors[end]));
        loops[sides[0]].push((point(ends[0]), ends[0] as u16));
        if sides[0] != sides[1] {
            let [outer, inner] = [ends[sides[0]], ends[sides[1]]];
            let far = walls.get(&[inner, outer]).map_or(lattice.cell / 2.0, |wall| wall.1);
            for (end, side) in ends.into_iter().zip(sides) {
                let share =
                    ((far + WALL_DEPTHS[side]) / lattice.cell).min(0.98 + 0.01 * side as f32);
                let own = (point(outer).lerp(point(inner), share).with_y(point(end).y), end as u16);
                [side, 2].into_iter().for_each(|which| loops[which].push(own));
            }
        }
    }
    let fan = |points: &Vec<(Vec3, u16)>| {
        Vec::from_iter((2..points.len()).map(|at| [0, at - 1, at].map(|at| points[at])))
    };
    Some(HeapCell { node: node as u16, faces: loops.iter().flat_map(fan).collect() })
}

pub struct Field<'a> {
    grounds: &'a Grounds,
    /// As [`Grounds::limits`].
    limits: &'a [[f32; 2]],
    pub heights: Vec<f32>,
    /// The pairs of nodes, inside and outside, between which the wall has gone.
    open: Vec<[u32; 2]>,
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

/// As [`super::Aftermath::heights`].
pub fn pile(ruin: &Ruin, grounds: &Grounds, values: &[f32], seed: u64) -> Vec<[u8; 4]> {
    let (lattice, count) = (&grounds.plan.lattice, grounds.plan.lattice.count());
    let mut field = Field::new(grounds, &grounds.limits);
    let (mut steps, mut dice) = (vec![[0u8; 4]; count], Dice::new(seed));
    for stage in 0..4 {
        let times = if stage == 0 { 0.0 } else { STAGES[stage] }..STAGES[stage + 1];
        field.open_gates(|part| values[part] < times.end);
        field.open.clone().iter().flatten().for_each(|&node| field.wake(node as usize));
        for (part, _) in ruin.parts.iter().zip(values).filter(|(_, value)| times.contains(value)) {
            field.drop_part(ruin, part, INSIDE_SHARE, &mut dice);
        }
        field.settle();
        let smooth = (0..2).fold(field.heights.clone(), |heights, _| {
            (0..count).map(|node| field.smoothed(&heights, node)).collect()
        });
        let rough = Vec::from_iter((0..count).map(|node| field.roughened(node, smooth[node])));
        // What a thin skirt loses under the floor goes on top.
        let lost = field.heights.iter().sum::<f32>()
            - rough.iter().map(|own| (own - SUNK).max(0.0)).sum::<f32>();
        let lift = (lost / rough.iter().filter(|&&own| own > 0.0).count().max(1) as f32)
            .clamp(0.0, MOST_LIFT);
        let has_ramps = ramp(STAGES[1], STAGES[2], times.end);
        for (node, steps) in steps.iter_mut().enumerate() {
            let height = (rough[node] + lift * f32::from(rough[node] > 0.0))
                .min(grounds.limits[node][0])
                .max(grounds.limits[node][1] * has_ramps);
            let own = if height > SUNK { (height / grounds.height_step + 1.5) as u8 } else { 0 };
            steps[stage] = own.max(steps[stage.saturating_sub(1)]);
        }
    }
    let with_cell = |node: usize| {
        let others = [IVec2::X, IVec2::Y, IVec2::ONE].map(|step| lattice.beside(node, step));
        std::array::from_fn(|stage| {
            let is_near = others.iter().flatten().any(|&other| steps[other][stage] > 0);
            steps[node][stage].max(is_near.into())
        })
    };
    (0..count).map(with_cell).collect()
}

impl<'a> Field<'a> {
    pub fn new(grounds: &'a Grounds, limits: &'a [[f32; 2]]) -> Field<'a> {
        let (heights, is_waiting) = (vec![0.0; limits.len()], vec![false; limits.len()]);
        Field { grounds, limits, heights, open: Vec::new(), waiting: VecDeque::new(), is_waiting }
    }

    pub fn open_gates(&mut self, is_gone: impl Fn(usize) -> bool) {
        let gone = self.grounds.gates.iter().filter(|gate| is_gone(gate.1 as usize));
        self.open = gone.map(|gate| gate.0).collect();
    }

    /// `inside` is the share of a wall that lands indoors.
    pub fn drop_part(&mut self, ruin: &Ruin, part: &Part, inside: f32, dice: &mut Dice) {
        let (grounds, lattice) = (self.grounds, &self.grounds.plan.lattice);
        let (size, is_upright) =
            (part.bounds.size(), part.normal.y.abs() < 0.5 && !part.is_interior);
        let is_heavy = part.kind.thickness() > Kind::Metal.thickness();
        let count = (2.0 * size.x.max(size.z) / lattice.cell).clamp(2.0, 24.0).round();
        let is_indoors = |side: f32| {
            grounds.plan.is_indoors[lattice.nearest(part.center + part.front * side * lattice.cell)]
        };
        // The front of a room's own wall is toward the room.
        let out = if is_indoors(1.0) && !is_indoors(-1.0) { -1.0 } else { 1.0 };
        let bulk = part.volume
            * match part.kind {
                Kind::Metal => METAL_BULKING,
                _ if part.is_two_faced => TWO_FACED_BULKING,
                _ => BULKING,
            };
        for _ in 0..count as usize * usize::from(part.volume > 0.0 && !part.is_hidden) {
            let below =
                part.center + Vec3::new(dice.within(size.x), 0.0, dice.within(size.z)) / 2.0;
            let drop = below.y - grounds.plan.floors[lattice.nearest(below)];
            let side: f32 = if part.class != Class::Wall {
                out
            } else if dice.chance(inside) {
                -1.0
            } else {
                1.0
            };
            let throw = (THROW[0] * ruin.stone_scale.min(1.0) + THROW[1] * drop.min(TOWER[0]))
                * dice.between([0.6, 1.3])
                + TOWER[1]
                    * (drop - TOWER[0]).max(0.0)
                    * side.max(0.0)
                    * f32::from(is_heavy)
                    * dice.roll();
            let mut point = below + part.front * out * side * throw * f32::from(is_upright);
            if is_heavy && drop > TOWER[0] && dice.chance(TOWER[2]) {
                let way = turned(part.front, Vec3::Y, dice.within(0.6));
                let mut line = (0..lattice.size.max_element())
                    .map(|far| below + way * lattice.cell * far as f32);
                let street = line.find(|&at| !grounds.plan.is_indoors[lattice.nearest(at)]);
                point = street.map_or(point, |at| at + way * THROW[0] * dice.between([1.0, 4.0]));
            }
            self.pour(lattice.nearest(point), bulk / count / (lattice.cell * lattice.cell));
        }
    }

    pub fn roughened(&self, node: usize, height: f32) -> f32 {
        let (cell, rough) =
            (self.grounds.plan.lattice.cell, 2.0 * Dice::new(node as u64 + 7).roll() - 1.0);
        height
            + ROUGHNESS[0] * cell.min(height) * rough
            + ROUGHNESS[1] * cell.min(1.0) * (rough - 1.0) * ramp(0.4, 0.1, height)
    }

    fn wake(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_waiting[node], true) {
            self.waiting.push_back(node);
        }
    }

    fn connects(&self, node: usize, other: usize) -> bool {
        let is_indoors = &self.grounds.plan.is_indoors;
        let pair = if is_indoors[node] { [node, other] } else { [other, node] };
        is_indoors[node] == is_indoors[other]
            || self.open.binary_search(&pair.map(|own| own as u32)).is_ok()
    }

    /// What a passage has no room for lands beside it, and past the wall if need be.
    fn pour(&mut self, mut node: usize, height: f32) {
        let (plan, limits) = (&self.grounds.plan, self.limits);
        while self.heights[node] + height > limits[node][0] {
            let others = AROUND.iter().filter_map(|&step| plan.lattice.beside(node, step));
            let roomier = others.filter(|&other| limits[other][0] > limits[node][0]);
            let rank = |&other: &usize| (self.connects(node, other), limits[other][0].to_bits());
            let Some(other) = roomier.max_by_key(rank) else { break };
            node = other;
        }
        self.heights[node] = (self.heights[node] + height).min(limits[node][0]);
        self.wake(node);
    }

    /// Or each thing that fell would be a lump of its own.
    pub fn smoothed(&self, heights: &[f32], node: usize) -> f32 {
        let (plan, limits) = (&self.grounds.plan, self.limits);
        let place = plan.lattice.place(node);
        let others = STEPS.iter().filter_map(|&step| plan.lattice.node(place + step));
        let is_level = |&other: &usize| {
            heights[other] != heights[node]
                && (plan.floors[other] - plan.floors[node]).abs() < REST * plan.lattice.cell
                && self.connects(node, other)
        };
        let flow: f32 = others.filter(is_level).map(|other| heights[other] - heights[node]).sum();
        (heights[node] + 0.18 * flow).min(limits[node][0])
    }

    pub fn settle(&mut self) {
        let (plan, limits) = (&self.grounds.plan, self.limits);
        let cell = plan.lattice.cell;
        while let Some(node) = self.waiting.pop_front() {
            self.is_waiting[node] = false;
            let place = plan.lattice.place(node);
            for step in AROUND {
                let Some(other) = plan.lattice.node(place + step) else { continue };
                let level = |at: usize| plan.floors[at] + self.heights[at];
                let excess = level(node) - level(other) - REST * cell * step.as_vec2().length();
                let slide = (0.55 * excess)
                    .min(self.heights[node])
                    .min(limits[other][0] - self.heights[other]);
                if slide > LEAST_SLIDE * cell && self.connects(node, other) {
                    self.heights[node] -= slide;
                    self.heights[other] += slide;
                    let round = STEPS.iter().filter_map(|&step| plan.lattice.node(place + step));
                    round.chain([node, other]).for_each(|own| self.wake(own));
                }
            }
        }
    }
}
