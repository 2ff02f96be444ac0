//! What shows of a growth, in global space, for scripts.

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::look::Look;
use timeworn_core::vine::pergola::{self, Pergola};
use timeworn_core::vine::schedule::FULLY_GROWN;
use timeworn_core::vine::{Growth, Leaf, Plants, Stage};

use crate::engine::{to_transform, to_vector3};

pub struct Shown<'a> {
    pub growth: &'a Growth,
    pub stage: Stage,
    /// Whether pergolas may stand.
    pub is_tended: bool,
    pub look: Look,
    pub to_global: Affine3A,
}

impl Shown<'_> {
    pub fn stems(&self) -> Array<PackedVector3Array> {
        let stems = self.climbers().flat_map(|(plants, stage)| plants.stems_at(stage));
        stems.map(|nodes| nodes.iter().map(|node| self.point(node.point)).collect()).collect()
    }

    pub fn leaves(&self) -> Array<Transform3D> {
        self.each_leaf().map(|leaf| self.facing(leaf.stalk, leaf.tip, leaf.normal)).collect()
    }

    pub fn leaf_corners(&self) -> PackedVector3Array {
        self.each_leaf().flat_map(Leaf::corners).map(|corner| self.point(corner)).collect()
    }

    pub fn weed_corners(&self) -> PackedVector3Array {
        let cards = self.growth.weeds.leaves_at(self.stage);
        cards.flat_map(Leaf::corners).map(|corner| self.point(corner)).collect()
    }

    pub fn doors(&self) -> Array<VarDictionary> {
        let length = |way: Vec3| self.to_global.transform_vector3(way).length();
        (self.growth.doors.iter())
            .map(|door| {
                vdict! {
                    "transform" => self.facing(door.sill, Vec3::Y, door.normal),
                    "size" => Vector2::new(length(door.across() * door.width), length(Vec3::Y * door.height)),
                }
            })
            .collect()
    }

    pub fn pergolas(&self) -> impl Iterator<Item = &Pergola> {
        let all = self.growth.pergolas.iter().enumerate();
        all.filter(|(number, _)| self.is_tended && pergola::stands(*number, &self.look))
            .map(|(_, pergola)| pergola)
    }

    /// Each takes a cube of side 1 to a post.
    pub fn posts(&self) -> impl Iterator<Item = Affine3A> {
        self.pergolas().flat_map(|pergola| pergola.posts).map(|post| self.to_global * post)
    }

    fn climbers(&self) -> impl Iterator<Item = (&Plants, Stage)> {
        let planted = self.pergolas().map(|pergola| (&pergola.climber, FULLY_GROWN.into()));
        [(&self.growth.vines, self.stage)].into_iter().chain(planted)
    }

    fn each_leaf(&self) -> impl Iterator<Item = &Leaf> {
        self.climbers().flat_map(|(plants, stage)| plants.leaves_at(stage))
    }

    fn point(&self, point: Vec3) -> Vector3 {
        to_vector3(self.to_global.transform_point3(point))
    }

    /// With unit axes.
    fn facing(&self, origin: Vec3, up: Vec3, out: Vec3) -> Transform3D {
        let [up, out] =
            [up, out].map(|way| self.to_global.transform_vector3(way).normalize_or_zero());
        let origin = self.to_global.transform_point3(origin);
        to_transform(Affine3A::from_cols(
            up.cross(out).into(),
            up.into(),
            out.into(),
            origin.into(),
        ))
    }
}
