//! Stable sorts by one number.
//!
//! Each key is worked out once, and all callers share one sort of integers. A `sort_by` for each would
//! add half a megabyte to the library.

pub trait Ranking<T> {
    fn sort_rising(&mut self, key: impl FnMut(&T) -> f32);

    fn sort_falling(&mut self, mut key: impl FnMut(&T) -> f32) {
        self.sort_rising(|item| -key(item));
    }
}

impl<T> Ranking<T> for [T] {
    fn sort_rising(&mut self, mut key: impl FnMut(&T) -> f32) {
        let mut order = Vec::from_iter((0..).zip(&*self).map(|(at, own)| rank(key(own)) | at));
        order.sort_unstable();
        // Each cycle of the order is followed once.
        for first in 0..order.len() {
            let mut at = first;
            loop {
                let from = std::mem::replace(&mut order[at], at as u64) as u32 as usize;
                if from == first || from == at {
                    break;
                }
                self.swap(at, from);
                at = from;
            }
        }
    }
}

/// In the high half, and in the order of `f32::total_cmp`.
#[inline]
fn rank(key: f32) -> u64 {
    let bits = key.to_bits();
    u64::from(if key.is_sign_negative() { !bits } else { bits | 1 << 31 }) << 32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_sorts_as_the_standard_library_does(keys in prop::collection::vec(-9..9i8, 0..60)) {
            let all = Vec::from_iter(keys.into_iter().map(|key| f32::from(key) / 4.0).enumerate());
            let [mut ours, mut theirs] = [all.clone(), all];
            ours.sort_rising(|own| own.1);
            theirs.sort_by(|a, b| a.1.total_cmp(&b.1));
            prop_assert_eq!(&ours, &theirs);
            ours.sort_falling(|own| own.1.abs());
            theirs.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            prop_assert_eq!(ours, theirs);
        }
    }
}
