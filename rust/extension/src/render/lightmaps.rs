//! Keeps the user's lightmaps working on what Timeworn draws.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::LightmapGi;
use godot::prelude::*;

use crate::engine::{self, IndirectLight, NodeWatch};

static ARE_STALE: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LIGHTMAPS: RefCell<Option<NodeWatch>> = RefCell::default();
}

pub fn indirect_light(blocks: bool) -> IndirectLight {
    IndirectLight { blocks, takes_probes: !all().is_empty() }
}

/// A node that is given another base loses its lightmap, and only assigning the data again gives it back.
pub fn reassign_later() {
    if !ARE_STALE.swap(true, Ordering::Relaxed) {
        engine::defer(|| {
            ARE_STALE.store(false, Ordering::Relaxed);
            for mut lightmap in all() {
                lightmap.get_light_data().inspect(|data| lightmap.set_light_data(data));
            }
        });
    }
}

pub fn shut_down() {
    LIGHTMAPS.take();
}

fn all() -> Vec<Gd<LightmapGi>> {
    let mut all: Vec<Gd<LightmapGi>> = LIGHTMAPS.with_borrow_mut(|watch| {
        watch.get_or_insert_with(|| NodeWatch::new::<LightmapGi>(|_| true)).after(None, usize::MAX)
    });
    all.retain(|lightmap| lightmap.is_inside_tree());
    all
}
