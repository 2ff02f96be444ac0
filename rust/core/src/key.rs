//! Hashes that are the same on every platform, since a game is often exported on another than it runs on.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

/// XXH3, with lengths and enums' numbers as 64 bits whatever a pointer has.
#[derive(Default)]
pub struct KeyHasher(Xxh3);

pub fn key_of(value: impl Hash) -> u128 {
    let mut hasher = KeyHasher::default();
    value.hash(&mut hasher);
    hasher.key()
}

impl KeyHasher {
    pub fn key(&self) -> u128 {
        self.0.digest128()
    }
}

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write(&(number as u64).to_le_bytes());
    }

    fn write_isize(&mut self, number: isize) {
        self.write(&(number as i64).to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_and_a_variant_take_eight_bytes_each() {
        let bytes = [[1, 0, 0, 0, 0, 0, 0, 0].as_slice(), &[2, 0, 0, 0, 0, 0, 0, 0], &[7, 9]];
        assert_eq!(key_of(Some(vec![7u8, 9])), xxhash_rust::xxh3::xxh3_128(&bytes.concat()));
    }
}
