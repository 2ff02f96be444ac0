//! Fingerprints the source, so that no stored result outlives the code that made it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut hasher = Xxh3::new();
    hash(Path::new("src"), &mut hasher)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("stamp"), hasher.digest().to_le_bytes())
}

/// The same on every platform, since a game is often exported on another than it runs on.
fn hash(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash(path, hasher))?;
    } else if path.extension().is_some_and(|end| end == "rs") {
        fs::read_to_string(path)?.lines().for_each(|line| hasher.update(line.as_bytes()));
    } else if path.extension().is_some_and(|end| end == "bin") {
        hasher.update(&fs::read(path)?);
    }
    Ok(())
}
