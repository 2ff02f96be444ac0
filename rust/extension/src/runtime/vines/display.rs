//! Shows as much of a grower's growth as its look calls for.

use godot::classes::{Engine, Texture2D, Time};
use godot::prelude::*;
use timeworn_core::condition::Condition;
use timeworn_core::look::Look;
use timeworn_core::math::ramp;
use timeworn_core::vine::schedule::Reveal;
use timeworn_core::vine::{Stage, pergola};

use super::VineState;
use super::queries::Shown;
use crate::physics::{PostLayout, Posts};
use crate::render::{VineNumbers, VineStyle, VineView};
use crate::runtime::weather;

/// On a building that assembles, vines grow in from this progress.
const GROWS_FROM: f32 = 0.92;

pub struct DisplaySettings {
    pub picture: Option<Gd<Texture2D>>,
    pub detail_distance: f32,
    pub layers: u32,
    pub casts_shadows: bool,
    pub collision_layer: u32,
}

#[derive(Default)]
pub struct Display {
    pub reveal: Reveal,
    look: Look,
    condition: Condition,
    view: Option<VineView>,
    posts: Option<Posts>,
}

impl Display {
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

    pub fn shown<'a>(&self, growing: &'a VineState) -> Option<Shown<'a>> {
        let (growth, to_global) = (&growing.grown()?.growth, growing.to_global()?);
        let Condition { order, missing, progress, .. } = self.condition;
        let grown = self.reveal.grown() * ramp(GROWS_FROM, 1.0, progress);
        let is_tended = pergola::is_tended(&self.look) && progress >= 1.0;
        Some(Shown {
            growth,
            stage: Stage { grown, order, missing },
            is_tended,
            look: self.look,
            to_global,
        })
    }

    pub fn draw(&mut self, node: &Gd<Node3D>, growing: &VineState, settings: DisplaySettings) {
        let target =
            growing.target().filter(|target| target.is_inside_tree() && node.is_inside_tree());
        let world = target.as_ref().and_then(|_| node.get_world_3d());
        let (Some(world), Some(shown), Some(grown)) = (world, self.shown(growing), growing.grown())
        else {
            return self.take_down();
        };
        let posts: Vec<_> = shown.posts().collect();
        let DisplaySettings { picture, detail_distance, layers, casts_shadows, collision_layer } =
            settings;
        let style = VineStyle {
            scenario: world.get_scenario(),
            picture,
            detail_distance,
            layers,
            casts_shadows,
        };
        let numbers = VineNumbers {
            look: self.look,
            stage: shown.stage,
            is_tended: shown.is_tended,
            wind: weather::weather_at(node).wind,
            is_visible: (shown.stage.grown > 0.0 || !posts.is_empty())
                && node.is_visible_in_tree()
                && target.is_some_and(|target| target.is_visible_in_tree()),
        };
        if numbers.is_visible {
            weather::follow_wind(node.instance_id());
        }
        let view = self.view.get_or_insert_with(VineView::new);
        view.show(&grown.meshes, &style, numbers, shown.to_global);
        let layout = (!posts.is_empty()).then(|| PostLayout {
            space: world.get_space(),
            layer: collision_layer,
            posts,
        });
        if self.posts.as_ref().map(|posts| &posts.layout) != layout.as_ref() {
            self.posts = layout.map(|layout| Posts::new(node.instance_id(), layout));
        }
    }

    /// What it draws and what collides, as new nodes whose transforms are global.
    pub fn to_nodes(&self, growing: &VineState) -> Vec<Gd<Node3D>> {
        let drawn = self.view.iter().zip(growing.grown());
        let meshes = drawn.flat_map(|(view, grown)| view.to_nodes(&grown.meshes)).map(Gd::upcast);
        meshes.chain(self.posts.iter().map(|posts| posts.layout.to_node().upcast())).collect()
    }

    pub fn take_down(&mut self) {
        (self.view, self.posts) = (None, None);
    }
}
