//! The pieces of one group, in cells that are each culled and given a level of detail as one.
//!
//! A cell is a stretch of the Z-order curve over the ground. A full one splits at the coarsest line
//! that runs between its members, so cells hold about as many wherever the town is dense or thin.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::math::Bounds;

/// Places are told apart at this many steps a unit.
const STEPS: f32 = 16.0;

/// A place on the curve, and then a member's number, so that a heap of them at one place splits too.
pub type CellKey = u128;

pub struct TownCells {
    /// By where each starts on the curve.
    cells: BTreeMap<CellKey, Cell>,
    capacity: usize,
    /// The cells that have changed or gone.
    stale: Vec<CellKey>,
}

pub struct Cell {
    pub members: Vec<u32>,
    /// Holds its members' origins.
    pub origins: Bounds,
    is_stale: bool,
}

impl TownCells {
    pub fn new(capacity: usize) -> TownCells {
        TownCells { cells: BTreeMap::new(), capacity, stale: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn get(&self, key: CellKey) -> Option<&Cell> {
        self.cells.get(&key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (CellKey, &Cell)> {
        self.cells.iter().map(|(key, cell)| (*key, cell))
    }

    pub fn take_stale(&mut self) -> Vec<CellKey> {
        for key in &self.stale {
            self.cells.get_mut(key).into_iter().for_each(|cell| cell.is_stale = false);
        }
        std::mem::take(&mut self.stale)
    }

    /// `origin` tells where any member is.
    pub fn add(&mut self, member: u32, origin: impl Fn(u32) -> Vec3) {
        let (key, capacity) = (self.key_at(code(member, origin(member))), self.capacity);
        let cell = self.touch(key);
        cell.members.push(member);
        cell.origins.extend([origin(member)]);
        if cell.members.len() <= capacity {
            return;
        }
        let code = |&member: &u32| code(member, origin(member));
        let span = |(low, high): (CellKey, CellKey), code: CellKey| (low.min(code), high.max(code));
        let (low, high) = cell.members.iter().map(code).fold((CellKey::MAX, 0), span);
        let bit = (low ^ high).ilog2();
        let line = high >> bit << bit;
        let halves: (Vec<u32>, Vec<u32>) =
            cell.members.iter().partition(|member| code(member) < line);
        for (key, members) in [(key, halves.0), (line, halves.1)] {
            let origins = Bounds::of(members.iter().map(|&member| origin(member)));
            *self.touch(key) = Cell { members, origins, is_stale: true };
        }
    }

    pub fn remove(&mut self, member: u32, origin: Vec3) {
        let key = self.key_at(code(member, origin));
        let members = &mut self.touch(key).members;
        if let Some(at) = members.iter().rposition(|&other| other == member) {
            members.swap_remove(at);
        }
        if members.is_empty() {
            self.cells.remove(&key);
        }
    }

    pub fn mark_stale(&mut self, member: u32, origin: Vec3) {
        self.touch(self.key_at(code(member, origin)));
    }

    fn key_at(&self, code: CellKey) -> CellKey {
        self.cells.range(..=code).next_back().map_or(0, |(key, _)| *key)
    }

    fn touch(&mut self, key: CellKey) -> &mut Cell {
        let empty = Cell { members: Vec::new(), origins: Bounds::EMPTY, is_stale: false };
        let cell = self.cells.entry(key).or_insert(empty);
        if !std::mem::replace(&mut cell.is_stale, true) {
            self.stale.push(key);
        }
        cell
    }
}

fn code(member: u32, point: Vec3) -> CellKey {
    let spread = |along: f32| {
        let bits = u64::from(((along * STEPS) as i32).cast_unsigned() ^ 1 << 31);
        let masks = [
            (16, 0x0000_ffff_0000_ffff),
            (8, 0x00ff_00ff_00ff_00ff),
            (4, 0x0f0f_0f0f_0f0f_0f0f),
            (2, 0x3333_3333_3333_3333),
            (1, 0x5555_5555_5555_5555),
        ];
        masks.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    CellKey::from(spread(point.x) | spread(point.z) << 1) << 32 | CellKey::from(member)
}
