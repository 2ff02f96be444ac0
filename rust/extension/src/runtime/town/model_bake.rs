//! One of a batch's models at one size, and its bake.

use std::rc::Rc;

use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::model::{Stacking, unmirrored_shape};
use timeworn_core::town::TownModel;

use super::settings::BatchSettings;
use super::source::Source;
use crate::assets::Tracker;
use crate::assets::bakes::Need;
use crate::jobs::Pace;

pub struct ModelBake {
    pub source: Rc<Source>,
    /// In the batch's space.
    pub basis: Mat3,
    pub stacking: Option<Stacking>,
    pub tracker: Tracker,
}

impl ModelBake {
    pub fn new(source: Rc<Source>, basis: Mat3, stacking: Option<Stacking>) -> ModelBake {
        ModelBake { source, basis, stacking, tracker: Tracker::default() }
    }

    pub fn refresh(&mut self, settings: &BatchSettings, pace: Pace) {
        let (basis, (mut scene, _)) =
            (settings.basis * self.basis, settings.for_model(&self.source));
        if self.stacking.is_some() {
            (scene.stacking, scene.ground) = (self.stacking, None);
            scene.ruin_detail *= self.source.profile(basis, scene.meters_per_unit).detail;
        }
        self.tracker.refresh(&self.source.posed(basis), &scene, (Need::Volume, true), pace);
    }

    /// Its shape in a batch with this basis, without a mirroring.
    pub fn unmirrored(&self, basis: Mat3) -> Mat3 {
        unmirrored_shape(basis * self.basis)
    }

    /// From the space of the bake that shows to the model's own.
    pub fn to_model(&self) -> Option<Affine3A> {
        Some(self.source.root_place() * self.tracker.shown()?.from_local.inverse())
    }
}
