//! Shows as much of a grower's growth as its look calls for.

use std::sync::Arc;

use godot::classes::{Engine, Time};
use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::damage::{Outcome, UNDAMAGED};
use timeworn_core::look::Look;
use timeworn_core::vine::ShownGrowth;
use timeworn_core::vine::schedule::Reveal;

use super::VineState;
use crate::engine::InstanceSettings;
use crate::jobs::{FadeIn, motion};
use crate::physics::{BodySettings, Posts};
use crate::render::indirect_light;
use crate::render::{VineNumbers, VineStyle, VineView};
use crate::runtime::weather;

pub struct DisplaySettings {
    pub style: VineStyle,
    pub layers: u32,
    pub casts_shadows: bool,
    pub collision_layer: u32,
}

#[derive(Default)]
pub struct VineDisplay {
    pub reveal: Reveal,
    pub fade: FadeIn,
    look: Look,
    condition: Condition,
    /// That of its building, and its address.
    pub damage: (Option<Arc<Outcome>>, u32),
    view: Option<VineView>,
    posts: Option<Posts>,
}

impl VineDisplay {
    pub fn follow(&mut self, look: Look, condition: Condition, stepped: bool) {
        (self.look, self.condition) = (look, condition);
        let seconds = Time::singleton().get_ticks_usec() as f64 / 1e6;
        self.reveal.set(
            look.vine_number(),
            stepped,
            Engine::singleton().get_process_frames(),
            seconds,
        );
    }

    pub fn shown<'a>(&'a self, growing: &'a VineState) -> Option<ShownGrowth<'a>> {
        let (growth, to_global) = (&growing.grown()?.growth, growing.to_global()?);
        let damage = self.damage.0.as_deref().unwrap_or(&UNDAMAGED);
        Some(ShownGrowth::new(
            growth,
            self.look,
            (self.condition, damage),
            self.reveal.grown(),
            to_global,
        ))
    }

    pub fn draw(&mut self, node: &Gd<Node3D>, growing: &VineState, settings: DisplaySettings) {
        let target =
            growing.target().filter(|target| target.is_inside_tree() && node.is_inside_tree());
        let world = target.as_ref().and_then(|_| node.get_world_3d());
        let (Some(world), Some(shown), Some(grown)) = (world, self.shown(growing), growing.grown())
        else {
            return self.take_down();
        };
        let DisplaySettings { style, layers, casts_shadows, collision_layer: layer } = settings;
        let ShownGrowth { look, mut stage, is_tended, to_global, .. } = shown;
        stage.grown *= self.fade.share();
        let offset = target.as_ref().map(|target| motion::drawn_offset(target, node.instance_id()));
        let (to_global, light) = (offset.unwrap_or_default() * to_global, indirect_light(false));
        let is_visible = shown.shows()
            && node.is_visible_in_tree()
            && target.is_some_and(|target| target.is_visible_in_tree());
        if is_visible {
            weather::follow_wind(node.instance_id());
        }
        let scenario = if is_visible { world.get_scenario() } else { Rid::Invalid };
        let placing = InstanceSettings { scenario, to_global, layers, casts_shadows, light };
        let (posts, damage) = (shown.posts().collect(), self.damage.1);
        let view = self.view.get_or_insert_with(VineView::new);
        view.show(grown, &style, VineNumbers { look, stage, is_tended, damage }, placing);
        let body = BodySettings { owner: node.instance_id(), space: world.get_space(), layer };
        Posts::update(&mut self.posts, body, posts);
    }

    /// What it draws and what collides, as new nodes whose transforms are global.
    pub fn to_nodes(&self) -> Vec<Gd<Node3D>> {
        let meshes = self.view.iter().flat_map(VineView::to_nodes).map(Gd::upcast);
        meshes.chain(self.posts.iter().map(|posts| posts.to_node().upcast())).collect()
    }

    pub fn take_down(&mut self) {
        (self.view, self.posts) = (None, None);
    }
}
