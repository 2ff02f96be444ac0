//! A baked building where it stands and as it is now, for queries, collision and exports.

use glam::{Affine3A, Mat3, Vec3};

use crate::condition::Condition;
use crate::math::Bounds;
use crate::parts::{Ruin, SkinFace};

/// Points that it takes and gives are in global space.
#[derive(Clone, Copy)]
pub struct PlacedRuin<'a> {
    pub ruin: &'a Ruin,
    /// Of all parts, in the bake's meters.
    pub bounds: Bounds,
    pub condition: Condition,
    /// From those meters.
    pub to_global: Affine3A,
}

impl<'a> PlacedRuin<'a> {
    pub fn count(&self) -> usize {
        self.ruin.parts.len()
    }

    pub fn stands(&self, part: usize) -> bool {
        self.condition.stands(self.ruin, part)
    }

    pub fn is_solid(&self, part: usize) -> bool {
        self.condition.is_solid(self.ruin, part)
    }

    /// Whether any of it is drawn: a shattered pane no longer stands, but its shards do.
    pub fn shows(&self, part: usize) -> bool {
        self.condition.missing <= self.ruin.values[part][self.condition.order]
    }

    pub fn bounds_of(&self, part: usize) -> Bounds {
        self.ruin.parts[part].bounds.moved(self.to_global)
    }

    pub fn nearest(&self, position: Vec3) -> Option<SkinFace> {
        let point = self.to_global.inverse().transform_point3(position);
        let range = point.distance(self.bounds.center()) + self.bounds.size().length();
        point.is_finite().then(|| self.ruin.nearest(point, range))?
    }

    /// The first face that is drawn on a ray, and the point on it.
    pub fn first_hit(&self, from: Vec3, way: Vec3) -> Option<(SkinFace, Vec3)> {
        let to_bake = self.to_global.inverse();
        let from = Some(to_bake.transform_point3(from)).filter(|from| from.is_finite())?;
        let way = to_bake.transform_vector3(way).try_normalize()?;
        let (face, distance) = self.ruin.first_hit(from, way, f32::MAX, |part| self.shows(part))?;
        Some((face, self.to_global.transform_point3(from + way * distance)))
    }

    /// Three points a triangle, clockwise as the engine has them.
    pub fn faces(self, part: usize) -> impl Iterator<Item = Vec3> + use<'a> {
        let is_mirrored = self.to_global.matrix3.determinant() < 0.0;
        let faces = self.ruin.faces_of(part).iter();
        let points =
            faces.flat_map(move |&[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
        points.map(move |point| self.to_global.transform_point3(point))
    }

    /// The same for all parts that are solid.
    pub fn solid_faces(self) -> impl Iterator<Item = Vec3> + use<'a> {
        (0..self.count())
            .filter(move |&part| self.is_solid(part))
            .flat_map(move |part| self.faces(part))
    }

    /// A place with no scale, which a body can have, and the stretch that comes before it.
    pub fn rigid(&self) -> Option<(Affine3A, Affine3A)> {
        let up = Vec3::from(self.to_global.y_axis).try_normalize()?;
        let right = Vec3::from(self.to_global.x_axis).reject_from_normalized(up).try_normalize()?;
        let turn = Mat3::from_cols(right, up, right.cross(up));
        let stretch = turn.transpose() * Mat3::from(self.to_global.matrix3);
        let place = Affine3A::from_mat3_translation(turn, self.to_global.translation.into());
        Some((place, Affine3A::from_mat3(stretch)))
    }

    /// The triangles of the skin that are drawn and chosen, `lift` meters off it.
    pub fn lifted_skin(&self, lift: f32, is_chosen: impl Fn(SkinFace) -> bool) -> Vec<Vec3> {
        let faces = self.ruin.skin_faces();
        let faces = faces.filter(|&(face, _)| self.shows(face.part as usize) && is_chosen(face));
        let lifted = faces.flat_map(|(_, [a, b, c])| {
            [a, b, c].map(|point| point + (b - a).cross(c - a).normalize_or_zero() * lift)
        });
        lifted.map(|point| self.to_global.transform_point3(point)).collect()
    }
}
