//! The bytes of an exported file, from the `.glb` that Godot has written.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

/// With its chunks padded to four bytes, as the format asks and Godot doesn't. `None` if it is no `.glb` with a buffer.
pub fn as_binary(glb: &[u8]) -> Option<Vec<u8>> {
    let (json, buffer) = chunks(glb)?;
    let mut body = Vec::new();
    for (kind, bytes, padding) in [(b"JSON", json, b' '), (b"BIN\0", buffer, 0)] {
        let length = bytes.len().next_multiple_of(4);
        body.extend([&u32::try_from(length).ok()?.to_le_bytes(), kind, bytes].concat());
        body.resize(body.len() + length - bytes.len(), padding);
    }
    Some([&glb[..8], &u32::try_from(12 + body.len()).ok()?.to_le_bytes(), &body].concat())
}

/// A `.gltf` that has its buffer in it, so that it too is one file.
pub fn as_text(glb: &[u8]) -> Option<Vec<u8>> {
    let (json, bytes) = chunks(glb)?;
    let mut document: Value = serde_json::from_slice(json).ok()?;
    let buffer = document.get_mut("buffers")?.get_mut(0)?.as_object_mut()?;
    let bytes = bytes.get(..buffer.get("byteLength")?.as_f64()? as usize)?;
    buffer.insert(
        "uri".into(),
        format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes)).into(),
    );
    serde_json::to_vec(&document).ok()
}

/// Its JSON and its buffer.
fn chunks(glb: &[u8]) -> Option<(&[u8], &[u8])> {
    let (json, rest) = chunk(glb.strip_prefix(b"glTF")?.get(8..)?)?;
    Some((json, chunk(rest)?.0))
}

/// Its bytes, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}
