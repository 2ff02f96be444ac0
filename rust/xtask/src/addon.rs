//! Builds `addons/timeworn/`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;

use crate::files;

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
    files::mirror(&files::root().join("shaders"), &addon.join("shaders"))?;
    Ok(addon)
}
