//! What shows of a growth on a building in some condition. Drawing, collision and queries all read this.

use glam::{Affine3A, Vec3};

use super::pergola::{self, Pergola};
use super::schedule::FULLY_GROWN;
use super::{Growth, Leaf, Plants, Stage};
use crate::condition::Condition;
use crate::damage::Outcome;
use crate::look::Look;
use crate::math::along_plane;

#[derive(Clone, Copy)]
pub struct ShownGrowth<'a> {
    pub growth: &'a Growth,
    pub stage: Stage,
    pub damage: &'a Outcome,
    /// Whether pergolas may stand.
    pub is_tended: bool,
    pub look: Look,
    /// From the growth's meters to the space that answers are in.
    pub to_global: Affine3A,
}

impl<'a> ShownGrowth<'a> {
    /// `length` is that of the longest stem, if the building is whole.
    pub fn new(
        growth: &'a Growth,
        look: Look,
        (condition, damage): (Condition, &'a Outcome),
        length: f32,
        to_global: Affine3A,
    ) -> Self {
        let Condition { order, missing, progress, has_rubble, .. } = condition;
        let stage = Stage { grown: length * condition.vine_share(), order, missing, has_rubble };
        let is_tended = pergola::is_tended(&look) && progress >= 1.0;
        ShownGrowth { growth, stage, damage, is_tended, look, to_global }
    }

    pub fn shows(&self) -> bool {
        self.stage.grown > 0.0 || self.pergolas().next().is_some()
    }

    /// Each one's points.
    pub fn stems(&self) -> impl Iterator<Item = impl Iterator<Item = Vec3>> {
        let stems = self.climbers().flat_map(|(plants, stage)| plants.stems_at(stage));
        let stems = stems.flat_map(|nodes| nodes.split(|node| !node.life.survives(self.damage)));
        stems
            .filter(|nodes| nodes.len() > 1)
            .map(|nodes| nodes.iter().map(|node| self.to_global.transform_point3(node.point)))
    }

    /// Each has its stalk as the origin, +Y toward its tip and +Z as its face.
    pub fn leaves(&self) -> impl Iterator<Item = Affine3A> {
        self.each_leaf().map(|leaf| self.facing(leaf.stalk, leaf.tip, leaf.normal))
    }

    pub fn leaf_corners(&self) -> impl Iterator<Item = Vec3> {
        self.each_leaf()
            .flat_map(Leaf::corners)
            .map(|corner| self.to_global.transform_point3(corner))
    }

    pub fn weed_corners(&self) -> impl Iterator<Item = Vec3> {
        let cards =
            self.growth.weeds.leaves_at(self.stage).filter(|leaf| leaf.life.survives(self.damage));
        cards.flat_map(Leaf::corners).map(|corner| self.to_global.transform_point3(corner))
    }

    /// Each one's threshold with +Z outdoors, its width and its height.
    pub fn doors(&self) -> impl Iterator<Item = (Affine3A, [f32; 2])> {
        self.growth.doors.iter().map(|door| {
            let sides = [door.across() * door.width, Vec3::Y * door.height];
            let size = sides.map(|side| self.to_global.transform_vector3(side).length());
            (self.facing(door.sill, Vec3::Y, door.normal), size)
        })
    }

    /// Each takes a cube of side 1 to a post.
    pub fn posts(&self) -> impl Iterator<Item = Affine3A> {
        self.pergolas().flat_map(|pergola| pergola.posts).map(|post| self.to_global * post)
    }

    fn pergolas(&self) -> impl Iterator<Item = &Pergola> {
        let all = self.growth.pergolas.iter().enumerate();
        all.filter(|(number, _)| self.is_tended && pergola::stands(*number, &self.look))
            .map(|(_, pergola)| pergola)
    }

    fn climbers(&self) -> impl Iterator<Item = (&Plants, Stage)> {
        let planted = self.pergolas().map(|pergola| (&pergola.climber, FULLY_GROWN.into()));
        [(&self.growth.vines, self.stage)].into_iter().chain(planted)
    }

    fn each_leaf(&self) -> impl Iterator<Item = &Leaf> {
        self.climbers()
            .flat_map(|(plants, stage)| plants.leaves_at(stage))
            .filter(|leaf| leaf.life.survives(self.damage))
    }

    /// With unit axes at right angles, which a rounded leaf lacks.
    fn facing(&self, origin: Vec3, up: Vec3, out: Vec3) -> Affine3A {
        let [up, out] =
            [up, out].map(|way| self.to_global.transform_vector3(way).normalize_or_zero());
        let (origin, out) = (self.to_global.transform_point3(origin), along_plane(out, up));
        Affine3A::from_cols(up.cross(out).into(), up.into(), out.into(), origin.into())
    }
}
