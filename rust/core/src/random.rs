//! Seeded numbers that are the same on every platform and thread count.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// Scatters the bits of `key`, so that neighboring keys give unrelated results.
pub fn mix(key: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&key.to_le_bytes())
}

/// As [`mix`], for loops that are run millions of times: SplitMix64's finalizer.
#[inline]
pub fn scramble(key: u64) -> u64 {
    let key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

/// A stream of numbers from 0 up to 1.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(key: u64) -> Dice {
        Dice(Pcg32::new(mix(key), 0))
    }

    #[inline]
    pub fn roll(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, [low, high]: [f32; 2]) -> f32 {
        low + (high - low) * self.roll()
    }

    /// From `-most` to `most`.
    pub fn within(&mut self, most: f32) -> f32 {
        self.between([-most, most])
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.roll() < share
    }

    /// 1 or −1.
    pub fn side(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }
}
