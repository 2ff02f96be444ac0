//! Cross-builds the Windows library on Linux, with MinGW.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{addon, cache, files};

pub const LIBRARY: &str = "windows-x86_64/timeworn.dll";
pub const TARGET: &str = "x86_64-pc-windows-gnu";
const GCC: &str = "x86_64-w64-mingw32-gcc";
const MINGW_PACKAGES: [&str; 5] = [
    "binutils-mingw-w64-x86-64",
    "gcc-mingw-w64-x86-64-win32",
    "gcc-mingw-w64-x86-64-win32-runtime",
    "mingw-w64-common",
    "mingw-w64-x86-64-dev",
];

pub struct Built {
    pub library: PathBuf,
    /// That of MinGW's runtime, which is linked in, if it lies where Debian puts it.
    pub license: Option<String>,
}

/// MinGW, with Rust's standard library for it.
pub struct Tools {
    pub gcc: PathBuf,
}

impl Tools {
    /// Installs what is missing.
    pub fn find() -> Result<Tools> {
        ensure!(cfg!(target_os = "linux"), "the Windows library is cross-built on Linux only");
        let gcc = which::which(GCC).or_else(|_| unpack_mingw()).with_context(|| {
            format!(
                "can't unpack MinGW. Run `apt-get update`, or install the package that has {GCC}"
            )
        })?;
        if !has_target() {
            files::run(Command::new("rustup").args(["target", "add", TARGET])).with_context(
                || {
                    format!(
                        "Rust has no standard library for {TARGET}. Install it, or install rustup"
                    )
                },
            )?;
        }
        Ok(Tools { gcc })
    }

    /// One of Cargo's commands, for Windows.
    pub fn cargo(&self, command: &str) -> Result<Command> {
        // Rustc looks for MinGW's dlltool on PATH.
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::split_paths(&path).chain(self.gcc.parent().map(PathBuf::from));
        let mut cargo = files::cargo();
        cargo
            .env("PATH", std::env::join_paths(path)?)
            .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER", &self.gcc)
            .args([command, "--target", TARGET]);
        Ok(cargo)
    }

    pub fn build(&self) -> Result<Built> {
        let same_bytes = ["--", "-Clink-arg=-Wl,--no-insert-timestamp"];
        files::run(self.cargo("rustc")?.args(addon::CARGO_ARGS).args(same_bytes))?;
        let license = self.gcc.with_file_name("../share/doc/mingw-w64-common/copyright");
        Ok(Built {
            library: files::target().join(TARGET).join("release/timeworn.dll"),
            license: std::fs::read_to_string(license).ok(),
        })
    }
}

fn has_target() -> bool {
    let mut rustc = Command::new("rustc");
    let folder = files::output(rustc.args(["--print", "target-libdir", "--target", TARGET]));
    folder.is_ok_and(|folder| Path::new(folder.trim()).is_dir())
}

/// Debian's packages, which need no root this way. Returns the linker.
fn unpack_mingw() -> Result<PathBuf> {
    let cache = cache::folder()?;
    let folder = cache.join("mingw-debian");
    if !folder.exists() {
        eprintln!("Unpacking Debian's MinGW into {}", folder.display());
        std::fs::create_dir_all(&cache)?;
        // The folder only gets its name once it is whole.
        let work = tempfile::tempdir_in(&cache)?;
        let mut apt = Command::new("apt-get");
        files::run(apt.current_dir(&work).args(["-qq", "download"]).args(MINGW_PACKAGES))?;
        for package in files::list(work.path())? {
            let mut dpkg = Command::new("dpkg-deb");
            files::run(dpkg.current_dir(&work).arg("--extract").arg(package).arg("unpacked"))?;
        }
        std::fs::rename(work.path().join("unpacked"), &folder)?;
    }
    Ok(folder.join(format!("usr/bin/{GCC}-win32")))
}
