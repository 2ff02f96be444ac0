//! Draws a form's vines on the pieces that have any and are near a camera.
//!
//! They are picked again as the cameras move, so far and bare buildings cost nothing for vines.

use std::rc::Rc;

use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::{Bounds, axis_lengths};
use timeworn_core::parts::{ORDERS, order_of};
use timeworn_core::town::{Placement, Town};
use timeworn_core::vine::schedule::{grown_above, grown_at};
use timeworn_core::vine::{Stage, VARIANTS};

use super::settings::DrawSettings;
use crate::assets::growths::{Grown, SharedGrowth};
use crate::engine::to_vec3;
use crate::jobs::Work;
use crate::render::{InstanceBatch, Instances, LookPages, VineMaterial};

/// A camera may move this many meters before the vines are picked again.
pub const STEP: f32 = 2.0;
const COUNT: usize = VARIANTS as usize;

pub struct FormGrowth {
    pub growth: Rc<SharedGrowth>,
    /// From the growth's space to the piece's own.
    pub to_model: Affine3A,
    pub meters_per_unit: f32,
    /// On an upper storey, the height of the piece's foot in its bake, in meters.
    pub lift: Option<f32>,
}

#[derive(Default)]
pub struct VineInstances {
    /// By variant, near and far. Before what they draw, so that they are freed first.
    batches: [[Option<InstanceBatch>; 2]; COUNT],
    plantings: [Option<FormGrowth>; COUNT],
    material: Option<(VineMaterial, Option<(DrawSettings, f32)>)>,
    pub is_stale: bool,
}

impl Work for FormGrowth {
    fn is_done(&self) -> bool {
        self.growth.work.is_done()
    }

    fn wait(&self) {
        self.growth.work.wait();
    }
}

impl FormGrowth {
    pub fn is_same(&self, other: &FormGrowth) -> bool {
        Rc::ptr_eq(&self.growth, &other.growth) && self.to_model == other.to_model
    }

    fn grown(&self) -> Option<&Grown> {
        self.growth.result()?.as_ref().ok()
    }
}

impl VineInstances {
    pub fn has_any(&self) -> bool {
        self.plantings.iter().flatten().any(|planting| planting.grown().is_some())
    }

    pub fn drawn_count(&self) -> usize {
        self.batches.as_flattened().iter().flatten().map(InstanceBatch::len).sum()
    }

    pub fn plant(&mut self, variant: usize, planting: FormGrowth) {
        if self.plantings[variant].as_ref().is_none_or(|known| !known.is_same(&planting)) {
            (self.batches[variant], self.is_stale) = ([None, None], true);
        }
        self.plantings[variant] = Some(planting);
    }

    /// The growth that a piece has, where that is in the town, and how much of it shows.
    pub fn on(&self, town: &Town, piece: &Placement) -> Option<(usize, &Grown, Affine3A, Stage)> {
        let look = town.looks.shown(piece.slot);
        let order = (order_of(look.seed) + usize::from(piece.salt)) % ORDERS;
        let planting = self.plantings[order % COUNT].as_ref()?;
        let grown = grown_at(look.vine, false);
        let grown = planting.lift.map_or(grown, |lift| grown_above(grown, lift + piece.rise));
        let stage = Stage { grown, order, missing: look.packed_missing() };
        let found = (order % COUNT, planting.grown()?, piece.place() * planting.to_model, stage);
        (grown > 0.0).then_some(found)
    }

    /// `cameras` are in global space.
    pub fn draw(
        &mut self,
        group: u32,
        town: &Town,
        pages: &LookPages,
        showing: &DrawSettings,
        cameras: &[Vec3],
    ) {
        let mut lists: [[Option<Instances>; 2]; COUNT] = Default::default();
        let Some(meters_per_unit) = self.pick(group, town, showing, cameras, &mut lists) else {
            return;
        };
        if self.material.is_none() && lists.as_flattened().iter().all(Option::is_none) {
            return;
        }
        let (material, told) = self.material.get_or_insert_with(|| (VineMaterial::batched(), None));
        if told.as_ref().is_none_or(|told| (&told.0, told.1) != (showing, meters_per_unit)) {
            material.set_wind(showing.weather.wind);
            material.set_leaves(showing.leaf_picture.as_ref(), showing.detail_distance);
            material.set("timeworn_looks", pages.texture.clone());
            material.set("timeworn_vine_fade", showing.vine_fade());
            material.set("timeworn_meters_per_unit", meters_per_unit);
            *told = Some((showing.clone(), meters_per_unit));
        }
        for ((batches, lists), planting) in self.batches.iter_mut().zip(lists).zip(&self.plantings)
        {
            let Some(grown) = planting.as_ref().and_then(FormGrowth::grown) else { continue };
            for ((batch, list), level) in batches.iter_mut().zip(lists).zip(&grown.meshes.levels) {
                match list.filter(|list| list.len() > 0 && level.triangles > 0) {
                    Some(list) => batch
                        .get_or_insert_with(|| InstanceBatch::new(material.rid()))
                        .fill(level.mesh, &list, showing.placing),
                    None => *batch = None,
                }
            }
        }
    }

    /// Gives the meters in a global unit, if there is any growth.
    fn pick(
        &self,
        group: u32,
        town: &Town,
        showing: &DrawSettings,
        cameras: &[Vec3],
        lists: &mut [[Option<Instances>; 2]; COUNT],
    ) -> Option<f32> {
        let (planting, sample) =
            self.plantings.iter().flatten().find_map(|it| Some((it, it.grown()?)))?;
        let (to_global, meters) = (showing.placing.to_global, planting.meters_per_unit);
        let gap = |bounds: Bounds| {
            let gaps = cameras.iter().map(|&camera| bounds.gap_to(&Bounds::of([camera])));
            gaps.fold(f32::MAX, f32::min) * meters - STEP
        };
        let bounds_of = |grown: &Grown| {
            let bounds = grown.meshes.bounds;
            Bounds { min: to_vec3(bounds.position), max: to_vec3(bounds.end()) }
        };
        let cells = town.cells(group);
        // How far vines reach from a piece's origin, with room for larger copies and other variants.
        let first = town.members(cells.iter().next()?.1).next()?;
        let own = bounds_of(sample).moved(planting.to_model);
        let scale = axis_lengths((to_global * first.place()).matrix3).max_element();
        let reach = 2.0 * own.min.abs().max(own.max.abs()).length() * scale * meters;
        for (_, cell) in cells.iter() {
            if gap(cell.origins.moved(to_global)) > showing.vine_distance + reach {
                continue;
            }
            for piece in town.members(cell) {
                let Some((variant, grown, place, stage)) = self.on(town, piece) else { continue };
                let distance = gap(bounds_of(grown).moved(to_global * place));
                if distance < showing.vine_distance {
                    let list = &mut lists[variant][usize::from(distance > showing.detail_distance)];
                    list.get_or_insert_default().push(
                        place,
                        piece.custom(stage.grown),
                        bounds_of(grown),
                    );
                }
            }
        }
        Some(meters)
    }
}
