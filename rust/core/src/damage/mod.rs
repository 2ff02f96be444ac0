//! Hits and repairs: a small record, and what follows from that and the building's age.
//!
//! | Module | Job |
//! |---|---|
//! | `record`, `json` | The commands so far, with the older ones folded into scars; and that as text |
//! | `harm` | How near each part is to breaking |
//! | `outcome`, `kit` | Which parts are down, and the heaps; and what the pieces of a kit stand on |
//! | `chunks`, `motions`, `dust` | What moves for a few seconds after a change. Nothing else depends on it |
//! | `table` | All of that, laid out for `shaders/damage.gdshaderinc` |
//!
//! # Method
//!
//! The record gives each part's harm, which doesn't depend on the age. The harm and the condition give the outcome. Only the
//! record is saved, and what moves is only drawn.
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Record | The last hits as they were given, and the older ones as the boxes of the parts that they harmed | It is small at first and bounded in the end, and names no part |
//! | Collapse | Each part's box of support is carried up from what fell, until it is whole again. A short straight row between two sound parts is a bridge | The work stays near the hit, and no further hit can bring a part back |
//! | Kits | A piece's foot loses its ground when the nearest part of a lower piece falls | Each piece has a bake of its own |
//! | Table | Sorted lists of the parts and heap nodes that differ, among the looks. The vertex shader searches them | A damaged building needs no material, shader or draw call of its own, so a first hit compiles nothing but the dust |
//! | Falls | The CPU moves a few hundred chunks, and writes their motions into that table | A rigid body can drive a chunk the same way |
//! | Collision | A building of over 3,000 parts has up to 17 bodies | Both engines go through all of a body's shapes for each change |

mod chunks;
mod dust;
mod harm;
mod json;
mod kit;
mod motions;
mod outcome;
mod record;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use chunks::Hull;
pub use dust::{Dust, Puff};
use glam::{Affine3A, Vec3, Vec4};
use harm::Harms;
pub use motions::Motions;
pub use outcome::{Outcome, UNDAMAGED, state};
use record::Scars;
pub use record::{Command, DamageError, MAX_COMMANDS, Record};
pub use table::{DAMAGED, Table};

use crate::condition::{Assembly, Condition};
use crate::math::Bounds;
use crate::parts::Ruin;
use crate::ranking::Ranking;

/// Past this many commands, all but the last of the second number are folded into scars.
const FOLDING: [usize; 2] = [64, 32];

/// One bake in a building. Only a kit has several.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// Names the bake.
    pub key: u128,
    pub ruin: &'a Ruin,
    /// Of all parts.
    pub bounds: Bounds,
    pub condition: Condition,
    /// From the bake's meters to the record's space.
    pub to_own: Affine3A,
}

#[derive(Default)]
pub struct PieceDamage {
    /// Of the bake and its place, and of the condition and the undermined parts, as they were last seen.
    keys: [u64; 2],
    bake: u64,
    harms: Harms,
    /// `None` while it has no damage.
    pub outcome: Option<Arc<Outcome>>,
    pub motions: Option<Box<Motions>>,
    /// Set whenever its table has changed.
    pub is_stale: bool,
}

#[derive(Default)]
pub struct Damage {
    record: Record,
    /// How many commands the harms have taken in. `None` if they are of another record.
    applied: Option<usize>,
    /// How many of the last commands have not been played yet.
    fresh: usize,
    /// Whether the next update shows all coming back.
    is_mending: bool,
    pub pieces: Vec<PieceDamage>,
}

pub static NO_DAMAGE: Damage = Damage {
    record: Record { scars: None, commands: Vec::new() },
    applied: None,
    fresh: 0,
    is_mending: false,
    pieces: Vec::new(),
};

/// What an update has changed.
pub struct Change {
    /// The parts that a hit has brought down. A kit's pieces are numbered one after the other.
    pub fell: Vec<u32>,
    /// How many stand again.
    pub returned: usize,
    /// In the record's space, round all whose collision has changed.
    pub bounds: Option<Bounds>,
}

/// How far from a model with these bounds what falls from it may get, in meters.
pub fn reach(bounds: Bounds) -> f32 {
    5.0 + bounds.size().y
}

impl Piece<'_> {
    pub fn own_bounds(&self) -> Bounds {
        self.bounds.moved(self.to_own)
    }

    fn key(&self) -> u64 {
        crate::key::key_of((
            self.key,
            self.to_own.to_cols_array().map(|own| (own * 4096.0).round() as i64),
        )) as u64
    }

    /// `None` if it is out of reach.
    fn command(&self, command: Command) -> Option<Command> {
        let own = command.moved(self.to_own.inverse());
        own.bounds().touches(&self.bounds).then_some(own)
    }
}

impl PieceDamage {
    pub fn outcome(&self) -> &Outcome {
        self.outcome.as_deref().unwrap_or(&UNDAMAGED)
    }
}

impl Damage {
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// That of a piece, unless it was worked out for another bake.
    pub fn outcome(&self, piece: usize, bake: u128) -> Option<&Arc<Outcome>> {
        self.pieces.get(piece).filter(|own| own.bake == bake as u64)?.outcome.as_ref()
    }

    pub fn is_moving(&self) -> bool {
        self.pieces.iter().any(|own| own.motions.is_some())
    }

    /// Whether it has no record, and nothing of an earlier one still shows.
    pub fn is_idle(&self) -> bool {
        self.record.is_empty()
            && self.pieces.iter().all(|own| own.outcome.is_none() && own.motions.is_none())
    }

    /// The next update plays it.
    pub fn push(&mut self, command: Command) -> Result<(), DamageError> {
        if self.record.commands.len() >= MAX_COMMANDS {
            return Err(DamageError::TooManyWaiting);
        }
        if command.strength.is_some() || !self.record.is_empty() {
            self.record.commands.push(command);
            self.fresh += 1;
        }
        Ok(())
    }

    /// The next update shows its end state.
    pub fn replace(&mut self, record: Record) {
        (self.record, self.applied, self.fresh, self.is_mending) = (record, None, 0, false);
        self.stop();
    }

    pub fn repair_all(&mut self) {
        (self.record, self.applied, self.fresh, self.is_mending) =
            (Record::default(), None, 0, true);
    }

    /// Ends all motion.
    pub fn stop(&mut self) {
        self.pieces.iter_mut().for_each(|own| own.is_stale |= own.motions.take().is_some());
    }

    /// Brings all in line with the record and the pieces. What is repaired flies as `assembly` says.
    pub fn update(&mut self, pieces: &[Piece], assembly: Assembly) -> Change {
        let mut change = Change { fell: Vec::new(), returned: 0, bounds: None };
        if self.is_idle() {
            (self.pieces, self.applied, self.is_mending) = (Vec::new(), None, false);
            return change;
        }
        self.pieces.resize_with(pieces.len(), PieceDamage::default);
        self.pieces.shrink_to_fit();
        for (own, piece) in self.pieces.iter_mut().zip(pieces) {
            let (key, bake) = (piece.key(), piece.key as u64);
            if own.keys[0] != key {
                (*own, self.applied) = (
                    PieceDamage { keys: [key, 0], bake, is_stale: true, ..Default::default() },
                    None,
                );
            }
        }
        let played = self.take_commands(pieces);
        let is_played = std::mem::take(&mut self.is_mending) || !played.is_empty();
        let boxes = Vec::from_iter(pieces.iter().map(Piece::own_bounds));
        let mut rising = Vec::from_iter(0..pieces.len());
        rising.sort_rising(|own| boxes[*own].min.y);
        let mut broken = Vec::new();
        for number in rising {
            let piece = &pieces[number];
            let undermined = kit::undermined(number, (pieces, &boxes), &self.pieces, &broken);
            let Condition { order, missing, has_rubble, rise, .. } = piece.condition;
            let key = crate::key::key_of((
                order,
                [missing, rise].map(f32::to_bits),
                has_rubble,
                &undermined,
            )) as u64;
            let own = &mut self.pieces[number];
            if std::mem::replace(&mut own.keys[1], key) == key {
                broken.extend(own.outcome().debris.is_some().then_some(number));
                continue;
            }
            let (outcome, last) = (
                Outcome::of(piece.ruin, piece.condition, &own.harms, &undermined),
                own.outcome.take(),
            );
            let last = last.as_deref().unwrap_or(&UNDAMAGED);
            let first = pieces[..number].iter().map(|own| own.ruin.parts.len()).sum();
            change.add(piece, [last, &outcome], is_played.then_some(first));
            let hits = Vec::from_iter(
                played
                    .iter()
                    .filter(|own| own.strength.is_some())
                    .map(|own| own.moved(piece.to_own.inverse())),
            );
            if is_played && *last != outcome {
                own.motions.get_or_insert_default().start(piece, [last, &outcome], &hits, assembly);
            }
            broken.extend(outcome.debris.is_some().then_some(number));
            own.is_stale |= !last.parts.is_empty() || !outcome.parts.is_empty();
            own.outcome = (!outcome.parts.is_empty()).then(|| Arc::new(outcome));
        }
        change.fell.sort_unstable();
        change
    }

    /// Gives those that are new, and did anything.
    fn take_commands(&mut self, pieces: &[Piece]) -> Vec<Command> {
        let commands = std::mem::take(&mut self.record.commands);
        let (known, fresh) = commands.split_at(commands.len() - std::mem::take(&mut self.fresh));
        self.record.commands = known.into();
        if self.applied != Some(known.len()) {
            self.replay(pieces, known.len());
        }
        let mut played = Vec::new();
        for &command in fresh {
            if self.apply(pieces, command, self.record.commands.len()) {
                self.record.commands.push(command);
                played.push(command);
            }
            if self.record.commands.len() > FOLDING[0] {
                self.fold(pieces);
            }
        }
        if !played.is_empty() && self.pieces.iter().all(|own| own.harms.0.is_empty()) {
            self.record = Record::default();
        }
        self.record.commands.shrink_to_fit();
        self.applied = Some(self.record.commands.len());
        played
    }

    fn apply(&mut self, pieces: &[Piece], command: Command, number: usize) -> bool {
        let mut has_changed = false;
        for (own, piece) in self.pieces.iter_mut().zip(pieces) {
            if piece
                .command(command)
                .is_some_and(|command| own.harms.apply(piece.ruin, command, number))
            {
                (own.keys[1], has_changed) = (0, true);
            }
        }
        has_changed
    }

    /// Makes the harms those of the scars and of the first `count` commands.
    fn replay(&mut self, pieces: &[Piece], count: usize) {
        let placed = Vec::from_iter(pieces.iter().map(|own| (own.ruin, own.to_own)));
        let scarred = self.record.scars.as_ref().map(|scars| Harms::of_scars(scars, &placed));
        let mut scarred = scarred.into_iter().flatten();
        for own in &mut self.pieces {
            (own.harms, own.keys[1]) = (scarred.next().unwrap_or_default(), 0);
        }
        (0..count).for_each(|number| _ = self.apply(pieces, self.record.commands[number], number));
    }

    fn fold(&mut self, pieces: &[Piece]) {
        let count = self.record.commands.len() - FOLDING[1];
        self.replay(pieces, count);
        let scars = self
            .pieces
            .iter()
            .zip(pieces)
            .flat_map(|(own, piece)| own.harms.scars(piece.ruin, piece.to_own));
        self.record.scars = Scars::of(&Vec::from_iter(scars));
        self.record.commands.drain(..count);
        self.replay(pieces, FOLDING[1]);
    }

    /// What the shader reads of a piece. `None` if that is nothing.
    pub fn table(&self, number: usize, piece: &Piece) -> Option<Table> {
        match &self.pieces[number].motions {
            Some(motions) => {
                Some(Table::of(self.pieces[number].outcome(), Some(motions), &self.balls(piece)))
            }
            None => self.table_at_rest(number, piece),
        }
    }

    pub fn table_at_rest(&self, number: usize, piece: &Piece) -> Option<Table> {
        Some(Table::of(self.outcome(number, piece.key)?, None, &self.balls(piece)))
    }

    /// Each command's middle and radius, in the bake's space.
    fn balls(&self, piece: &Piece) -> Vec<Vec4> {
        let moved = self.record.commands.iter().map(|own| own.moved(piece.to_own.inverse()));
        moved.map(|own| own.center.extend(own.radius)).collect()
    }
}

impl Change {
    /// `first` is the number of the piece's first part, if falls are reported.
    fn add(&mut self, piece: &Piece, [last, now]: [&Outcome; 2], first: Option<usize>) {
        let Piece { ruin, condition, .. } = *piece;
        let mut bounds = Bounds::EMPTY;
        for (own, other, has_fallen) in [(now, last, true), (last, now, false)] {
            for part in own.with_state(u8::MAX).filter(|&part| own.state(part) != other.state(part))
            {
                bounds.extend(ruin.parts[part].bounds.corners());
                if own.is_down(part)
                    && !other.is_down(part)
                    && ruin.stands(part, condition.order, condition.missing)
                {
                    self.fell
                        .extend(first.filter(|_| has_fallen).map(|first| (first + part) as u32));
                    self.returned += usize::from(!has_fallen);
                }
            }
            for (part, motion) in own.lying().filter(|&own| other.lying().all(|other| other != own))
            {
                bounds.extend(ruin.parts[part].bounds.moved(motion).corners());
            }
            for (grounds, debris) in ruin.grounds.iter().zip(&own.debris) {
                let steps =
                    |node: u16| other.debris.as_ref().map_or(0, |own| own.at(node.into()).steps);
                for own in debris.nodes.iter().filter(|own| own.steps != steps(own.node)) {
                    let point = grounds.plan.point(own.node.into());
                    let aged = ruin.aftermaths[condition.order]
                        .heap_at(grounds, own.node.into(), condition.missing)
                        .max(0.0);
                    let top = point + Vec3::Y * (aged + f32::from(own.steps) * grounds.height_step);
                    bounds.extend(
                        Bounds::of([point - Vec3::Y * condition.rise, top])
                            .grown(1.5 * grounds.plan.lattice.cell)
                            .corners(),
                    );
                }
            }
        }
        if bounds.min.is_finite() {
            self.bounds.get_or_insert(Bounds::EMPTY).extend(bounds.moved(piece.to_own).corners());
        }
    }
}
