//! What an export says of a texture. A player's copy may be compressed another way, and a server has none.

use serde::{Deserialize, Serialize};

use super::Stored;
use crate::model::Texture;

#[derive(Serialize, Deserialize)]
pub struct TextureRecord {
    key: u64,
    /// The width, and rows of RGBA bytes.
    pixels: Option<(u32, Vec<u8>)>,
}

impl Stored for TextureRecord {
    const ENDING: &str = "texture";
}

impl TextureRecord {
    pub fn of(texture: &Texture, with_pixels: bool) -> TextureRecord {
        let pixels = with_pixels.then(|| (texture.size().x, texture.bytes().to_vec()));
        TextureRecord { key: texture.key(), pixels }
    }

    /// One that hashes as the exported texture did.
    pub fn stand_in(&self) -> Texture {
        Texture::blank(self.key)
    }

    pub fn pixels(&self) -> Option<Texture> {
        let (width, bytes) = self.pixels.as_ref()?;
        Texture::new(*width as usize, bytes)
    }
}
