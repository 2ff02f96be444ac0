//! Finds the planes of a roof from above, so that modeled tiles count as the slope that they lie on.

use glam::{IVec2, Mat3, Vec3};
use rayon::prelude::*;

use crate::parts::Building;
use crate::parts::sorting::Sorting;
use crate::parts::zones::Zone;
use crate::ranking::Ranking;

/// The roof is sampled this often, in meters, or this many times along the model.
const SPACING: f32 = 0.16;
const MAX_ALONG: f32 = 160.0;
/// A plane is first fitted to the samples within this many steps, and holds those within the second, in meters.
const SEED_STEPS: i32 = 3;
const TOLERANCE: f32 = 0.17;
/// In m², seen from above.
const MIN_AREA: f32 = 0.9;

pub struct RoofSlope {
    pub normal: Vec3,
    pub center: Vec3,
    /// Points on the roof, each with its triangle.
    pub samples: Vec<(Vec3, usize)>,
    pub spacing: f32,
}

pub fn slopes(building: Building, sorting: &Sorting) -> Vec<RoofSlope> {
    let (shape, bounds) = (building.shape, building.shape.soup.bounds);
    let spacing = SPACING.max(bounds.size().with_y(0.0).max_element() / MAX_ALONG);
    let size =
        (IVec2::new((bounds.size().x / spacing) as i32, (bounds.size().z / spacing) as i32)) + 1;
    let mut free: Vec<Option<(Vec3, usize)>> = (0..size.x * size.y)
        .into_par_iter()
        .map(|at| {
            let offset =
                Vec3::new((at % size.x) as f32 + 0.5, 0.0, (at / size.x) as f32 + 0.5) * spacing;
            let from = (bounds.min + offset).with_y(bounds.max.y + 1.0);
            let hit = shape.rays.first_hit(from, Vec3::NEG_Y, f32::MAX)?;
            (sorting.zones[hit.triangle] == Zone::Roof)
                .then(|| (from - Vec3::Y * hit.distance, hit.triangle))
        })
        .collect();
    let around = |at: usize, steps: i32| {
        let middle = IVec2::new(at as i32 % size.x, at as i32 / size.x);
        let (low, high) = ((middle - steps).max(IVec2::ZERO), (middle + steps).min(size - 1));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * size.x + x) as usize))
    };
    let points =
        |free: &[Option<(Vec3, usize)>], cells: &mut dyn Iterator<Item = usize>| -> Vec<Vec3> {
            cells.filter_map(|at| free[at]).map(|sample| sample.0).collect()
        };
    // The flattest places first, so that no plane starts across a ridge.
    let mut seeds: Vec<(f32, usize, (Vec3, Vec3))> = (0..free.len())
        .into_par_iter()
        .filter(|&at| free[at].is_some())
        .filter_map(|at| {
            let near = points(&free, &mut around(at, SEED_STEPS));
            let (center, normal) = fit(&near)?;
            let error = near.iter().map(|point| (point - center).dot(normal).abs()).sum::<f32>();
            Some(((error + 0.5) / (near.len() * near.len()) as f32, at, (center, normal)))
        })
        .collect();
    seeds.sort_rising(|own| own.0);

    let (mut slopes, mut visits, mut visit) = (Vec::new(), vec![0u32; free.len()], 0);
    for (_, seed, mut plane) in seeds {
        let mut region = Vec::new();
        for _ in 0..if free[seed].is_some() { 4 } else { 0 } {
            (region, visit) = (vec![seed], visit + 1);
            visits[seed] = visit;
            let mut next = 0;
            while let Some(&at) = region.get(next) {
                for other in around(at, 1) {
                    let is_on = free[other]
                        .is_some_and(|(point, _)| (point - plane.0).dot(plane.1).abs() < TOLERANCE);
                    if is_on && std::mem::replace(&mut visits[other], visit) != visit {
                        region.push(other);
                    }
                }
                next += 1;
            }
            plane = fit(&points(&free, &mut region.iter().copied())).unwrap_or(plane);
        }
        let samples: Vec<_> = region.iter().filter_map(|&at| free[at].take()).collect();
        if samples.len() as f32 * spacing * spacing >= MIN_AREA {
            slopes.push(RoofSlope { center: plane.0, normal: plane.1, samples, spacing });
        }
    }
    slopes
}

/// The center and the upward normal of the plane with the least squared error in height.
fn fit(points: &[Vec3]) -> Option<(Vec3, Vec3)> {
    let center = points.iter().sum::<Vec3>() / points.len() as f32;
    let spread = points.iter().map(|point| point - center).fold(Mat3::ZERO, |sum, offset| {
        sum + Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z)
    });
    let normal = spread.z_axis.cross(spread.x_axis).try_normalize()?;
    (normal.y > 0.15).then_some((center, normal))
}
