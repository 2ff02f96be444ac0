//! Each building's look, as it was given and as it shows at the town's age.

use std::collections::BTreeSet;

use slotmap::{Key, KeyData};

use crate::look::{Look, NUMBERS, PAGE, clamp_or, packed_seed};
use crate::math::to_byte;
use crate::vine::schedule::ROWS;

slotmap::new_key_type! {
    /// One building of a town. It goes stale when that is removed.
    pub struct Slot;
}

impl Slot {
    /// What scripts know it by: its index, and above that how many have had the index before.
    pub fn id(self) -> i64 {
        (self.data().as_ffi() >> 33 << 32) as i64 | self.index() as i64
    }

    pub(super) fn from_id(id: i64) -> Slot {
        KeyData::from_ffi((id as u64 >> 32 << 33) | u64::from((id as u32).wrapping_add(1))).into()
    }

    /// Under the most buildings that the town has had at once. The slot map counts from 1.
    #[inline]
    pub fn index(self) -> usize {
        (self.data().as_ffi() as u32).wrapping_sub(1) as usize
    }
}

/// How much time has passed for a whole town.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TownAge {
    pub age: f64,
    /// How far the luckiest house lags behind the first to go.
    pub spread: f64,
    pub max_missing: f64,
}

#[derive(Clone, Copy, Default)]
struct Given {
    packed: [f32; 4],
    /// The packed look has the vine number in its place.
    vine: u8,
    /// The packed seed's low bits.
    seed: u8,
    /// `None` if the town's age is in the look already.
    luck: Option<u8>,
    /// In 65,535ths.
    burn: u16,
}

#[derive(Default)]
pub struct Looks {
    age: TownAge,
    given: Vec<Given>,
    /// Whole pages.
    shown: Vec<[f32; 4]>,
    stale_pages: BTreeSet<usize>,
    /// The page that was last marked, which saves a bulk edit the search.
    last_page: Option<usize>,
    /// A bit for each seed, less a multiple of 8, that has had vines.
    vined_seeds: u8,
}

impl Default for TownAge {
    fn default() -> TownAge {
        TownAge { age: 0.0, spread: 0.0, max_missing: 1.0 }
    }
}

impl TownAge {
    /// At age 0 every look is as it was given, and at 1 all have decayed.
    pub fn apply(self, look: Look, luck: u8) -> Look {
        let lag = self.spread * f64::from(luck) / 255.0;
        look.aged_by((self.age * (1.0 + self.spread) - lag).min(1.0)).capped(self.max_missing)
    }
}

impl Given {
    fn look(self) -> Look {
        let burn = f64::from(self.burn) / f64::from(u16::MAX);
        Look {
            vine: f64::from(self.vine) / 255.0,
            burn,
            ..Look::unpack(self.packed).unwrap_or_default()
        }
    }
}

impl Looks {
    pub fn given(&self, slot: Slot) -> Look {
        self.given[slot.index()].look()
    }

    /// With its vine number as `vine`.
    pub fn shown(&self, slot: Slot) -> Look {
        Look::unpack_shown(self.shown[slot.index()]).unwrap_or_default()
    }

    /// Whether any building with this seed, less a multiple of `step`, has had vines.
    pub fn has_had_vines(&self, seed: u16, step: u16) -> bool {
        (seed % step..8).step_by(step.into()).any(|seed| self.vined_seeds >> seed & 1 == 1)
    }

    /// Changes when the answer to that may have.
    pub fn vined_seeds(&self) -> u8 {
        self.vined_seeds
    }

    pub fn page(&self, page: usize) -> &[[f32; 4]] {
        &self.shown[page * PAGE..][..PAGE]
    }

    pub fn take_stale_pages(&mut self) -> BTreeSet<usize> {
        self.last_page = None;
        std::mem::take(&mut self.stale_pages)
    }

    pub fn set_age(&mut self, age: TownAge) {
        if std::mem::replace(&mut self.age, age) != age {
            (0..self.given.len()).for_each(|index| self.show(index, self.given[index]));
        }
    }

    pub(super) fn open(&mut self, slot: Slot, numbers: &[f32; NUMBERS], luck: Option<u8>) {
        self.given.resize(self.given.len().max(slot.index() + 1), Given::default());
        self.shown.resize(self.given.len().next_multiple_of(PAGE), [0.0; 4]);
        self.given[slot.index()] = Given { luck, ..Given::default() };
        self.set(slot, numbers);
    }

    pub fn set_look(&mut self, slot: Slot, look: &Look) {
        self.set(slot, &look.to_numbers());
        self.set_burn(slot, look.burn);
    }

    pub fn set_burn(&mut self, slot: Slot, burn: f64) {
        let burn = (clamp_or(burn, 0.0, 1.0, 0.0) * f64::from(u16::MAX)).round() as u16;
        if std::mem::replace(&mut self.given[slot.index()].burn, burn) != burn {
            self.show(slot.index(), self.given[slot.index()]);
        }
    }

    /// `numbers` are as [`Look::to_numbers`] gives them. Its burn stays.
    #[inline]
    pub fn set(&mut self, slot: Slot, numbers: &[f32; NUMBERS]) {
        let [_wear, _grime, _missing, _glow, _stain, vine, _hue, _value, seed, _land] = *numbers;
        let given = Given {
            packed: Look::pack_numbers(numbers),
            vine: to_byte(vine),
            seed: packed_seed(seed as i64) as u8,
            ..self.given[slot.index()]
        };
        self.given[slot.index()] = given;
        self.show(slot.index(), given);
    }

    #[inline(always)]
    fn show(&mut self, index: usize, Given { mut packed, luck, seed, burn, .. }: Given) {
        if burn > 0 || luck.is_some() && (self.age.age > 0.0 || self.age.max_missing < 1.0) {
            let look = self.given[index].look();
            packed = luck.map_or(look, |luck| self.age.apply(look, luck)).pack_shown();
        }
        self.shown[index] = packed;
        let has_vines = Look::packed_vine_number(packed) >= ROWS[0].0 as f32;
        self.vined_seeds |= u8::from(has_vines) << (seed % 8);
        let page = index / PAGE;
        if self.last_page.replace(page) != Some(page) {
            self.stale_pages.insert(page);
        }
    }
}
