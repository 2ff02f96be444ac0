//! Debian's own Godot 4, unpacked into one folder with its libraries and Mesa's software drivers.
//!
//! Only Debian testing has Godot 4, and it needs a newer C library than stable's. So nothing is
//! installed system-wide: the programs are pointed to the C library that is unpacked beside them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::files;

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 9] = [
    "godot",
    "godot-template-release",
    "patchelf",
    "mesa-vulkan-drivers",
    "libvulkan1",
    "libgl1",
    "libglx-mesa0",
    "libgl1-mesa-dri",
    "libegl1",
];
/// It finds everything from its own place, so no path is written into it.
const LAUNCHER: &str = r#"#!/bin/sh
here=$(dirname "$0")
: "${VK_DRIVER_FILES:=$here/usr/share/vulkan/icd.d}"
__EGL_VENDOR_LIBRARY_DIRS=$here/usr/share/glvnd/egl_vendor.d
export VK_DRIVER_FILES __EGL_VENDOR_LIBRARY_DIRS
exec "$here/usr/bin/godot" "$@"
"#;

pub fn is_debian() -> bool {
    fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Returns the launcher, which is written last: a cut-off install is started again.
pub fn install(folder: &Path) -> Result<PathBuf> {
    let launcher = folder.join("godot");
    if launcher.exists() {
        return Ok(launcher);
    }
    eprintln!("Unpacking Debian's Godot 4 into {}", folder.display());
    files::remove(folder)?;
    fs::create_dir_all(folder)?;
    let downloads = tempfile::tempdir()?;
    for package in download(downloads.path())? {
        files::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(folder))?;
    }
    relocate(folder)?;
    let unfinished = folder.join("launcher");
    fs::write(&unfinished, LAUNCHER)?;
    files::run(Command::new("chmod").arg("+x").arg(&unfinished))?;
    fs::rename(unfinished, &launcher)?;
    Ok(launcher)
}

/// Xvfb runs helpers from fixed paths, so it has to be a system package. Only root installs it unasked.
pub fn require_xvfb() -> Result<()> {
    if ["xvfb-run", "xauth"].iter().all(|program| which::which(program).is_ok()) {
        return Ok(());
    }
    let advice = "there is no display to draw on. Run `sudo apt-get install xvfb xauth`, or install those two as your system does";
    ensure!(files::output(Command::new("id").arg("-u"))?.trim() == "0", advice);
    eprintln!("Installing Xvfb, to draw without a display");
    for args in [&["update"][..], &["install", "--yes", "--no-install-recommends", "xvfb", "xauth"]]
    {
        let mut command = Command::new("apt-get");
        command.env("DEBIAN_FRONTEND", "noninteractive").arg("-qq").args(args);
        files::output(&mut command).context(advice)?;
    }
    Ok(())
}

/// Fetches the packages and all that they need, with an apt state of its own on the machine's mirror.
fn download(state: &Path) -> Result<Vec<PathBuf>> {
    let known = files::output(Command::new("apt-get").args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
    ]))?;
    let is_main_archive = |uri: &&str| uri.ends_with("/debian/") || uri.ends_with("/debian.list/");
    let mirror =
        known.lines().find(is_main_archive).context("apt's sources name no Debian mirror")?;
    fs::write(
        state.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"),
    )?;
    fs::write(state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "no-sources"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let user = files::output(Command::new("id").arg("-un"))?;
    let apt = || {
        let mut command = Command::new("apt-get");
        command
            .args(["-qq", "-oAcquire::Retries=3"])
            .arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        for (option, name) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "no-sources"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
        ] {
            command.arg(format!("-o{option}={}", state.join(name).display()));
        }
        command
    };
    files::run(apt().arg("update"))?;
    files::run(
        apt().args(["install", "--download-only", "--no-install-recommends"]).args(PACKAGES),
    )?;
    entries(&state.join("archives"), |name| name.ends_with(".deb"))
}

/// Writes the folder into the programs. `LD_LIBRARY_PATH` would leak the new C library into whatever
/// Godot starts.
fn relocate(folder: &Path) -> Result<()> {
    let libraries = folder.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let loader = entries(&libraries, |name| name.starts_with("ld-linux"))?
        .pop()
        .context("the packages hold no loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(folder.join("usr/bin/patchelf"));
        command
    };
    let programs = entries(&folder.join("usr/bin"), |name| name.starts_with("godot"))?;
    for program in &programs {
        files::run(patchelf().arg("--set-interpreter").arg(&loader).arg(program))?;
    }
    // These libraries have search paths of their own, which would hide the program's.
    let stubborn =
        entries(&libraries, |name| name.starts_with("libLLVM.so") || name.starts_with("libpulse"))?;
    let search = std::env::join_paths([libraries.clone(), libraries.join("pulseaudio")])?;
    for file in programs.iter().chain(&stubborn) {
        files::run(patchelf().args(["--force-rpath", "--set-rpath"]).arg(&search).arg(file))?;
    }
    Ok(())
}

/// The plain files in `folder` whose names pass.
fn entries(folder: &Path, passes: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("can't read {}", folder.display()))? {
        let entry = entry?;
        if entry.file_type()?.is_file() && passes(&entry.file_name().to_string_lossy()) {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}
