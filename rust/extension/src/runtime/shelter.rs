//! Keeps the map of what has a roof over it up to date, while it rains or snow lies.

use std::hash::{Hash, Hasher};

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHasher;
use timeworn_core::placed_ruin::PlacedRuin;
use timeworn_core::shelter::{ShelterMap, ShelterPlace};

use super::changes;
use super::grass::registry::{BATCHES, BUILDINGS};
use crate::assets::looks::WordPages;
use crate::engine::to_vec3;
use crate::scene::{cameras_on, global_transform};

/// While buildings change in every frame, the map takes one part in this many of the time.
const REST: u32 = 10;

#[derive(Default)]
pub struct Shelter {
    pages: Option<WordPages>,
    place: Option<ShelterPlace>,
    meters_per_unit: Option<f32>,
    /// The count of changes that it has seen, and a key of what it has drawn.
    seen: (u64, u64),
    /// The frame in which it last looked, and the end of its rest.
    looked: Option<(u64, Instant)>,
}

impl Shelter {
    /// The weather as shaders read it.
    pub fn words(&self, rain: f32, snow: f32) -> [u32; 2] {
        let place = self.place.unwrap_or(ShelterPlace::around(Default::default(), 1.0));
        place.words(rain, snow, self.pages.as_ref().map_or(0, WordPages::page))
    }

    /// For the world that `node` is in.
    pub fn follow(&mut self, node: &Gd<Node>) {
        let eye =
            cameras_on(node).first().map(|camera| to_vec3(camera.get_camera_transform().origin));
        let around = |scale: Option<f32>| {
            ShelterPlace::around(eye.unwrap_or_default(), scale.unwrap_or(1.0))
        };
        let (changes, start) = (changes::count(), Instant::now());
        if self.seen.0 == changes && self.place == Some(around(self.meters_per_unit)) {
            return;
        }
        let frame = Engine::singleton().get_process_frames();
        if self.looked.is_some_and(|(last, end)| last + 1 == frame && start < end) {
            self.looked = self.looked.map(|(_, end)| (frame, end));
            return;
        }
        let (buildings, batches) = (BUILDINGS.beside(node), BATCHES.beside(node));
        let own =
            buildings.first().map(|building| building.dyn_bind().settings().scene.meters_per_unit);
        self.meters_per_unit =
            own.or_else(|| batches.first()?.get("meters_per_unit").try_to().ok());
        let place = around(self.meters_per_unit);
        let each = |visit: &mut dyn FnMut(u128, PlacedRuin)| {
            for building in &buildings {
                if let Some(parts) = building.dyn_bind().shown_parts()
                    && parts.placed.bounds.moved(parts.placed.to_global).touches(&place.bounds())
                {
                    visit(parts.baked.key, parts.placed);
                }
            }
            for batch in &batches {
                let (own, to_global) = (batch.dyn_bind(), global_transform(batch));
                own.batch()
                    .pieces_near(place.bounds(), to_global)
                    .for_each(|(key, placed)| visit(key, placed));
            }
        };
        let mut key = FxHasher::default();
        place.hash(&mut key);
        each(&mut |bake, PlacedRuin { condition, damage, to_global, .. }| {
            let numbers = [condition.missing, condition.progress]
                .into_iter()
                .chain(to_global.to_cols_array());
            (bake, condition.order, damage.stamp).hash(&mut key);
            numbers.for_each(|number| key.write_u32(number.to_bits()));
        });
        if std::mem::replace(&mut self.seen, (changes, key.finish())).1 != key.finish() {
            let mut map = ShelterMap::new(place);
            each(&mut |_, placed| map.add(placed));
            let words = map.into_words();
            self.pages = self.pages.take().or_else(|| WordPages::new(words.len()));
            self.pages.iter().for_each(|pages| pages.write(&words));
        }
        (self.place, self.looked) = (Some(place), Some((frame, start + REST * start.elapsed())));
    }
}
