//! The convex cells that a model is cut by: blocks in level courses, and patches on roofs and floors.
//!
//! Each layer is the Voronoi diagram of sites on its own surface, so joints run across a wall whichever
//! way that faces, and both sides of it get the same ones.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::math::{Bounds, cell_of};
use crate::mesh::Triangle;
use crate::mesh::polygon::{clip, sample, sides};
use crate::nearby::Nearby;
use crate::parts::zones::Zone;
use crate::random::Dice;
use crate::ranking::Ranking;
use crate::surface::Courses;

/// These are in block lengths.
pub const COURSE: f32 = 0.48;
const WALL_SPACING: f32 = 0.74;
const ROOF_SPACING: f32 = 0.62;
const FLOOR_SPACING: f32 = 2.6;
/// How far a block's site is above or below the middle of its course, which leans the joints.
const LEAN: f32 = 0.08;
/// A triangle with no side longer than this goes whole to the cell of its middle.
const SMALL_TRIANGLE: f32 = 0.3;
/// No point of the surface is farther from a site than this many spacings.
const COVER: f32 = 1.6;

/// Blocks grow by their own length for each of this many meters above the first, which no player comes near.
const GROWTH: [f32; 2] = [14.0, 9.0];
/// Siding is cut in this many rows to a course, which are this many times as long.
const BOARD_ROWS: i32 = 2;
const BOARD_LENGTH: f32 = 2.1;

/// The zone, whether it is siding, and the row of a wall.
type LayerKey = (Zone, bool, i32);

/// A triangle to cut, with its zone and whether it is siding.
pub type Sorted<'a> = (&'a Triangle, (Zone, bool));

pub struct Cells {
    block: f32,
    /// The height of each bed of siding, from the foot up. Masonry has every second one.
    beds: Vec<f32>,
    layers: BTreeMap<LayerKey, Layer>,
}

struct Layer {
    /// The number of its first cell.
    first: u32,
    sites: Sites,
    neighbors: Vec<Vec<u32>>,
}

/// Points, found by place.
struct Sites {
    reach: f32,
    points: Vec<Vec3>,
    index: Nearby,
}

impl Cells {
    /// Blocks are `block` meters long. Their beds lie on the `joints` of the wall's texture, if it has any.
    pub fn new(
        triangles: &[Sorted],
        block: f32,
        bounds: Bounds,
        joints: Option<(Courses, Vec3)>,
    ) -> Cells {
        let top = triangles
            .iter()
            .flat_map(|own| own.0.points)
            .fold(bounds.max.y, |top, at| top.max(at.y));
        let mut cells = Cells {
            block,
            beds: beds(block, [bounds.min.y, top], joints),
            layers: BTreeMap::new(),
        };
        let mut offers: BTreeMap<LayerKey, Vec<(Vec3, bool)>> = BTreeMap::new();
        for &(triangle, (zone, is_siding)) in triangles {
            // Sites on a wall's face, or on a roof's top, keep joints from running within it.
            let is_poor = match zone {
                Zone::Wall => triangle.normal.y.abs() > 0.7,
                _ => triangle.normal.y < 0.0,
            };
            for (key, strip) in cells.strips(triangle, (zone, is_siding)) {
                let offers = offers.entry(key).or_default();
                for at in 2..strip.len() {
                    let points = [0, at - 1, at].map(|at| strip[at].as_vec3());
                    sample(points, cells.spacing(key) / 4.0, |point| offers.push((point, is_poor)));
                }
            }
        }
        let mut first = 0;
        for (key, offers) in offers {
            let sites = cells.scatter(key, offers);
            let near = |point: &Vec3| sites.within(Bounds::of([*point]).grown(2.0 * sites.reach));
            let neighbors = sites.points.par_iter().map(near).collect();
            let count = sites.points.len() as u32;
            cells.layers.insert(key, Layer { first, sites, neighbors });
            first += count;
        }
        cells
    }

    /// The convex pieces of a triangle, each with its cell's number.
    pub fn split(&self, triangle: &Triangle, zone: (Zone, bool)) -> Vec<(u32, Vec<Vec3>)> {
        let is_small =
            sides(&triangle.points).all(|(a, b)| a.distance(b) < SMALL_TRIANGLE * self.block);
        if let Some(cell) = is_small.then(|| self.cell_at(triangle.center(), zone)).flatten() {
            return vec![(cell, triangle.points.to_vec())];
        }
        let mut pieces = Vec::new();
        for (key, strip) in self.strips(triangle, zone) {
            let Some(Layer { first, sites, neighbors }) = self.layers.get(&key) else { continue };
            let around = Bounds::of(strip.iter().map(|point| point.as_vec3())).grown(sites.reach);
            for site in sites.within(around) {
                let (own, mut polygon) = (sites.points[site as usize].as_dvec3(), strip.clone());
                for &other in neighbors[site as usize].iter().filter(|&&other| other != site) {
                    let other = sites.points[other as usize].as_dvec3();
                    let normal = (other - own).normalize();
                    clip(&mut polygon, normal, normal.dot(own.midpoint(other)));
                    if polygon.len() < 3 {
                        break;
                    }
                }
                let mut points: Vec<Vec3> = polygon.iter().map(|point| point.as_vec3()).collect();
                points.dedup();
                if points.len() >= 3 {
                    pieces.push((first + site, points));
                }
            }
        }
        pieces
    }

    fn cell_at(&self, point: Vec3, (zone, is_siding): (Zone, bool)) -> Option<u32> {
        let row = if zone == Zone::Wall { self.row_at(point.y, is_siding) } else { 0 };
        let Layer { first, sites, .. } = self.layers.get(&(zone, is_siding, row))?;
        Some(first + sites.within(Bounds::of([point]).grown(sites.reach)).first()?)
    }

    fn row_at(&self, height: f32, is_siding: bool) -> i32 {
        let row = self.beds.partition_point(|&bed| bed <= height).clamp(1, self.beds.len() - 1)
            as i32
            - 1;
        if is_siding { row } else { row / BOARD_ROWS }
    }

    /// The heights of a row's foot and of its top.
    fn heights(&self, (_, is_siding, row): LayerKey) -> [f32; 2] {
        let step = if is_siding { 1 } else { BOARD_ROWS };
        [row, row + 1].map(|own| self.beds[((own * step) as usize).min(self.beds.len() - 1)])
    }

    fn spacing(&self, key: LayerKey) -> f32 {
        let wall = WALL_SPACING
            * growth(self.heights(key)[0] - self.beds[0])
            * if key.1 { BOARD_LENGTH } else { 1.0 };
        self.block
            * [
                wall,
                ROOF_SPACING * growth(0.5 * (self.beds[self.beds.len() - 1] - self.beds[0])),
                FLOOR_SPACING,
            ][key.0 as usize]
    }

    fn strips(
        &self,
        triangle: &Triangle,
        (zone, is_siding): (Zone, bool),
    ) -> Vec<(LayerKey, Vec<DVec3>)> {
        let whole = triangle.points.map(|point| point.as_dvec3()).to_vec();
        if zone != Zone::Wall {
            return vec![((zone, false, 0), whole)];
        }
        let Bounds { min, max } = Bounds::of(triangle.points);
        let rows = self.row_at(min.y, is_siding)..=self.row_at(max.y, is_siding);
        let strip = |row: i32| {
            let (mut strip, [foot, top]) = (whole.clone(), self.heights((zone, is_siding, row)));
            if row > *rows.start() {
                clip(&mut strip, DVec3::NEG_Y, -f64::from(foot));
            }
            if row < *rows.end() {
                clip(&mut strip, DVec3::Y, f64::from(top));
            }
            (strip.len() >= 3).then_some(((zone, is_siding, row), strip))
        };
        rows.clone().filter_map(strip).collect()
    }

    /// Takes offered points in turn, if no site is near. In a wall, those over a joint come first.
    fn scatter(&self, key: LayerKey, offers: Vec<(Vec3, bool)>) -> Sites {
        let ((zone, is_siding, course), [foot, top]) = (key, self.heights(key));
        let (spacing, mut dice) = (self.spacing(key), Dice::new((course * 3 + zone as i32) as u64));
        let middle = foot.midpoint(top);
        let place = |point: Vec3| if zone == Zone::Wall { point.with_y(middle) } else { point };
        let below = self.layers.get(&(zone, is_siding, course - 1)).map(|layer| &layer.sites);
        let mut thinned = FxHashMap::default();
        let mut ranked = Vec::new();
        for (point, is_poor) in offers.into_iter().map(|(point, is_poor)| (place(point), is_poor)) {
            if thinned.insert((cell_of(point * 12.0 / spacing), is_poor), ()).is_none() {
                let stagger = below.map_or(0.0, |sites| sites.gap(point, true) / spacing);
                ranked
                    .push((f32::from(is_poor) * 9.0 + dice.roll() * 0.4 - stagger.min(0.6), point));
            }
        }
        ranked.sort_rising(|own| own.0);
        let mut sites =
            Sites { reach: spacing * COVER, points: Vec::new(), index: Nearby::default() };
        for (_, point) in ranked {
            if sites.gap(point, zone == Zone::Wall) >= spacing {
                let lean = if zone == Zone::Wall { dice.within(LEAN * self.block) } else { 0.0 };
                sites.add(point + Vec3::Y * lean);
            }
        }
        sites
    }
}

pub fn growth(height: f32) -> f32 {
    1.0 + (height - GROWTH[1]).max(0.0) / GROWTH[0]
}

/// Courses differ a little in height.
fn beds(block: f32, [foot, top]: [f32; 2], joints: Option<(Courses, Vec3)>) -> Vec<f32> {
    // Slightly below, so that no bed falls on a round height, where models have faces.
    let (mut beds, mut dice) = (vec![foot - 0.0137 * block], Dice::new(0));
    while let Some(&last) = beds.last().filter(|&&last| last < top || beds.len() < 3) {
        let usual = COURSE * block * growth(last - foot) / BOARD_ROWS as f32;
        let next = last + usual * dice.between([0.8, 1.2]);
        let on_joint = joints.filter(|(own, _)| own.period() < 1.3 * usual).map(|(own, point)| {
            let number = own.at(point.with_y(next));
            next + (number - number.round()) * own.period()
        });
        beds.push(
            on_joint.filter(|&own| own > last + 0.3 * usual).unwrap_or(next).max(last.next_up()),
        );
    }
    beds
}

impl Sites {
    fn add(&mut self, point: Vec3) {
        self.index.add(point);
        self.points.push(point);
    }

    /// The nearest to its middle come first.
    fn within(&self, bounds: Bounds) -> Vec<u32> {
        let mut found = Vec::from_iter(self.index.inside(bounds).map(|site| site as u32));
        let distance = |site: &u32| self.points[*site as usize].distance_squared(bounds.center());
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cmp(b)));
        found
    }

    /// The distance to the nearest site, or the reach if that is less.
    fn gap(&self, point: Vec3, is_level: bool) -> f32 {
        let scale = Vec3::new(1.0, f32::from(!is_level), 1.0);
        let near = self.index.inside(Bounds::of([point]).grown(self.reach));
        near.map(|site| ((self.points[site] - point) * scale).length()).fold(self.reach, f32::min)
    }
}
