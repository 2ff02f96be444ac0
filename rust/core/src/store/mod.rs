//! Results as files, so that a later run needn't work them out again.
//!
//! A file is [`MAGIC`], a checksum, and the value in `postcard`'s format, deflated in chunks that
//! threads can share. The checksum also covers the file's name and the source that wrote it, so one
//! test refuses a file that is cut off, corrupt, misplaced or stale.
//!
//! Nothing is lost in storing. A result is small because it was rounded as it was made.

mod archive;
mod folder;
#[cfg(test)]
mod tests;
mod texture;

use std::hash::Hash;

pub use archive::{Archive, Files, Lookup};
pub use folder::Folder;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use texture::TextureRecord;
use xxhash_rust::xxh3::Xxh3;

use crate::bake::Bake;
use crate::key::key_of;
use crate::vine::Growth;

const MAGIC: &[u8; 8] = b"Timeworn";
const STAMP: &[u8; 8] = include_bytes!(concat!(env!("OUT_DIR"), "/stamp"));
/// In bytes, and from 0 to 10.
const CHUNK: usize = 1 << 19;
const EFFORT: u8 = 6;
const ENDINGS: [&str; 2] = [Bake::ENDING, Growth::ENDING];

pub trait Stored: Serialize + DeserializeOwned {
    const ENDING: &str;

    /// The file for the value that follows from `inputs`.
    fn file_name(inputs: impl Hash) -> String {
        format!("{:032x}.{}", key_of(inputs), Self::ENDING)
    }

    fn encode(&self, name: &str) -> Option<Vec<u8>> {
        let body = deflated(&postcard::to_stdvec(self).ok()?)?;
        Some([MAGIC.as_slice(), &checksum(STAMP, name, &body), &body].concat())
    }

    fn decode(name: &str, file: &[u8]) -> Option<Self> {
        postcard::from_bytes(&inflated(body(name, file)?)?).ok()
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

fn deflated(bytes: &[u8]) -> Option<Vec<u8>> {
    let chunks = bytes.par_chunks(CHUNK).map(|own| compress_to_vec(own, EFFORT));
    postcard::to_stdvec(&chunks.collect::<Vec<_>>()).ok()
}

fn inflated(body: &[u8]) -> Option<Vec<u8>> {
    let chunks: Vec<&[u8]> = postcard::from_bytes(body).ok()?;
    let whole = chunks.par_iter().map(|own| decompress_to_vec_with_limit(own, CHUNK).ok());
    Some(whole.collect::<Option<Vec<_>>>()?.concat())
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
