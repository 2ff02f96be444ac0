//! Where fallen parts land, and the heaps that they make there.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;

use crate::math::{cell_of, turned};
use crate::mesh::polygon::sides;
use crate::parts::{Building, Class, NEVER, ORDERS, Part, Ruin};
use crate::random::Dice;

/// These are in meters on a house. Rubble lands on steps and plinths up to this height.
const STEP_HEIGHT: f32 = 0.9;
const HEAP_SPACING: f32 = 1.3;
const HEAP_RADIUS: [f32; 2] = [0.65, 1.05];
const MAX_HEAP_HEIGHT: f32 = 0.55;
/// A heap's height for the root of each m² that falls on it, and the least that makes one.
const HEAP_RISE: f32 = 0.21;
const MIN_HEAP_AREA: f32 = 1.0;
/// A heap starts when this share of what can fall on it has.
const HEAP_START: f32 = 0.15;
const OUTSIDE_SHARE: f32 = 0.62;
const RING: usize = 7;
pub const HEAP_FACES: usize = RING * 3;

pub struct Landing<'a> {
    pub building: Building<'a>,
    pub ruin: &'a Ruin,
    /// 1 for a house.
    pub scale: f32,
}

pub struct Heap {
    /// The part that gives it its material.
    pub donor: usize,
    /// Each corner with its height over the ground.
    pub triangles: Vec<[(Vec3, f32); 3]>,
    pub center: Vec3,
    pub starts: [f32; ORDERS],
}

impl Landing<'_> {
    /// The share of the orders in which a part falls.
    pub fn chance(&self, part: usize) -> f32 {
        self.ruin.values[part].iter().filter(|&&value| value < NEVER).count() as f32 / ORDERS as f32
    }

    /// A place for a bit of `part`, which lies up to `throw` from the foot of the wall.
    pub fn place(&self, part: &Part, throw: f32, dice: &mut Dice) -> Vec3 {
        let size = part.bounds.size();
        let below = part.center + Vec3::new(dice.within(size.x), 0.0, dice.within(size.z)) * 0.5;
        let distance = throw * self.scale * (0.08 + dice.roll() * dice.roll().sqrt() * 0.85);
        if !dice.chance(OUTSIDE_SHARE) {
            return self.floor(below - part.front * (distance + 0.35 * self.scale));
        }
        let way = turned(part.front, Vec3::Y, dice.within(0.25));
        let reach = self.building.shape.soup.bounds.size().length();
        let knee = below
            .with_y(below.y - self.building.ground.clearance(below) + STEP_HEIGHT * self.scale);
        let wall = self.ruin.first_hit(knee + way * reach, -way, reach, |_| true);
        self.floor(below + way * (wall.map_or(0.0, |(_, distance)| reach - distance) + distance))
    }

    /// The ground under `point`, or a low part that never goes.
    pub fn floor(&self, point: Vec3) -> Vec3 {
        let height = STEP_HEIGHT * self.scale;
        let from = point.with_y(point.y - self.building.ground.clearance(point) + height);
        let hit = self.ruin.first_hit(from, Vec3::NEG_Y, height, |part| self.chance(part) == 0.0);
        from - Vec3::Y * hit.map_or(height, |(_, distance)| distance)
    }

    /// The largest `most` of them.
    pub fn heaps(&self, most: usize) -> Vec<Heap> {
        let mut bins: BTreeMap<[i32; 3], Vec<(usize, Vec3, f32)>> = BTreeMap::new();
        for (number, part) in
            self.ruin.parts.iter().enumerate().filter(|(_, part)| part.class == Class::Wall)
        {
            let (mut dice, weight) = (Dice::new(number as u64), part.area * self.chance(number));
            if weight > 0.0 && part.kind.is_mineral() && self.is_shown(part) {
                let place = self.place(part, 0.4, &mut dice);
                let bin = cell_of(place.with_y(0.0) / (HEAP_SPACING * self.scale));
                bins.entry(bin.to_array()).or_default().push((number, place, weight));
            }
        }
        let area = |fallen: &[(usize, Vec3, f32)]| {
            fallen.iter().map(|block| block.2).sum::<f32>() / (self.scale * self.scale)
        };
        let mut bins: Vec<_> =
            bins.into_values().filter(|fallen| area(fallen) >= MIN_HEAP_AREA).collect();
        bins.sort_by(|a, b| area(b).total_cmp(&area(a)));
        bins.iter().take(most).map(|fallen| self.heap(fallen, area(fallen))).collect()
    }

    pub fn is_shown(&self, part: &Part) -> bool {
        let piece = &self.building.shape.soup.model.pieces[part.piece as usize];
        piece.visible && !piece.placed.is_flattened()
    }

    fn heap(&self, fallen: &[(usize, Vec3, f32)], area: f32) -> Heap {
        let total: f32 = fallen.iter().map(|block| block.2).sum();
        let center = self.floor(fallen.iter().map(|block| block.1 * block.2).sum::<Vec3>() / total);
        let donor = fallen.iter().max_by(|a, b| a.2.total_cmp(&b.2)).map_or(0, |block| block.0);
        let mut dice = Dice::new(!(donor as u64));
        let height = (HEAP_RISE * area.sqrt()).min(MAX_HEAP_HEIGHT);
        let radius = HEAP_RADIUS[0] + (HEAP_RADIUS[1] - HEAP_RADIUS[0]) * height / MAX_HEAP_HEIGHT;
        let phase = dice.roll();
        let mut ring = |out: f32, up: f32, offset: f32| -> [(Vec3, f32); RING] {
            std::array::from_fn(|step| {
                let way =
                    turned(Vec3::X, Vec3::Y, (step as f32 + offset + phase) / RING as f32 * TAU);
                let floor = self
                    .floor(center + way * radius * out * self.scale * dice.between([0.75, 1.15]));
                let lift = height * up * self.scale * dice.between([0.65, 1.2]);
                (floor + Vec3::Y * (lift - 0.01), lift)
            })
        };
        let (foot, shoulder) = (ring(1.0, 0.0, 0.0), ring(0.45, 0.68, 0.5));
        let peak = (center + Vec3::Y * height * self.scale, height * self.scale);
        let around = sides(&foot).zip(sides(&shoulder));
        let triangles =
            around.flat_map(|((a, b), (c, d))| [[a, b, c], [c, b, d], [c, d, peak]]).collect();

        let starts = std::array::from_fn(|order| {
            let mut times: Vec<(f32, f32)> =
                fallen.iter().map(|block| (self.ruin.values[block.0][order], block.2)).collect();
            times.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut sum = 0.0;
            let enough = times.into_iter().find(|(_, weight)| {
                sum += weight;
                sum >= HEAP_START * total
            });
            enough.map_or(NEVER, |(time, _)| time)
        });
        Heap { donor, triangles, center, starts }
    }
}
