//! Installs the addon outside the checkout, as a new user does.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::project::Project;
use crate::{files, package};

/// How the names of this workspace's own build products start.
const OWN: [&str; 3] = ["timeworn", "libtimeworn", "xtask"];

/// Makes an empty project in `folder`, and unzips the working tree's package into it.
pub fn from_zip(folder: &Path) -> Result<Project> {
    unzip(&package::run(&package::Options::default())?, folder)
}

/// The same with the package that a clone of the last commit builds.
pub fn from_clone(folder: &Path) -> Result<Project> {
    let clone = tempfile::Builder::new().prefix("a new clone ").tempdir()?;
    let mut git = Command::new("git");
    git.args(["-c", "advice.detachedHead=false", "clone", "--quiet"]);
    files::run(git.arg(files::root()).arg(clone.path()))
        .context("can't clone the checkout. This test needs git, and a checkout made with it")?;
    let target = clone.path().join("target");
    lend_dependencies(&files::target(), &target)?;
    let mut cargo = files::cargo();
    cargo.current_dir(&clone).env("CARGO_TARGET_DIR", &target).args(["xtask", "package"]);
    files::run(&mut cargo)
        .context("a clone can't build the package. Commit every file it needs")?;
    unzip(&target.join(package::ZIP), folder)
}

fn unzip(zip: &Path, folder: &Path) -> Result<Project> {
    files::write(&folder.join("project.godot"), b"config_version=5\n")?;
    let file = File::open(zip).with_context(|| format!("can't read {}", zip.display()))?;
    zip::ZipArchive::new(file)?.extract(folder)?;
    Ok(Project { folder: folder.into() })
}

/// Copies other people's compiled crates, which take minutes to build. In a shared target folder,
/// the clone's library would take the place of the working tree's.
fn lend_dependencies(from: &Path, to: &Path) -> Result<()> {
    let is_lent = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name != "incremental" && !OWN.iter().any(|own| name.starts_with(own))
    };
    let profiles = ["debug", "release"].map(|profile| from.join(profile));
    for profile in profiles.iter().filter(|profile| profile.is_dir()) {
        for entry in WalkDir::new(profile).into_iter().filter_entry(is_lent) {
            let entry = entry?;
            let copy = to.join(entry.path().strip_prefix(from)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), &copy)?;
                // Cargo tells from these times that a crate is up to date.
                let copy = File::options().write(true).open(copy)?;
                copy.set_modified(entry.metadata()?.modified()?)?;
            }
        }
    }
    Ok(())
}
