//! What the actors do to one meadow.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::{Affine3A, Vec2, Vec3Swizzles};
use timeworn_core::grass::{Dents, GrassGround, Tread};
use timeworn_core::math::ramp;

use super::registry::ACTORS;
use crate::engine::to_vec3;
use crate::render::GrassStyle;

/// An actor whose underside is this many blade heights up no longer touches the grass.
const CLEAR: f32 = 1.5;

#[derive(Default)]
pub struct ActorDents {
    dents: Dents,
    /// Where each actor was, in global meters.
    last: FxHashMap<InstanceId, Vec2>,
}

impl ActorDents {
    /// The dents, if they have changed.
    pub fn advance(
        &mut self,
        node: &Gd<Node3D>,
        ground: Option<(&GrassGround, Affine3A)>,
        style: &GrassStyle,
        recovery_time: f32,
    ) -> Option<&Dents> {
        let (last, mut treads) = (std::mem::take(&mut self.last), Vec::new());
        for actor in ACTORS.beside(node) {
            let (position, (radius, strength)) =
                (to_vec3(actor.get_global_position()), actor.dyn_bind().push());
            let clearance =
                ground.filter(|_| position.is_finite()).and_then(|(ground, to_global)| {
                    ground.clearance(to_global.inverse().transform_point3(position))
                });
            let Some(clearance) = clearance else { continue };
            let to = position.xz() * style.meters_per_unit;
            let from = last.get(&actor.instance_id()).copied().unwrap_or(to);
            let weight = strength * ramp(CLEAR, 0.5, (clearance - radius) / style.height);
            self.last.insert(actor.instance_id(), to);
            treads.push(Tread { from, to, radius, weight });
        }
        let (seconds, was_empty) = (node.get_process_delta_time() as f32, self.dents.is_empty());
        let has_changed = self.dents.advance(&treads, seconds, recovery_time);
        (has_changed || was_empty != self.dents.is_empty()).then_some(&self.dents)
    }
}
