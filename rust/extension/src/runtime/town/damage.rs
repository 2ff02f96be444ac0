//! The damage of a batch's buildings. Only those that have been hit have any.

use std::collections::{BTreeMap, BTreeSet};

use timeworn_core::condition::Assembly;
use timeworn_core::damage::{
    Change, Command, Damage, DamageError, MAX_COMMANDS, Outcome, Piece, Record, UNDAMAGED,
};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::town::{Placement, Slot};

use super::Batch;
use crate::jobs::Pace;
use crate::runtime::damage::{EffectSettings, FallEffects, ShownDamage};

/// A record finds a building that is this many meters from its place, plus this share of the way from the origin.
const NEAR: [f32; 2] = [0.02, 1e-6];

#[derive(Default)]
pub struct Damages {
    all: BTreeMap<Slot, ShownDamage>,
    /// Records whose buildings aren't there yet, and the town's count of moves when they were last looked for.
    unclaimed: (Vec<(Vec3, Record)>, Option<u64>),
    /// Commands in the batch's space, which came before the shapes of its buildings were known.
    waiting: Vec<Command>,
    /// Those that may be behind their looks or their bakes, and whether all must be looked at after them.
    stale: (Vec<Slot>, bool),
    moving: BTreeSet<Slot>,
    /// Each building's id, its change, and its origin, until the node announces them.
    pub changes: Vec<(i64, Change, Affine3A)>,
}

/// Takes out the record that is nearest to a place, if one is near enough. They are in the order of x.
pub fn claim(
    records: &mut Vec<(Vec3, Record)>,
    place: Vec3,
    meters_per_unit: f32,
) -> Option<Record> {
    let reach = NEAR[0] / meters_per_unit + NEAR[1] * place.length();
    let first = records.partition_point(|own| own.0.x < place.x - reach);
    let near = (first..records.len()).take_while(|&at| records[at].0.x <= place.x + reach);
    let gap = |at: &usize| records[*at].0.distance(place);
    let nearest = near.filter(|at| gap(at) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    Some(records.remove(nearest).1)
}

impl Damages {
    pub fn of(&self, slot: Slot) -> Option<&Damage> {
        self.all.get(&slot).map(|own| &own.damage)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_moving(&self) -> bool {
        !self.moving.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn is_behind(&self) -> bool {
        !self.stale.0.is_empty() || self.stale.1 && !self.all.is_empty()
    }

    /// After a change to any look, bake or place.
    pub fn mark_stale(&mut self) {
        self.stale.1 = true;
    }
}

impl Batch {
    /// `command` is in its space. Gives how many parts fell or came back. `is_ready` is whether its buildings
    /// have all been added and their shapes are known; until then the command waits.
    pub fn run(&mut self, command: Command, is_ready: bool) -> Result<usize, DamageError> {
        if !is_ready || self.damages.is_waiting() {
            let has_room = self.damages.waiting.len() < MAX_COMMANDS;
            return has_room
                .then(|| self.damages.waiting.push(command))
                .map(|()| 0)
                .ok_or(DamageError::TooManyWaiting);
        }
        let mut count = 0;
        for slot in self.slots_near(&[command.bounds()]) {
            let own = command.moved(self.town.origin(slot).inverse());
            self.damages.all.entry(slot).or_default().damage.push(own)?;
            count += self.update_damage(slot);
        }
        Ok(count)
    }

    pub fn repair_all(&mut self) {
        (self.damages.unclaimed, self.damages.waiting) = Default::default();
        self.edit_all(Damage::repair_all);
    }

    /// Ends all motion.
    pub fn stop_falls(&mut self) {
        for slot in std::mem::take(&mut self.damages.moving) {
            self.damages.all.entry(slot).and_modify(|own| own.damage.stop());
            self.update_damage(slot);
        }
    }

    /// Each with its building's place.
    pub fn records(&self) -> Vec<(Vec3, &Record)> {
        let own = self
            .damages
            .all
            .iter()
            .map(|(&slot, own)| (self.town.place_of(slot), own.damage.record()));
        let unclaimed = self.damages.unclaimed.0.iter().map(|own| (own.0, &own.1));
        own.chain(unclaimed).filter(|own| !own.1.is_empty()).collect()
    }

    /// They are in the order of x. Each finds its building at the next `claim_records`.
    pub fn replace_records(&mut self, records: Vec<(Vec3, Record)>) {
        (self.damages.unclaimed, self.damages.waiting) = ((records, None), Vec::new());
        self.damages.all.values_mut().for_each(|own| own.damage.replace(Record::default()));
        self.damages.mark_stale();
    }

    /// Keeps the records of buildings that are about to be replaced, for those that come to their places.
    pub fn set_records_aside(&mut self, ids: &[i64]) {
        for slot in Vec::from_iter(ids.iter().filter_map(|&id| self.slot(id).ok())) {
            let record =
                self.damages.of(slot).map(|own| (self.town.place_of(slot), own.record().clone()));
            self.damages.unclaimed.0.extend(record);
        }
        self.damages.unclaimed.0.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    }

    pub fn claim_records(&mut self, meters_per_unit: f32) {
        let moves = self.town.moves();
        if self.damages.unclaimed.0.is_empty()
            || self.damages.unclaimed.1.replace(moves) == Some(moves)
        {
            return;
        }
        for slot in Vec::from_iter(self.ids().filter_map(|id| self.slot(id).ok())) {
            let is_free = self.damages.of(slot).is_none_or(|own| own.record().is_empty());
            let found = is_free.then(|| {
                claim(&mut self.damages.unclaimed.0, self.town.place_of(slot), meters_per_unit)
            });
            if let Some(record) = found.flatten() {
                self.damages.all.entry(slot).or_default().damage.replace(record);
                self.update_damage(slot);
            }
        }
    }

    /// Plays the commands that have waited, and brings as many buildings up to date as the pace allows.
    pub fn follow_damage(&mut self, is_ready: bool, pace: Pace) {
        let waiting = if is_ready { std::mem::take(&mut self.damages.waiting) } else { Vec::new() };
        waiting.into_iter().for_each(|command| _ = self.run(command, true));
        while self.damages.is_behind() && pace.may_step() {
            if self.damages.stale.0.is_empty() {
                self.damages.stale = (self.damages.all.keys().copied().collect(), false);
            }
            self.damages.stale.0.pop().map(|slot| self.update_damage(slot));
        }
    }

    /// Takes what falls a frame further.
    pub fn advance_falls(
        &mut self,
        effects: &mut FallEffects,
        to_global: Affine3A,
        settings: EffectSettings,
    ) {
        for slot in self.damages.moving.clone() {
            let Some(mut own) = self.damages.all.remove(&slot) else { continue };
            match self.damage_pieces(slot) {
                Some(pieces) => effects.advance(
                    (slot.id(), &mut own.damage),
                    &pieces,
                    to_global * self.town.origin(slot),
                    settings,
                ),
                None => own.damage.stop(),
            }
            self.damages.all.insert(slot, own);
            self.update_damage(slot);
        }
        let is_moving =
            |id: i64| self.slot(id).is_ok_and(|slot| self.damages.moving.contains(&slot));
        effects.end_frame(settings, self.damages.is_moving(), is_moving);
    }

    /// For a building that is about to be removed.
    pub(super) fn forget_damage(&mut self, slot: Slot) {
        if self.damages.all.remove(&slot).is_some() {
            self.damages.moving.remove(&slot);
            (0..self.town.pieces(slot).count())
                .for_each(|piece| _ = self.pages.set_damage(slot, piece, 0));
        }
    }

    pub(super) fn outcome_of(&self, piece: &Placement) -> &Outcome {
        self.placed(piece, Affine3A::IDENTITY).map_or(&UNDAMAGED, |own| own.1.damage)
    }

    fn edit_all(&mut self, edit: impl Fn(&mut Damage)) {
        for slot in Vec::from_iter(self.damages.all.keys().copied()) {
            self.damages.all.entry(slot).and_modify(|own| edit(&mut own.damage));
            self.update_damage(slot);
        }
    }

    /// `None` until all are baked.
    fn damage_pieces(&self, slot: Slot) -> Option<Vec<Piece<'_>>> {
        let piece = |own: &Placement| {
            let model = self.forms.all[&own.group].model.as_ref()?;
            let place = self
                .kits
                .get(&slot)
                .map(|all| Affine3A::from_cols_array(&all[own.number as usize]));
            Some(
                model
                    .tracker
                    .bake()?
                    .baked()?
                    .piece(self.town.condition(own), place.unwrap_or_default() * model.to_model()?),
            )
        };
        self.town.pieces(slot).map(piece).collect()
    }

    /// Gives how many parts fell or came back.
    fn update_damage(&mut self, slot: Slot) -> usize {
        let Some(mut own) = self.damages.all.remove(&slot) else { return 0 };
        let change = self.damage_pieces(slot).map(|pieces| {
            let change = own.damage.update(&pieces, Assembly::USUAL);
            own.send(&pieces, self.pages.address(slot));
            change
        });
        let pieces = 0..self.town.pieces(slot).count();
        if pieces.filter(|&piece| self.pages.set_damage(slot, piece, own.address(piece))).count()
            > 0
        {
            self.town.mark_stale(slot);
        }
        match own.damage.is_moving() {
            true => self.damages.moving.insert(slot),
            false => self.damages.moving.remove(&slot),
        };
        if !own.damage.is_idle() {
            self.damages.all.insert(slot, own);
        }
        let Some(change) = change.filter(|own| own.bounds.is_some()) else { return 0 };
        let count = change.fell.len() + change.returned;
        self.damages.changes.push((slot.id(), change, self.town.origin(slot)));
        self.changes += 1;
        count
    }
}
