//! Builds `addons/timeworn/`, and zips it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files;

/// Where the addon lies, in the checkout, in the zip and in a project.
pub const FOLDER: &str = "addons/timeworn";

/// Returns the addon's folder.
pub fn build() -> Result<PathBuf> {
    files::run(files::cargo().args(["build", "--release", "--locked", "--package", "timeworn"]))?;
    let addon = files::root().join(FOLDER);
    let library = format!("{DLL_PREFIX}timeworn{DLL_SUFFIX}");
    let platform = if OS == "macos" { OS.into() } else { format!("{OS}-{ARCH}") };
    files::copy(
        &files::target().join("release").join(&library),
        &addon.join("bin").join(platform).join(library),
    )?;
    files::mirror(&files::root().join("shaders"), &addon.join("shaders"))?;
    Ok(addon)
}

/// Returns the zip's path.
pub fn package() -> Result<PathBuf> {
    let addon = build()?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let own = files::list(&addon)?.into_iter().map(|file| (addon.join(&file), file));
    for (path, name) in own.chain([(files::root().join("LICENSE"), "LICENSE".into())]) {
        let name = name.to_string_lossy().replace('\\', "/");
        zip.start_file(format!("{FOLDER}/{name}"), SimpleFileOptions::default())?;
        zip.write_all(&std::fs::read(path)?)?;
    }
    let path = files::target().join("package/timeworn.zip");
    files::write(&path, zip.finish()?.get_ref())?;
    Ok(path)
}
