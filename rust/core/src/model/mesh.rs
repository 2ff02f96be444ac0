//! A user's mesh as plain arrays, checked once.

use std::hash::Hash;

use glam::{Vec2, Vec3};

use super::hash_floats;
use crate::key::KeyHasher;
use crate::math::Bounds;

/// Triangles with one material. `normals`, `uvs` and `colors` are empty or one per position.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    /// Clockwise seen from the front, as in Godot.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MeshError {
    #[error("its mesh has no triangles. Give it a mesh with faces, or remove the node")]
    Empty,
    #[error(
        "vertex {vertex} of surface {surface} is NaN or infinite. Repair it and export the mesh again"
    )]
    NotFinite { surface: usize, vertex: usize },
    #[error(
        "triangle {triangle} of surface {surface} names a vertex that doesn't exist. Export the mesh again"
    )]
    BadIndex { surface: usize, triangle: usize },
}

/// Surfaces whose positions are finite and whose indices are in range.
#[derive(Debug)]
pub struct Mesh {
    surfaces: Vec<Surface>,
    bounds: Bounds,
    key: u128,
}

impl Mesh {
    pub fn new(mut surfaces: Vec<Surface>) -> Result<Mesh, MeshError> {
        let mut hasher = KeyHasher::default();
        for (surface, arrays) in surfaces.iter_mut().enumerate() {
            let Surface { positions, normals, uvs, colors, triangles } = arrays;
            if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
                return Err(MeshError::NotFinite { surface, vertex });
            }
            let count = positions.len();
            let out_of_range = |corners: &[u32; 3]| corners.iter().any(|&i| i as usize >= count);
            if let Some(triangle) = triangles.iter().position(out_of_range) {
                return Err(MeshError::BadIndex { surface, triangle });
            }
            keep_if_complete(normals, count);
            keep_if_complete(uvs, count);
            keep_if_complete(colors, count);
            (count, normals.len(), uvs.len(), colors.len(), &triangles).hash(&mut hasher);
            normals_key(normals).hash(&mut hasher);
            let vectors = positions.iter().chain(&*colors);
            hash_floats(vectors.flat_map(Vec3::to_array), &mut hasher);
            hash_floats(uvs.iter().flat_map(Vec2::to_array), &mut hasher);
        }
        let bounds =
            Bounds::of(surfaces.iter().flat_map(|surface| surface.positions.iter().copied()));
        let mesh = Mesh { surfaces, bounds, key: hasher.key() };
        if mesh.triangle_count() == 0 { Err(MeshError::Empty) } else { Ok(mesh) }
    }

    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn triangle_count(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.triangles.len()).sum()
    }

    pub fn content_key(&self) -> u128 {
        self.key
    }
}

/// The engine unpacks normals with the platform's own sine, so their last bits differ. A few rounded sums,
/// with other weights for each vertex, hide that and still tell smooth from flat.
fn normals_key(normals: &[Vec3]) -> [i64; 3] {
    let weighted = normals.iter().zip(1u32..).map(|(normal, number)| {
        let weight = f64::from(number.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
        normal.as_dvec3() * (weight - 0.5)
    });
    (weighted.sum::<glam::DVec3>() * 16.0).round().as_i64vec3().to_array()
}

fn keep_if_complete<T>(values: &mut Vec<T>, count: usize) {
    if values.len() != count {
        values.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cuboid;

    #[test]
    fn a_key_ignores_the_last_bits_of_normals_but_not_their_direction() {
        let key = |normal: fn(Vec3) -> Vec3| {
            let mut surface = cuboid(Vec3::ONE, Vec3::splat(3.0));
            surface.normals = surface.positions.iter().map(|at| normal(at.normalize())).collect();
            Mesh::new(vec![surface]).unwrap().content_key()
        };
        assert_eq!(key(|own| own), key(|own| own.map(f32::next_up)));
        assert_ne!(key(|own| own), key(|own| own.with_y(0.0).normalize()));
    }

    #[test]
    fn bad_meshes_name_the_fault() {
        let good = cuboid(Vec3::ZERO, Vec3::ONE);
        let (mut nan, mut stray) = (good.clone(), good.clone());
        nan.positions[5].y = f32::NAN;
        stray.triangles[3][1] = 999;
        let error = |surfaces| Mesh::new(surfaces).unwrap_err();
        assert_eq!(error(vec![good, nan]), MeshError::NotFinite { surface: 1, vertex: 5 });
        assert_eq!(error(vec![stray]), MeshError::BadIndex { surface: 0, triangle: 3 });
        assert_eq!(error(vec![Surface::default()]), MeshError::Empty);
    }
}
