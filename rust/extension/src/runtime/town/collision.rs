//! Gives a batch's buildings bodies, but only near the user's bodies and where that was asked for.

use std::collections::BTreeMap;

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::Bounds;
use timeworn_core::town::SolidRegions;

use super::Batch;
use crate::jobs::Pace;
use crate::physics::{BodySettings, PartBody, Posts, moving_bodies};

/// A town with no more parts than this is solid everywhere.
const FEW_PARTS: usize = 20_000;
/// A building that is no longer needed keeps its bodies for this many seconds.
const LINGER: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub struct CollisionSettings {
    pub body: BodySettings,
    pub to_global: Affine3A,
    pub meters_per_unit: f32,
    /// In meters.
    pub distance: f32,
}

#[derive(Default)]
pub struct BatchBodies {
    pub regions: SolidRegions,
    /// By id.
    buildings: BTreeMap<i64, BuildingBodies>,
    /// The boxes, the settings and the batch's count of changes that the bodies were last made for.
    known: Option<(Vec<Bounds>, CollisionSettings, u64)>,
    /// Whether the next update must leave nothing to later frames.
    pub is_urgent: bool,
}

#[derive(Default)]
struct BuildingBodies {
    /// For each piece.
    pieces: Vec<(Option<PartBody>, Option<Posts>)>,
    /// For how many seconds it has not been needed. `None` while it is.
    idle: Option<f32>,
    is_current: bool,
}

impl BatchBodies {
    /// Once in each physics frame, which is `seconds` long.
    pub fn update(&mut self, batch: &Batch, settings: CollisionSettings, seconds: f32) {
        let to_town = settings.to_global.inverse();
        let movers = moving_bodies(settings.body);
        let [near, urgent] =
            self.regions.advance(&movers, settings.distance, settings.meters_per_unit, seconds);
        let in_town = |boxes: &[Bounds]| Vec::from_iter(boxes.iter().map(|own| own.moved(to_town)));
        let last = self.known.replace((near.clone(), settings, batch.changes));
        let is_stale =
            last.as_ref().is_none_or(|last| (last.1, last.2) != (settings, batch.changes));
        if is_stale || last.is_some_and(|last| last.0 != near) {
            self.buildings.retain(|&id, own| {
                (own.idle, own.is_current) = (own.idle.or(Some(0.0)), own.is_current && !is_stale);
                batch.slot(id).is_ok()
            });
            let is_small = batch.part_count() <= FEW_PARTS;
            let needed =
                if is_small { batch.ids().collect() } else { batch.ids_near(&in_town(&near)) };
            needed.into_iter().for_each(|id| self.buildings.entry(id).or_default().idle = None);
        }
        self.buildings.retain(|_, own| {
            own.idle = own.idle.map(|idle| idle + seconds);
            own.idle.is_none_or(|idle| idle < LINGER)
        });
        let is_urgent = std::mem::take(&mut self.is_urgent);
        let urgent = std::cell::LazyCell::new(|| batch.ids_near(&in_town(&urgent)));
        for (id, own) in self.buildings.iter_mut().filter(|(_, own)| !own.is_current) {
            let pace = if is_urgent || urgent.contains(id) { Pace::Now } else { Pace::Spread };
            own.update(batch, *id, settings, pace);
        }
    }

    /// Makes the bodies that a global box lacks, and changes no others: the server may be reporting contacts.
    pub fn add_now(&mut self, batch: &Batch, settings: CollisionSettings, within: Bounds) -> usize {
        let ids = batch.ids_near(&[within.moved(settings.to_global.inverse())]);
        for &id in &ids {
            let own = self.buildings.entry(id).or_default();
            if !own.is_current {
                own.pieces.clear();
                own.update(batch, id, settings, Pace::Now);
            }
        }
        self.known.iter_mut().for_each(|(boxes, ..)| boxes.clear());
        ids.len()
    }

    pub fn id_of(&self, body: Rid) -> Option<i64> {
        let has = |(parts, posts): &(Option<PartBody>, Option<Posts>)| {
            parts.iter().any(|own| own.has_body(body)) || posts.iter().any(|own| own.body.0 == body)
        };
        self.buildings.iter().find(|(_, own)| own.pieces.iter().any(has)).map(|(&id, _)| id)
    }

    pub fn count(&self) -> usize {
        self.buildings.len()
    }
}

impl BuildingBodies {
    fn update(&mut self, batch: &Batch, id: i64, settings: CollisionSettings, pace: Pace) {
        let Ok(slot) = batch.slot(id) else { return };
        self.pieces.resize_with(batch.town.pieces(slot).count(), Default::default);
        let vines = batch.vines_on(slot, settings.to_global);
        for (((parts, posts), piece), vines) in
            self.pieces.iter_mut().zip(batch.town.pieces(slot)).zip(vines)
        {
            // While a new size bakes, the old body stays.
            if let Some((bake, placed)) = batch.placed(piece, settings.to_global) {
                *parts = PartBody::update(parts.take(), bake, placed, settings.body, pace);
            }
            Posts::update(
                posts,
                settings.body,
                vines.iter().flat_map(|shown| shown.posts()).collect(),
            );
        }
        self.is_current = self.pieces.iter().flat_map(|(parts, _)| parts).all(PartBody::is_current);
    }
}
