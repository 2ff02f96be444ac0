//! The one route for a look: an address in a table, which the GPU has before the next frame is drawn.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::RenderingServer;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::damage::DAMAGED;
use timeworn_core::look::{LookTable, PAGE, TableFull, split_address};
use timeworn_core::town::{Looks, Placement, Slot};

use super::shared_texture;
use crate::engine::{self, Connection, lock};

static TABLE: Mutex<LookTable> = Mutex::new(LookTable::EMPTY);
static IS_DUE: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// A script may force a frame before the deferred calls.
    static BEFORE_DRAWING: RefCell<Option<Connection>> = RefCell::default();
}

/// The address of a node's look.
pub struct LookSlot {
    /// 0, which reads as a new building, if the table is full.
    pub address: u32,
    /// As bits: with occlusion culling on, the processor takes the smallest floats for 0.
    written: Option<[u32; 4]>,
}

/// The addresses of a batch's looks.
#[derive(Default)]
pub struct LookPages {
    pages: Vec<u32>,
    /// The addresses of its pieces' damage, by their buildings and their numbers.
    damaged: FxHashMap<(Slot, u32), u32>,
}

/// Whole pages in a row, for words that are no looks.
pub struct WordPages {
    first: u32,
    length: usize,
}

impl WordPages {
    /// `None` if the table is full.
    pub fn new(words: usize) -> Option<WordPages> {
        let length = words.div_ceil(4).next_multiple_of(PAGE);
        let first = lock(&TABLE).take_run(length).inspect_err(|full| godot_error!("{full}."));
        Some(WordPages { first: first.ok()?, length })
    }

    pub fn page(&self) -> u32 {
        self.first / PAGE as u32
    }

    pub fn write(&self, words: &[u32]) {
        for (address, page) in (self.first..).step_by(PAGE).zip(words.chunks(4 * PAGE)) {
            shared_texture::write(address, bytemuck::cast_slice(page));
        }
        send_later();
    }
}

impl Drop for WordPages {
    fn drop(&mut self) {
        lock(&TABLE).release_run(self.first, self.length);
    }
}

/// Any thread may call.
pub fn edit_table<T>(edit: impl FnOnce(&mut LookTable) -> T) -> T {
    let result = edit(&mut lock(&TABLE));
    send_later();
    result
}

impl LookSlot {
    pub fn new() -> LookSlot {
        let address = lock(&TABLE).take().inspect_err(|full| godot_error!("{full}."));
        send_before_drawing();
        LookSlot { address: address.unwrap_or(0), written: None }
    }

    pub fn set(&mut self, packed: [f32; 4]) {
        let bits = packed.map(f32::to_bits);
        if self.written.replace(bits) != Some(bits) && self.address > 0 {
            edit_table(|table| table.write(self.address, packed));
        }
    }
}

impl LookPages {
    /// Makes room for this many buildings in all.
    pub fn reserve(&mut self, count: usize) -> Result<(), TableFull> {
        if count > self.pages.len() * PAGE {
            self.pages.extend(lock(&TABLE).take_pages(count.div_ceil(PAGE) - self.pages.len())?);
        }
        Ok(())
    }

    /// A piece's `INSTANCE_CUSTOM`: its building's address, its salt plus `flags`, and `last`.
    pub fn custom(&self, piece: &Placement, flags: f32, last: f32) -> [f32; 4] {
        let damage = self.damage_of(piece);
        let [low, high] = split_address(damage.unwrap_or(self.address(piece.slot)));
        [low, high, f32::from(piece.salt) + flags + damage.map_or(0.0, |_| DAMAGED), last]
    }

    pub fn address(&self, slot: Slot) -> u32 {
        self.pages[slot.index() / PAGE] + (slot.index() % PAGE) as u32
    }

    pub fn damage_of(&self, piece: &Placement) -> Option<u32> {
        self.damaged.get(&(piece.slot, piece.number)).copied()
    }

    /// `address` is 0 for a piece that has none. Says whether that is new.
    pub fn set_damage(&mut self, slot: Slot, piece: usize, address: u32) -> bool {
        let last = match address {
            0 => self.damaged.remove(&(slot, piece as u32)),
            _ => self.damaged.insert((slot, piece as u32), address),
        };
        last.unwrap_or(0) != address
    }

    /// Says whether any look had changed.
    pub fn write(&self, looks: &mut Looks) -> bool {
        let stale = looks.take_stale_pages();
        stale.iter().for_each(|&page| shared_texture::write(self.pages[page], looks.page(page)));
        if !stale.is_empty() {
            send_before_drawing();
            send_later();
        }
        !stale.is_empty()
    }
}

impl Drop for LookSlot {
    fn drop(&mut self) {
        if self.address > 0 {
            lock(&TABLE).release(self.address);
        }
    }
}

impl Drop for LookPages {
    fn drop(&mut self) {
        lock(&TABLE).release_pages(&self.pages);
    }
}

pub fn shut_down() {
    BEFORE_DRAWING.take();
}

fn send_before_drawing() {
    let connect = || Connection::new(&RenderingServer::singleton(), "frame_pre_draw", send);
    BEFORE_DRAWING.with_borrow_mut(|kept| _ = kept.get_or_insert_with(connect));
}

fn send_later() {
    if !IS_DUE.swap(true, Ordering::Relaxed) {
        engine::defer(send);
    }
}

/// Gives the GPU what has been written.
pub fn send() {
    if IS_DUE.swap(false, Ordering::Relaxed) {
        let written = lock(&TABLE).take_written();
        written.into_iter().for_each(|(address, look)| shared_texture::write(address, &[look]));
        shared_texture::send();
    }
}
