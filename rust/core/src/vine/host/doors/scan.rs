//! Finds open doorways and closed doors, by scanning each wall for upright strips that are not wall.

use glam::Vec3;
use rayon::prelude::*;

use super::walls::{DoorWall, leaf_swatches, walls};
use super::{APPROACH, DEPTH, Door, MAX_PLINTH};
use crate::vine::host::Host;

/// A door's size in meters, and that of a bare recess that is taken for one.
const WIDTHS: [f32; 2] = [0.55, 5.0];
pub const HEIGHTS: [f32; 2] = [1.55, 6.0];
const MAX_RECESS_WIDTH: f32 = 1.9;
const MAX_RECESS_HEIGHT: f32 = 3.2;
const MIN_RECESS_DEPTH: f32 = 0.09;
/// A recess has this much wall at each side; a panel between posts has not.
const RECESS_FLANK: f32 = 0.3;
/// A door reaches down to these heights above its threshold, and a window doesn't.
const KNEE: [f32; 2] = [0.35, 0.6];
/// A threshold is this near the ground, or this near a floor in front of it, in meters.
const GROUND_SILL: f32 = 0.55;
const STEP: f32 = 0.4;
/// A handle or a hinge is at most this many meters tall, and the joint between two leaves this wide.
const FITTING: f32 = 0.7;
const JOINT: f32 = 0.15;

/// The scan, in meters: its start in front of the wall, its overrun past the wall's ends, its columns,
/// its steps up a column, and its first and later rows.
const STAND_OFF: f32 = 0.4;
const OVERRUN: f32 = 1.5;
const COLUMN: f32 = 0.06;
pub const RUNG: f32 = 0.1;
const FIRST_ROW: f32 = 1.45;
const ROW: f32 = 1.5;
/// At most this many points are scanned, on the largest walls and the lowest rows first.
const MAX_SCANNED: f32 = 400_000.0;

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Wall,
    Recess,
    /// Something that a door could be made of.
    Leaf,
    Opening,
}

/// A strip of one column that is not wall.
#[derive(Clone, Copy)]
struct Strip {
    seen: Seen,
    bottom: f32,
    top: f32,
}

struct DoorScan<'a> {
    host: &'a Host<'a>,
    wall: DoorWall,
    /// For each swatch, whether a door could be made of it.
    is_leaf: &'a [bool],
}

pub fn find(host: &Host) -> Vec<Door> {
    let (walls, is_leaf) = (walls(host), leaf_swatches(host));
    let mut rows = Vec::new();
    for wall in &walls {
        let foot = wall.extent.min.y;
        let count = ((wall.extent.max.y - foot - FIRST_ROW) / ROW).floor() as i32 + 1;
        rows.extend((0..count).map(|row| (row, *wall)));
    }
    rows.sort_by_key(|(row, _)| *row);
    let mut scanned = 0.0;
    rows.retain(|(_, wall)| {
        scanned += (wall.extent.size().x + 2.0 * OVERRUN) / COLUMN;
        scanned < MAX_SCANNED
    });
    (rows.par_iter())
        .flat_map_iter(|&(row, wall)| DoorScan { host, wall, is_leaf: &is_leaf }.row(row))
        .collect()
}

fn without_joints(mut seen: Vec<Seen>) -> Vec<Seen> {
    let widest = (JOINT / COLUMN) as usize;
    for at in 1..seen.len() {
        let goes_on = seen[at..].iter().take(widest + 1).any(|&seen| seen == Seen::Leaf);
        if seen[at - 1] == Seen::Leaf && goes_on {
            seen[at] = Seen::Leaf;
        }
    }
    seen
}

impl DoorScan<'_> {
    fn row(&self, row: i32) -> Vec<Door> {
        let extent = self.wall.extent;
        let first = extent.min.x - OVERRUN;
        let columns = ((extent.size().x + 2.0 * OVERRUN) / COLUMN) as usize;
        let along = |column: usize| first + column as f32 * COLUMN;
        let height = |along: f32| {
            let foot = extent.min.y - self.host.clearance(self.point(along, extent.min.y)).min(0.0);
            foot + FIRST_ROW + row as f32 * ROW
        };
        let seen: Vec<Seen> =
            (0..columns).map(|at| self.look_past_fittings(along(at), height(along(at)))).collect();
        let seen = without_joints(seen);
        let mut doors = Vec::new();
        let mut start = 0;
        for run in seen.chunk_by(|a, b| (*a == Seen::Wall) == (*b == Seen::Wall)) {
            let (from, to) = (start, start + run.len());
            start = to;
            // What runs on past the wall's ends is open air, but for a door frame at a piece's edge.
            let is_air = |column: &usize| seen[*column] == Seen::Opening;
            let from =
                if from == 0 { (from..to).find(|at| !is_air(at)).unwrap_or(to) } else { from };
            let to = if to == columns {
                (from..to).rfind(|at| !is_air(at)).map_or(from, |at| at + 1)
            } else {
                to
            };
            if run[0] == Seen::Wall || ((to - from) as f32) * COLUMN < WIDTHS[0] {
                continue;
            }
            let mut strips: Vec<(f32, Option<Strip>)> = (from..to)
                .map(|at| (along(at), self.strip(along(at), height(along(at)), seen[at])))
                .collect();
            // A column that runs down a joint belongs to the door round it.
            for at in 1..strips.len() - 1 {
                let goes_on = strips[at..]
                    .iter()
                    .take(1 + (JOINT / COLUMN) as usize)
                    .any(|column| column.1.is_some());
                strips[at].1 = strips[at].1.or(strips[at - 1].1.filter(|_| goes_on));
            }
            let tall = strips.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
            doors.extend(tall.filter_map(|strips| self.door(strips)));
        }
        doors
    }

    /// The strip through this point, if it is as tall as a door and one can walk up to it.
    fn strip(&self, along: f32, height: f32, seen: Seen) -> Option<Strip> {
        let end = |way: f32| {
            let mut wall_from = None;
            for at in (1..=(HEIGHTS[1] / RUNG) as i32).map(|rung| height + way * rung as f32 * RUNG)
            {
                let is_buried = self.host.clearance(self.point(along, at)) < 0.0;
                if is_buried || self.look(along, at) == Seen::Wall {
                    let from: f32 = *wall_from.get_or_insert(at);
                    // Fittings are within reach, so wall that is far above the row ends the strip.
                    if is_buried || (at - from).abs() > FITTING || at - height > FITTING {
                        return wall_from;
                    }
                } else if wall_from.is_none() || self.look(along, at) == Seen::Leaf {
                    wall_from = None;
                } else {
                    return wall_from;
                }
            }
            None
        };
        let bottom = end(-1.0)?;
        let foot = self.point(along, bottom + RUNG);
        let floor =
            self.host.rays.first_hit(foot + self.wall.normal * STEP, Vec3::NEG_Y, STEP + RUNG);
        let has_floor = floor.is_some_and(|hit| self.host.face(hit).normal.y > 0.95);
        if self.host.clearance(foot) > GROUND_SILL && !has_floor {
            return None;
        }
        // An opening with open sky above it is a gap between walls.
        let top = end(1.0).or((seen == Seen::Leaf).then_some(height + HEIGHTS[0]))?;
        // Seen from a building's trim, the wall under a window is a recess, and no part of a door.
        let lower = KNEE.map(|rise| self.look(along, bottom + rise));
        let seen = if lower.contains(&Seen::Recess) { Seen::Recess } else { seen };
        let is_tall = top - bottom >= HEIGHTS[0] && lower != [Seen::Wall; 2];
        is_tall.then_some(Strip { seen, bottom: bottom + RUNG / 2.0, top })
    }

    fn door(&self, columns: &[(f32, Option<Strip>)]) -> Option<Door> {
        let strips: Vec<Strip> = columns.iter().map(|column| column.1).collect::<Option<_>>()?;
        let (left, right) = (columns[0].0 - COLUMN, columns[columns.len() - 1].0 + COLUMN);
        let median = |of: fn(&Strip) -> f32| {
            let mut values: Vec<f32> = strips.iter().map(of).collect();
            values.sort_by(f32::total_cmp);
            values[values.len() / 2]
        };
        let (bottom, top, width) = (median(|s| s.bottom), median(|s| s.top), right - left);
        let is_recess = strips.iter().filter(|s| s.seen == Seen::Recess).count() * 2 > strips.len();
        let has_flanks = [left - RECESS_FLANK, right + RECESS_FLANK]
            .into_iter()
            .all(|along| self.look(along, bottom + 1.0) == Seen::Wall);
        let is_door_recess =
            width <= MAX_RECESS_WIDTH && top - bottom <= MAX_RECESS_HEIGHT && has_flanks;
        let sill = self.point((left + right) / 2.0, bottom);
        let sill = sill - Vec3::Y * self.host.clearance(sill).min(0.0);
        let approach = sill + self.wall.normal * STAND_OFF + Vec3::Y;
        let is_door = (WIDTHS[0] + COLUMN..=WIDTHS[1]).contains(&width)
            && (!is_recess || is_door_recess)
            && self.host.rays.is_clear(approach, self.wall.normal, APPROACH - STAND_OFF)
            && self.has_jambs(left, right, bottom + 1.0);
        is_door.then(|| Door {
            sill,
            normal: self.wall.normal,
            width,
            height: top - bottom,
            is_on_ground_floor: self.host.clearance(sill) < MAX_PLINTH,
        })
    }

    /// Whether there is something in about the wall's plane at both sides, or between them.
    fn has_jambs(&self, left: f32, right: f32, height: f32) -> bool {
        let is_solid = |along: f32| self.look(along, height) != Seen::Opening;
        is_solid(left - COLUMN) && is_solid(right + COLUMN) || is_solid((left + right) / 2.0)
    }

    fn look_past_fittings(&self, along: f32, height: f32) -> Seen {
        let is_leaf = |rise: f32| self.look(along, height + rise) == Seen::Leaf;
        match self.look(along, height) {
            Seen::Wall if is_leaf(-FITTING) && is_leaf(FITTING / 1.5) => Seen::Leaf,
            seen => seen,
        }
    }

    fn look(&self, along: f32, height: f32) -> Seen {
        let (normal, rays) = (self.wall.normal, &self.host.rays);
        let from = self.point(along, height) + normal * STAND_OFF;
        let Some(hit) = rays.first_hit(from, -normal, STAND_OFF + DEPTH) else {
            return Seen::Opening;
        };
        if self.is_leaf[self.host.face(hit).swatch as usize] {
            Seen::Leaf
        } else if hit.distance > STAND_OFF + MIN_RECESS_DEPTH {
            Seen::Recess
        } else {
            Seen::Wall
        }
    }

    fn point(&self, along: f32, height: f32) -> Vec3 {
        let DoorWall { normal, offset, .. } = self.wall;
        Vec3::Y.cross(normal) * along + normal * offset + Vec3::Y * height
    }
}
