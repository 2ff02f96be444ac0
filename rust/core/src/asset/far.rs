//! Coarser levels of a baked model, by merging the vertices in each cell of a lattice.
//!
//! Simplifying part by part would leave a dozen triangles for each of a thousand parts. Here a far
//! triangle takes all three of its vertices from one true triangle, the one that is seen there, so it
//! has one material and goes with one part.

use glam::{IVec3, Mat3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::outlines::vector;
use crate::bake::Vertex;
use crate::math::{Bounds, cell_of};
use crate::mesh::Rays;
use crate::parts::Finish;

/// The cells along the model's longest side, level by level. None is smaller than the second, in meters.
const CELLS_ALONG: [f32; 5] = [40.0, 20.0, 10.0, 5.0, 2.0];
const MIN_CELL: f32 = 0.2;
/// A level is this share of a cell from the true surface.
const ERROR_PER_CELL: f32 = 0.6;
/// A level is kept if it has at most this share of the triangles of the one before.
const SAVING: f32 = 0.7;
/// A mesh whose levels may have fewer triangles than this gets none.
const MIN_BUDGET: usize = 12;
/// A far triangle has at least this share of a cell's side.
const MIN_AREA: f32 = 0.002;
/// How strongly a merged vertex is drawn to the middle of its cell's surface, against its planes.
const PULL: f32 = 0.03;
/// Where a far triangle is looked at, as weights of its corners.
const SAMPLES: [[f32; 3]; 3] = [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.2, 0.2, 0.6]];

pub struct FarLevel {
    /// In meters.
    pub error: f32,
    pub triangles: Vec<FarTriangle>,
}

pub struct FarTriangle {
    pub surface: usize,
    /// The vertices of that surface that its corners are like.
    pub like: [u32; 3],
    /// Clockwise seen from the front.
    pub points: [Vec3; 3],
}

/// The triangles that the levels stand for, with all surfaces' vertices in one list.
#[derive(Default)]
struct Sources {
    /// In meters.
    points: Vec<Vec3>,
    is_rubble: Vec<bool>,
    /// Where each surface's points start.
    firsts: Vec<u32>,
    /// Those of the user's surface come first.
    triangles: Vec<[u32; 3]>,
    skin_count: usize,
}

/// A true triangle's number, and where its corners come to lie.
type Merged = (usize, [Vec3; 3]);

/// The planes of the triangles that have a corner in one cell.
#[derive(Clone, Copy)]
struct Quadric {
    planes: Mat3,
    offsets: Vec3,
    moment: Vec3,
    weight: f32,
    bounds: Bounds,
}

/// `scale` takes the vertices to meters. The finest levels are left out, where all together would have
/// more than `budget` triangles.
pub fn levels(surfaces: &[(&[Vertex], &[u32])], scale: Vec3, mut budget: usize) -> Vec<FarLevel> {
    if budget < MIN_BUDGET || surfaces.is_empty() {
        return Vec::new();
    }
    let sources = Sources::new(surfaces, scale);
    let bounds = Bounds::of((0..sources.skin_count).flat_map(|number| sources.corners(number)));
    let cells = CELLS_ALONG.map(|count| bounds.size().max_element() / count);
    let mut levels = Vec::new();
    let merge = || {
        for cell in cells.into_iter().rev().filter(|&cell| cell >= MIN_CELL) {
            let triangles = merged(&sources, bounds, cell);
            let Some(left) = budget.checked_sub(triangles.len()) else { break };
            // The next level has about four times as many, and is not worth trying if that can't fit.
            let is_last = left < 2 * triangles.len();
            levels.insert(0, (cell, triangles));
            budget = left;
            if is_last {
                break;
            }
        }
    };
    let skin = || Rays::of_each(sources.skin_count, |number| (number, sources.corners(number)));
    let (rays, ()) = rayon::join(skin, merge);
    let mut most = sources.triangles.len();
    levels.retain(|(_, triangles)| {
        let saves = triangles.len() as f32 <= SAVING * most as f32;
        most = if saves { triangles.len() } else { most };
        saves
    });
    let level = |(cell, triangles): (f32, Vec<Merged>)| {
        let far = |&(own, points): &Merged| {
            let is_skin = own < sources.skin_count;
            let seen = if is_skin { seen_at(points, own, &sources, &rays, cell) } else { own };
            let surface = sources.surface(seen);
            let like = sources.triangles[seen].map(|at| at - sources.firsts[surface]);
            FarTriangle { surface, like, points }
        };
        FarLevel {
            error: cell * ERROR_PER_CELL,
            triangles: triangles.par_iter().map(far).collect(),
        }
    };
    levels.into_iter().map(level).collect()
}

impl Sources {
    fn new(surfaces: &[(&[Vertex], &[u32])], scale: Vec3) -> Sources {
        let (mut all, mut added) = (Sources::default(), Vec::new());
        for &(vertices, indices) in surfaces {
            let first = all.points.len() as u32;
            all.firsts.push(first);
            all.points.extend(vertices.iter().map(|vertex| vertex.position * scale));
            all.is_rubble.extend(vertices.iter().map(|vertex| vertex.marks.is_rubble));
            for corners in indices.as_chunks::<3>().0 {
                let (marks, own) =
                    (vertices[corners[0] as usize].marks, corners.map(|at| first + at));
                if marks.finish == Finish::Skin {
                    all.triangles.push(own);
                } else if marks.is_heap || marks.finish != Finish::Core && !marks.is_rubble {
                    // The inside of a break would come to lie in the wall's face.
                    added.push(own);
                }
            }
        }
        all.skin_count = all.triangles.len();
        all.triangles.extend(added);
        all
    }

    fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|at| self.points[at as usize])
    }

    fn surface(&self, triangle: usize) -> usize {
        self.firsts.partition_point(|&first| first <= self.triangles[triangle][0]) - 1
    }
}

fn merged(sources: &Sources, bounds: Bounds, cell: f32) -> Vec<Merged> {
    // At least two each way, so that a thin wall keeps both of its faces.
    let counts = (bounds.size() / cell).round().max(Vec3::splat(2.0));
    let size = bounds.size().max(Vec3::splat(1e-4)) / counts;
    let mut numbers = FxHashMap::default();
    let number = |(&point, &is_rubble): (&Vec3, &bool)| {
        let key = match is_rubble {
            true => cell_of((point - bounds.min) / cell),
            false => cell_of((point - bounds.min) / size).clamp(IVec3::ZERO, counts.as_ivec3() - 1),
        };
        let next = numbers.len() as u32;
        *numbers.entry((is_rubble, key)).or_insert(next)
    };
    let cluster_of = Vec::from_iter(sources.points.iter().zip(&sources.is_rubble).map(number));
    let clusters_of = |corners: &[u32; 3]| corners.map(|at| cluster_of[at as usize] as usize);
    let mut clusters = vec![Quadric::EMPTY; numbers.len()];
    for (number, corners) in sources.triangles.iter().enumerate() {
        let points = sources.corners(number);
        let (normal, area) = vector(points).normalize_and_length();
        // Added faces are hidden in a whole building, and mustn't draw its walls in.
        let weight = area * if number < sources.skin_count { 1.0 } else { 0.001 } + 1e-12;
        for (cluster, point) in clusters_of(corners).into_iter().zip(points) {
            clusters[cluster].add(point, normal, weight);
        }
    }
    let points: Vec<Vec3> = clusters.iter().map(|cluster| cluster.point(bounds)).collect();
    // Of the triangles that come to lie alike, the user's own and then the largest stays.
    let rank =
        |own: usize| (own < sources.skin_count, vector(sources.corners(own)).length_squared());
    let (mut places, mut kept) = (FxHashMap::default(), Vec::<Merged>::new());
    for (number, [a, b, c]) in sources.triangles.iter().map(clusters_of).enumerate() {
        let corners = [a, b, c].map(|corner| points[corner]);
        if a != b && b != c && vector(corners).length() > MIN_AREA * cell * cell {
            let turns = [[a, b, c], [b, c, a], [c, a, b]];
            let place = *places.entry(turns.into_iter().min()).or_insert(kept.len());
            match kept.get_mut(place) {
                Some(known) if rank(number) > rank(known.0) => *known = (number, corners),
                Some(_) => {}
                None => kept.push((number, corners)),
            }
        }
    }
    kept
}

/// The true triangle that is seen where a far one lies: tiles, and not the boards under them.
fn seen_at(points: [Vec3; 3], own: usize, sources: &Sources, rays: &Rays, cell: f32) -> usize {
    let normal = vector(points).normalize_or(Vec3::Y);
    let seen = SAMPLES.map(|weights| {
        let from = Mat3::from_cols(points[0], points[1], points[2]) * Vec3::from(weights);
        let faces_us = |other: usize| vector(sources.corners(other)).dot(normal) > 0.0;
        let hit = rays.first_hit_where(from + normal * cell, -normal, 2.0 * cell, faces_us);
        hit.map_or(own, |hit| hit.triangle)
    });
    let votes = |number: usize| {
        seen.iter().filter(|&&other| sources.surface(other) == sources.surface(number)).count()
    };
    let is_itself = seen.contains(&own) && votes(own) > 1;
    if is_itself {
        own
    } else {
        seen.into_iter().max_by_key(|&candidate| votes(candidate)).unwrap_or(own)
    }
}

impl Quadric {
    const EMPTY: Quadric = Quadric {
        planes: Mat3::ZERO,
        offsets: Vec3::ZERO,
        moment: Vec3::ZERO,
        weight: 0.0,
        bounds: Bounds::EMPTY,
    };

    fn add(&mut self, point: Vec3, normal: Vec3, weight: f32) {
        let weighted = normal * weight;
        self.planes +=
            Mat3::from_cols(weighted * normal.x, weighted * normal.y, weighted * normal.z);
        self.offsets += weighted * normal.dot(point);
        self.moment += point * weight;
        self.weight += weight;
        self.bounds.extend([point]);
    }

    /// The point nearest to its planes. It stays on the model's outline, where the next piece joins.
    fn point(&self, model: Bounds) -> Vec3 {
        let planes = self.planes / self.weight + Mat3::IDENTITY * PULL;
        let best = planes.inverse() * ((self.offsets + self.moment * PULL) / self.weight);
        let Bounds { min, max } = self.bounds;
        let best = Vec3::select(min.cmpeq(model.min), min, best.max(min).min(max));
        Vec3::select(max.cmpeq(model.max), max, best)
    }
}
