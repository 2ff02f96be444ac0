//! Puts the parts that stand in the place of the user's own shapes, in the physics server alone.
//!
//! Each keeps its body and its index there, so layers, materials, motion and what a ray reports stay theirs.

use std::time::Instant;

use godot::classes::{CollisionShape3D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::condition::Condition;
use timeworn_core::placed_ruin::PlacedRuin;

use super::rest::Rest;
use crate::engine::{self, PhysicsRid, to_points};
use crate::jobs::Pace;
use crate::scene::UserShape;

/// One of the user's shapes that has lost a part, with the parts that it still has.
pub struct BrokenShape {
    pub shape: UserShape,
    pub parts: Vec<usize>,
    /// One shape of a building also takes its debris and its interior, as they are in this condition.
    pub added: Option<Condition>,
}

#[derive(Default)]
pub struct StandIns {
    /// By the node that gives the shape, and its resource.
    made: FxHashMap<(InstanceId, Option<InstanceId>), StandIn>,
    rest: Rest,
    pub is_behind: bool,
}

struct StandIn {
    owner: InstanceId,
    node: InstanceId,
    body: Rid,
    original: Rid,
    own: PhysicsRid,
    /// The bake's key, and what it was made of.
    holds: Option<(u128, Vec<usize>, Option<Condition>)>,
}

impl BrokenShape {
    /// In the shape's own space.
    pub fn faces(&self, placed: PlacedRuin) -> PackedVector3Array {
        let placed =
            PlacedRuin { to_global: self.shape.to_global.inverse() * placed.to_global, ..placed };
        let added = self.added.into_iter().flat_map(|_| placed.added_faces());
        to_points(self.parts.iter().flat_map(|&part| placed.faces(part)).chain(added))
    }
}

impl StandIns {
    /// Every other shape is the user's own again.
    pub fn update(
        &mut self,
        broken: Vec<BrokenShape>,
        (bake, placed): (u128, PlacedRuin),
        pace: Pace,
    ) {
        let (mut known, start) = (std::mem::take(&mut self.made), Instant::now());
        let rest = self.rest;
        self.is_behind = false;
        for one in broken {
            let key = (one.shape.node, one.shape.resource.as_ref().map(Gd::instance_id));
            let known = known.remove(&key).filter(|own| own.index() == Some(one.shape.index));
            let is_current = |own: &StandIn| {
                own.holds
                    .as_ref()
                    .is_some_and(|own| (own.0, &own.1, own.2) == (bake, &one.parts, one.added))
            };
            let is_stale = !known.as_ref().is_some_and(is_current) && !is_disabled(one.shape.node);
            if is_stale && (pace != Pace::Spread || rest.allows(pace)) {
                let data: VarDictionary =
                    vdict! { "faces" => &one.faces(placed), "backface_collision" => true };
                let mut own = known.unwrap_or_else(|| StandIn::new(&one.shape));
                PhysicsServer3D::singleton().shape_set_data(own.own.0, &data.to_variant());
                if own.holds.replace((bake, one.parts, one.added)).is_none() {
                    own.put(one.shape.index, own.own.0);
                }
                self.made.insert(key, own);
                self.rest = Rest::after(start);
            } else {
                self.is_behind |= is_stale;
                self.made.extend(known.map(|known| (key, known)));
            }
        }
    }
}

impl StandIn {
    fn new(&UserShape { ref owner, body, index, node, .. }: &UserShape) -> StandIn {
        let mut server = PhysicsServer3D::singleton();
        let (original, own) =
            (server.body_get_shape(body, index), server.concave_polygon_shape_create());
        StandIn {
            owner: owner.instance_id(),
            node,
            body,
            original,
            own: PhysicsRid(own),
            holds: None,
        }
    }

    /// `None` if the user has since taken that shape off the body, or freed the body.
    fn index(&self) -> Option<i32> {
        let server = PhysicsServer3D::singleton();
        let is_alive = UserShape::body_of(self.owner).is_some_and(|(_, body)| body == self.body);
        let count = is_alive.then(|| server.body_get_shape_count(self.body))?;
        (0..count).find(|&index| server.body_get_shape(self.body, index) == self.own.0)
    }

    /// Jolt forgets a shape's place and whether it is disabled.
    fn put(&self, index: i32, shape: Rid) {
        let mut server = PhysicsServer3D::singleton();
        let place = server.body_get_shape_transform(self.body, index);
        server.body_set_shape(self.body, index, shape);
        server.body_set_shape_transform(self.body, index, place);
        if engine::is_jolt() && is_disabled(self.node) {
            server.body_set_shape_disabled(self.body, index, true);
        }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.index().inspect(|&index| self.put(index, self.original));
    }
}

fn is_disabled(node: InstanceId) -> bool {
    Gd::<CollisionShape3D>::try_from_instance_id(node).is_ok_and(|node| node.is_disabled())
}
