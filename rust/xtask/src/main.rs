//! The project's commands: `cargo xtask --help`.
//!
//! | Module | Job |
//! |---|---|
//! | `godot` | Finds or installs the engine, runs it, and judges its log |
//! | `addon` | Builds the addon |
//! | `shaders` | The includes as the addon has them |
//! | `project` | Scratch Godot projects under `target/` |
//! | `demo`, `example`, `film`, `test`, `sheet`, `kinds`, `bench`, `package` | One command each; `sheet` also has `export` |
//! | `install` | New projects outside the checkout, for the tests |
//! | `layers` | The test of which modules may use which |
//! | `webp` | The clip's container |
//! | `cache` | Where tools are installed |
//! | `files` | Folders and child processes |

mod addon;
mod bench;
mod cache;
mod demo;
mod example;
mod files;
mod film;
mod godot;
mod install;
mod kinds;
#[cfg(test)]
mod layers;
mod package;
mod project;
mod shaders;
mod sheet;
mod test;
mod webp;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, shows and tests Timeworn")]
enum Task {
    /// Opens the demo; with no display, writes its pictures instead
    Demo(demo::Options),
    /// Generates the example's farmhouse again
    Example,
    /// Films the showcase into target/film
    Film(film::Options),
    /// Runs every test
    Test(test::Options),
    /// Draws a model at several ages into one PNG
    Sheet(sheet::Options),
    /// Ages a model and writes it as glTF
    Export(sheet::export::Options),
    /// Scores the kinds of surface against the labelled points, model by model
    Kinds(kinds::Options),
    /// Prints every performance figure beside its baseline
    Bench(bench::Options),
    /// Writes target/package/timeworn.zip
    Package(package::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo(options) => demo::run(&options),
        Task::Example => example::run(),
        Task::Film(options) => film::run(&options),
        Task::Test(options) => test::run(&options),
        Task::Sheet(options) => sheet::run(&options),
        Task::Export(options) => sheet::export::run(&options),
        Task::Kinds(options) => kinds::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Package(options) => {
            package::run(&options).map(|zip| println!("Wrote {}", zip.display()))
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
