//! One model at one size, and for a kit's piece in one berth: its bake, and what is drawn of that.

use std::rc::Rc;

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::kit::Berth;
use timeworn_core::town::Town;

use super::body::Body;
use super::greenery::Greenery;
use super::settings::Settings;
use super::source::{Source, unmirrored_shape};
use crate::aging::{Pace, Tracker};
use crate::draw::Mold;

pub struct Form {
    /// `None` for the form of an `AgedBuilding`, which brings its mold.
    pub casting: Option<Casting>,
    pub body: Body,
    pub greenery: Greenery,
}

/// A model as it is baked.
pub struct Casting {
    pub source: Rc<Source>,
    /// In the batch's space.
    pub basis: Mat3,
    pub berth: Option<Berth>,
    pub tracker: Tracker,
}

impl Casting {
    pub fn new(source: Rc<Source>, basis: Mat3, berth: Option<Berth>) -> Casting {
        Casting { source, basis, berth, tracker: Tracker::default() }
    }

    pub fn refresh(&mut self, settings: &Settings, pace: Pace) {
        let (basis, (mut scene, _)) =
            (settings.basis * self.basis, settings.for_model(&self.source));
        if self.berth.is_some() {
            (scene.berth, scene.ground) = (self.berth, None);
            scene.ruin_detail *= self.source.profile(basis, scene.meters_per_unit).detail;
        }
        self.tracker.refresh(&self.source.posed(basis), &scene, true, pace);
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

impl Form {
    pub fn new(casting: Option<Casting>) -> Form {
        Form { casting, body: Body::default(), greenery: Greenery::default() }
    }

    /// Asks for all that is missing. `find` gives the model of a host by its name.
    pub fn refresh(
        &mut self,
        settings: &Settings,
        town: &Town,
        find: &dyn Fn(&str) -> Option<Rc<Source>>,
        pace: Pace,
    ) {
        if let Some(casting) = &mut self.casting {
            casting.refresh(settings, pace);
            let others = casting.tracker.survey().map(|survey| casting.source.others(survey));
            let (_, materials) = settings.for_model(&casting.source);
            let mold = Mold::of(&casting.tracker, materials, &others.unwrap_or_default());
            if let Some((mold, to_model)) = mold.zip(casting.to_model()) {
                self.body.want(Rc::new(mold), to_model);
            }
            self.greenery.refresh(casting, settings, &town.looks, find, pace);
        }
        self.body.advance(pace);
    }

    /// For each piece of work that it has on the threads, whether that is still running.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let tracker = self.casting.as_ref().map(|casting| &casting.tracker);
        let baking = tracker.filter(|it| it.is_baking()).map(Tracker::is_waiting);
        baking.into_iter().chain(self.body.waiting()).chain(self.greenery.waiting())
    }

    pub fn problems(&self) -> Vec<String> {
        let Some(Casting { source, tracker, .. }) = &self.casting else { return Vec::new() };
        let bake = tracker.shown().and_then(|fitting| fitting.bake.as_ref()?.site()?.err());
        let failure = bake.or(self.body.error.clone()).map(|why| format!("It isn't drawn: {why}."));
        let surveyed =
            tracker.survey().into_iter().flat_map(|survey| survey.problems.iter().cloned());
        let all = failure
            .into_iter()
            .chain(tracker.cancellation())
            .chain(surveyed)
            .chain(self.greenery.problems.iter().cloned());
        all.map(|problem| format!("\"{}\": {problem}", source.name)).collect()
    }
}

/// What `get_info()` adds up.
pub fn describe(form: &Form) -> VarDictionary {
    let berth = form.casting.as_ref().and_then(|casting| casting.berth);
    let triangles = form.body.mesh().into_iter().flat_map(|mesh| &mesh.triangles);
    vdict! {
        "model" => form.casting.as_ref().map_or("", |casting| casting.source.name.as_str()),
        "berth" => berth.map_or(String::new(), |it| format!("{:?} at {:.1} m", it.load, it.lift())),
        "surfaces" => form.body.mesh().map_or(0, |mesh| mesh.surface_count() as i64),
        "triangles" => &triangles.map(|&count| count as i64).collect::<PackedInt64Array>(),
        "cells" => form.body.cell_count() as i64,
        "vines" => form.greenery.drawn_count() as i64,
    }
}
