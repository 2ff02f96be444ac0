//! `cargo xtask package`.
//!
//! | Module | Job |
//! |---|---|
//! | `archive` | What the zip holds, and its bytes |
//! | `library` | Checks that a library will load on a user's machine |
//! | `notices` | Lists what the library links, with its licenses |
//! | `licenses` | Finds license texts among the crates' own files |
//! | `windows` | Cross-builds the Windows library |

mod archive;
mod library;
mod licenses;
mod notices;
pub mod windows;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use library::{PLATFORMS, Platform};

use crate::{addon, files};

/// Below the target folder.
pub const ZIP: &str = "package/timeworn.zip";

#[derive(clap::Args, Default)]
pub struct Options {
    /// Fails if it can't cross-build the Windows x86-64 library [default: on Linux, adds that if it can]
    #[arg(long)]
    pub windows: bool,
    /// Builds for this platform alone
    #[arg(long, conflicts_with = "windows")]
    pub native: bool,
    /// Builds nothing, and zips the libraries in this folder, which is laid out like the addon's bin/
    #[arg(long, value_name = "FOLDER", conflicts_with = "windows")]
    pub libraries: Option<PathBuf>,
    /// Fails, instead of warning, if a library isn't fit to hand out
    #[arg(long)]
    pub strict: bool,
}

/// Returns the zip's path.
pub fn run(options: &Options) -> Result<PathBuf> {
    // First, so that a missing tool is reported before any long build.
    let cross = windows_tools(options)?.map(|tools| tools.build()).transpose()?;
    let mut libraries = match &options.libraries {
        Some(folder) => libraries_in(folder)?,
        None => {
            let own = Platform::of(&addon::library())?;
            vec![(own, addon::build()?.join("bin").join(own.library))]
        }
    };
    if let Some(cross) = &cross {
        libraries.push((Platform::of(windows::LIBRARY)?, cross.library.clone()));
    }
    let mut contents = archive::sources(&files::root())?;
    for (platform, path) in libraries {
        let bytes = archive::read(&path)?;
        judge(platform, &bytes, options.strict).with_context(|| path.display().to_string())?;
        contents.insert(format!("bin/{}", platform.library), bytes);
    }
    contents.insert(notices::FILE.into(), notices::text(cross.as_ref())?.into_bytes());
    let path = files::target().join(ZIP);
    files::write(&path, &archive::zip(&contents)?)?;
    Ok(path)
}

fn windows_tools(options: &Options) -> Result<Option<windows::Tools>> {
    if options.windows {
        return windows::Tools::find().map(Some);
    }
    let tries = cfg!(target_os = "linux") && !options.native && options.libraries.is_none();
    let note = |why: &anyhow::Error| eprintln!("note: the zip has no Windows library: {why:#}");
    Ok(tries.then(windows::Tools::find).and_then(|tools| tools.inspect_err(note).ok()))
}

fn libraries_in(folder: &Path) -> Result<Vec<(&'static Platform, PathBuf)>> {
    let found = if folder.is_dir() { files::list(folder)? } else { Vec::new() };
    ensure!(
        !found.is_empty(),
        "{} is no folder of libraries. Name one that holds, for example, {}",
        folder.display(),
        PLATFORMS[0].library
    );
    found.iter().map(|file| Ok((Platform::of(&archive::name(file))?, folder.join(file)))).collect()
}

fn judge(platform: &Platform, bytes: &[u8], is_strict: bool) -> Result<()> {
    let report = library::check(platform, bytes)?;
    println!("{}: {}", platform.library, report.facts.join(", "));
    ensure!(!is_strict || report.faults.is_empty(), "it {}", report.faults.join(". It "));
    for fault in report.faults {
        eprintln!("warning: {} {fault}", platform.library);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_stops_only_a_strict_package() {
        let platform = Platform::of(windows::LIBRARY).unwrap();
        let needy = library::tests::dll("timeworn_init", "libgcc_s_seh-1.dll");
        judge(platform, &needy, false).unwrap();
        let error = judge(platform, &needy, true).unwrap_err().to_string();
        assert!(error.contains("libgcc_s_seh-1.dll"), "{error}");
        judge(platform, &library::tests::dll("timeworn_init", "ntdll.dll"), true).unwrap();
    }

    #[test]
    fn a_folder_of_libraries_holds_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let error = |folder: &Path| libraries_in(folder).err().unwrap().to_string();
        assert!(error(folder.path()).contains("no folder of libraries"));
        assert!(error(&folder.path().join("missing")).contains("no folder of libraries"));
        files::write(&folder.path().join(windows::LIBRARY), b"").unwrap();
        assert_eq!(libraries_in(folder.path()).unwrap()[0].0.library, windows::LIBRARY);
        files::write(&folder.path().join("timeworn.dll"), b"").unwrap();
        assert!(error(folder.path()).contains("macos/libtimeworn.dylib"));
    }
}
