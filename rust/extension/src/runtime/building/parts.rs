//! The parts of the bake that shows, in global space.

use godot::prelude::*;
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::{Bounds, axis_lengths};
use timeworn_core::parts::{NEVER, Ruin, SkinFace};
use timeworn_core::surface::Region;

use crate::assets::{BakedModel, NodeBake};
use crate::engine::{to_aabb, to_vec3, to_vector3};
use crate::physics::Solids;

pub struct ShownParts<'a> {
    pub baked: &'a BakedModel,
    pub node_bake: &'a NodeBake,
    pub condition: Condition,
    /// From the bake's meters.
    pub to_global: Affine3A,
}

impl ShownParts<'_> {
    pub fn ruin(&self) -> &Ruin {
        &self.baked.site.ruin
    }

    pub fn solids(&self) -> Solids<'_> {
        Solids { baked: self.baked, condition: self.condition, to_global: self.to_global }
    }

    pub fn count(&self) -> usize {
        self.ruin().parts.len()
    }

    pub fn stands(&self, part: usize) -> bool {
        self.condition.stands(self.ruin(), part)
    }

    pub fn nearest(&self, position: Vector3) -> Option<SkinFace> {
        let point = self.to_global.inverse().transform_point3(to_vec3(position));
        let range = point.distance(self.baked.bounds.center()) + self.baked.bounds.size().length();
        point.is_finite().then(|| self.ruin().nearest(point, range))?
    }

    /// Whether any of it is drawn: a shattered pane no longer stands, but its shards do.
    pub fn shows(&self, part: usize) -> bool {
        self.condition.missing <= self.ruin().values[part][self.condition.order]
    }

    /// The first face that is drawn on a ray, and the point on it.
    pub fn first_hit(&self, from: Vector3, way: Vector3) -> Option<(SkinFace, Vector3)> {
        let to_bake = self.to_global.inverse();
        let (from, way) = (
            to_bake.transform_point3(to_vec3(from)),
            to_bake.transform_vector3(to_vec3(way)).try_normalize()?,
        );
        let (face, distance) = from
            .is_finite()
            .then(|| self.ruin().first_hit(from, way, f32::MAX, |part| self.shows(part)))??;
        Some((face, to_vector3(self.to_global.transform_point3(from + way * distance))))
    }

    pub fn region(&self, face: SkinFace) -> Region {
        self.baked.site.regions[face.region as usize]
    }

    pub fn info(&self, number: usize) -> VarDictionary {
        let ruin = self.ruin();
        let (part, flight) = (&ruin.parts[number], &ruin.flights[number]);
        let bounds =
            Bounds::of(part.bounds.corners().map(|corner| self.to_global.transform_point3(corner)));
        let way = |way: Vec3| to_vector3(self.to_global.transform_vector3(way).normalize_or_zero());
        let goes_at =
            Some(ruin.goes_at(number, self.condition.order)).filter(|&value| value < NEVER);
        vdict! {
            "node" => &self.node_bake.node(part.piece as usize).to_variant(),
            "role" => part.class.name(),
            "kind" => part.kind as i64,
            "area" => part.area,
            "aabb" => to_aabb(bounds),
            "supports" => &ruin.lasting_supports_of(number).into_iter().map(|part| part as i32).collect::<PackedInt32Array>(),
            "goes_at" => goes_at.unwrap_or(f32::INFINITY),
            "pivot" => to_vector3(self.to_global.transform_point3(flight.pivot)),
            "axis" => way(flight.axis),
            "order" => flight.order,
            "flight_direction" => way(part.front * flight.side),
        }
    }

    /// How far a part in flight may be from its place, in global units.
    pub fn flight_margin(&self, assembly: Assembly) -> f32 {
        assembly.reach(self.baked.extents) * axis_lengths(self.to_global.matrix3).max_element()
    }
}
