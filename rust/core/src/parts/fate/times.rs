//! Each part's own time in one order, as if nothing held it or rested on it.
//!
//! Walls fall fastest at one corner, so the opposite one keeps its height and some of its roof.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::supports::Supports;
use crate::math::{Bounds, ramp, turned};
use crate::parts::cut::COURSE;
use crate::parts::{Class, Lifetime, Part};
use crate::random::{Dice, mix};
use crate::ranking::Ranking;
use crate::surface::Kind;

/// When each class goes, from the first of it to the last.
const AUTHORED: [f32; 2] = [0.02, 0.99];
const CLOTH: [f32; 2] = [0.11, 0.2];
const LOOSE_TRIM: [f32; 2] = [0.04, 0.55];
const LOOSE_TILES: [f32; 2] = [0.03, 0.5];
const ROOF: [f32; 2] = [0.2, 1.0];
const PASSAGE: [f32; 2] = [0.45, 0.9];
const SHARDS: [f32; 2] = [0.61, 0.9];
const CHIMNEY: [f32; 2] = [0.95, 1.7];
const RAFTERS: [f32; 2] = [0.55, 2.6];
/// The shares that are loose, and go long before what they are fixed to.
const LOOSE_WOOD_SHARE: f32 = 0.55;
const LOOSE_STONE_SHARE: f32 = 0.08;
const LOOSE_TILE_SHARE: f32 = 0.1;
/// The shares of the rafters and of the roof that the strong end keeps.
const KEPT_RAFTERS: f32 = 0.3;
const KEPT_ROOF: f32 = 0.14;

/// How much lower the walls end at the weak end, and by chance, in heights of the building.
const SLANT: f32 = 0.7;
const WAVES: f32 = 0.27;
/// How much higher they end at a corner.
const CORNERS: f32 = 0.1;
/// What stands on a roof is a tower if it is this share of the building.
const TOWER_SHARE: f32 = 0.1;
const HOLES: usize = 4;

#[derive(Clone, Copy)]
pub enum Time {
    At(f32),
    /// How far below the first wall that falls it is, in heights of the building.
    Depth(f32),
    /// It stays for as long as it is held.
    Kept,
}

pub struct Timer<'a> {
    parts: &'a [Part],
    supports: &'a Supports,
    bounds: Bounds,
    block: f32,
    /// The direction of the ridge.
    lengthwise: Vec3,
    /// For each part, its share of the area that rests on it.
    loads: Vec<f32>,
    /// The outermost blocks of wall, toward each corner of the plan.
    corners: Vec<Vec2>,
}

impl<'a> Timer<'a> {
    pub fn new(parts: &'a [Part], supports: &'a Supports, bounds: Bounds, block: f32) -> Timer<'a> {
        let rafters =
            parts.iter().filter(|part| part.class == Class::Rafter).map(|part| part.bounds.size());
        let across = rafters.filter(|size| size.y > 0.3).sum::<Vec3>().xz();
        let is_along_x = if across == Vec2::ZERO {
            bounds.size().x > bounds.size().z
        } else {
            across.y > across.x
        };
        let mut loads = vec![0.0; parts.len()];
        for &part in supports.sequence.iter().rev() {
            let (holders, part) = (&supports.of[part as usize], part as usize);
            let load =
                loads[part] + if parts[part].class == Class::Pane { 0.0 } else { parts[part].area };
            holders
                .iter()
                .for_each(|holder| loads[holder.part as usize] += load / holders.len() as f32);
        }
        let corner = |way: Vec2| {
            let walls =
                parts.iter().filter(|part| part.class == Class::Wall).map(|part| part.center.xz());
            walls.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
        };
        let ways = [[1.0, 0.8], [-0.8, 1.0], [-1.0, -0.8], [0.8, -1.0]].map(Vec2::from);
        Timer {
            corners: ways.into_iter().filter_map(corner).collect(),
            parts,
            supports,
            bounds,
            block,
            lengthwise: if is_along_x { Vec3::X } else { Vec3::Z },
            loads,
        }
    }

    /// For each part, whether it is at the foot of a tower that stands on a roof. In truth walls that the
    /// model lacks would carry it.
    pub fn tower_feet(&self) -> Vec<bool> {
        let is_foot = |part: usize| {
            let holders = &self.supports.of[part];
            self.parts[part].class != Class::Roof
                && self.loads[part] > 2.0 * self.parts[part].area
                && !holders.is_empty()
                && holders.iter().all(|own| self.parts[own.part as usize].class == Class::Roof)
        };
        let feet = Vec::from_iter((0..self.parts.len()).map(is_foot));
        let load: f32 =
            feet.iter().zip(&self.loads).map(|(&is_foot, load)| f32::from(is_foot) * load).sum();
        let is_tower = load > TOWER_SHARE * self.parts.iter().map(|part| part.area).sum::<f32>();
        feet.into_iter().map(|is_foot| is_foot && is_tower).collect()
    }

    pub fn times(&self, order: usize) -> Vec<Time> {
        let mut dice = Dice::new(mix(order as u64));
        let size = self.bounds.size().max(Vec3::splat(1e-6));
        // Each corner is the strong one in turn. The walls sink from it, soonest along the ridge.
        let sides =
            Vec3::new(1.0 - 2.0 * (order % 2) as f32, 0.0, 1.0 - 2.0 * (order / 2 % 2) as f32);
        let weights = Vec3::splat(0.5) + (self.lengthwise - 0.5) * dice.between([0.05, 0.3]);
        let weakness = |point: Vec3| {
            let away =
                ((point - self.bounds.center()) / size * sides + 0.5).clamp(Vec3::ZERO, Vec3::ONE);
            (away * (1.5 - 0.5 * away) * weights).xz().element_sum()
        };
        let waves = [0.55, 0.3, 0.16].map(|length| {
            (
                turned(Vec3::X, Vec3::Y, dice.within(3.2))
                    / (length * size.xz().max_element().max(self.block)),
                dice.roll(),
            )
        });
        let frailty = |point: Vec3| {
            let wave = |&(way, phase): &(Vec3, f32)| libm::sinf((point.dot(way) + phase) * TAU);
            let rough = waves.iter().map(wave).sum::<f32>() / 3.0;
            (point.y - self.bounds.min.y) / size.y
                + SLANT
                    * weakness(point).min(0.85)
                    * (0.6 * size.xz().max_element() / size.y).clamp(0.4, 1.0)
                - CORNERS * ramp(3.0 * self.block, 0.5 * self.block, self.gap_to_corner(point))
                + WAVES * rough * (size.xz().max_element() / size.y).min(1.0)
        };
        let walls = self
            .parts
            .iter()
            .filter(|part| part.class == Class::Wall && !part.is_hidden && !part.is_chimney);
        let frailest = walls.map(|part| frailty(part.center)).fold(0.0, f32::max);
        let roof = self.roof_times(&weakness, &mut dice);

        let chimney = dice.between(CHIMNEY);
        let own = |(number, part): (usize, &Part)| {
            let (roll, second) = (dice.roll(), dice.roll());
            let within = |[first, last]: [f32; 2]| first + (last - first) * second;
            let is_free = self.loads[number] <= part.area && !self.is_under_wall(number);
            let is_grounded = self.supports.of[number].is_empty();
            let loose_share = if matches!(part.kind, Kind::Wood | Kind::Metal) {
                LOOSE_WOOD_SHARE
            } else {
                LOOSE_STONE_SHARE
            };
            let ragged = (roll - 0.5) * 2.2 * COURSE * self.block / size.y;
            let depth = Time::Depth((frailest - frailty(part.center) + ragged).max(0.0));
            match part.class {
                _ if part.lifetime == Lifetime::Authored => Time::At(within(AUTHORED)),
                _ if part.is_in_passage => Time::At(within(PASSAGE)),
                Class::Trim if part.kind == Kind::Cloth && is_free => Time::At(within(CLOTH)),
                Class::Trim if part.kind == Kind::Plant => Time::Depth(4.0),
                _ if is_grounded => Time::Depth(4.0),
                _ if part.is_chimney => {
                    Time::At(chimney + (self.bounds.max.y - part.center.y) / size.y)
                }
                Class::Wall => depth,
                Class::Rafter => Time::At(within(RAFTERS)),
                Class::Roof if roll < LOOSE_TILE_SHARE && is_free && part.area < 1.0 => {
                    Time::At(within(LOOSE_TILES))
                }
                Class::Roof | Class::Trim
                    if part.is_snow && self.loads[number] < 3.0 * part.area =>
                {
                    Time::At(within(LOOSE_TILES))
                }
                Class::Roof if self.is_under_wall(number) => Time::At(ROOF[1]),
                Class::Roof => Time::At(roof[number]),
                // The larger a thing is, the better it is fixed.
                Class::Trim if is_free && roll < loose_share * ramp(4.0, 1.0, part.area) => {
                    Time::At(within(LOOSE_TRIM))
                }
                // Its shards drop out, soonest at the weak end, and the room behind shows.
                Class::Pane if is_free => Time::At(
                    SHARDS[1] + (SHARDS[0] - SHARDS[1]) * weakness(part.center).sqrt().min(1.0),
                ),
                Class::Trim | Class::Pane => {
                    Time::Depth((frailest - frailty(part.center) + 0.25 * second).max(0.0))
                }
            }
        };
        let mut times: Vec<Time> = self.parts.iter().enumerate().map(own).collect();
        for (class, share) in [(Class::Rafter, KEPT_RAFTERS), (Class::Roof, KEPT_ROOF)] {
            let all = self.parts.iter().enumerate().filter(|(_, part)| {
                part.class == class && part.lifetime == Lifetime::Usual && !part.is_snow
            });
            // Tiles that stay are low on the slope, where they need the least to hold them.
            let score = |part: &Part| {
                weakness(part.center)
                    + if class == Class::Roof { 0.6 * part.center.y / size.y } else { 0.0 }
            };
            let mut scored: Vec<_> =
                all.map(|(number, part)| (score(part) + dice.within(0.06), number)).collect();
            scored.sort_rising(|own| own.0);
            let count = (scored.len() as f32 * share).round() as usize;
            scored[..count].iter().for_each(|&(_, number)| times[number] = Time::Kept);
        }
        times
    }

    /// A cornice is, though the wall over it may have other supports.
    fn is_under_wall(&self, part: usize) -> bool {
        let own = self.parts[part].bounds;
        self.supports.neighbors[part].iter().any(|&other| {
            let wall = &self.parts[other as usize];
            wall.class == Class::Wall
                && wall.center.y > own.max.y
                && own.size().xz().length() > 3.0 * own.size().y
        })
    }

    fn gap_to_corner(&self, point: Vec3) -> f32 {
        self.corners.iter().map(|corner| corner.distance(point.xz())).fold(f32::MAX, f32::min)
    }

    /// Holes open at a few places and widen, at an even rate.
    fn roof_times(&self, weakness: &dyn Fn(Vec3) -> f32, dice: &mut Dice) -> Vec<f32> {
        let roof: Vec<usize> =
            (0..self.parts.len()).filter(|&part| self.parts[part].class == Class::Roof).collect();
        let mut times = vec![0.0; self.parts.len()];
        if roof.is_empty() {
            return times;
        }
        let reach = self.bounds.size().xz().length().max(1e-6);
        let holes: [(Vec3, f32); HOLES] = std::array::from_fn(|hole| {
            (
                self.parts[roof[(dice.roll() * roof.len() as f32) as usize]].center,
                hole as f32 * 0.02,
            )
        });
        let mut scored: Vec<(f32, usize)> = (roof.iter())
            .map(|&part| {
                let center = self.parts[part].center;
                let from_hole = holes
                    .iter()
                    .map(|(at, delay)| at.distance(center) / reach + delay)
                    .fold(f32::MAX, f32::min);
                (from_hole - 0.2 * weakness(center) + dice.within(0.5) * self.block / reach, part)
            })
            .collect();
        scored.sort_rising(|own| own.0);
        for (place, &(_, part)) in scored.iter().enumerate() {
            times[part] = ROOF[0] + (ROOF[1] - ROOF[0]) * place as f32 / scored.len() as f32;
        }
        // A hole doesn't open under a chimney.
        for (part, holders) in self.supports.of.iter().enumerate() {
            if self.parts[part].class == Class::Wall {
                holders.iter().for_each(|holder| times[holder.part as usize] = ROOF[1]);
            }
        }
        times
    }
}
