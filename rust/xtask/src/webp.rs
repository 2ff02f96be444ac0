//! Joins still WebP files into an animation that loops. Godot writes only stills, and the crates that
//! write animations build libwebp from C.

use anyhow::{Context, Result, ensure};

const IS_ANIMATED: u8 = 0x02;
const REPLACES_LAST: u8 = 0x02;

/// Each still is lossy and opaque, so it is one `VP8` chunk after the file's header.
pub fn animate(stills: &[Vec<u8>], [width, height]: [u32; 2], fps: u32) -> Result<Vec<u8>> {
    ensure!(!stills.is_empty(), "Godot wrote no frames");
    let size = [three_bytes(width - 1), three_bytes(height - 1)].concat();
    let mut body = b"WEBP".to_vec();
    body.extend(chunk(b"VP8X", &[&[IS_ANIMATED, 0, 0, 0], &size]));
    // No background, and no end of loops.
    body.extend(chunk(b"ANIM", &[&[0; 6]]));
    for still in stills {
        let picture = still.get(12..).filter(|rest| rest.starts_with(b"VP8 "));
        let picture = picture.context("Godot wrote a frame that is no lossy WebP")?;
        let timing = [three_bytes(1000 / fps), vec![REPLACES_LAST]].concat();
        body.extend(chunk(b"ANMF", &[&[0; 6], &size, &timing, picture]));
    }
    Ok(chunk(b"RIFF", &[&body]))
}

fn three_bytes(number: u32) -> Vec<u8> {
    number.to_le_bytes()[..3].to_vec()
}

fn chunk(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let padding = &[0][..content.len() % 2];
    [name, &(content.len() as u32).to_le_bytes()[..], &content, padding].concat()
}
