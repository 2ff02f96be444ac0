//! A look as four floats, each two 16-bit halves. `shaders/look.gdshaderinc` reads the same layout.
//!
//! | Float | Low half | High half |
//! |---|---|---|
//! | x | wear; its sign is bit 0 of the land | 1 + grime |
//! | y | missing; its sign is bit 1 of the land | 1 + seed |
//! | z | hue | 1 + value |
//! | w | the stain byte, then the vine byte | 1 + glow |
//!
//! A high half is never below 1, so every float is positive, finite and normal.
//!
//! What shaders are sent of a burnt building has a negative w. Its exponent is the burn in 254ths, and the seven
//! bits below that are the glow.

use glam::{Vec4, vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::{Land, Look, NEGLECT_PER_MISSING, NEGLECT_PER_WEAR, NUMBERS};
use crate::math::to_byte;
use crate::random::mix;

/// Seeds below this pack exactly.
pub const SEED_COUNT: i64 = 2048;
/// In `INSTANCE_CUSTOM.x`: y and z are the look's address in the look table.
pub const TABLE_ADDRESS: f32 = -2.0;

const SIGN: u16 = 0x8000;

/// The seed as the shader sees it.
#[inline]
pub fn packed_seed(seed: i64) -> u16 {
    let in_range = (0..SEED_COUNT).contains(&seed);
    (if in_range { seed as u64 } else { mix(seed as u64) % SEED_COUNT as u64 }) as u16
}

impl Look {
    /// `missing` as the shader sees it.
    pub fn packed_missing(&self) -> f32 {
        f16::from_f32(self.clamped().missing as f32).to_f32()
    }

    pub fn pack(&self) -> [f32; 4] {
        Look::pack_numbers(&self.clamped().to_numbers())
    }

    /// For shaders, with its burn. It has been [`Look::capped`].
    pub fn pack_shown(&self) -> [f32; 4] {
        let ([x, y, z, w], Look { burn, glow, .. }) = (self.pack(), self.clamped());
        let (burn, glow) = ((burn * 254.0).round() as u32, (glow * 127.0).round() as u32);
        let vine = u32::from(to_byte(self.vine_number() as f32));
        let burnt = 1 << 31 | burn << 23 | glow << 16 | vine << 8 | w.to_bits() & 255;
        [x, y, z, if burn > 0 { f32::from_bits(burnt) } else { w }]
    }

    /// The same, for a mesh that has no building to cap it.
    pub fn pack_alone(&self) -> [f32; 4] {
        if self.burn > 0.0 { self.capped(1.0).pack_shown() } else { self.pack() }
    }

    /// Undoes [`Look::pack_shown`].
    pub fn unpack_shown([x, y, z, w]: [f32; 4]) -> Option<Look> {
        let bits = w.to_bits();
        if w > 0.0 {
            return Look::unpack([x, y, z, w]);
        }
        let unlit = f32::from_bits(u32::from(f16::ONE.to_bits()) << 16 | bits & 0xffff);
        let (burn, glow) =
            (f64::from(bits >> 23 & 255) / 254.0, f64::from(bits >> 16 & 127) / 127.0);
        Some(Look { burn, glow, ..Look::unpack([x, y, z, unlit])? })
    }

    /// Packs what [`Look::to_numbers`] gives. It clamps them itself, four at a time, since a town
    /// restyles 100,000 in one call.
    #[inline]
    pub fn pack_numbers(numbers: &[f32; NUMBERS]) -> [f32; 4] {
        let [wear, grime, missing, glow, stain, vine, hue, value, seed, land] = *numbers;
        let clamped = |row: Vec4, low: Vec4, high: Vec4, usual: Vec4| {
            // Adding zero turns −0 into 0: the sign bits carry the land.
            Vec4::select(row.is_nan_mask(), usual, row).clamp(low, high) + 0.0
        };
        // The ranges and defaults of `Look::clamped`.
        let (least, most) = (vec4(0.0, 0.0, -0.5, 0.0), vec4(1.0, 1.0, 0.5, 1.0));
        let lows = clamped(vec4(wear, missing, hue, stain), least, most, Vec4::ZERO);
        let (most, usual) = (vec4(1.0, 1.0, 2.0, 1.0), vec4(0.0, 0.0, 1.0, 0.0));
        let highs = clamped(vec4(grime, vine, value, glow), Vec4::ZERO, most, usual);
        let land = Land::from_index(land as i64);
        let neglect = lows.x * NEGLECT_PER_WEAR as f32 + lows.y * NEGLECT_PER_MISSING as f32;
        let vine_number = highs.y.max(land.wetness() as f32 * neglect.min(1.0));
        // The vine number is packed as a byte, so its half is free for the seed.
        let highs = highs.with_y(packed_seed(seed as i64).into()) + 1.0;
        let [low_halves, high_halves] = [lows.with_w(0.0), highs].map(|row| {
            let mut halves = [f16::ZERO; 4];
            halves.convert_from_f32_slice(row.as_ref());
            halves
        });
        let (land, bytes) = (land as u16, [lows.w, vine_number].map(to_byte));
        let flags = [(land & 1) * SIGN, (land >> 1) * SIGN, 0, u16::from_le_bytes(bytes)];
        std::array::from_fn(|at| {
            let [low, high] = [low_halves[at].to_bits() | flags[at], high_halves[at].to_bits()];
            f32::from_bits(u32::from(high) << 16 | u32::from(low))
        })
    }

    /// Of floats that `pack` made, without unpacking the rest.
    pub fn packed_vine_number(floats: [f32; 4]) -> f32 {
        f32::from((floats[3].to_bits() >> 8) as u8) * (1.0 / 255.0)
    }

    /// The look in these floats, its vine number as `vine`; `None` if `pack` can't have made them.
    pub fn unpack(floats: [f32; 4]) -> Option<Look> {
        let low = floats.map(|float| float.to_bits() as u16);
        let high =
            floats.map(|float| f16::from_bits((float.to_bits() >> 16) as u16).to_f64() - 1.0);
        if !high.iter().all(|number| (0.0..SEED_COUNT as f64).contains(number)) {
            return None;
        }
        let half = |bits: u16| f16::from_bits(bits).to_f64();
        let look = Look {
            wear: half(low[0] & !SIGN),
            grime: high[0],
            missing: half(low[1] & !SIGN),
            seed: high[1] as i64,
            hue: half(low[2]),
            value: high[2],
            stain: f64::from(low[3] & 0xff) / 255.0,
            vine: f64::from(low[3] >> 8) / 255.0,
            glow: high[3],
            land: Land::from_index(i64::from(low[0] >> 15 | low[1] >> 15 << 1)),
            burn: 0.0,
        };
        Some(look.clamped())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn any_number() -> impl Strategy<Value = f64> {
        prop_oneof![4 => -0.6..2.1, 1 => prop::num::f64::ANY, 1 => Just(-0.0), 1 => Just(f64::NAN)]
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_look_packs_to_normal_floats_and_comes_back(
            [wear, grime, missing, glow, stain, vine, hue, value, burn] in prop::array::uniform9(any_number()),
            seed in any::<i64>(),
            land in (0..4i64).prop_map(Land::from_index),
        ) {
            let look = Look { wear, grime, missing, glow, stain, vine, hue, value, seed, land, burn };
            let shown = look.clamped().capped(1.0);
            let back = Look::unpack_shown(shown.pack_shown()).unwrap();
            prop_assert!(shown.pack_shown().iter().all(|float| float.is_normal()));
            for (sent, got) in [(shown.burn, back.burn), (shown.glow, back.glow), (shown.vine, back.vine)] {
                prop_assert!((sent - got).abs() <= 1.0 / 250.0);
            }
            prop_assert_eq!(look.pack(), Look { burn: 0.0, ..look }.pack());
            let look = Look { burn: 0.0, ..look };
            let floats = look.pack();
            prop_assert_eq!(Look::pack_numbers(&look.to_numbers()), floats);
            prop_assert!(floats.iter().all(|float| float.is_normal() && *float > 0.0));
            let (sent, got) = (look.clamped(), Look::unpack(floats).unwrap());
            let numbers = |l: Look, vine| [l.wear, l.grime, l.missing, l.glow, l.stain, l.hue, l.value, vine];
            for (sent, got) in numbers(sent, sent.vine_number()).into_iter().zip(numbers(got, got.vine)) {
                prop_assert!((sent - got).abs() <= 1.0 / 255.0);
            }
            prop_assert_eq!((got.seed, got.land), (i64::from(packed_seed(seed)), land));
        }
    }

    #[test]
    fn small_seeds_are_exact_and_others_spread() {
        for seed in 0..SEED_COUNT {
            assert_eq!(Look::unpack(Look { seed, ..Look::default() }.pack()).unwrap().seed, seed);
        }
        let hashed: std::collections::BTreeSet<_> =
            (1..=100).map(|step| packed_seed(step * SEED_COUNT)).collect();
        assert!(hashed.len() > 90);
    }

    #[test]
    fn bytes_are_rounded_not_cut() {
        let got = Look::unpack(Look { vine: 0.3, stain: 0.3, ..Look::default() }.pack()).unwrap();
        assert!(got.vine >= 0.3 && got.stain >= 0.3);
    }

    #[test]
    fn sentinels_hold_no_look() {
        for x in [0.0, -1.0, TABLE_ADDRESS, f32::NAN] {
            assert_eq!(Look::unpack([x, 1.0, 1.0, 1.0]), None);
        }
    }
}
