//! Models for the unit tests.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use proptest::test_runner::{Config, RngSeed};

use crate::model::{Material, Mesh, Model, Orders, Piece, Placed, Surface};
use crate::store::Stored;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Adds a flat polygon whose corners run counterclockwise seen from the front.
pub fn add_face(surface: &mut Surface, corners: &[Vec3]) {
    let first = surface.positions.len() as u32;
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
    surface.positions.extend(corners);
    surface.normals.extend(corners.iter().map(|_| normal));
    surface
        .triangles
        .extend((2..corners.len() as u32).map(|at| [first, first + at, first + at - 1]));
}

pub fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Surface {
    let (min, max) = (min.into(), max.into());
    let mut surface = Surface::default();
    for axis in 0..3 {
        for (level, order) in [(min, [0, 2, 3, 1]), (max, [0, 1, 3, 2])] {
            let corners = order.map(|bits: usize| {
                let mut corner = level;
                for (bit, other) in [(1, (axis + 1) % 3), (2, (axis + 2) % 3)] {
                    corner[other] = if bits & bit == 0 { min[other] } else { max[other] };
                }
                corner
            });
            add_face(&mut surface, &corners);
        }
    }
    surface
}

pub fn piece(surface: Surface, material: Material) -> Piece {
    Piece {
        placed: Placed {
            mesh: Arc::new(Mesh::new(vec![surface]).unwrap()),
            transform: Affine3A::IDENTITY,
        },
        materials: vec![Arc::new(material)],
        named_kind: None,
        visible: true,
        orders: Orders::default(),
    }
}

/// One white piece for each surface.
pub fn model(surfaces: impl IntoIterator<Item = Surface>) -> Model {
    let pieces = surfaces.into_iter().map(|surface| piece(surface, Material::default())).collect();
    Model { pieces, ruin_detail: 1.0, ..Model::default() }
}

/// `cargo xtask test --suite windows` compares these between platforms.
pub fn print_hash<T: Stored>(result: &T) {
    println!("HASH {}", T::file_name(postcard::to_stdvec(result).unwrap()));
}
