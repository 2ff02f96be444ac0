//! Runs the Windows build under Wine: all of core's tests, and the library's entry point.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::package::windows::Tools;

const CORE: [&str; 5] = ["--release", "--locked", "--quiet", "--package", "timeworn-core"];
/// The tests that print hashes, and how to run them.
const HASHED: [&str; 4] = ["--lib", "--", "thread_count", "--nocapture"];

pub fn check() -> Result<()> {
    let wine =
        which::which("wine").context("Wine is missing. Run `apt-get install wine wine64`")?;
    let tools = Tools::find()?;
    let library = tools.build()?.library;
    let missing = add_missing_library(&tools)?;
    let test = || -> Result<Command> {
        let mut cargo = tools.cargo("test")?;
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", &wine).args(CORE);
        cargo.env("WINEPREFIX", files::target().join("wine")).env("WINEDEBUG", "-all");
        cargo.env("TIMEWORN_LIBRARY", &library).env("WINEPATH", &missing);
        Ok(cargo)
    };
    files::run(test()?.args(["--tests", "--", "--include-ignored"]))?;
    let there = hashes(test()?.args(HASHED))?;
    let here = hashes(files::cargo().arg("test").args(CORE).args(HASHED))?;
    ensure!(here.len() > 1, "the tests printed no hashes");
    ensure!(here == there, "Windows has the hashes {there:?}, and Linux {here:?}");
    Ok(())
}

/// Rust's standard library needs one that Windows 10 has and Wine 8 lacks. Gives the folder.
fn add_missing_library(tools: &Tools) -> Result<PathBuf> {
    let folder = files::target().join("wine-libraries");
    files::write(
        &folder.join("exports.def"),
        b"EXPORTS\nProcessPrng = advapi32.SystemFunction036\n",
    )?;
    let args = ["-shared", "-o", "bcryptprimitives.dll", "exports.def"];
    files::run(Command::new(&tools.gcc).current_dir(&folder).args(args))?;
    Ok(folder)
}

fn hashes(command: &mut Command) -> Result<BTreeSet<String>> {
    let printed = files::output(command)?;
    Ok(printed.lines().filter_map(|line| Some(line.split_once("HASH ")?.1.into())).collect())
}
