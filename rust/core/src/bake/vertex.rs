//! A vertex of a derived mesh, and how it follows from the user's.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Marks;
use crate::math::{axis_lengths, rounded};
use crate::mesh::Triangle;
use crate::model::Surface;
use crate::parts::{Facet, Finish};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    /// Of about unit length.
    pub normal: Vec3,
    pub uv: Vec2,
    /// The user's vertices that its other attributes are mixed from, with their weights.
    pub sources: [(u32, f32); 3],
    /// Whether it faces the other way from those.
    pub is_reversed: bool,
    /// For an added face, the node of the plan whose heap or sky it has; plus a half if no floor is over it.
    pub node: f32,
    pub marks: Marks,
}

/// What an added face's normal, UV and weights are rounded to.
const STEPS: [f32; 3] = [1.0 / 32.0, 1.0 / 8192.0, 1.0 / 256.0];

impl Vertex {
    /// Once all the faces that share it have added their normals.
    pub(super) fn finish(&mut self) {
        if self.marks.finish != Finish::Skin {
            let step = if self.marks.is_shaded_flat() { 4.0 * STEPS[0] } else { STEPS[0] };
            self.normal = self.normal.normalize_or(Vec3::Y).map(|own| rounded(own, step));
            self.uv = self.uv.map(|own| rounded(own, STEPS[1]));
            let [(_, a), (_, b), (_, c)] = &mut self.sources;
            (*a, *b) = (rounded(*a, STEPS[2]), rounded(*a + *b, STEPS[2]) - rounded(*a, STEPS[2]));
            *c = 1.0 - *a - *b;
        }
    }

    /// `CUSTOM0` and `CUSTOM1`. In a far level it `stands_for` a point of the true surface.
    pub fn custom(&self, stands_for: Option<Vec3>) -> [[f32; 4]; 2] {
        let added = (self.marks.finish != Finish::Skin).then_some(self.position);
        let point = added.or(stands_for).map(|point| point.extend(self.node).into());
        self.marks.to_floats(point)
    }
}

/// Makes vertices for one of the user's surfaces.
pub(super) struct MeshSpace<'a> {
    arrays: &'a Surface,
    to_building: Affine3A,
    from_building: Affine3A,
    /// The largest power of two that is under a millimeter along every axis.
    step: f32,
}

impl<'a> MeshSpace<'a> {
    pub fn new(arrays: &'a Surface, to_building: Affine3A) -> MeshSpace<'a> {
        let millimeter = 0.001 / axis_lengths(to_building.matrix3).max_element();
        let step = libm::exp2f(libm::log2f(millimeter.clamp(1e-20, 1e20)).floor());
        MeshSpace { arrays, to_building, from_building: to_building.inverse(), step }
    }

    /// For a face that joins none of the user's.
    pub fn rounded(&self, position: Vec3) -> Vec3 {
        position.map(|own| rounded(own, self.step))
    }

    /// Whether a counterclockwise triangle of the building is clockwise in the mesh, as the engine has it.
    pub fn is_clockwise(&self, source: &Triangle, facet: &Facet) -> bool {
        match facet.finish {
            Finish::Skin => source.vertices[1] == self.arrays.triangles[source.index as usize][1],
            _ => self.to_building.matrix3.determinant() < 0.0,
        }
    }

    pub fn on_skin(&self, source: &Triangle, point: Vec3, marks: Marks) -> Vertex {
        let corner = source.points.iter().position(|&corner| corner == point);
        let weights =
            corner.map_or_else(|| inside(source.weights(point)), |corner| Vec3::AXES[corner]);
        let sources = [0, 1, 2].map(|at| (source.vertices[at], weights[at]));
        let [a, b, c] = self.arrays.triangles[source.index as usize]
            .map(|at| self.arrays.positions[at as usize]);
        let flat = (c - a).cross(b - a).normalize_or(Vec3::Y);
        let mixed = |values: &[Vec3]| {
            sources
                .iter()
                .filter_map(|&(at, weight)| Some(values.get(at as usize)? * weight))
                .sum::<Vec3>()
        };
        // Through the matrix, a point has the same bits in both triangles that share it.
        let position = Some(self.from_building.transform_point3(point))
            .filter(|mapped| corner.is_none() && mapped.is_finite());
        Vertex {
            position: position.unwrap_or_else(|| mixed(&self.arrays.positions)),
            normal: mixed(&self.arrays.normals).normalize_or(flat),
            uv: self.uv(source, weights),
            sources,
            is_reversed: false,
            node: 0.0,
            marks,
        }
    }

    /// The source's picture is cast on it at a slant, so that no face of a box gets it edge on.
    pub fn added(
        &self,
        source: &Triangle,
        facet: &Facet,
        point: Vec3,
        is_one_color: bool,
        marks: Marks,
    ) -> Vertex {
        let normal = facet.vector().normalize_or(source.normal);
        let is_reversed = normal.dot(source.normal) < 0.0;
        let [here, there] = facet.anchor;
        let weights = inside(source.weights(there));
        let (right, up) = source.normal.any_orthonormal_pair();
        let slant = (right + up) * (point - here).dot(source.normal);
        let spread = source.weights(there + point - here + slant);
        let uv =
            self.uv(source, if is_one_color || !spread.is_finite() { weights } else { spread });
        Vertex {
            position: Some(self.from_building.transform_point3(point))
                .filter(|mapped| mapped.is_finite())
                .unwrap_or_default(),
            normal: (Mat3::from(self.to_building.matrix3).transpose() * normal)
                .normalize_or(Vec3::Y),
            uv,
            sources: [0, 1, 2].map(|at| (source.vertices[at], weights[at])),
            is_reversed,
            node: 0.0,
            marks,
        }
    }

    fn uv(&self, source: &Triangle, weights: Vec3) -> Vec2 {
        (0..3)
            .filter_map(|at| Some(self.arrays.uvs.get(source.vertices[at] as usize)? * weights[at]))
            .sum()
    }
}

fn inside(weights: Vec3) -> Vec3 {
    let weights = weights.max(Vec3::ZERO);
    Some(weights / weights.element_sum()).filter(|shares| shares.is_finite()).unwrap_or(Vec3::X)
}
