//! The `AgedBuilding` nodes below a batch. Each bakes for itself and offers the result, and hides its
//! own meshes while the batch draws that.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::GeometryInstance3D;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::anchor::Anchor;
use timeworn_core::glam::Affine3A;
use timeworn_core::look::Look;
use timeworn_core::parts::TRIANGLE_BUDGET;
use timeworn_core::town::{Placement, Town, TownAge, check_place};

use super::form::Form;
use super::forms::Forms;
use crate::assets::Tracker;
use crate::assets::looks::LookPages;
use crate::engine;
use crate::jobs::scheduler;
use crate::render::{Features, JoinPlan, MaterialSettings};

/// Where a batch and its members leave messages for each other, so that neither calls the other.
#[derive(Default)]
pub struct BatchLink {
    pub age: Cell<TownAge>,
    pub batch: Cell<Option<InstanceId>>,
    /// Since the batch last looked. `None` takes one back.
    offers: RefCell<BTreeMap<InstanceId, Option<Offer>>>,
    drawn: RefCell<BTreeSet<InstanceId>>,
}

#[derive(Clone)]
struct Offer {
    join_plan: Rc<JoinPlan>,
    /// From the bake's space to the batch's.
    place: Affine3A,
    look: Look,
    rubble: bool,
    /// The address of its damage, or 0.
    damage: u32,
}

/// A building's side of it.
pub struct Membership {
    link: Rc<BatchLink>,
    building: InstanceId,
    luck: u8,
    join_plan: Option<Rc<JoinPlan>>,
    offered: Option<Offer>,
    /// In the batch's space. One that has moved from there draws itself, so that its wear moves with it.
    pub anchor: Anchor,
}

/// The batch's side.
#[derive(Default)]
pub struct Members {
    pub link: Rc<BatchLink>,
    /// Each one's id in the town, its form and its place.
    placed: BTreeMap<InstanceId, (i64, u32, Affine3A)>,
    ids: BTreeSet<i64>,
    /// By the join plan's key, whether it is mirrored, and whether it has rubble.
    forms: FxHashMap<(u64, bool, bool), u32>,
}

impl BatchLink {
    /// Whether any building is below the batch.
    pub fn has_members(self: &Rc<BatchLink>) -> bool {
        Rc::strong_count(self) > 1
    }

    pub fn has_offers(&self) -> bool {
        !self.offers.borrow().is_empty()
    }
}

impl Membership {
    pub fn new(link: Rc<BatchLink>, building: &Gd<Node>) -> Membership {
        // Not by its place, or it would age and recover as it is dragged.
        let luck = (FxBuildHasher.hash_one(building.get_name().to_string()) >> 24) as u8;
        Membership {
            link,
            building: building.instance_id(),
            luck,
            join_plan: None,
            offered: None,
            anchor: Anchor::default(),
        }
    }

    pub fn batch(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.link.batch.get()?).ok()
    }

    pub fn aged(&self, look: Look) -> Look {
        self.link.age.get().apply(look, self.luck)
    }

    pub fn is_drawn(&self) -> bool {
        self.offered.is_some() && self.link.drawn.borrow().contains(&self.building)
    }

    /// Takes the tracker's bake, if a batch can draw all of its nodes. While it bakes again, the last one stays.
    pub fn join_plan(&mut self, tracker: &Tracker, settings: &MaterialSettings) {
        let is_ordinary = |node: Gd<GeometryInstance3D>| {
            node.get_material_overlay().is_none()
                && node.get_cast_shadows_setting() == ShadowCastingSetting::ON
                && node.get_layer_mask() == 1
                && node.get_transparency()
                    + node.get_visibility_range_begin()
                    + node.get_visibility_range_end()
                    == 0.0
        };
        let mut nodes = tracker.survey().into_iter().flat_map(|survey| &survey.pieces);
        if settings.local_projection
            || settings.debug_view != 0
            || !nodes.all(|piece| Gd::try_from_instance_id(piece.node).is_ok_and(is_ordinary))
        {
            self.join_plan = None;
        } else if tracker.current().is_some() {
            let mut settings = settings.clone();
            settings.features =
                Features { flicker: settings.features.flicker, ..Default::default() };
            self.join_plan = JoinPlan::of(tracker, settings, &[]).map(Rc::new);
        }
    }

    /// `place` is the building's in the batch's space, or `None` if it draws itself for now.
    pub fn offer(&mut self, place: Option<Affine3A>, look: Look, (rubble, damage): (bool, u32)) {
        let place = place.filter(|&own| self.anchor.follow(own, engine::game_frame()) == own);
        let offer = self.join_plan.clone().zip(place).and_then(|(join_plan, place)| {
            let place = check_place(place * join_plan.from_local.inverse()).ok()?;
            Some(Offer { join_plan, place, look, rubble, damage })
        });
        let facts = |offer: &Offer| {
            (offer.join_plan.key, offer.place, offer.look, offer.rubble, offer.damage)
        };
        if self.offered.as_ref().map(facts) != offer.as_ref().map(facts) {
            self.offered = offer;
            self.link.offers.borrow_mut().insert(self.building, self.offered.clone());
            self.link.batch.get().into_iter().for_each(scheduler::wake);
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.offer(None, Look::default(), (false, 0));
    }
}

impl Members {
    pub fn has(&self, id: i64) -> bool {
        self.ids.contains(&id)
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    pub fn drawn_count(&self) -> usize {
        self.link.drawn.borrow().len()
    }

    /// Brings the town in line with the offers.
    pub fn take_offers(&mut self, town: &mut Town, forms: &mut Forms, pages: &mut LookPages) {
        self.forms.retain(|_, form| forms.all.contains_key(form));
        for (building, offer) in self.link.offers.take() {
            let known = self.placed.remove(&building);
            let slot = known.and_then(|(id, ..)| town.slot(id).ok());
            let mut has_room =
                || town.check_room(1).is_ok() && pages.reserve(town.count() + 1).is_ok();
            let Some(offer) = offer.filter(|_| slot.is_some() || has_room()) else {
                known.iter().for_each(|(id, ..)| _ = self.ids.remove(id));
                slot.into_iter().for_each(|slot| _ = pages.set_damage(slot, 0, 0));
                slot.into_iter().for_each(|slot| town.remove(slot));
                self.link.drawn.borrow_mut().remove(&building);
                continue;
            };
            let Offer { join_plan, place, look, rubble, damage } = offer;
            let key = (join_plan.key, place.matrix3.determinant() < 0.0, rubble);
            let form = *self.forms.entry(key).or_insert_with(|| {
                let (mut form, pieces) = (Form::default(), &join_plan.bake.model.pieces);
                let triangles: usize =
                    pieces.iter().map(|piece| piece.placed.mesh.triangle_count()).sum();
                form.rubble = Some(rubble);
                form.mesh.want(join_plan, Affine3A::IDENTITY);
                forms.open(town, form, triangles + TRIANGLE_BUDGET)
            });
            let pieces = [Placement::new(form, place, 0.0, 0)];
            let id = match known.zip(slot) {
                Some(((id, last_form, last_place), slot)) => {
                    if (last_form, last_place) != (form, place) {
                        town.lay(slot, place, &pieces);
                    }
                    id
                }
                None => town.add(place, &pieces, &look.to_numbers(), None),
            };
            town.slot(id).into_iter().for_each(|slot| town.looks.set_look(slot, &look));
            if let Some(slot) = town.slot(id).ok().filter(|&slot| pages.set_damage(slot, 0, damage))
            {
                town.mark_stale(slot);
            }
            self.ids.insert(id);
            self.placed.insert(building, (id, form, place));
        }
    }

    /// Wakes each building that the batch has started or ceased to draw.
    pub fn announce(&self, forms: &Forms) {
        let mut drawn = self.link.drawn.borrow_mut();
        for (&building, (_, form, _)) in &self.placed {
            let has_changed = match forms.all[form].mesh.mesh() {
                Some(_) => drawn.insert(building),
                None => drawn.remove(&building),
            };
            if has_changed {
                scheduler::wake(building);
            }
        }
    }
}
