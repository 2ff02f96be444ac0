//! `cargo xtask test`. The engine tests themselves are in `tests/`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::godot::{Godot, Log, Mode, RENDERERS};
use crate::project::Project;
use crate::{addon, demo, files, film, install};

pub const RUNNER: &str = "res://tests/support/main.gd";
const EDITOR_PLUGIN: &str =
    "[editor_plugins]\n\nenabled=PackedStringArray(\"res://tests/support/plugin.cfg\")\n";
const STRICT_TYPES: &str = "[debug]\n\ngdscript/warnings/untyped_declaration=2\n";

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the tests whose file or name contains this
    #[arg(default_value = "")]
    filter: String,
    /// Runs only these suites
    #[arg(long, value_delimiter = ',')]
    suite: Vec<Suite>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Suite {
    Rust,
    Types,
    Headless,
    ForwardPlus,
    Mobile,
    Compatibility,
    Editor,
    Shipped,
    Install,
    Demo,
    Film,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

/// The project that holds the tests, ready to run.
pub fn prepare(godot: &Godot) -> Result<Project> {
    let project = Project::scratch("tests", EDITOR_PLUGIN)?;
    project.add(&addon::build()?, addon::FOLDER)?;
    project.add(&files::root().join("tests"), "tests")?;
    // These preload the demo's scripts, and the editor parses every script that it finds.
    files::remove(&project.folder.join("tests/demo"))?;
    let docs = files::root().join("docs");
    for page in files::list(&docs)?.iter().filter(|it| it.extension() == Some("md".as_ref())) {
        files::copy(&docs.join(page), &project.folder.join("manual").join(page))?;
    }
    project.add_models()?;
    files::remove(&project.folder.join("scratch"))?;
    // Or the editor would open the scenes of the last run's tests.
    files::write(&project.folder.join(".godot/editor/editor_layout.cfg"), b"")?;
    project.import(godot)?;
    Ok(project)
}

pub fn run(options: &Options) -> Result<()> {
    let mut godot = Godot::find()?;
    godot.optimizes_shaders = false;
    let project = prepare(&godot)?;
    let suites = if options.suite.is_empty() { Suite::value_variants() } else { &options.suite };
    let filter = options.filter.as_str();
    let script = |project, mode, folder| {
        godot.run(project, mode, &["--script", RUNNER, "--", folder, filter])
    };
    let mut tally = Tally::default();
    for suite in suites {
        println!("== {suite:?}");
        let start = Instant::now();
        let log = match suite {
            Suite::Rust => {
                tally.add_check(rust_tests(filter));
                continue;
            }
            Suite::Types => {
                tally.add_check(check_types(&godot));
                continue;
            }
            Suite::Film => {
                if "film".contains(filter) {
                    tally.add_check(film::check(&godot));
                }
                continue;
            }
            Suite::Headless => script(&project, Mode::Headless, "headless"),
            Suite::ForwardPlus => script(&project, Mode::Drawn(RENDERERS[0]), "drawn"),
            Suite::Mobile => script(&project, Mode::Drawn(RENDERERS[1]), "drawn"),
            Suite::Compatibility => script(&project, Mode::Drawn(RENDERERS[2]), "drawn"),
            Suite::Shipped => script(&project, Mode::Drawn(RENDERERS[2]), "shipped"),
            Suite::Editor => godot.run(
                &project,
                Mode::Drawn(RENDERERS[2]),
                &["--editor", "--", "editor", filter],
            ),
            Suite::Install => {
                if "clone".contains(filter) {
                    match install_test(&godot, install::from_clone, "first_steps") {
                        Ok(log) => tally.add_log(&log),
                        Err(error) => tally.add_check(Err(error)),
                    }
                }
                install_test(&godot, install::from_zip, filter)
            }
            Suite::Demo => demo_test(&godot, filter),
        };
        match log {
            Ok(log) => tally.add_log(&log),
            Err(error) => tally.add_check(Err(error)),
        }
        println!("   ({} s)", start.elapsed().as_secs());
    }
    println!("{} passed, {} failed, {} skipped", tally.passed, tally.failed, tally.skipped);
    ensure!(tally.failed == 0, "tests failed");
    ensure!(tally.passed + tally.skipped > 0, "no test matches {filter:?}");
    Ok(())
}

impl Tally {
    fn add_check(&mut self, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => {
                println!("FAIL {error:#}");
                self.failed += 1;
            }
        }
    }

    fn add_log(&mut self, log: &Log) {
        for (mark, count) in
            [("PASS ", &mut self.passed), ("SKIP ", &mut self.skipped), ("FAIL ", &mut self.failed)]
        {
            *count += log.lines_after(mark).inspect(|line| println!("{mark}{line}")).count();
        }
        log.lines_after("NOTE ").for_each(|note| println!("     {note}"));
        let ended = log
            .lines_after("TESTS DONE")
            .next()
            .ok_or(anyhow::anyhow!("the tests didn't run to their end"));
        if let Err(error) = log.require_clean().and(ended) {
            self.add_check(Err(error));
        }
    }
}

fn rust_tests(filter: &str) -> Result<()> {
    files::run(files::cargo().args([
        "test",
        "--locked",
        "--quiet",
        "-p",
        "timeworn-core",
        "-p",
        "xtask",
        "--",
        filter,
    ]))
}

/// Loads every script outside `tests/` with untyped declarations as errors.
fn check_types(godot: &Godot) -> Result<()> {
    let project = Project::scratch("types", STRICT_TYPES)?;
    project.add(&files::root().join(addon::FOLDER), addon::FOLDER)?;
    let mut scripts = Vec::new();
    for source in ["godot_project", "rust/xtask/scripts", "addons"] {
        let folder = files::root().join(source);
        for file in files::list(&folder)?
            .into_iter()
            .filter(|file| file.extension().is_some_and(|end| end == "gd" || end == "gdshader"))
        {
            files::copy(&folder.join(&file), &project.folder.join(&file))?;
            let path = format!("res://{}", file.to_string_lossy().replace('\\', "/"));
            scripts.extend(path.ends_with(".gd").then_some(path));
        }
    }
    let control = project.folder.join("untyped.gd");
    files::write(&control, b"extends Node\n")?;
    project.import(godot)?;
    let check =
        |script: &str| godot.run(&project, Mode::Headless, &["--check-only", "--script", script]);
    scripts.iter().try_for_each(|script| check(script)?.require_clean())?;
    files::write(&control, b"extends Node\nvar untyped = 1\n")?;
    ensure!(
        !check("res://untyped.gd")?.faults().is_empty(),
        "the type check let an untyped script pass"
    );
    println!("PASS {} scripts are fully typed", scripts.len());
    Ok(())
}

/// Runs `tests/install/` in an empty project outside the checkout.
fn install_test(godot: &Godot, install: fn(&Path) -> Result<Project>, filter: &str) -> Result<Log> {
    let folder = tempfile::Builder::new().prefix("a new project ").tempdir()?;
    run_inside(godot, &install(folder.path())?, "install", filter)
}

fn demo_test(godot: &Godot, filter: &str) -> Result<Log> {
    let project = Project { folder: files::target().join("projects/demo") };
    files::mirror(&demo::prepare(godot)?.folder, &project.folder)?;
    // Tests need no types.
    let settings = project.folder.join("project.godot");
    files::write(
        &settings,
        std::fs::read_to_string(&settings)?.replace(STRICT_TYPES, "").as_bytes(),
    )?;
    run_inside(godot, &project, "demo", filter)
}

/// Adds one suite to a project that knows nothing of tests, and runs it.
fn run_inside(godot: &Godot, project: &Project, suite: &str, filter: &str) -> Result<Log> {
    for folder in ["tests/support", &format!("tests/{suite}")] {
        project.add(&files::root().join(folder), folder)?;
    }
    project.import(godot)?;
    godot.run(project, Mode::Drawn(RENDERERS[2]), &["--script", RUNNER, "--", suite, filter])
}
