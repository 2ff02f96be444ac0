//! Draws a form's vines on the pieces that have any and are near a camera.
//!
//! They are picked again as the cameras move, so far and bare buildings cost nothing for vines.

use std::rc::Rc;

use timeworn_core::damage::{Outcome, UNDAMAGED};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::Bounds;
use timeworn_core::town::{Instances, Placement, Town};
use timeworn_core::vine::schedule::{grown_above, grown_at};
use timeworn_core::vine::{ShownGrowth, VARIANTS, pergola};

use super::settings::DrawSettings;
use crate::assets::growths::{Grown, SharedGrowth};
use crate::assets::looks::LookPages;
use crate::render::{InstanceBatch, VineMaterial};

/// A camera may move this many meters before the vines are picked again.
pub const STEP: f32 = 2.0;
const COUNT: usize = VARIANTS as usize;

/// Where a growth is on a form's pieces.
#[derive(Clone, Copy, PartialEq)]
pub struct GrowthPlace {
    /// From the growth's space to the piece's own.
    pub to_model: Affine3A,
    pub meters_per_unit: f32,
    /// On an upper storey, the height of the piece's foot in its bake, in meters.
    pub lift: Option<f32>,
}

pub type FormGrowth = (GrowthPlace, Rc<SharedGrowth>);

#[derive(Default)]
pub struct VineInstances {
    /// By variant, near and far. Before what they draw, so that they are freed first.
    batches: [[Option<InstanceBatch>; 2]; COUNT],
    growths: [Option<FormGrowth>; COUNT],
    material: Option<VineMaterial>,
    pub is_stale: bool,
}

pub fn is_same(one: &FormGrowth, other: &FormGrowth) -> bool {
    one.0 == other.0 && Rc::ptr_eq(&one.1, &other.1)
}

impl VineInstances {
    pub fn has_any(&self) -> bool {
        self.all().next().is_some()
    }

    pub fn drawn_count(&self) -> usize {
        self.batches.as_flattened().iter().flatten().map(InstanceBatch::len).sum()
    }

    pub fn set_growth(&mut self, variant: usize, growth: FormGrowth) {
        if self.growths[variant].as_ref().is_none_or(|known| !is_same(known, &growth)) {
            (self.batches[variant], self.is_stale) = ([None, None], true);
        }
        self.growths[variant] = Some(growth);
    }

    /// What shows on a piece, if anything does, in the town's space.
    pub fn on<'a>(
        &'a self,
        town: &Town,
        piece: &Placement,
        damage: &'a Outcome,
    ) -> Option<(&'a Grown, ShownGrowth<'a>)> {
        let (look, condition) = (town.looks.shown(piece.slot), town.condition(piece));
        let (place, growth) = self.growths[condition.order % COUNT].as_ref()?;
        let (length, grown) = (grown_at(look.vine, false), growth.grown()?);
        let length = place.lift.map_or(length, |lift| grown_above(length, lift + piece.rise()));
        let shown = ShownGrowth::new(
            &grown.growth,
            look,
            (condition, damage),
            length,
            piece.place() * place.to_model,
        );
        shown.shows().then_some((grown, shown))
    }

    /// `cameras` are in global space.
    pub fn draw(
        &mut self,
        (town, group): (&Town, u32),
        pages: &LookPages,
        showing: &DrawSettings,
        cameras: &[Vec3],
    ) {
        let Some(meters_per_unit) = self.all().next().map(|(place, _)| place.meters_per_unit)
        else {
            return;
        };
        let gap = |bounds: Bounds| {
            let bounds = bounds.moved(showing.placing.to_global);
            let gaps = cameras.iter().map(|&camera| bounds.gap_to(&Bounds::of([camera])));
            gaps.fold(f32::MAX, f32::min) * meters_per_unit - STEP
        };
        let own = Bounds::of(
            self.all().flat_map(|(place, grown)| grown.bounds.moved(place.to_model).corners()),
        );
        let mut lists: [[Option<Instances>; 2]; COUNT] = Default::default();
        for piece in town.pieces_near(group, own, |bounds| gap(bounds) < showing.vine_distance) {
            let Some((grown, shown)) = self.on(town, piece, &UNDAMAGED) else { continue };
            let is_far = gap(grown.bounds.moved(shown.to_global)) > showing.vines.detail_distance;
            let custom = pages.custom(
                piece,
                f32::from(shown.is_tended) * pergola::TENDED,
                shown.stage.grown,
            );
            let list = &mut lists[shown.stage.order % COUNT][usize::from(is_far)];
            list.get_or_insert_with(|| Instances::new(crate::engine::is_compatibility())).push(
                shown.to_global,
                custom,
                grown.bounds,
            );
        }
        if self.material.is_none() && lists.as_flattened().iter().all(Option::is_none) {
            return;
        }
        let mut placing = showing.placing;
        placing.light.blocks = false;
        let material = self.material.get_or_insert_with(|| VineMaterial::new(true));
        material.set_style(&showing.vines, meters_per_unit);
        material.uniforms.set("timeworn_has_rubble", showing.rubble);
        material.uniforms.set("timeworn_vine_fade", showing.vine_fade());
        for ((batches, lists), growth) in self.batches.iter_mut().zip(lists).zip(&self.growths) {
            let Some(grown) = growth.as_ref().and_then(|(_, growth)| growth.grown()) else {
                continue;
            };
            for ((batch, list), level) in batches.iter_mut().zip(lists).zip(&grown.meshes) {
                match list.filter(|_| level.triangles[0] > 0) {
                    Some(list) => batch
                        .get_or_insert_with(|| InstanceBatch::new(material.material.get_rid()))
                        .fill(level.mesh.get_rid(), &list, placing),
                    None => *batch = None,
                }
            }
        }
    }

    fn all(&self) -> impl Iterator<Item = (&GrowthPlace, &Grown)> {
        self.growths.iter().flatten().filter_map(|(place, growth)| Some((place, growth.grown()?)))
    }
}
