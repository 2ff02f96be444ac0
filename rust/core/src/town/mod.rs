//! Many buildings, each a look and one or more placed pieces.
//!
//! Pieces that are drawn alike are a group, which the caller numbers. The town keeps each group in
//! cells, and notes which cells and which pages of looks have to be sent again.

mod assembling;
mod cells;
mod instances;
mod layout;
mod looks;
pub mod plan;
mod solid;
#[cfg(test)]
mod tests;

pub use cells::{Cell, CellKey, TownCells};
use glam::{Affine3A, Vec3};
use half::f16;
pub use instances::Instances;
pub use layout::{BuildingLayout, Content, Scale, Sizes, TownModel};
pub use looks::{Looks, Slot, TownAge};
use rustc_hash::FxHashMap;
use slotmap::{Key, SlotMap};
pub use solid::SolidRegions;

use crate::look::NUMBERS;
use crate::math::{Bounds, axis_lengths};
use crate::random::mix;

pub const MAX_BUILDINGS: usize = 1 << 20;
/// The farthest that a piece may be from the town's origin, in its units.
pub const MAX_DISTANCE: f32 = 1e7;
/// A cell is full at about this many triangles, within these numbers of pieces.
const CELL_TRIANGLES: usize = 2_500_000;
const CELL_PIECES: [usize; 2] = [64, 512];
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TownError {
    #[error("no building has the id {0}: it was removed, or never added. Use an id from add()")]
    Stale(i64),
    #[error("a batch holds at most {MAX_BUILDINGS} buildings. Use another batch for the rest")]
    Full,
    #[error(
        "a transform is NaN, scaled to nothing or over {MAX_DISTANCE} units from the batch. Correct it"
    )]
    BadPlace,
}

/// One piece of one building.
#[derive(Clone, Copy)]
pub struct Placement {
    /// Unpadded, since there may be millions.
    place: [f32; 12],
    pub group: u32,
    /// Its building's.
    pub slot: Slot,
    /// Among its building's pieces.
    pub number: u32,
    next: u32,
    /// As in [`crate::kit::Seat`].
    rise: f16,
    pub salt: u8,
}

#[derive(Default)]
pub struct Town {
    pub looks: Looks,
    /// Whether what falls from its buildings is gone for good.
    pub is_cleared: bool,
    /// Each one's first piece.
    buildings: SlotMap<Slot, u32>,
    placements: Vec<Placement>,
    free_placements: Vec<u32>,
    groups: FxHashMap<u32, TownCells>,
    /// Of the buildings that aren't where their first piece is.
    origins: FxHashMap<Slot, Affine3A>,
    assembling: FxHashMap<Slot, assembling::Assembling>,
    moves: u64,
}

impl Placement {
    /// `place` is in the town's space.
    pub fn new(group: u32, place: Affine3A, rise: f32, salt: u8) -> Placement {
        Placement {
            place: place.to_cols_array(),
            group,
            slot: Slot::null(),
            number: 0,
            next: NONE,
            rise: f16::from_f32(rise),
            salt,
        }
    }

    pub fn place(&self) -> Affine3A {
        Affine3A::from_cols_array(&self.place)
    }

    pub fn rise(&self) -> f32 {
        self.rise.to_f32()
    }

    pub fn origin(&self) -> Vec3 {
        Vec3::from_slice(&self.place[9..])
    }
}

/// From three rows of four, as in a MultiMesh's buffer.
pub fn place_from_rows(rows: &[f32; 12]) -> Affine3A {
    Affine3A::from_cols_array(&std::array::from_fn(|at| rows[at % 3 * 4 + at / 3]))
}

pub fn place_to_rows(place: Affine3A) -> [f32; 12] {
    let columns = place.to_cols_array();
    std::array::from_fn(|at| columns[at % 4 * 3 + at / 4])
}

/// How long a building that is added here holds out against the town's age.
pub fn luck_at(origin: Affine3A) -> u8 {
    let at = (origin.translation * 4.0).round().as_ivec3();
    mix(mix(at.x as u64) ^ at.z as u64) as u8
}

pub fn check_place(place: Affine3A) -> Result<Affine3A, TownError> {
    let is_sound = place.translation.length() <= MAX_DISTANCE
        && place.matrix3.determinant().is_normal()
        && place.inverse().is_finite();
    if is_sound { Ok(place) } else { Err(TownError::BadPlace) }
}

impl Town {
    pub fn count(&self) -> usize {
        self.buildings.len()
    }

    /// How often a building has come, gone or moved.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    pub fn pieces_in(&self, group: u32) -> usize {
        self.cells(group).iter().map(|(_, cell)| cell.members.len()).sum()
    }

    pub fn piece_count(&self) -> usize {
        self.placements.len() - self.free_placements.len()
    }

    pub fn check_room(&self, more: usize) -> Result<(), TownError> {
        if self.count() + more <= MAX_BUILDINGS { Ok(()) } else { Err(TownError::Full) }
    }

    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.buildings.keys().map(Slot::id)
    }

    #[inline]
    pub fn slot(&self, id: i64) -> Result<Slot, TownError> {
        let slot = Slot::from_id(id);
        let is_current = id >= 0 && self.buildings.contains_key(slot);
        if is_current { Ok(slot) } else { Err(TownError::Stale(id)) }
    }

    /// Makes a group for pieces of about this many triangles.
    pub fn open_group(&mut self, group: u32, triangles: usize) {
        let capacity = (CELL_TRIANGLES / triangles.max(1)).clamp(CELL_PIECES[0], CELL_PIECES[1]);
        self.groups.insert(group, TownCells::new(capacity));
    }

    /// Forgets a group if it has no pieces, and says whether it did.
    pub fn close_if_empty(&mut self, group: u32) -> bool {
        self.groups[&group].is_empty() && self.groups.remove(&group).is_some()
    }

    pub fn cells(&self, group: u32) -> &TownCells {
        &self.groups[&group]
    }

    pub fn take_stale_cells(&mut self, group: u32) -> Vec<CellKey> {
        self.groups.get_mut(&group).map(TownCells::take_stale).unwrap_or_default()
    }

    pub fn members<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = &'a Placement> {
        cell.members.iter().map(|&member| &self.placements[member as usize])
    }

    /// A group's pieces whose boxes pass `is_near`. `own` is a piece's box in its own space.
    pub fn pieces_near(
        &self,
        group: u32,
        own: Bounds,
        is_near: impl Fn(Bounds) -> bool + Copy,
    ) -> impl Iterator<Item = &Placement> {
        let reach = own.min.abs().max(own.max.abs()).length();
        let cells = self.cells(group).iter().filter(move |(_, cell)| {
            // A group's pieces have about one scale, unless a model has run out of sizes.
            let first = self.members(cell).next().map(|piece| piece.place().matrix3);
            let scale = first.map_or(1.0, |basis| axis_lengths(basis).max_element());
            is_near(cell.origins.grown(2.0 * reach * scale))
        });
        let pieces = cells.flat_map(|(_, cell)| self.members(cell));
        pieces.filter(move |piece| is_near(own.moved(piece.place())))
    }

    pub fn pieces(&self, slot: Slot) -> impl Iterator<Item = &Placement> {
        self.chain(slot).map(|at| &self.placements[at as usize])
    }

    pub fn origin(&self, slot: Slot) -> Affine3A {
        let first = &self.placements[self.buildings[slot] as usize];
        self.origins.get(&slot).copied().unwrap_or_else(|| first.place())
    }

    /// The caller has checked the room and the places, and gives at least one piece. With no `luck`,
    /// the town's age doesn't tell on it.
    pub fn add(
        &mut self,
        origin: Affine3A,
        pieces: &[Placement],
        look: &[f32; NUMBERS],
        luck: Option<u8>,
    ) -> i64 {
        let slot = self.buildings.insert(NONE);
        self.looks.open(slot, look, luck);
        self.lay(slot, origin, pieces);
        slot.id()
    }

    /// Gives a building other pieces, or other places for them.
    pub fn lay(&mut self, slot: Slot, origin: Affine3A, pieces: &[Placement]) {
        self.lift(slot);
        let mut next = NONE;
        for (number, piece) in pieces.iter().enumerate().rev() {
            let at = self.free_placements.pop().unwrap_or_else(|| {
                self.placements.push(*piece);
                self.placements.len() as u32 - 1
            });
            self.placements[at as usize] =
                Placement { slot, number: number as u32, next, ..*piece };
            if let Some(cells) = self.groups.get_mut(&piece.group) {
                cells.add(at, |member| self.placements[member as usize].origin());
            }
            next = at;
        }
        self.buildings[slot] = next;
        if pieces[0].place() != origin {
            self.origins.insert(slot, origin);
        }
        if self.assembling.contains_key(&slot) {
            self.set_progress(slot, self.progress(slot));
        }
    }

    /// Has the cells of a building's pieces sent again.
    pub fn mark_stale(&mut self, slot: Slot) {
        for at in self.chain(slot).collect::<Vec<_>>() {
            let piece = &self.placements[at as usize];
            self.groups.entry(piece.group).and_modify(|cells| cells.mark_stale(at, piece.origin()));
        }
    }

    /// What a record of damage knows a building by: the middle of its pieces' origins.
    pub fn place_of(&self, slot: Slot) -> Vec3 {
        Bounds::of(self.pieces(slot).map(Placement::origin)).center()
    }

    pub fn remove(&mut self, slot: Slot) {
        self.lift(slot);
        self.assembling.remove(&slot);
        self.buildings.remove(slot);
    }

    fn lift(&mut self, slot: Slot) {
        self.moves += 1;
        self.origins.remove(&slot);
        let mut at = std::mem::replace(&mut self.buildings[slot], NONE);
        while let Some(piece) = self.placements.get(at as usize) {
            if let Some(cells) = self.groups.get_mut(&piece.group) {
                cells.remove(at, piece.origin());
            }
            self.free_placements.push(at);
            at = piece.next;
        }
    }

    fn chain(&self, slot: Slot) -> impl Iterator<Item = u32> {
        let some = |at: u32| (at != NONE).then_some(at);
        let first = some(self.buildings[slot]);
        std::iter::successors(first, move |&at| some(self.placements[at as usize].next))
    }
}
