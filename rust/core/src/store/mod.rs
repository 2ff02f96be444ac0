//! Results as files, so that a later run needn't work them out again.
//!
//! A file is [`MAGIC`], a checksum, and the value in `postcard`'s format, compressed with LZ4. The
//! checksum also covers the file's name and the source that wrote it, so one test refuses a file that
//! is cut off, corrupt, misplaced or stale.

mod archive;
mod folder;
#[cfg(test)]
mod tests;
mod texture;

use std::hash::Hash;

pub use archive::{Archive, Files, Lookup};
pub use folder::Folder;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use texture::TextureRecord;
use xxhash_rust::xxh3::Xxh3;

use crate::bake::Bake;
use crate::key::key_of;
use crate::vine::Growth;

const MAGIC: &[u8; 8] = b"Timeworn";
const STAMP: &[u8; 8] = include_bytes!(concat!(env!("OUT_DIR"), "/stamp"));
const ENDINGS: [&str; 2] = [Bake::ENDING, Growth::ENDING];

pub trait Stored: Serialize + DeserializeOwned {
    const ENDING: &str;

    /// The file for the value that follows from `inputs`.
    fn file_name(inputs: impl Hash) -> String {
        format!("{:032x}.{}", key_of(inputs), Self::ENDING)
    }

    fn encode(&self, name: &str) -> Option<Vec<u8>> {
        let body = lz4_flex::compress_prepend_size(&postcard::to_stdvec(self).ok()?);
        Some([MAGIC.as_slice(), &checksum(STAMP, name, &body), &body].concat())
    }

    fn decode(name: &str, file: &[u8]) -> Option<Self> {
        postcard::from_bytes(&lz4_flex::decompress_size_prepended(body(name, file)?).ok()?).ok()
    }
}

impl Stored for Bake {
    const ENDING: &str = "bake";
}

impl Stored for Growth {
    const ENDING: &str = "vines";
}

/// Whether this build wrote the file, under this name, and it is whole.
pub fn is_sound(name: &str, file: &[u8]) -> bool {
    body(name, file).is_some()
}

fn body<'a>(name: &str, file: &'a [u8]) -> Option<&'a [u8]> {
    let (sum, body) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    (*sum == checksum(STAMP, name, body)).then_some(body)
}

fn checksum(stamp: &[u8], name: &str, body: &[u8]) -> [u8; 16] {
    let mut hasher = Xxh3::new();
    [stamp, name.as_bytes(), body].into_iter().for_each(|part| hasher.update(part));
    hasher.digest128().to_le_bytes()
}
