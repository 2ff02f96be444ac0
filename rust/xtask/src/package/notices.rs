//! The licenses of what the library links.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::library::PLATFORMS;
use super::{licenses, windows};
use crate::files;

pub const FILE: &str = "THIRD_PARTY_NOTICES.txt";
const INTRODUCTION: &str = "\
Third-party notices for Timeworn

Timeworn's libraries hold the software below, unchanged. Ship this file with a game that uses them.
The source code of each part, including that under the Mozilla Public License, is at its address.
";

struct Notice {
    title: String,
    license: String,
    /// Further lines, such as where its source is.
    remarks: Vec<String>,
    texts: Vec<String>,
}

/// `cross` is the MinGW build, if the package has one.
pub fn text(cross: Option<&windows::Built>) -> Result<String> {
    // Cargo 1.95 panics if this is filtered by all of the platforms.
    let metadata = files::output(cargo("metadata").arg("--format-version=1"))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let mut notices = vec![standard_library(packages)?];
    notices.extend(cross.map(mingw));
    for package in linked(packages)? {
        notices.push(of_crate(package, packages)?);
    }
    render(&notices)
}

fn cargo(task: &str) -> Command {
    let mut cargo = files::cargo();
    cargo.args([task, "--locked", "--quiet"]);
    cargo
}

fn standard_library(lenders: &[Value]) -> Result<Notice> {
    let license = "(MIT OR Apache-2.0) AND Unicode-3.0";
    Ok(Notice {
        title: "The Rust standard library".into(),
        license: license.into(),
        remarks: vec![
            "Source: https://github.com/rust-lang/rust".into(),
            "Copyright The Rust Project Developers, and the authors of the crates that it holds"
                .into(),
            "Copyright Unicode, Inc., for its character tables".into(),
        ],
        texts: licenses::standard(license, lenders)?,
    })
}

fn mingw(built: &windows::Built) -> Notice {
    Notice {
        title: "The MinGW-w64 runtime, in the Windows library".into(),
        license: "ZPL-2.1 and others".into(),
        remarks: vec!["Source: https://www.mingw-w64.org".into()],
        texts: Vec::from_iter(built.license.clone()),
    }
}

/// Other people's crates in the library, sorted by name.
fn linked(packages: &[Value]) -> Result<Vec<&Value>> {
    // The metadata's own graph has the features that xtask and the tests turn on as well.
    let mut tree = cargo("tree");
    tree.args(["--package=timeworn", "--edges=normal,no-proc-macro", "--prefix=none"]);
    let targets = PLATFORMS.iter().flat_map(|platform| platform.targets);
    let tree = files::output(tree.args(targets.flat_map(|target| ["--target", target])))?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| line.split_once(" v"))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .collect();
    let mut crates = Vec::new();
    for (name, version) in linked {
        let package = packages
            .iter()
            .find(|package| package["name"] == name && package["version"] == version);
        let package =
            package.with_context(|| format!("cargo's metadata lacks {name} {version}"))?;
        // The workspace's own crates have no source.
        if !package["source"].is_null() {
            crates.push(package);
        }
    }
    Ok(crates)
}

fn of_crate(package: &Value, lenders: &[Value]) -> Result<Notice> {
    let field = |key: &str| package[key].as_str();
    let title = ["name", "version"].map(|key| field(key).unwrap_or_default()).join(" ");
    let license = field("license").unwrap_or("see its text").to_owned();
    let source = field("repository").or(field("homepage"));
    ensure!(
        source.is_some() || !license.contains("MPL"),
        "{title} is under the MPL, but doesn't say where its source is. Use another crate"
    );
    let mut remarks = Vec::from_iter(source.map(|source| format!("Source: {source}")));
    let mut texts = licenses::shipped(package)?;
    if texts.is_empty() {
        texts = licenses::standard(&license, lenders)
            .with_context(|| format!("{title} has no license file"))?;
        remarks.extend(holders(package));
    }
    Ok(Notice { title, license, remarks, texts })
}

/// Whom a standard text leaves unnamed: from the top of the crate's code, or else its authors.
fn holders(package: &Value) -> Vec<String> {
    let code = fs::read_to_string(licenses::folder(package).join("src/lib.rs")).unwrap_or_default();
    let stated = code.lines().take(10).filter_map(|line| line.get(line.find("Copyright")?..));
    let stated: Vec<String> = stated.map(String::from).collect();
    let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if stated.is_empty() {
        authors.map(|name| format!("Copyright {name}")).collect()
    } else {
        stated
    }
}

/// Texts that differ only in their white space are given once.
fn render(notices: &[Notice]) -> Result<String> {
    let mut out = String::from(INTRODUCTION);
    let mut texts: Vec<&str> = Vec::new();
    for notice in notices {
        let mut numbers = Vec::new();
        for text in &notice.texts {
            let known =
                texts.iter().position(|known| known.split_whitespace().eq(text.split_whitespace()));
            numbers.push(format!("[{}]", known.unwrap_or(texts.len()) + 1));
            texts.extend(known.is_none().then_some(text.as_str()));
        }
        writeln!(out, "\n{}\n  License: {}", notice.title, notice.license)?;
        notice.remarks.iter().try_for_each(|remark| writeln!(out, "  {remark}"))?;
        writeln!(out, "  Texts: {}", numbers.join(" "))?;
    }
    for (at, text) in texts.iter().enumerate() {
        let text = text.replace("\r\n", "\n");
        writeln!(out, "\n{:=^80}\n\n{}", format!(" [{}] ", at + 1), text.trim_matches('\n'))?;
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn notice(license: &str, held: &[(&str, &str)]) -> Result<Notice> {
        let folder = tempfile::tempdir()?;
        let package = |name: &str, license: &str, held: &[(&str, &str)]| {
            let folder = folder.path().join(name);
            for (file, text) in [("Cargo.toml", "")].iter().chain(held) {
                files::write(&folder.join(file), text.as_bytes()).unwrap();
            }
            json!({
                "name": name, "version": "1.0.0", "license": license, "authors": ["Ann"],
                "manifest_path": folder.join("Cargo.toml"),
            })
        };
        let plain = "Permission is hereby\ngranted ... DEALINGS IN THE SOFTWARE.\n";
        let lenders = [
            package("fern", "MIT", &[("LICENSE", &format!("Copyright Cy\n{plain}"))]),
            package("moss", "MIT", &[("LICENSE", plain)]),
        ];
        of_crate(&package("ivy", license, held), &lenders)
    }

    #[test]
    fn the_notices_name_what_is_linked() {
        let text = text(None).unwrap();
        let names = |name: &str| text.contains(&format!("\n\n{name} "));
        for linked in ["godot-core", "rayon-core", "glam", "libc", "The Rust standard"] {
            assert!(names(linked), "{linked} is missing");
        }
        for other in ["proptest", "godot-codegen", "serde_derive", "clap", "timeworn-core"] {
            assert!(!names(other), "{other} is named");
        }
        assert!(text.contains("MPL-2.0\n  Source: https://github.com/godot-rust/gdext\n"));
        assert_eq!(text.matches("Mozilla Public License Version 2.0").count(), 1);
        assert!(!text.contains("MinGW"));
    }

    #[test]
    fn equal_texts_are_given_once() {
        let first = [("LICENSE-MIT", "Do as\r\nyou like"), ("NOTICE", "Hello"), ("README", "No")];
        let notices = [&first[..], &[("COPYING", "Do as you like\n")]];
        let text = render(&notices.map(|held| notice("MIT", held).unwrap())).unwrap();
        assert!(text.contains("Texts: [1] [2]\n") && text.contains("Texts: [1]\n"), "{text}");
        assert_eq!(text.matches("you like").count(), 1);
    }

    #[test]
    fn a_crate_with_no_license_file_gets_the_standard_text_or_is_refused() {
        let plain = notice("Odd-1.0/MIT", &[]).unwrap();
        assert!(plain.texts[0].starts_with("Permission"), "it names the lender");
        assert_eq!(plain.remarks, ["Copyright Ann"]);
        let stated = notice("MIT", &[("src/lib.rs", "// Copyright 2020 Bo\n")]).unwrap();
        assert_eq!(stated.remarks, ["Copyright 2020 Bo"]);
        let error = |license| format!("{:#}", notice(license, &[]).err().unwrap());
        assert!(error("MIT AND Odd-1.0").contains("known text for \"Odd-1.0\""));
        assert!(error("MPL-2.0").contains("where its source is"));
    }
}
