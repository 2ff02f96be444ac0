//! What a node has only while something of it falls: a call in each frame, dust, and rigid bodies.

use godot::prelude::*;
use timeworn_core::damage::{Damage, Dust, Piece};
use timeworn_core::glam::Affine3A;

use super::DamageNode;
use crate::engine::signals::{self, Argument};
use crate::engine::{self, Connection};
use crate::physics::{BodySettings, ChunkBody};
use crate::render::DustView;

/// A slow frame takes a fall no further than this many seconds.
const LONGEST_STEP: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct EffectSettings {
    /// The time of this frame.
    pub seconds: f32,
    /// The scenario and the layers of its dust, if it has any.
    pub dust: Option<(Rid, u32)>,
    /// How many rigid bodies it may have at once, and theirs.
    pub bodies: Option<(usize, BodySettings)>,
}

#[derive(Default)]
pub struct FallEffects {
    dust: Dust,
    view: Option<DustView>,
    /// Each with its building's id, and the numbers of its piece and its chunk.
    bodies: Vec<((i64, usize, u32), ChunkBody)>,
    each_frame: Option<[Connection; 2]>,
}

impl EffectSettings {
    /// `None` while the node is paused, or in no world.
    pub fn of(
        node: &Gd<Node3D>,
        dust_layers: Option<u32>,
        bodies: usize,
        layer: u32,
    ) -> Option<EffectSettings> {
        let world = (node.is_inside_tree() && (node.can_process() || engine::is_editor()))
            .then(|| node.get_world_3d())??;
        let settings = BodySettings { owner: node.instance_id(), space: world.get_space(), layer };
        Some(EffectSettings {
            seconds: (node.get_process_delta_time() as f32).min(LONGEST_STEP),
            dust: dust_layers
                .filter(|_| node.is_visible_in_tree())
                .map(|layers| (world.get_scenario(), layers)),
            bodies: (bodies > 0 && !engine::is_editor()).then_some((bodies, settings)),
        })
    }
}

impl FallEffects {
    /// Has the node advanced in each frame, until nothing moves.
    pub fn start(&mut self, node: InstanceId) {
        let found = move || engine::node_with::<dyn DamageNode>(node);
        let each_frame = move || _ = found().map(|mut own| own.dyn_bind_mut().advance());
        let each_step = move || {
            let strikes = found().map(|mut own| {
                Vec::from_iter(
                    own.dyn_bind_mut().effects().bodies.iter_mut().flat_map(|own| own.1.strikes()),
                )
            });
            for (other, point, momentum) in strikes.into_iter().flatten() {
                signals::emit_with(
                    node,
                    "chunk_struck",
                    vec![
                        Argument::Object(other),
                        Argument::Vector(point),
                        Argument::Vector(momentum),
                    ],
                );
            }
        };
        if self.each_frame.is_none() {
            self.each_frame = engine::scene_tree().map(|tree| {
                [
                    Connection::new(&tree, "process_frame", each_frame),
                    Connection::new(&tree, "physics_frame", each_step),
                ]
            });
        }
    }

    /// Takes one building a frame further. `to_global` leads from its own space.
    pub fn advance(
        &mut self,
        (id, damage): (i64, &mut Damage),
        pieces: &[Piece],
        to_global: Affine3A,
        settings: EffectSettings,
    ) {
        for (number, (own, piece)) in damage.pieces.iter_mut().zip(pieces).enumerate() {
            let (Some(mut motions), to_global) = (own.motions.take(), to_global * piece.to_own)
            else {
                continue;
            };
            if let Some((most, body)) = settings.bodies {
                for (chunk, hull) in
                    motions.drive_largest(piece, most.saturating_sub(self.bodies.len()))
                {
                    self.bodies.push(((id, number, chunk), ChunkBody::new(&hull, to_global, body)));
                }
            }
            self.bodies.retain(|&((building, piece, chunk), ref body)| {
                (building, piece) != (id, number)
                    || motions.drive(chunk, to_global.inverse() * body.motion() * to_global)
            });
            let moves = motions.advance(piece, own.outcome(), settings.seconds);
            let puffs = motions.puffs.drain(..).filter(|_| settings.dust.is_some());
            puffs.for_each(|puff| self.dust.add(puff, to_global));
            (own.motions, own.is_stale) = (moves.then_some(motions), true);
        }
    }

    /// After all of a node's buildings. `is_moving` says of an id whether anything of that still moves.
    pub fn end_frame(
        &mut self,
        settings: EffectSettings,
        is_any_moving: bool,
        is_moving: impl Fn(i64) -> bool,
    ) {
        self.bodies.retain(|own| is_moving(own.0.0));
        let has_dust = self.dust.advance(settings.seconds);
        match settings.dust.filter(|_| has_dust) {
            Some((scenario, layers)) => {
                self.view.get_or_insert_with(DustView::new).show(&self.dust, scenario, layers)
            }
            None => self.view = None,
        }
        self.each_frame.take_if(|_| !is_any_moving && !has_dust);
    }
}
