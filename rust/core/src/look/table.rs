//! Packed looks in rows of a float texture, for renderers that cut instance data to half floats.

use std::collections::BTreeMap;

use super::TABLE_ADDRESS;

/// A half float holds whole numbers up to this exactly, so a row or a column must be below it.
const MAX_ROWS: usize = 2048;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "the table of looks is full, at two million instances. Free a MultiMesh that is out of use"
)]
pub struct TableFull;

/// Texel 0 says whether it is night; each other one is free or belongs to one instance.
#[derive(Default)]
pub struct LookTable {
    texels: Vec<[f32; 4]>,
    free: Vec<usize>,
    /// By owner and instance.
    taken: BTreeMap<(i64, u32), usize>,
}

impl LookTable {
    pub const WIDTH: usize = 1024;

    pub const fn new() -> LookTable {
        LookTable { texels: Vec::new(), free: Vec::new(), taken: BTreeMap::new() }
    }

    pub fn set_night(&mut self, night: bool) {
        self.floats();
        self.texels[0] = [f32::from(night); 4];
    }

    /// Keeps a look, and returns the custom data that points to it. When the table is full, the
    /// texels of owners that fail `is_alive` are used again.
    pub fn store(
        &mut self,
        owner: i64,
        instance: u32,
        packed: [f32; 4],
        is_alive: impl Fn(i64) -> bool,
    ) -> Result<[f32; 4], TableFull> {
        let texel = match self.taken.get(&(owner, instance)) {
            Some(&texel) => texel,
            None => self.allocate(is_alive)?,
        };
        self.taken.insert((owner, instance), texel);
        self.texels[texel] = packed;
        Ok([TABLE_ADDRESS, (texel % Self::WIDTH) as f32, (texel / Self::WIDTH) as f32, 0.0])
    }

    /// One or more whole rows.
    pub fn floats(&mut self) -> &[f32] {
        if self.texels.is_empty() {
            self.grow();
        }
        self.texels.as_flattened()
    }

    fn allocate(&mut self, is_alive: impl Fn(i64) -> bool) -> Result<usize, TableFull> {
        if self.free.is_empty() {
            let dead = self.taken.extract_if(.., |&(owner, _), _| !is_alive(owner));
            self.free.extend(dead.map(|(_, texel)| texel));
            // Growing early keeps these sweeps rare.
            if self.free.len() <= self.texels.len() / 4 {
                self.grow();
            }
        }
        self.free.pop().ok_or(TableFull)
    }

    fn grow(&mut self) {
        let length = (self.texels.len() * 2).clamp(Self::WIDTH, Self::WIDTH * MAX_ROWS);
        self.free.extend((self.texels.len().max(1)..length).rev());
        self.texels.resize(length, [0.0; 4]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_point_to_their_looks_and_spare_the_clock() {
        let mut table = LookTable::new();
        table.set_night(true);
        let addresses: Vec<_> =
            (0..3000).map(|n| table.store(1, n, [n as f32 + 5.0; 4], |_| true).unwrap()).collect();
        for (n, [tag, column, row, _]) in addresses.iter().enumerate() {
            let texel = *row as usize * LookTable::WIDTH + *column as usize;
            assert_eq!((*tag, table.floats()[texel * 4]), (TABLE_ADDRESS, n as f32 + 5.0));
        }
        assert_eq!(table.store(1, 7, [0.5; 4], |_| true), Ok(addresses[7]));
        assert_eq!(table.floats()[0], 1.0);
    }

    #[test]
    fn texels_of_freed_owners_are_used_again() {
        let mut table = LookTable::new();
        for owner in 0..50 {
            for instance in 0..500 {
                table.store(owner, instance, [1.0; 4], |other| other == owner).unwrap();
            }
        }
        assert!(table.floats().len() <= 2 * LookTable::WIDTH * 4);
    }
}
