//! What the zip holds, and its bytes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{addon, files, shaders};

/// Godot's notes on a file, and what a cut-off `files::write` leaves.
const LEFTOVERS: [&str; 3] = ["import", "uid", "partial"];
/// Files whose UID Godot keeps beside them.
const WITH_UID: [&str; 4] = [".gd", ".gdshader", ".gdshaderinc", ".gdextension"];

/// Each file's bytes, by its name within the addon.
pub type Contents = BTreeMap<String, Vec<u8>>;

pub fn name(file: &Path) -> String {
    file.to_string_lossy().replace('\\', "/")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("can't read {}", path.display()))
}

/// All that isn't built. What earlier builds left in the addon's folder may be stale.
pub fn sources(checkout: &Path) -> Result<Contents> {
    let mut contents = Contents::from([("LICENSE".into(), read(&checkout.join("LICENSE"))?)]);
    for (folder, prefix) in [(addon::FOLDER, ""), ("shaders", "shaders/")] {
        let folder = checkout.join(folder);
        for file in files::list(&folder)? {
            let is_built = prefix.is_empty()
                && ["bin", "shaders"].iter().any(|folder| file.starts_with(folder));
            if !is_built && !LEFTOVERS.iter().any(|end| file.extension() == Some(end.as_ref())) {
                let bytes = if prefix.is_empty() { read } else { shaders::as_shipped };
                contents.insert(format!("{prefix}{}", name(&file)), bytes(&folder.join(file))?);
            }
        }
    }
    let named = contents.keys().filter(|name| WITH_UID.iter().any(|end| name.ends_with(end)));
    let uids: Vec<_> = named.map(|name| (format!("{name}.uid"), uid(name).into_bytes())).collect();
    contents.extend(uids);
    Ok(contents)
}

/// The same in every release, so that users' scenes keep theirs and an update warns of none missing.
fn uid(name: &str) -> String {
    let hash = Sha256::digest(format!("timeworn/{name}"));
    // Godot's digits are a to y and 0 to 8. A leading `a` is a zero, and twelve fit its 63 bits.
    let digits: String = hash[..12].iter().map(|byte| char::from(b'b' + byte % 24)).collect();
    format!("uid://{digits}\n")
}

/// Equal contents give equal bytes, whenever and wherever they are zipped.
pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::DEFAULT)
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in contents {
        zip.start_file(format!("{}/{name}", addon::FOLDER), options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip_of(names: &[&str]) -> Vec<u8> {
        let checkout = tempfile::tempdir().unwrap();
        for name in names {
            files::write(&checkout.path().join(name), name.as_bytes()).unwrap();
        }
        zip(&sources(checkout.path()).unwrap()).unwrap()
    }

    #[test]
    fn a_used_checkout_gives_the_zip_of_a_fresh_one() {
        let fresh = ["shaders/wear.gdshader", "addons/timeworn/example/example.gd", "LICENSE"];
        let leftovers = [
            "addons/timeworn/example/example.gd.uid",
            "addons/timeworn/icon.svg.import",
            "addons/timeworn/bin/macos/libtimeworn.dylib",
            "addons/timeworn/shaders/removed.gdshader",
            "shaders/wear.gdshader.uid",
        ];
        let bytes = zip_of(&fresh);
        assert_eq!(zip_of(&[&leftovers[..], &fresh].concat()), bytes);
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        assert_eq!(zip.len(), fresh.len() + 2);
        for name in ["LICENSE", "example/example.gd", "shaders/wear.gdshader.uid"] {
            let file = zip.by_name(&format!("addons/timeworn/{name}")).unwrap();
            assert_eq!(file.last_modified(), Some(zip::DateTime::DEFAULT));
        }
    }
}
