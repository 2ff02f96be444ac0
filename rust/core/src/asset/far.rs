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

#[derive(Clone, Copy)]
pub struct FarTriangle {
    pub surface: usize,
    /// The vertices of that surface that its corners are like.
    pub like: [u32; 3],
    /// Clockwise seen from the front.
    pub points: [Vec3; 3],
}

struct TrueTriangle {
    whole: FarTriangle,
    /// Its normal times its area.
    vector: Vec3,
    is_skin: bool,
    is_rubble: bool,
}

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
    let sources: Vec<TrueTriangle> = (surfaces.iter().enumerate())
        .flat_map(|(surface, &(vertices, indices))| {
            indices.as_chunks().0.iter().filter_map(move |&like: &[u32; 3]| {
                let points = like.map(|at| vertices[at as usize].position * scale);
                let marks = vertices[like[0] as usize].marks;
                // The inside of a break would come to lie in the wall's face.
                (marks.is_heap || marks.finish != Finish::Core && !marks.is_rubble).then(|| {
                    TrueTriangle {
                        whole: FarTriangle { surface, like, points },
                        vector: vector(points),
                        is_skin: marks.finish == Finish::Skin,
                        is_rubble: marks.is_rubble,
                    }
                })
            })
        })
        .collect();
    let skin = || sources.iter().enumerate().filter(|(_, source)| source.is_skin);
    let bounds = Bounds::of(skin().flat_map(|(_, source)| source.whole.points));
    let rays = Rays::of_points(skin().map(|(number, source)| (number, source.whole.points)));
    let cells = CELLS_ALONG.map(|count| bounds.size().max_element() / count);
    let mut levels = Vec::new();
    for cell in cells.into_iter().rev().filter(|&cell| cell >= MIN_CELL) {
        let triangles = merged(&sources, &rays, bounds, cell);
        let Some(left) = budget.checked_sub(triangles.len()) else { break };
        // The next level has about four times as many, and is not worth trying if that can't fit.
        let is_last = left < 2 * triangles.len();
        levels.insert(0, FarLevel { error: cell * ERROR_PER_CELL, triangles });
        budget = left;
        if is_last {
            break;
        }
    }
    let mut most = sources.len();
    levels.retain(|level| {
        let saves = level.triangles.len() as f32 <= SAVING * most as f32;
        most = if saves { level.triangles.len() } else { most };
        saves
    });
    levels
}

fn merged(sources: &[TrueTriangle], rays: &Rays, bounds: Bounds, cell: f32) -> Vec<FarTriangle> {
    // At least two each way, so that a thin wall keeps both of its faces.
    let counts = (bounds.size() / cell).round().max(Vec3::splat(2.0));
    let size = bounds.size().max(Vec3::splat(1e-4)) / counts;
    let key = |source: &TrueTriangle, point: Vec3| match source.is_rubble {
        true => (true, cell_of((point - bounds.min) / cell)),
        false => {
            let inside = cell_of((point - bounds.min) / size);
            (false, inside.clamp(IVec3::ZERO, counts.as_ivec3() - 1))
        }
    };
    let (mut numbers, mut clusters) = (FxHashMap::default(), Vec::new());
    let corners: Vec<[usize; 3]> = (sources.iter())
        .map(|source| {
            source.whole.points.map(|point| {
                let number = *numbers.entry(key(source, point)).or_insert_with(|| {
                    clusters.push(Quadric::EMPTY);
                    clusters.len() - 1
                });
                clusters[number].add(point, source);
                number
            })
        })
        .collect();
    let points: Vec<Vec3> = clusters.iter().map(|cluster| cluster.point(bounds)).collect();

    // Of the triangles that come to lie alike, the user's own and then the largest stays.
    let (mut places, mut kept) = (FxHashMap::default(), Vec::<usize>::new());
    for (number, &[a, b, c]) in corners.iter().enumerate() {
        if vector([a, b, c].map(|corner| points[corner])).length() > MIN_AREA * cell * cell {
            let turns = [[a, b, c], [b, c, a], [c, a, b]];
            let place = *places.entry(turns.into_iter().min()).or_insert_with(|| {
                kept.push(number);
                kept.len() - 1
            });
            let rank =
                |source: usize| (sources[source].is_skin, sources[source].vector.length_squared());
            kept[place] = if rank(number) > rank(kept[place]) { number } else { kept[place] };
        }
    }
    let far = |&number: &usize| {
        let points = corners[number].map(|cluster| points[cluster]);
        let seen = sources[number].is_skin.then(|| seen_at(points, number, sources, rays, cell));
        FarTriangle { points, ..sources[seen.unwrap_or(number)].whole }
    };
    kept.par_iter().map(far).collect()
}

/// The true triangle that is seen where a far one lies: tiles, and not the boards under them.
fn seen_at(
    points: [Vec3; 3],
    own: usize,
    sources: &[TrueTriangle],
    rays: &Rays,
    cell: f32,
) -> usize {
    let normal = vector(points).normalize_or(Vec3::Y);
    let seen = SAMPLES.map(|weights| {
        let from = Mat3::from_cols(points[0], points[1], points[2]) * Vec3::from(weights);
        let faces_us = |other: usize| sources[other].vector.dot(normal) > 0.0;
        let hit = rays.first_hit_where(from + normal * cell, -normal, 2.0 * cell, faces_us);
        hit.map_or(own, |hit| hit.triangle)
    });
    let surface = |number: usize| sources[number].whole.surface;
    let votes =
        |number: usize| seen.iter().filter(|&&other| surface(other) == surface(number)).count();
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

    fn add(&mut self, point: Vec3, source: &TrueTriangle) {
        let (normal, area) = source.vector.normalize_and_length();
        // Added faces are hidden in a whole building, and mustn't draw its walls in.
        let weight = area * if source.is_skin { 1.0 } else { 0.001 } + 1e-12;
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
