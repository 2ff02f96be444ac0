//! Tells walls, roofs and floors apart.

use glam::Vec3;
use rayon::prelude::*;

use super::Building;
use crate::surface::Kind;

/// A sloped face is all roof if this share of it is, so that gaps between tiles don't split their deck.
const ROOF_SHARE: f32 = 0.3;
/// In meters: a ceiling this near under a roof belongs to it, and a flat roof is this high and wide.
const ROOF_DEPTH: f32 = 0.7;
const FLAT_ROOF: [f32; 2] = [2.0, 0.9];
/// A level face this near the ground, in meters, is the floor.
const FLOOR_LEVEL: f32 = 0.06;

/// Each zone is cut in its own pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Zone {
    Wall,
    Roof,
    Floor,
}

/// One for each triangle.
pub fn zones(building: Building) -> Vec<Zone> {
    let (triangles, regions) = (&building.shape.soup.triangles, &building.shape.patches.regions);
    let mut zones: Vec<Zone> =
        (0..triangles.len()).into_par_iter().map(|index| zone(building, index)).collect();
    let mut balances = vec![0.0; regions.count];
    for (index, triangle) in triangles.iter().enumerate() {
        balances[regions.of(index)] +=
            triangle.area * (f32::from(zones[index] == Zone::Roof) - ROOF_SHARE);
    }
    for (index, triangle) in triangles.iter().enumerate() {
        if balances[regions.of(index)] > 0.0
            && triangle.normal.y.abs() > 0.2
            && zones[index] == Zone::Wall
        {
            zones[index] = Zone::Roof;
        }
    }
    zones
}

fn zone(building: Building, index: usize) -> Zone {
    let Building { shape, kinds, ground, .. } = building;
    let triangles = &shape.soup.triangles;
    let is_roof = |index: usize| {
        let (triangle, above) = (&triangles[index], triangles[index].center() + Vec3::Y * 0.01);
        let is_flat_roof = || {
            triangle.normal.y > 0.9
                && ground.clearance(above) > FLAT_ROOF[0]
                && shape.patches.width_at(index) > FLAT_ROOF[1]
                && shape.rays.is_clear(above, Vec3::Y, f32::MAX)
        };
        // A gable in the roof's material is a wall all the same.
        let is_gable = triangle.normal.y.abs() < 0.1 && shape.patches.width_at(index) > 0.5;
        kinds[index] == Kind::Roof && !is_gable || is_flat_roof()
    };
    let triangle = &triangles[index];
    let is_under_roof = |point: Vec3| {
        let hit = shape.rays.first_hit_where(
            point + Vec3::Y * 0.002,
            Vec3::Y,
            ROOF_DEPTH * 1.6,
            |other| triangles[other].normal.y > 0.1 && is_roof(other),
        );
        hit.is_some_and(|hit| hit.distance * triangle.normal.y.abs() < ROOF_DEPTH)
    };
    let is_low = |point: Vec3| ground.clearance(point) < FLOOR_LEVEL;
    if triangle.normal.y.abs() > 0.9 && triangle.points.into_iter().all(is_low) {
        Zone::Floor
    } else if is_roof(index)
        || triangle.normal.y.abs() > 0.2
            && triangle
                .points
                .iter()
                .filter(|&&corner| is_under_roof(corner.lerp(triangle.center(), 0.6)))
                .count()
                >= 2
    {
        Zone::Roof
    } else {
        Zone::Wall
    }
}
