//! Evenly spread points on every surface that a plant can reach.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::Host;
use crate::bake::Grid;
use crate::surface::Kind;

/// The lattice's spacing in meters. It widens on a model that would have more than the most points.
const SPACING: f32 = 0.25;
const MAX_SPOTS: f32 = 300_000.0;
const LIFT: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    pub wetness: f32,
    /// The m² that it stands for.
    pub area: f32,
    /// False at a door, at glass or in a user's volume.
    pub is_allowed: bool,
    pub is_paving: bool,
}

pub struct Spots {
    pub all: Vec<Spot>,
    pub spacing: f32,
}

impl Spots {
    pub fn new(host: &Host) -> Spots {
        let area: f32 = host.soup.visible().map(|(_, triangle)| triangle.area).sum();
        let spacing = SPACING.max((area / MAX_SPOTS).sqrt());
        // Off the round numbers that a model's edges lie on.
        let origin = host.bounds().min + spacing * 0.43;
        let lattice = Grid { origin, voxel: spacing, size: UVec3::ZERO };
        let mut points = Vec::new();
        for (index, triangle) in host.triangles() {
            lattice.crossings(triangle, |point| points.push((point, index)));
        }
        let all = (points.par_iter())
            .filter_map(|&(point, index)| {
                let normal = host.site.faces[index].normal;
                let point = point + normal * LIFT;
                host.has_footing(point, normal).then(|| Spot {
                    point,
                    normal,
                    wetness: host.wetness(point, normal),
                    area: spacing * spacing / normal.abs().max_element(),
                    is_allowed: host.is_allowed(&[point]),
                    is_paving: normal.y > 0.9 && host.site.faces[index].kind == Kind::Paving,
                })
            })
            .collect();
        Spots { all, spacing }
    }
}
