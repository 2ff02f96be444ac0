//! Addresses in the one table from which shaders read every look.
//!
//! A batch takes whole pages, and writes them itself. A node or one instance of a user's MultiMesh
//! takes a single address, and a building's damage a run of them.
//! Address 0 says whether it is night, and has the last weather.

use std::collections::BTreeMap;

/// The addresses in a page.
pub const PAGE: usize = 512;
/// An instance has an address as two whole numbers below this, which a half float holds.
pub const ADDRESS_STEP: u32 = 2048;
const MAX_PAGES: u32 = ADDRESS_STEP * ADDRESS_STEP / PAGE as u32;
/// Batches leave this many for single addresses.
const SPARE_PAGES: u32 = 256;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the table of looks is full, at four million. Free a batch or a MultiMesh that is out of use"
)]
pub struct TableFull;

pub struct LookTable {
    page_count: u32,
    free_pages: Vec<u32>,
    free: Vec<u32>,
    /// The first addresses of free runs, by their lengths.
    free_runs: BTreeMap<usize, Vec<u32>>,
    /// The addresses of MultiMeshes' instances, by owner and instance.
    instances: BTreeMap<(i64, u32), u32>,
    /// The single looks that have been written since they were last taken.
    written: BTreeMap<u32, [f32; 4]>,
}

/// As `shaders/look.gdshaderinc` reads it from `INSTANCE_CUSTOM`.
pub fn split_address(address: u32) -> [f32; 2] {
    [address % ADDRESS_STEP, address / ADDRESS_STEP].map(|half| half as f32)
}

impl LookTable {
    /// Page 0 is never handed out.
    pub const EMPTY: LookTable = LookTable {
        page_count: 1,
        free_pages: Vec::new(),
        free: Vec::new(),
        free_runs: BTreeMap::new(),
        instances: BTreeMap::new(),
        written: BTreeMap::new(),
    };

    /// One more than the highest address so far.
    pub fn capacity(&self) -> usize {
        self.page_count as usize * PAGE
    }

    /// Gives the first address of each of `count` pages, or takes none.
    pub fn take_pages(&mut self, count: usize) -> Result<Vec<u32>, TableFull> {
        let left = (MAX_PAGES - self.page_count) as usize + self.free_pages.len();
        if count + SPARE_PAGES as usize > left {
            return Err(TableFull);
        }
        (0..count).map(|_| self.take_page()).collect()
    }

    pub fn release_pages(&mut self, pages: &[u32]) {
        self.free_pages.extend(pages);
    }

    /// Gives the first of `length` addresses in a row. They lie within one page, or start one.
    pub fn take_run(&mut self, length: usize) -> Result<u32, TableFull> {
        let (free, pages) =
            (self.free_runs.entry(length).or_default(), length.div_ceil(PAGE) as u32);
        if free.is_empty() && self.page_count + pages <= MAX_PAGES {
            let first = self.page_count * PAGE as u32;
            self.page_count += pages;
            free.extend((first..=self.page_count * PAGE as u32 - length as u32).step_by(length));
        }
        free.pop().ok_or(TableFull)
    }

    pub fn release_run(&mut self, first: u32, length: usize) {
        self.free_runs.entry(length).or_default().push(first);
    }

    pub fn take(&mut self) -> Result<u32, TableFull> {
        if self.free.is_empty() {
            self.split_page()?;
        }
        self.free.pop().ok_or(TableFull)
    }

    pub fn release(&mut self, address: u32) {
        self.written.remove(&address);
        self.free.push(address);
    }

    /// The address of a MultiMesh's instance. Those of owners that fail `is_alive` are used again.
    pub fn address_of(
        &mut self,
        key: (i64, u32),
        is_alive: impl Fn(i64) -> bool,
    ) -> Result<u32, TableFull> {
        if let Some(&address) = self.instances.get(&key) {
            return Ok(address);
        }
        if self.free.is_empty() {
            let dead = self.instances.extract_if(.., |&(owner, _), _| !is_alive(owner));
            self.free.extend(dead.map(|(_, address)| address));
            // Room for a quarter more keeps these sweeps rare.
            while self.free.len() < self.instances.len() / 4 && self.split_page().is_ok() {}
        }
        let address = self.take()?;
        self.instances.insert(key, address);
        Ok(address)
    }

    pub fn write(&mut self, address: u32, packed: [f32; 4]) {
        self.written.insert(address, packed);
    }

    pub fn take_written(&mut self) -> BTreeMap<u32, [f32; 4]> {
        std::mem::take(&mut self.written)
    }

    fn split_page(&mut self) -> Result<(), TableFull> {
        let first = self.take_page()?;
        self.free.extend((first..first + PAGE as u32).rev());
        Ok(())
    }

    fn take_page(&mut self) -> Result<u32, TableFull> {
        if self.free_pages.is_empty() && self.page_count < MAX_PAGES {
            self.free_pages.push(self.page_count * PAGE as u32);
            self.page_count += 1;
        }
        self.free_pages.pop().ok_or(TableFull)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_address_is_given_twice_and_none_is_the_clocks() {
        let (mut table, mut given) = (LookTable::EMPTY, BTreeSet::from([0]));
        for number in 0..3000 {
            assert!(given.insert(table.address_of((1, number), |_| true).unwrap()));
            assert!(given.insert(table.take().unwrap()));
            if number % 700 == 0 {
                let first = table.take_pages(1).unwrap()[0];
                assert!((first..first + PAGE as u32).all(|address| given.insert(address)));
            }
        }
        assert!(given.contains(&table.address_of((1, 7), |_| true).unwrap()));
        assert!(given.last().is_some_and(|&last| (last as usize) < table.capacity()));
    }

    #[test]
    fn addresses_of_freed_owners_are_used_again() {
        let mut table = LookTable::EMPTY;
        for owner in 0..50 {
            for instance in 0..500 {
                table.address_of((owner, instance), |other| other == owner).unwrap();
            }
        }
        assert!(table.capacity() <= 4 * PAGE);
    }

    #[test]
    fn batches_are_refused_at_once_and_leave_room_for_nodes() {
        let mut table = LookTable::EMPTY;
        let pages = table.take_pages((MAX_PAGES - SPARE_PAGES - 1) as usize).unwrap();
        assert_eq!(table.take_pages(1), Err(TableFull));
        assert!(split_address(table.take().unwrap()).iter().all(|&half| half < 2048.0));
        table.release_pages(&pages[..9]);
        assert_eq!(table.take_pages(8).map(|pages| pages.len()), Ok(8));
    }
}
