//! Builds `addons/timeworn/`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;

use crate::{files, shaders};

/// Where the addon lies, in the checkout, in the zip and in a project.
pub const FOLDER: &str = "addons/timeworn";
/// What every build of the library passes to cargo.
pub const CARGO_ARGS: [&str; 4] = ["--release", "--locked", "--package", "timeworn"];

/// This machine's library, below the addon's `bin/`.
pub fn library() -> String {
    let platform = if OS == "macos" { OS.into() } else { format!("{OS}-{ARCH}") };
    format!("{platform}/{}", file_name())
}

fn file_name() -> String {
    format!("{DLL_PREFIX}timeworn{DLL_SUFFIX}")
}

/// Returns the addon's folder.
pub fn build() -> Result<PathBuf> {
    files::run(files::cargo().arg("build").args(CARGO_ARGS))?;
    let addon = files::root().join(FOLDER);
    let built = files::target().join("release").join(file_name());
    files::copy(&built, &addon.join("bin").join(library()))?;
    let (source, shipped) = (files::root().join("shaders"), files::target().join("shaders"));
    files::remove(&shipped)?;
    for file in files::list(&source)? {
        files::write(&shipped.join(&file), &shaders::as_shipped(&source.join(&file))?)?;
    }
    files::mirror(&shipped, &addon.join("shaders"))?;
    Ok(addon)
}
