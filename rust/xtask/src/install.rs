//! Installs the addon outside the checkout, as a new user does.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::project::Project;
use crate::{files, package};

/// How the names of this workspace's own build products start.
const OWN: [&str; 3] = ["timeworn", "libtimeworn", "xtask"];
/// Optimizing the workspace's own crates once more would take minutes.
const UNOPTIMIZED: &str = "[profile.release.package]\n\
                           timeworn.opt-level = 0\n\
                           timeworn-core.opt-level = 0\n";

/// Makes an empty project in `folder`, and unzips the working tree's package into it.
pub fn from_zip(folder: &Path) -> Result<Project> {
    unzip(&package::run(&package::Options { native: true, ..Default::default() })?, folder)
}

/// The same with the package that a clone of the last commit builds.
pub fn from_clone(folder: &Path) -> Result<Project> {
    let home = tempfile::Builder::new().prefix("a new clone ").tempdir()?;
    files::write(&home.path().join(".cargo/config.toml"), UNOPTIMIZED.as_bytes())?;
    let clone = home.path().join("timeworn");
    let mut git = Command::new("git");
    git.args(["-c", "advice.detachedHead=false", "clone", "--quiet"]);
    files::run(git.arg(files::root()).arg(&clone))
        .context("can't clone the checkout. This test needs git, and a checkout made with it")?;
    let target = clone.join("target");
    lend_dependencies(&files::target(), &target)?;
    let mut cargo = files::cargo();
    cargo
        .current_dir(&clone)
        .env("CARGO_TARGET_DIR", &target)
        .args(["xtask", "package", "--native"]);
    // Not shown, since it warns of the unoptimized library's size.
    let built = cargo.output().context("can't start cargo")?;
    ensure!(
        built.status.success(),
        "a clone of the last commit can't build the package. Commit every file that it needs\n{}",
        String::from_utf8_lossy(&built.stderr)
    );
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
