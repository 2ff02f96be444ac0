//! Where a piece's damage is in the table of looks: one address that stays, and a run of them that may grow.

use timeworn_core::damage::Table;
use timeworn_core::look::{PAGE, TableFull};

use super::looks::edit_table;
use super::shared_texture;

pub struct DamageSlot {
    pub address: u32,
    /// Its first address, and its length.
    run: Option<(u32, usize)>,
    /// As `shaders/damage.gdshaderinc` reads it.
    header: [u32; 4],
}

impl DamageSlot {
    pub fn new() -> Result<DamageSlot, TableFull> {
        Ok(DamageSlot { address: edit_table(|all| all.take())?, run: None, header: [0; 4] })
    }

    pub fn write(&mut self, Table { counts, mut words }: Table) -> Result<(), TableFull> {
        words.resize(words.len().next_multiple_of(4), 0);
        // Runs come in four lengths to each doubling, so that freed ones are used again.
        let length = (words.len() / 4)
            .max(1)
            .next_multiple_of((words.len() / 4).next_power_of_two().div_ceil(8));
        let first = edit_table(|all| {
            if self.run.is_none_or(|run| run.1 != length) {
                let last = self.run.replace((all.take_run(length)?, length));
                last.into_iter().for_each(|(first, length)| all.release_run(first, length));
            }
            Ok(self.run.map_or(0, |run| run.0))
        })?;
        for (address, page) in (first..).step_by(PAGE).zip(words.chunks(4 * PAGE)) {
            shared_texture::write(address, bytemuck::cast_slice(page));
        }
        self.set_header([self.header[0], first, counts[0], counts[1]]);
        Ok(())
    }

    pub fn set_look(&mut self, address: u32) {
        self.set_header([address, self.header[1], self.header[2], self.header[3]]);
    }

    fn set_header(&mut self, header: [u32; 4]) {
        if std::mem::replace(&mut self.header, header) != header {
            edit_table(|all| all.write(self.address, header.map(f32::from_bits)));
        }
    }
}

impl Drop for DamageSlot {
    fn drop(&mut self) {
        edit_table(|all| {
            all.release(self.address);
            self.run.into_iter().for_each(|(first, length)| all.release_run(first, length));
        });
    }
}
