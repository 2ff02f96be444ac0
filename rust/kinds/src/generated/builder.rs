//! Collects a building's faces, and labelled points on them.

use std::f32::consts::TAU;
use std::sync::Arc;

use timeworn_core::glam::{Affine3A, Vec2, Vec3};
use timeworn_core::math::along_plane;
use timeworn_core::model::{Material, Mesh, Model, Orders, Piece, Placed, Surface};
use timeworn_core::random::Dice;
use timeworn_core::surface::{Kind, WALL_KINDS};

use super::picture::Picture;
use super::tiles::{self, Photographs};
use super::{choose, ratio};

/// A picture's place among the builder's.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint(usize);

pub struct Builder<'a> {
    pub dice: Dice,
    photographs: &'a Photographs,
    /// The side of a texel in meters, which is about the same all over one model.
    pub pixel: f32,
    /// The share of walls whose texture is that of another kind, since real textures are often misread.
    pub misleading: f32,
    paints: Vec<(Picture, Surface)>,
    points: Vec<(Kind, Vec3)>,
}

/// A plane with its origin at the upper left, as it is seen from the front.
#[derive(Clone, Copy)]
pub struct Plane {
    pub origin: Vec3,
    pub right: Vec3,
    pub down: Vec3,
}

impl Plane {
    pub fn normal(self) -> Vec3 {
        self.down.cross(self.right)
    }

    pub fn point(self, at: Vec2) -> Vec3 {
        self.origin + self.right * at.x + self.down * at.y
    }

    /// With its origin at `at`, and `out` meters in front.
    #[must_use]
    pub fn moved(self, at: Vec2, out: f32) -> Plane {
        Plane { origin: self.point(at) + self.normal() * out, ..self }
    }

    /// The upright one that faces −Z turned by quarters, on the side of a box that stands on the ground.
    pub fn side(quarter: usize, size: Vec3) -> (Plane, Vec2) {
        let normal = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X][quarter];
        let right = Vec3::Y.cross(normal);
        let origin = (normal - right) * size / 2.0 + Vec3::Y * size.y;
        (Plane { origin, right, down: Vec3::NEG_Y }, Vec2::new(size.dot(right.abs()), size.y))
    }
}

impl<'a> Builder<'a> {
    pub fn new(mut dice: Dice, photographs: &'a Photographs) -> Builder<'a> {
        let pixel = if dice.chance(0.1) {
            ratio(&mut dice, [0.04, 0.2])
        } else {
            ratio(&mut dice, [0.004, 0.04])
        };
        Builder {
            dice,
            photographs,
            pixel,
            misleading: 0.0,
            paints: Vec::new(),
            points: Vec::new(),
        }
    }

    pub fn paint(&mut self, picture: Picture) -> Paint {
        self.paints.push((picture, Surface::default()));
        Paint(self.paints.len() - 1)
    }

    /// The same at the model's own sharpness.
    pub fn blurred(&mut self, picture: Picture) -> Paint {
        let pixel = self.pixel * ratio(&mut self.dice, [0.6, 1.5]);
        self.paint(picture.blurred(pixel))
    }

    pub fn tile(&mut self, kind: Kind) -> Paint {
        let is_misleading = WALL_KINDS.contains(&kind) && self.dice.chance(self.misleading);
        let like = if is_misleading {
            choose(&mut self.dice, &WALL_KINDS.map(|other| (other, 1)))
        } else {
            kind
        };
        let picture = tiles::tile(&mut self.dice, self.photographs, like).of_kind(kind);
        self.blurred(picture)
    }

    pub fn trim(&mut self, kind: Kind, color: Option<Vec3>) -> Paint {
        let color = color.unwrap_or_else(|| tiles::color_of(&mut self.dice, kind));
        let picture = tiles::trim(&mut self.dice, kind, color);
        self.blurred(picture)
    }

    pub fn picture(&self, paint: Paint) -> &Picture {
        &self.paints[paint.0].0
    }

    /// A convex polygon, whose corners run clockwise on the plane. The picture starts at the plane's origin.
    pub fn polygon(&mut self, paint: Paint, plane: Plane, corners: &[Vec2]) {
        let (picture, surface) = &mut self.paints[paint.0];
        let first = surface.positions.len() as u32;
        surface.positions.extend(corners.iter().map(|&at| plane.point(at)));
        surface.uvs.extend(corners.iter().map(|&at| at / picture.size));
        for last in 2..corners.len() {
            surface.triangles.push([first, first + last as u32 - 1, first + last as u32]);
            let sides = [corners[last - 1] - corners[0], corners[last] - corners[0]];
            let wanted = 1.2
                * sides[0].perp_dot(sides[1]).abs().powf(0.7)
                * if plane.normal().y < -0.5 { 0.1 } else { 1.0 };
            for _ in 0..(wanted.min(40.0) + self.dice.roll()) as u32 {
                let share = Vec2::new(self.dice.roll(), self.dice.roll());
                let share = if share.element_sum() > 1.0 { 1.0 - share } else { share };
                let at = corners[0] + sides[0] * share.x + sides[1] * share.y;
                self.points.push((picture.at(at, 0.0).1, plane.point(at)));
            }
        }
    }

    pub fn rect(&mut self, paint: Paint, plane: Plane, [min, max]: [Vec2; 2]) {
        self.polygon(paint, plane, &[min, max.with_y(min.y), max, min.with_y(max.y)]);
    }

    /// More points on a small picture, which would else get few.
    pub fn label(&mut self, picture: &Picture, plane: Plane, count: u32) {
        for _ in 0..count {
            let at = Vec2::new(self.dice.roll(), self.dice.roll()) * picture.size;
            self.points.push((picture.at(at, 0.0).1, plane.point(at)));
        }
    }

    /// The four faces round a rectangle of a plane, out to `depth` meters. They face inward if that is negative.
    pub fn rim(&mut self, paint: Paint, plane: Plane, size: Vec2, depth: f32) {
        let corners = [Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y].map(|at| plane.point(at));
        for side in 0..4 {
            let (right, length) = (corners[(side + 1) % 4] - corners[side]).normalize_and_length();
            let face =
                Plane { origin: corners[side], right, down: plane.normal() * depth.signum() };
            self.rect(paint, face, [Vec2::ZERO, Vec2::new(length, depth.abs())]);
        }
    }

    /// A box that stands out from a plane.
    pub fn slab(&mut self, paint: Paint, plane: Plane, size: Vec2, depth: f32) {
        self.rect(paint, plane.moved(Vec2::ZERO, depth), [Vec2::ZERO, size]);
        self.rim(paint, plane, size, depth);
    }

    /// A box that stands on `foot`.
    pub fn block(&mut self, [sides, top]: [Paint; 2], foot: Vec3, size: Vec3) {
        for (plane, face) in (0..4).map(|quarter| Plane::side(quarter, size)) {
            self.rect(sides, Plane { origin: plane.origin + foot, ..plane }, [Vec2::ZERO, face]);
        }
        let plane = Plane {
            origin: foot + size * Vec3::new(-0.5, 1.0, -0.5),
            right: Vec3::X,
            down: Vec3::Z,
        };
        self.rect(top, plane, [Vec2::ZERO, Vec2::new(size.x, size.z)]);
    }

    /// A prism or a cone, with a radius for each end.
    pub fn tube(&mut self, paint: Paint, [from, to]: [Vec3; 2], radii: [f32; 2], sides: u32) {
        let axis = (to - from).normalize();
        let first = along_plane(Vec3::X, axis);
        let spoke = |side: u32| first.rotate_axis(axis, TAU * (side as f32 + 0.5) / sides as f32);
        for side in 0..sides {
            let [a, b] = [spoke(side), spoke((side + 1) % sides)];
            let points =
                [to + a * radii[1], to + b * radii[1], from + b * radii[0], from + a * radii[0]];
            let right = (b - a).normalize();
            let down = along_plane(points[3] - points[0], right);
            let origin = points[0] - right * side as f32 * a.distance(b) * radii[1];
            let corners = points
                .map(|point| Vec2::new((point - origin).dot(right), (point - origin).dot(down)));
            self.polygon(paint, Plane { origin, right, down }, &corners);
        }
    }

    /// At a scale that is a little off, as most models' is.
    pub fn finish(mut self) -> (Model, Vec<(Kind, Vec3)>) {
        let scale = ratio(&mut self.dice, [0.7, 1.35]);
        let (has_maps, usual) = (self.dice.chance(0.25), self.dice.between([0.45, 1.0]));
        let material = |picture: &Picture, dice: &mut Dice| {
            // Only some authors set the numbers apart.
            let kind = Some(picture.at(picture.size * 0.4, 0.0).1).filter(|_| has_maps);
            let is_glass = kind == Some(Kind::Glass);
            Arc::new(Material {
                texture: Some(picture.texture.clone()),
                metallic: f32::from(kind == Some(Kind::Metal) || is_glass && dice.chance(0.3))
                    .into(),
                roughness: if is_glass {
                    dice.between([0.0, 0.3])
                } else if kind == Some(Kind::Metal) {
                    0.45
                } else {
                    usual
                }
                .into(),
                emission: f32::from(is_glass && dice.chance(0.25)).into(),
                ..Material::default()
            })
        };
        self.paints.retain(|(_, surface)| !surface.triangles.is_empty());
        let materials =
            self.paints.iter().map(|(picture, _)| material(picture, &mut self.dice)).collect();
        let mesh = Mesh::new(self.paints.into_iter().map(|paint| paint.1).collect())
            .expect("a building has finite faces");
        let placed =
            Placed { mesh: Arc::new(mesh), transform: Affine3A::from_scale(Vec3::splat(scale)) };
        let piece =
            Piece { placed, materials, named_kind: None, visible: true, orders: Orders::default() };
        let points = self.points.into_iter().map(|(kind, point)| (kind, point * scale)).collect();
        (Model { pieces: vec![piece], ..Model::default() }, points)
    }
}
