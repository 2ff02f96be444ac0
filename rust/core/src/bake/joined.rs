//! A bake with all of its pieces in the building's space, and its far levels, for drawing it many times.

use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Bake, Vertex, far};
use crate::math::Bounds;
use crate::model::Model;
use crate::parts::Finish;

#[derive(Serialize, Deserialize)]
pub struct Joined {
    /// For each piece, for each of its surfaces.
    pub surfaces: Vec<Vec<JoinedSurface>>,
    /// How far each far level is from the true surface, in meters.
    pub errors: Vec<f32>,
    pub bounds: Bounds,
}

#[derive(Default, Serialize, Deserialize)]
pub struct JoinedSurface {
    pub vertices: Vec<Vertex>,
    /// The indices of the whole surface, and then those of each far level.
    pub levels: Vec<Vec<u32>>,
}

impl Joined {
    /// `bake` is that of `model`. `is_drawn` has an entry for each surface of each piece.
    pub fn new(model: &Model, bake: &Bake, is_drawn: &[Vec<bool>]) -> Joined {
        let mut surfaces: Vec<Vec<JoinedSurface>> = Vec::new();
        for ((piece, derived), is_drawn) in model.pieces.iter().zip(&bake.surfaces).zip(is_drawn) {
            let (place, basis) =
                (piece.placed.transform, Mat3::from(piece.placed.transform.matrix3));
            let (normals, is_mirrored) = (basis.inverse().transpose(), basis.determinant() < 0.0);
            let placed = |vertex: &Vertex| Vertex {
                position: place.transform_point3(vertex.position),
                normal: (normals * vertex.normal).normalize_or(Vec3::Y),
                ..*vertex
            };
            let turned = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            let joined = derived.iter().zip(is_drawn).map(|(derived, is_drawn)| match is_drawn {
                true => JoinedSurface {
                    vertices: derived.vertices.iter().map(placed).collect(),
                    levels: vec![derived.indices.as_chunks().0.iter().flat_map(turned).collect()],
                },
                false => JoinedSurface { levels: vec![Vec::new()], ..JoinedSurface::default() },
            });
            surfaces.push(joined.collect());
        }
        let mut all: Vec<&mut JoinedSurface> = surfaces.iter_mut().flatten().collect();
        let bounds = Bounds::of(all.iter().flat_map(|it| &it.vertices).map(|it| it.position));
        let levels = far::levels(
            &all.iter()
                .map(|surface| (&surface.vertices[..], &surface.levels[0][..]))
                .collect::<Vec<_>>(),
        );
        for level in &levels {
            add_level(&mut all, level);
        }
        Joined { surfaces, errors: levels.iter().map(|level| level.error).collect(), bounds }
    }
}

fn add_level(surfaces: &mut [&mut JoinedSurface], level: &far::Level) {
    let mut indices = vec![Vec::new(); surfaces.len()];
    let mut known = FxHashMap::default();
    for triangle in &level.triangles {
        let vertices = &mut surfaces[triangle.surface].vertices;
        for (like, point) in triangle.like.into_iter().zip(triangle.points) {
            let key = (triangle.surface, like, point.to_array().map(f32::to_bits));
            indices[triangle.surface].push(*known.entry(key).or_insert_with(|| {
                let like = vertices[like as usize];
                let stands_for = (like.marks.finish == Finish::Skin).then_some(like.position);
                vertices.push(Vertex { position: point, stands_for, ..like });
                vertices.len() as u32 - 1
            }));
        }
    }
    surfaces.iter_mut().zip(indices).for_each(|(surface, indices)| surface.levels.push(indices));
}
