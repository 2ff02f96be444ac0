//! The parts of the bake that shows, in global space.

use godot::prelude::*;
use timeworn_core::condition::Assembly;
use timeworn_core::glam::Affine3A;
use timeworn_core::glam::Vec3;
use timeworn_core::math::axis_lengths;
use timeworn_core::parts::{NEVER, SkinFace};
use timeworn_core::placed_ruin::PlacedRuin;
use timeworn_core::surface::Region;

use crate::assets::{BakedModel, NodeBake};
use crate::engine::{to_aabb, to_vector3};
use crate::physics::BrokenShape;
use crate::render::LightmapMesh;
use crate::scene::UserShape;
use crate::scene::global_transform;

pub struct ShownParts<'a> {
    pub baked: &'a BakedModel,
    pub node_bake: &'a NodeBake,
    pub placed: PlacedRuin<'a>,
}

impl ShownParts<'_> {
    pub fn region(&self, face: SkinFace) -> Region {
        self.baked.site.regions[face.region as usize]
    }

    /// Those shapes of the user's `bodies` that have lost a part.
    pub fn broken_shapes(&self, bodies: &[InstanceId]) -> Vec<BrokenShape> {
        let is_broken = !bodies.is_empty() && !self.placed.is_whole();
        let shapes = bodies.iter().filter(|_| is_broken).flat_map(|&body| UserShape::all_of(body));
        let broken = |mut shape: UserShape| {
            // An import puts each mesh's body right below that mesh.
            let nodes = [
                Some(shape.owner.instance_id()),
                shape.owner.get_parent().map(|own| own.instance_id()),
            ];
            let piece = nodes.iter().flatten().find_map(|node| self.node_bake.pieces.get(node));
            let child = || {
                let mut children =
                    shape.owner.get_children().iter_shared().collect::<Vec<_>>().into_iter();
                children.find_map(|child| self.node_bake.pieces.get(&child.instance_id()))
            };
            let swing = piece.or_else(child).and_then(|own| self.motion_of(own.0));
            shape.to_global = swing.unwrap_or_default().inverse() * shape.to_global;
            let parts = self.placed.broken_shape(
                shape.bounds()?,
                shape.to_global,
                piece.map(|own| own.0),
            )?;
            Some(BrokenShape { shape, parts, added: None })
        };
        let mut broken = Vec::from_iter(shapes.filter_map(broken));
        // A door's shape would take the heaps along as it swings.
        let size = |own: &&mut BrokenShape| own.parts.len();
        let largest = broken.iter_mut().filter(|own| !own.shape.is_disabled()).max_by_key(size);
        largest.into_iter().for_each(|own| own.added = Some(self.placed.condition));
        broken
    }

    /// What has taken a piece from its baked place to its present one, in global space.
    fn motion_of(&self, piece: usize) -> Option<Affine3A> {
        let then = self.placed.to_global * self.node_bake.baked_place(piece)?;
        let motion =
            global_transform(&self.node_bake.node(piece)?.try_cast().ok()?) * then.inverse();
        (motion.inverse().is_finite() && !motion.abs_diff_eq(Affine3A::IDENTITY, 1e-2))
            .then_some(motion)
    }

    /// For each node that has lost a part.
    pub fn lightmap_meshes(&self) -> Vec<LightmapMesh> {
        let put = |piece: usize| {
            self.placed.broken_piece(piece)?;
            LightmapMesh::put(
                self.node_bake.node(piece)?.try_cast().ok()?,
                (self.baked, piece),
                self.placed,
            )
        };
        (0..self.node_bake.pieces.len()).filter_map(put).collect()
    }

    pub fn info(&self, number: usize) -> VarDictionary {
        let PlacedRuin { ruin, condition, to_global, .. } = self.placed;
        let (part, flight) = (&ruin.parts[number], &ruin.flights[number]);
        let way = |way: Vec3| to_vector3(to_global.transform_vector3(way).normalize_or_zero());
        let goes_at = Some(ruin.goes_at(number, condition.order)).filter(|&value| value < NEVER);
        let supports = ruin.lasting_supports_of(number).into_iter().map(|part| part as i32);
        vdict! {
            "node" => &self.node_bake.node(part.piece as usize).to_variant(),
            "role" => part.role(),
            "kind" => part.kind as i64,
            "area" => part.area,
            "aabb" => to_aabb(self.placed.bounds_of(number)),
            "supports" => &supports.collect::<PackedInt32Array>(),
            "goes_at" => goes_at.unwrap_or(f32::INFINITY),
            "pivot" => to_vector3(to_global.transform_point3(flight.pivot)),
            "axis" => way(flight.axis),
            "order" => flight.order,
            "flight_direction" => way(part.front * flight.side),
        }
    }

    /// How far a part that flies or has been knocked out may be from its place, in global units.
    pub fn margin(&self, assembly: Assembly, is_damaged: bool) -> f32 {
        let flown = f32::from(assembly.is_moving()) * assembly.reach(self.baked.extents);
        flown.max(f32::from(is_damaged) * timeworn_core::damage::reach(self.baked.bounds))
            * axis_lengths(self.placed.to_global.matrix3).max_element()
    }
}
