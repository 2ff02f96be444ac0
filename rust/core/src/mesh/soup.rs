//! Every piece's triangles in the building's space.

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::strays::bounds_without_strays;
use crate::math::Bounds;
use crate::model::{Material, Model, Placed, Surface};

/// Smaller than this, in m², a triangle has no trustworthy normal.
const MIN_AREA: f32 = 1e-10;

#[derive(Clone, Debug)]
pub struct Triangle {
    /// Counterclockwise seen from the side that `normal` points to.
    pub points: [Vec3; 3],
    pub normal: Vec3,
    pub area: f32,
    pub piece: u32,
    pub surface: u32,
    /// Its place in the surface's triangle list.
    pub index: u32,
    /// The surface's vertices, in the order of the points of [`Soup::whole`].
    pub vertices: [u32; 3],
}

/// Sorted by piece, surface and index. Triangles without area are left out.
pub struct Soup<'a> {
    pub model: &'a Model,
    pub triangles: Vec<Triangle>,
    /// Of the visible pieces, or of all if none is visible, without strays that lie far away.
    pub bounds: Bounds,
    /// The user's triangles that were split, in order.
    wholes: Vec<Triangle>,
}

/// One of the soup's triangles, as the smaller ones that take its place.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub triangle: u32,
    pub pieces: Vec<[Vec3; 3]>,
}

impl Triangle {
    pub fn center(&self) -> Vec3 {
        (self.points[0] + self.points[1] + self.points[2]) / 3.0
    }

    /// The weights of its corners that give `point`, laid into its plane.
    pub fn weights(&self, point: Vec3) -> Vec3 {
        let [a, b, c] = self.points;
        let opposite = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(self.normal);
        Vec3::new(opposite(b, c), opposite(c, a), opposite(a, b)) / (2.0 * self.area)
    }

    /// Makes the other side the front.
    pub fn flip(&mut self) {
        self.points.swap(1, 2);
        self.vertices.swap(1, 2);
        self.normal = -self.normal;
    }

    /// The triangle that these points, which lie in it, make.
    fn piece(&self, [a, b, c]: [Vec3; 3]) -> Triangle {
        let twice_area = (b - a).cross(c - a).dot(self.normal);
        let points = if twice_area < 0.0 { [a, c, b] } else { [a, b, c] };
        Triangle { points, area: (twice_area.abs() / 2.0).max(MIN_AREA), ..*self }
    }

    /// The triangles of `placed`, marked as belonging to `piece`.
    pub fn all_of(placed: &Placed, piece: u32) -> impl Iterator<Item = Triangle> {
        let mirrored = placed.transform.matrix3.determinant() < 0.0;
        let surfaces = (0..).zip(placed.mesh.surfaces());
        surfaces.flat_map(move |(surface, arrays)| {
            (0..).zip(&arrays.triangles).filter_map(move |(index, &[a, b, c])| {
                let vertices = if mirrored { [a, b, c] } else { [a, c, b] };
                let points = vertices
                    .map(|i| placed.transform.transform_point3(arrays.positions[i as usize]));
                let cross = (points[1] - points[0]).cross(points[2] - points[0]);
                let (normal, area) = (cross.try_normalize()?, cross.length() / 2.0);
                let triangle = Triangle { points, normal, area, piece, surface, index, vertices };
                (area >= MIN_AREA).then_some(triangle)
            })
        })
    }
}

impl<'a> Soup<'a> {
    pub fn new(model: &'a Model) -> Soup<'a> {
        let triangles = (0..)
            .zip(&model.pieces)
            .flat_map(|(index, piece)| Triangle::all_of(&piece.placed, index))
            .collect();
        let mut soup = Soup { model, triangles, bounds: Bounds::EMPTY, wholes: Vec::new() };
        soup.bounds = bounds_without_strays(
            soup.visible().map(|(_, triangle)| (triangle.points, triangle.area)),
        );
        if soup.bounds == Bounds::EMPTY {
            soup.bounds = bounds_without_strays(
                soup.triangles.iter().map(|triangle| (triangle.points, triangle.area)),
            );
        }
        soup
    }

    /// `splits` are in the order of their triangles.
    #[must_use]
    pub fn split(mut self, splits: &[Split]) -> Soup<'a> {
        let mut splits = splits.iter().peekable();
        for (index, whole) in (0..).zip(std::mem::take(&mut self.triangles)) {
            let Some(split) = splits.next_if(|split| split.triangle == index) else {
                self.triangles.push(whole);
                continue;
            };
            self.triangles.extend(split.pieces.iter().map(|&points| whole.piece(points)));
            self.wholes.push(whole);
        }
        self
    }

    /// The user's triangle that one of the soup's is, or was split from.
    pub fn whole<'b>(&'b self, triangle: &'b Triangle) -> &'b Triangle {
        let place = |triangle: &Triangle| (triangle.piece, triangle.surface, triangle.index);
        self.wholes
            .binary_search_by_key(&place(triangle), place)
            .map_or(triangle, |at| &self.wholes[at])
    }

    /// The user's normal at a corner of a triangle, on either of its sides.
    pub fn shading(&self, triangle: &Triangle, corner: usize) -> Vec3 {
        let (whole, normals) = (self.whole(triangle), &self.arrays(triangle).normals);
        let place = self.model.pieces[triangle.piece as usize].placed.transform;
        let basis = Mat3::from(place.matrix3).inverse().transpose();
        let [a, b, c] = whole.vertices.map(|vertex| {
            let given = normals.get(vertex as usize);
            given.and_then(|&own| (basis * own).try_normalize()).unwrap_or(whole.normal)
        });
        let weights = whole.weights(triangle.points[corner]);
        (Mat3::from_cols(a, b, c) * weights).normalize_or(whole.normal)
    }

    pub fn is_stray(&self, triangle: &Triangle) -> bool {
        !self.bounds.touches(&Bounds::of(triangle.points))
    }

    pub fn visible(&self) -> impl Iterator<Item = (usize, &Triangle)> + Clone {
        let all = self.triangles.iter().enumerate();
        all.filter(|(_, triangle)| self.model.pieces[triangle.piece as usize].visible)
    }

    pub fn material(&self, triangle: &Triangle) -> &'a Material {
        &self.model.pieces[triangle.piece as usize].materials[triangle.surface as usize]
    }

    pub fn arrays(&self, triangle: &Triangle) -> &'a Surface {
        let mesh = &self.model.pieces[triangle.piece as usize].placed.mesh;
        &mesh.surfaces()[triangle.surface as usize]
    }
}
