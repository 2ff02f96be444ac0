//! Stores indices as the steps between them, which are small and repeat.

use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(indices: &[u32], into: S) -> Result<S::Ok, S::Error> {
    let mut last = 0;
    into.collect_seq(
        indices
            .iter()
            .map(|&own| own.wrapping_sub(std::mem::replace(&mut last, own)).cast_signed()),
    )
}

pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u32>, D::Error> {
    let next = |last: &mut u32, step: i32| {
        *last = last.wrapping_add_signed(step);
        Some(*last)
    };
    Ok(Vec::deserialize(from)?.into_iter().scan(0, next).collect())
}
