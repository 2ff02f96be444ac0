//! The pieces of one group, in cells that are each culled and given a level of detail as one.
//!
//! A cell is a stretch of the Z-order curve over the ground. A full one splits at the coarsest line
//! that runs between its members, so cells hold about as many wherever the town is dense or thin.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::math::Bounds;

/// Places are told apart at this many steps a unit.
const STEPS: f32 = 16.0;

pub struct Cells {
    /// By where each starts on the curve.
    cells: BTreeMap<u64, Cell>,
    capacity: usize,
    /// The cells that have changed or gone.
    stale: Vec<u64>,
}

pub struct Cell {
    pub members: Vec<u32>,
    /// Holds its members' origins.
    pub origins: Bounds,
    is_stale: bool,
    /// It tries to split at this many. That rises while its members are all at one place.
    limit: usize,
}

impl Cells {
    pub fn new(capacity: usize) -> Cells {
        Cells { cells: BTreeMap::new(), capacity, stale: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn get(&self, key: u64) -> Option<&Cell> {
        self.cells.get(&key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &Cell)> {
        self.cells.iter().map(|(key, cell)| (*key, cell))
    }

    pub fn take_stale(&mut self) -> Vec<u64> {
        for key in &self.stale {
            self.cells.get_mut(key).into_iter().for_each(|cell| cell.is_stale = false);
        }
        std::mem::take(&mut self.stale)
    }

    /// `origin` tells where any member is.
    pub fn add(&mut self, member: u32, origin: impl Fn(u32) -> Vec3) {
        let key = self.key_at(origin(member));
        let cell = self.touch(key);
        cell.members.push(member);
        cell.origins.extend([origin(member)]);
        if cell.members.len() <= cell.limit {
            return;
        }
        let codes = cell.members.iter().map(|&member| code(origin(member)));
        let (low, high) = codes.fold((u64::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        let Some(bit) = (low ^ high).checked_ilog2() else {
            cell.limit *= 2;
            return;
        };
        let line = high >> bit << bit;
        let halves: (Vec<u32>, Vec<u32>) =
            cell.members.iter().partition(|&&member| code(origin(member)) < line);
        for (key, members) in [(key, halves.0), (line, halves.1)] {
            let limit = self.capacity.max(members.len());
            let origins = Bounds::of(members.iter().map(|&member| origin(member)));
            *self.touch(key) = Cell { members, origins, is_stale: true, limit };
        }
    }

    pub fn remove(&mut self, member: u32, origin: Vec3) {
        let key = self.key_at(origin);
        let members = &mut self.touch(key).members;
        if let Some(at) = members.iter().rposition(|&other| other == member) {
            members.swap_remove(at);
        }
        if members.is_empty() {
            self.cells.remove(&key);
        }
    }

    fn key_at(&self, point: Vec3) -> u64 {
        self.cells.range(..=code(point)).next_back().map_or(0, |(key, _)| *key)
    }

    fn touch(&mut self, key: u64) -> &mut Cell {
        let (members, origins, limit) = (Vec::new(), Bounds::EMPTY, self.capacity);
        let cell =
            self.cells.entry(key).or_insert(Cell { members, origins, is_stale: false, limit });
        if !std::mem::replace(&mut cell.is_stale, true) {
            self.stale.push(key);
        }
        cell
    }
}

fn code(point: Vec3) -> u64 {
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
    spread(point.x) | spread(point.z) << 1
}
