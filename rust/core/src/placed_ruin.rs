//! A baked building where it stands and as it is now, for queries, collision and exports.

use glam::{Affine3A, Vec3};
use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

use crate::condition::Condition;
use crate::damage::{Outcome, state};
use crate::math::Bounds;
use crate::parts::{Ruin, SkinFace};

/// Collision and a model may be this far apart, in meters.
const SHAPE_SLACK: f32 = 0.1;
/// A shape is the building's if it reaches out by no more than this share of the building's size.
const SHAPE_REACH: f32 = 0.25;
/// A part is a shape's own if their boxes share this much of the smaller one.
const OWN_SHARE: f32 = 0.3;
/// A baked occluder is simplified, and strays this far from its model, in units.
const OCCLUDER_SLACK: f32 = 0.2;

/// Points that it takes and gives are in global space.
#[derive(Clone, Copy)]
pub struct PlacedRuin<'a> {
    pub ruin: &'a Ruin,
    /// Of all parts, in the bake's meters.
    pub bounds: Bounds,
    pub condition: Condition,
    /// The one whose stamp the condition has.
    pub damage: &'a Outcome,
    /// From those meters.
    pub to_global: Affine3A,
}

impl<'a> PlacedRuin<'a> {
    pub fn count(&self) -> usize {
        self.ruin.parts.len()
    }

    pub fn stands(&self, part: usize) -> bool {
        self.condition.stands(self.ruin, part) && !self.damage.is_down(part)
    }

    pub fn is_whole(&self) -> bool {
        let is_new = self.condition.missing <= 0.0 && self.condition.progress >= 1.0;
        self.damage.stamp == 0 && (is_new || (0..self.count()).all(|part| self.stands(part)))
    }

    /// The parts of one of the model's pieces that stand, if any doesn't.
    pub fn broken_piece(&self, piece: usize) -> Option<Vec<usize>> {
        let own = (0..self.count()).filter(|&part| {
            self.ruin.parts[part].piece as usize == piece && !self.ruin.parts[part].is_interior
        });
        let (standing, gone): (Vec<_>, Vec<_>) = own.partition(|&part| self.stands(part));
        (!gone.is_empty()).then_some(standing)
    }

    /// The standing parts that take the place of a collision shape, if one of its own has gone. The shape
    /// has these bounds at a global place, and was made for one piece or for any.
    pub fn broken_shape(
        &self,
        bounds: Bounds,
        place: Affine3A,
        piece: Option<usize>,
    ) -> Option<Vec<usize>> {
        let shape = bounds.moved(self.to_global.inverse() * place).grown(SHAPE_SLACK);
        let reach = self.bounds.grown(SHAPE_REACH * self.bounds.size().length());
        let parts = self.ruin.parts.iter().enumerate().filter(|(_, part)| !part.is_interior);
        let near = parts.filter(|(_, part)| piece.is_none_or(|piece| part.piece as usize == piece));
        let near = near.filter_map(|(number, part)| {
            let own = part.bounds.grown(SHAPE_SLACK);
            let [shared, own, whole] =
                [shape.overlap(&own)?, own, shape].map(|one| one.size().element_product());
            Some((number, shared >= OWN_SHARE * own.min(whole)))
        });
        let has_lost = near.clone().any(|(part, is_own)| is_own && !self.stands(part));
        let standing = near.map(|(part, _)| part).filter(|&part| self.stands(part));
        (has_lost && reach.contains(shape.min) && reach.contains(shape.max))
            .then(|| standing.collect())
    }

    /// Whether a body would run into it: it stands, its node isn't hidden, and it is no part of the
    /// interior of a whole building.
    pub fn is_solid(&self, part: usize) -> bool {
        let own = &self.ruin.parts[part];
        self.stands(part)
            && !own.is_hidden
            && (!own.is_interior || self.condition.is_open(self.ruin))
    }

    /// Where a part is that no longer stands, but still sags or hangs on the building.
    pub fn hanging(&self, part: usize) -> Option<Affine3A> {
        let Condition { order, missing, progress, has_rubble, .. } = self.condition;
        let pose = self.ruin.aftermaths.get(order)?.pose_of(part)?;
        let hangs = has_rubble
            && progress >= 1.0
            && missing > self.ruin.values[part][order]
            && missing <= pose.drops
            && self.damage.state(part) & state::UNHINGED == 0;
        pose.at(missing, |_| 0.0).filter(|_| hangs)
    }

    /// Whether any of it is drawn: a shattered pane no longer stands, but its shards do.
    pub fn shows(&self, part: usize) -> bool {
        self.condition.missing <= self.ruin.values[part][self.condition.order]
            && !self.damage.is_gone(part)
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
        self.points(self.ruin.faces_of(part).iter().copied())
    }

    /// The same for the heaps, and for the pieces that hang or lie.
    pub fn debris_faces(self) -> impl Iterator<Item = Vec3> + use<'a> {
        self.aged_debris().chain(self.added_debris())
    }

    /// Those of them that age has left.
    pub fn aged_debris(self) -> impl Iterator<Item = Vec3> + use<'a> {
        let Condition { order, missing, progress, has_rubble, rise, .. } = self.condition;
        let shown = self.ruin.grounds.as_ref().zip(self.ruin.aftermaths.get(order));
        let shown =
            shown.filter(|_| has_rubble && progress >= 1.0 && missing > self.ruin.openings[order]);
        let down = Affine3A::from_translation(Vec3::NEG_Y * rise);
        self.points(shown.into_iter().flat_map(move |(grounds, aftermath)| {
            let posed = move |part: usize| {
                let pose = aftermath.pose_of(part)?;
                let shows = missing > self.ruin.values[part][order]
                    && self.damage.state(part) & state::UNHINGED == 0;
                let motion = aftermath.motion(grounds, part, missing).filter(|_| shows)?;
                let motion = if missing > pose.drops { down * motion } else { motion };
                let place = move |at: Vec3| motion.transform_point3(pose.bent(at, missing));
                Some(self.ruin.faces_of(part).iter().map(move |face| face.map(place)))
            };
            let heaps = aftermath
                .heap_faces(grounds, missing)
                .map(move |face| face.map(|at| down.transform_point3(at)));
            heaps.chain((0..self.count()).filter_map(posed).flatten())
        }))
    }

    /// Those that hits have added.
    pub fn added_debris(self) -> impl Iterator<Item = Vec3> + use<'a> {
        let Condition { order, missing, progress, rise, .. } = self.condition;
        let shown = self.damage.debris.iter().filter(move |_| progress >= 1.0);
        let faces = shown.flat_map(move |debris| {
            let lying = self.damage.lying().flat_map(move |own| self.moved_faces(own));
            let heaps = debris.heap_faces(self.ruin, order, missing);
            heaps.map(move |face| face.map(|at| at - Vec3::Y * rise)).chain(lying)
        });
        self.points(faces)
    }

    fn moved_faces(
        self,
        (part, motion): (usize, Affine3A),
    ) -> impl Iterator<Item = [Vec3; 3]> + use<'a> {
        self.ruin.faces_of(part).iter().map(move |face| face.map(|at| motion.transform_point3(at)))
    }

    /// The same for all that is solid and that the model's own collision lacks: the debris and the interior.
    pub fn added_faces(self) -> impl Iterator<Item = Vec3> + use<'a> {
        let inner = (0..self.count())
            .filter(move |&at| self.ruin.parts[at].is_interior && self.is_solid(at));
        inner.flat_map(move |part| self.faces(part)).chain(self.debris_faces())
    }

    /// The same for all that is solid.
    pub fn solid_faces(self) -> impl Iterator<Item = Vec3> + use<'a> {
        let solid = (0..self.count()).filter(move |&part| self.is_solid(part));
        solid.flat_map(move |part| self.faces(part)).chain(self.debris_faces())
    }

    fn points<Faces: Iterator<Item = [Vec3; 3]>>(
        self,
        faces: Faces,
    ) -> impl Iterator<Item = Vec3> + use<'a, Faces> {
        let is_mirrored = self.to_global.matrix3.determinant() < 0.0;
        let points =
            faces.flat_map(move |[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
        points.map(move |point| self.to_global.transform_point3(point))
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

/// The indices of an occluder's triangles that come near none of the boxes.
pub fn triangles_clear_of(
    points: &[Vec3],
    indices: &[i32],
    boxes: impl Iterator<Item = Bounds>,
) -> Vec<i32> {
    let all = Bounds::of(points.iter().copied());
    let near = boxes.map(|own| own.grown(OCCLUDER_SLACK)).filter(|own| own.touches(&all));
    let near = RTree::bulk_load(
        near.map(|own| Rectangle::from_corners(own.min.to_array(), own.max.to_array())).collect(),
    );
    let is_clear = |triangle: &&[i32; 3]| {
        let Bounds { min, max } =
            Bounds::of(triangle.iter().filter_map(|&at| points.get(at as usize).copied()));
        near.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()))
            .next()
            .is_none()
    };
    indices.as_chunks().0.iter().filter(is_clear).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::UNIT_CUBE;

    #[test]
    fn a_cubes_faces_are_clockwise_and_only_those_near_a_box_leave_an_occluder() {
        let points = Vec::from_iter(UNIT_CUBE.faces(Affine3A::from_scale(Vec3::splat(10.0))));
        assert!(
            points.chunks(3).all(|own| (own[1] - own[0]).cross(own[2] - own[0]).dot(own[0]) < 0.0)
        );
        let indices = Vec::from_iter(0..36);
        let kept = |x: f32| {
            triangles_clear_of(&points, &indices, [Bounds::of([Vec3::X * x])].into_iter()).len()
        };
        assert_eq!([kept(5.1), kept(0.0), kept(6.0)], [30, 36, 36]);
    }
}
