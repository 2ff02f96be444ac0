//! Draws a meadow's cells, a MultiMesh each.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::grass::{CellBlades, Eye, Field, GrassCell, Outline, gap_to_nearest};

use crate::engine::InstanceSettings;
use crate::render::{GrassMaterial, GrassStyle, InstanceBatch};

#[derive(Default)]
pub struct GrassCells {
    /// Before the material and its meshes, so that the server lets go of those before they are freed.
    cells: FxHashMap<GrassCell, Patch>,
    pub material: GrassMaterial,
    /// What the cells and the material know.
    told: Option<(GrassStyle, InstanceSettings, [f32; 2])>,
    eyes: Option<Vec<Eye>>,
    /// How many blades have been sent to the server.
    pub sent: u64,
}

struct Patch {
    key: u64,
    /// `None` if it has no blades.
    batch: Option<(InstanceBatch, Outline)>,
    is_placed: bool,
    drawn: usize,
}

impl GrassCells {
    pub fn keys(&self) -> FxHashMap<GrassCell, u64> {
        self.cells.iter().map(|(&cell, patch)| (cell, patch.key)).collect()
    }

    pub fn clear(&mut self) {
        self.cells.clear();
    }

    /// Replaces the cells. The new ones show with the next `draw`.
    pub fn take(&mut self, grown: &CellBlades) {
        let mut last = std::mem::take(&mut self.cells);
        for &(cell, key, ref blades) in grown {
            let patch = blades.as_ref().map(|blades| {
                let drawn = blades.instances.len();
                self.sent += drawn as u64;
                let batch = (drawn > 0).then(|| {
                    let mut batch = InstanceBatch::new(self.material.rid());
                    let (mesh, floats) =
                        (self.material.mesh(blades.mesh), blades.instances.as_flattened());
                    batch.load(mesh, drawn, floats, blades.outline.roots.grown(1.0));
                    (batch, blades.outline)
                });
                Patch { key, batch, is_placed: false, drawn }
            });
            self.cells.extend(patch.or_else(|| last.remove(&cell)).map(|patch| (cell, patch)));
        }
        self.eyes = None;
    }

    /// Tells the server only what it doesn't know yet.
    pub fn draw(
        &mut self,
        field: &Field,
        style: &GrassStyle,
        placing: InstanceSettings,
        eyes: &[Eye],
    ) {
        let positions = || eyes.iter().map(|eye| eye.position);
        let distances = [field.detail_for(positions()), field.view_distance()];
        let now = (*style, placing, distances);
        let last = self.told.replace(now);
        if last == Some(now) && self.eyes.as_deref() == Some(eyes) {
            return;
        }
        if last.is_none_or(|last| (last.0, last.2) != (now.0, now.2)) {
            self.material.set_style(style, distances);
        }
        let global = |eye: &Eye| placing.to_global.transform_point3(eye.position).extend(eye.pixel);
        self.material.set_eyes(eyes.iter().map(global));
        self.eyes = Some(eyes.to_vec());
        let is_placed = last.is_some_and(|last| (last.0.room(), last.1) == (style.room(), placing));
        for patch in self.cells.values_mut() {
            let Some((batch, outline)) = &mut patch.batch else { continue };
            if !std::mem::replace(&mut patch.is_placed, true) || !is_placed {
                batch.set_bounds(outline.bounds(style.room()));
                batch.place(placing);
            }
            let gap = gap_to_nearest(outline.roots, positions());
            let drawn = if gap < distances[1] { outline.count_at(gap / distances[0]) } else { 0 };
            if std::mem::replace(&mut patch.drawn, drawn) != drawn {
                batch.show_first(drawn);
            }
        }
    }

    pub fn info(&self) -> VarDictionary {
        let filled = || {
            self.cells.values().filter_map(|patch| Some((&patch.batch.as_ref()?.0, patch.drawn)))
        };
        vdict! {
            "cells" => filled().count() as i64,
            "blades" => filled().map(|(batch, _)| batch.len() as i64).sum::<i64>(),
            "drawn" => filled().map(|(_, drawn)| drawn as i64).sum::<i64>(),
            "grown" => self.sent as i64,
        }
    }
}
