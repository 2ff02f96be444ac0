//! Unwraps faces into charts: stretches that meet and face about one way, seen along that way.
//!
//! The model's own UVs play no part, so they may tile, overlap or be missing.

use glam::{IVec3, UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{Coat, Face};
use crate::math::{Bounds, along_plane};

/// The cosine within which a chart's faces lie of its first.
const ALIKE: f32 = 0.72;
/// Corners within this many meters are one.
const WELD: f32 = 0.002;
/// In texels: a chart's longest side, its shortest, and the area from which it is split if it is under a share full.
const LONGEST: f32 = 1000.0;
const SHORTEST: f32 = 2.0;
const SPARSE: (f32, f32) = (4000.0, 0.5);
/// Breaks and rubble get this share of the density.
const FACETED_SHARE: f32 = 0.6;
/// All charts together have at most this many texels.
const MOST_TEXELS: f32 = 60e6;

pub struct Chart {
    pub coat: Coat,
    /// Each face's number, and its corners in texels, with y down.
    pub faces: Vec<(usize, [Vec2; 3])>,
    pub size: UVec2,
}

/// `density` is in texels a meter. A building that would have too many gets less.
pub fn unwrap(faces: &[Face], meters_per_unit: f32, density: f32) -> Vec<Chart> {
    let area: f32 = faces.iter().map(|face| face.vector().length()).sum();
    let density = (density * meters_per_unit).min((MOST_TEXELS / area).sqrt());
    let mut charts = Vec::new();
    for members in stretches(faces, WELD / meters_per_unit) {
        let first = &faces[members[0]];
        let share = if first.corners[0].is_faceted { FACETED_SHARE } else { 1.0 };
        add_charts(faces, members, (first.vector().normalize(), density * share), &mut charts);
    }
    charts
}

/// Each starts with its largest face.
fn stretches(faces: &[Face], weld: f32) -> Vec<Vec<usize>> {
    let sides = |number: usize| {
        let [a, b, c] = faces[number].corners.map(|own| (own.position / weld).round().as_ivec3());
        [[a, b], [b, c], [c, a]]
    };
    let mut owners = FxHashMap::<(usize, [IVec3; 2]), Vec<usize>>::default();
    for (number, face) in faces.iter().enumerate() {
        sides(number)
            .into_iter()
            .for_each(|side| owners.entry((face.surface, side)).or_default().push(number));
    }
    let mut seeds = Vec::from_iter(0..faces.len());
    seeds.sort_by_cached_key(|&number| !faces[number].vector().length().to_bits());
    let (mut is_taken, mut all) = (vec![false; faces.len()], Vec::new());
    for seed in seeds {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let (mut members, mut next, first) = (vec![seed], 0, &faces[seed]);
        while let Some(&number) = members.get(next) {
            next += 1;
            for [from, to] in sides(number) {
                // Only one, or two layers would share their texels.
                let mut others = owners.get(&(first.surface, [to, from])).into_iter().flatten();
                let other = others.find(|&&other| {
                    faces[other].corners[0].is_faceted == first.corners[0].is_faceted
                        && faces[other].vector().normalize().dot(first.vector().normalize()) > ALIKE
                });
                members
                    .extend(other.filter(|&&other| !std::mem::replace(&mut is_taken[other], true)));
            }
        }
        all.push(members);
    }
    all
}

/// Halves it until it is small and full enough.
fn add_charts(
    faces: &[Face],
    mut members: Vec<usize>,
    (normal, density): (Vec3, f32),
    charts: &mut Vec<Chart>,
) {
    let points = |number: usize| faces[number].corners.map(|own| own.position);
    let seen = |right: Vec3, point: Vec3| {
        Vec2::new(right.dot(point), right.cross(normal).dot(point)) * density
    };
    let around = |right: Vec3| {
        Bounds::of(
            members.iter().flat_map(|&number| points(number)).map(|at| seen(right, at).extend(0.0)),
        )
    };
    let [a, b, c] = points(members[0]);
    let ways = [b - a, c - b, a - c, Vec3::Y.cross(normal)].map(|way| along_plane(way, normal));
    let fits = ways.map(|way| (around(way).size(), way));
    let (size, way) =
        fits.into_iter().min_by_key(|(size, _)| (size.x * size.y).to_bits()).unwrap_or(fits[0]);
    let right = if size.x >= size.y { way } else { way.cross(normal) };
    let (corner, size) = (around(right).min.truncate(), around(right).size().truncate());
    let filled = members.iter().map(|&number| faces[number].vector().dot(normal)).sum::<f32>()
        * density
        * density;
    let is_sparse = size.element_product() > SPARSE.0 && filled < SPARSE.1 * size.element_product();
    if members.len() > 1 && (size.x > LONGEST || is_sparse) {
        members.sort_by(|a, b| {
            let [a, b] = [a, b].map(|&number| points(number).iter().sum::<Vec3>().dot(right));
            a.total_cmp(&b)
        });
        let rest = members.split_off(members.len() / 2);
        return [members, rest]
            .into_iter()
            .for_each(|half| add_charts(faces, half, (normal, density), charts));
    }
    let whole = size.round().clamp(Vec2::splat(SHORTEST), Vec2::splat(LONGEST));
    let placed = |number: usize| {
        (
            number,
            points(number)
                .map(|at| (seen(right, at) - corner) * whole / size.max(Vec2::splat(1e-9))),
        )
    };
    let coat = faces[members[0]].corners[0].coat;
    charts.push(Chart {
        coat,
        faces: members.into_iter().map(placed).collect(),
        size: whole.as_uvec2(),
    });
}
