//! Checks that a library will load on a user's machine.

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile64;
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, NameOrOrdinal, Object};

const ENTRY: &str = "timeworn_init";
const LINUX_LIMIT_BYTES: usize = 15_000_000;
/// That of Ubuntu 22.04.
const NEWEST_GLIBC: [u32; 2] = [2, 35];
/// What every Windows 10 has, besides its `api-ms-win-` sets.
const SYSTEM_DLLS: [&str; 14] = [
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "combase",
    "dbghelp",
    "kernel32",
    "msvcrt",
    "ntdll",
    "ole32",
    "shell32",
    "ucrtbase",
    "user32",
    "userenv",
    "ws2_32",
];

pub struct Platform {
    /// Below the addon's `bin/`.
    pub library: &'static str,
    format: BinaryFormat,
    /// The library has code for some of these.
    architectures: &'static [Architecture],
    /// Rust's names for it.
    pub targets: &'static [&'static str],
}

/// Those of `timeworn.gdextension`.
pub static PLATFORMS: [Platform; 5] = [
    Platform {
        library: "linux-x86_64/libtimeworn.so",
        format: BinaryFormat::Elf,
        architectures: &[Architecture::X86_64],
        targets: &["x86_64-unknown-linux-gnu"],
    },
    Platform {
        library: "linux-aarch64/libtimeworn.so",
        format: BinaryFormat::Elf,
        architectures: &[Architecture::Aarch64],
        targets: &["aarch64-unknown-linux-gnu"],
    },
    Platform {
        library: super::windows::LIBRARY,
        format: BinaryFormat::Pe,
        architectures: &[Architecture::X86_64],
        targets: &["x86_64-pc-windows-msvc", super::windows::TARGET],
    },
    Platform {
        library: "windows-aarch64/timeworn.dll",
        format: BinaryFormat::Pe,
        architectures: &[Architecture::Aarch64],
        targets: &["aarch64-pc-windows-msvc"],
    },
    Platform {
        library: "macos/libtimeworn.dylib",
        format: BinaryFormat::MachO,
        architectures: &[Architecture::X86_64, Architecture::Aarch64],
        targets: &["x86_64-apple-darwin", "aarch64-apple-darwin"],
    },
];

impl Platform {
    pub fn of(library: &str) -> Result<&'static Platform> {
        PLATFORMS.iter().find(|platform| platform.library == library).with_context(|| {
            let known = PLATFORMS.each_ref().map(|platform| platform.library).join(", ");
            format!("Godot would never load {library}. The addon's libraries are {known}")
        })
    }
}

#[derive(Debug)]
pub struct Report {
    pub facts: Vec<String>,
    /// Why it isn't fit to hand out, each with its fix.
    pub faults: Vec<String>,
}

/// It is an error if the library would load nowhere.
pub fn check(platform: &Platform, bytes: &[u8]) -> Result<Report> {
    let size = format!("{:.1} MB", bytes.len() as f64 / 1e6);
    let mut report = Report { facts: vec![size.clone()], faults: Vec::new() };
    let slices = match MachOFatFile32::parse(bytes) {
        Ok(fat) => fat.arches().iter().map(|arch| arch.data(bytes)).collect::<Result<_, _>>()?,
        Err(_) => vec![bytes],
    };
    for slice in slices {
        let file = File::parse(slice).context("it is no library. Build or download it again")?;
        let (format, architecture) = (file.format(), file.architecture());
        ensure!(
            format == platform.format && platform.architectures.contains(&architecture),
            "it is {format:?} for {architecture:?}, so it can't be {}. Move it to its platform's folder",
            platform.library
        );
        ensure!(
            exports_entry(&file)?,
            "it doesn't export {ENTRY}. Build it from the `timeworn` crate"
        );
        report.facts.push(format!("{architecture:?}"));
        // A stripped Mach-O file still lists its imports and exports as symbols.
        if format != BinaryFormat::MachO && file.symbols().next().is_some() {
            report.faults.push("isn't stripped. Build it with the release profile as it is".into());
        }
        match &file {
            File::Elf64(elf) => check_glibc(elf, &mut report)?,
            File::Pe64(_) => check_imports(&file, &mut report)?,
            _ => {}
        }
    }
    if platform.format == BinaryFormat::Elf && bytes.len() >= LINUX_LIMIT_BYTES {
        let limit = LINUX_LIMIT_BYTES / 1_000_000;
        report.faults.push(format!("has {size}, and must stay under {limit}. Look for what grew"));
    }
    Ok(report)
}

fn exports_entry(file: &File) -> Result<bool> {
    let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
    let entry = format!("{prefix}{ENTRY}");
    let exports = file.exports()?.collect::<Result<Vec<_>, _>>()?;
    Ok(exports.iter().any(|export| export.name() == NameOrOrdinal::Name(entry.as_bytes())))
}

fn check_glibc(elf: &ElfFile64, report: &mut Report) -> Result<()> {
    let (endian, sections) = (elf.endian(), elf.elf_section_table());
    let Some((mut needs, link)) = sections.gnu_verneed(endian, elf.data())? else { return Ok(()) };
    let strings = sections.strings(endian, elf.data(), link)?;
    let mut versions = Vec::new();
    while let Some((_, mut names)) = needs.next()? {
        while let Some(name) = names.next()? {
            let name = std::str::from_utf8(name.name(endian, strings)?)?;
            versions.extend(name.strip_prefix("GLIBC_"));
        }
    }
    let Some(newest) = versions.into_iter().max_by_key(|version| numbers(version)) else {
        return Ok(());
    };
    report.facts.push(format!("glibc {newest}"));
    if numbers(newest)[..] > NEWEST_GLIBC[..] {
        let [major, minor] = NEWEST_GLIBC;
        report.faults.push(format!(
            "needs glibc {newest}, so it won't load with {major}.{minor}. To hand it out, build it \
             on Ubuntu 22.04 or Debian 12"
        ));
    }
    Ok(())
}

/// A version with no number, such as `ABI_DT_RELR`, is newer than any that is allowed.
fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map(|number| number.parse().unwrap_or(u32::MAX)).collect()
}

fn check_imports(file: &File, report: &mut Report) -> Result<()> {
    let mut dlls = std::collections::BTreeSet::new();
    for import in file.imports()? {
        dlls.insert(String::from_utf8_lossy(import?.library()).to_lowercase());
    }
    for dll in &dlls {
        if !dll.starts_with("api-ms-win-") && !SYSTEM_DLLS.contains(&dll.trim_end_matches(".dll")) {
            report.faults.push(format!(
                "needs {dll}, which Windows doesn't come with. Link it statically, and unset \
                 RUSTFLAGS, which hide those of .cargo/config.toml"
            ));
        }
    }
    report.facts.push(format!("imports {}", Vec::from_iter(dlls).join(" ")));
    Ok(())
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::{addon, files};

    /// The least x86-64 DLL that has one export, and one import from `imported`.
    pub fn dll(export: &str, imported: &str) -> Vec<u8> {
        let mut bytes = vec![0; 0x400];
        let words: [(usize, &[u32]); 7] = [
            (0x3c, &[0x40, 0x4550, 0x1_8664, 0, 0, 0, 0x2022_00f0, 0x20b]), // The headers.
            (0xc4, &[16, 0x200, 0x140, 0x240, 40]), // Where the exports and the imports are.
            (0x150, &[0x200, 0x200, 0x200, 0x200]), // One section, mapped where it lies.
            (0x210, &[1, 1, 1, 0x228, 0x22c, 0x230, 0x3f0, 0x300]), // The exports.
            (0x240, &[0x280, 0, 0, 0x340, 0x280]),  // The imports.
            (0x280, &[0x380]),
            (0x382, &[u32::from(b'f')]),
        ];
        for (at, words) in words {
            let words: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            bytes[at..][..words.len()].copy_from_slice(&words);
        }
        for (at, text) in [(0, "MZ"), (0x300, export), (0x340, imported)] {
            bytes[at..][..text.len()].copy_from_slice(text.as_bytes());
        }
        bytes
    }

    fn faults(library: &str, bytes: &[u8]) -> String {
        match check(Platform::of(library).unwrap(), bytes) {
            Ok(report) => report.faults.join("\n"),
            Err(error) => format!("error: {error}"),
        }
    }

    #[test]
    fn a_dll_exports_the_entry_and_needs_only_windows() {
        let faults = |bytes: &[u8]| faults("windows-x86_64/timeworn.dll", bytes);
        for system in ["KERNEL32.dll", "api-ms-win-core-synch-l1-2-0.dll"] {
            assert_eq!(faults(&dll(ENTRY, system)), "");
        }
        for runtime in ["libgcc_s_seh-1.dll", "libwinpthread-1.dll", "vcruntime140.dll"] {
            assert!(faults(&dll(ENTRY, runtime)).starts_with(&format!("needs {runtime}")));
        }
        assert!(faults(&dll("other_init", "ntdll.dll")).starts_with("error: it doesn't export"));
    }

    #[test]
    fn a_library_must_be_for_its_folder() {
        for library in ["windows-aarch64/timeworn.dll", "linux-x86_64/libtimeworn.so"] {
            assert!(
                faults(library, &dll(ENTRY, "ntdll.dll")).starts_with("error: it is Pe for X86_64")
            );
            assert!(faults(library, b"Not Found").starts_with("error: it is no library"));
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_linux_library_is_stripped_small_and_content_with_an_old_glibc() {
        let folder = tempfile::tempdir().unwrap();
        let (source, built) = (folder.path().join("tiny.rs"), folder.path().join("tiny.so"));
        let code = "#[no_mangle] pub extern \"C\" fn timeworn_init() { println!() }";
        files::write(&source, code.as_bytes()).unwrap();
        let compile = |strip: &str| {
            let mut rustc = std::process::Command::new("rustc");
            files::run(rustc.args(["--crate-type=cdylib", strip, "-o"]).args([&built, &source]))
                .unwrap();
            std::fs::read(&built).unwrap()
        };
        let faults = |bytes: &[u8]| faults(&addon::library(), bytes);
        assert!(faults(&compile("-Cstrip=debuginfo")).contains("isn't stripped"));
        let stripped = compile("-Cstrip=symbols");
        // Whatever this machine's glibc is, every version with a two-digit minor becomes `version`.
        let needing = |version: &[u8; 4]| {
            let mut bytes = stripped.clone();
            for (at, name) in stripped.windows(11).enumerate() {
                if name.starts_with(b"GLIBC_2.") && name[9].is_ascii_digit() && name[10] == 0 {
                    bytes[at + 6..][..4].copy_from_slice(version);
                }
            }
            bytes
        };
        assert!(faults(&needing(b"2.36")).starts_with("needs glibc 2.36"));
        assert!(faults(&needing(b"RELR")).starts_with("needs glibc RELR"));
        let mut fit = needing(b"2.35");
        assert_eq!(faults(&fit), "");
        fit.resize(LINUX_LIMIT_BYTES, 0);
        assert!(faults(&fit).starts_with("has 15.0 MB"));
    }

    #[test]
    fn the_platforms_are_those_that_godot_is_told_of() {
        let path = files::root().join(addon::FOLDER).join("timeworn.gdextension");
        let text = std::fs::read_to_string(path).unwrap();
        let told = text.lines().filter_map(|line| line.split_once("\"bin/")?.1.strip_suffix('"'));
        assert_eq!(Vec::from_iter(told), PLATFORMS.each_ref().map(|platform| platform.library));
        assert!(text.contains(&format!("entry_symbol = \"{ENTRY}\"")));
    }
}
