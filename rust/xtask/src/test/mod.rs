//! `cargo xtask test`. The engine tests themselves are in `tests/`.

mod tally;
mod windows;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use tally::Tally;

use crate::godot::{Godot, Log, Mode, RENDERERS};
use crate::project::Project;
use crate::{addon, demo, files, film, install};

pub const RUNNER: &str = "res://tests/support/main.gd";
const EDITOR_PLUGIN: &str =
    "[editor_plugins]\n\nenabled=PackedStringArray(\"res://tests/support/plugin.cfg\")\n";
/// Or the editor would import a texture again in mid-test, when it is first drawn.
const IMPORT_ONCE: &str = "[importer_defaults]\n\ntexture={\"detect_3d/compress_to\": 0, \
                           \"compress/normal_map\": 2, \"roughness/mode\": 1}\n";
/// Forward+ and Mobile take ten seconds a shader in software, so without `--thorough` they draw each kind once.
const VULKAN_SAMPLE: &str =
    "routes.,own_shaders.,vines.lands,grass.blades_have,town.a_batched,assembly.normals";
const PHYSICS_ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];
const STRICT_TYPES: &str = "[debug]\n\ngdscript/warnings/untyped_declaration=2\n";

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the tests whose file or name contains this
    #[arg(default_value = "")]
    filter: String,
    /// Runs only these suites
    #[arg(long, value_delimiter = ',')]
    suite: Vec<Suite>,
    /// Adds what is slow and rarely breaks, and draws everything on every renderer
    #[arg(long)]
    thorough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Suite {
    Rust,
    Types,
    Headless,
    Physics,
    ForwardPlus,
    Mobile,
    Compatibility,
    Optimized,
    Editor,
    Shipped,
    Install,
    Demo,
    Film,
    Windows,
}

/// Two of about equal length, which run side by side: a suite mostly waits for one shader to compile.
/// Those that share a project or run Cargo are in the same one.
const LANES: [&[Suite]; 2] = {
    use Suite::*;
    [
        &[ForwardPlus, Mobile, Compatibility, Optimized, Shipped],
        &[Rust, Types, Headless, Physics, Editor, Install, Demo, Film, Windows],
    ]
};

/// The project that holds the tests, ready to run.
pub fn prepare(godot: &Godot) -> Result<Project> {
    let project = Project::scratch("tests", &[EDITOR_PLUGIN, IMPORT_ONCE].concat())?;
    project.add(&addon::build()?, addon::FOLDER)?;
    project.add(&files::root().join("tests"), "tests")?;
    // These preload the demo's scripts, and the editor parses every script that it finds.
    files::remove(&project.folder.join("tests/demo"))?;
    let docs = files::root().join("docs");
    for page in files::list(&docs)?.iter().filter(|file| file.extension() == Some("md".as_ref())) {
        files::copy(&docs.join(page), &project.folder.join("manual").join(page))?;
    }
    project.add_models()?;
    for left_over in ["scratch", "override.cfg", ".godot/shader_cache"] {
        files::remove(&project.folder.join(left_over))?;
    }
    // Or the editor would open the scenes of the last run's tests.
    files::write(&project.folder.join(".godot/editor/editor_layout.cfg"), b"")?;
    project.import(godot)?;
    Ok(project)
}

/// Whether the runner would choose a test in this folder of `tests/`. An editor that has nothing to run quits
/// while it still reads the scripts' documentation, and may crash.
pub fn has_match(suite: &str, filter: &str) -> Result<bool> {
    let folder = files::root().join("tests").join(suite);
    for file in files::list(&folder)?.iter().filter(|file| file.extension() == Some("gd".as_ref()))
    {
        let script = std::fs::read_to_string(folder.join(file))?;
        let names =
            script.lines().filter_map(|line| line.strip_prefix("func test_")?.split('(').next());
        let mut titles = names.map(|name| format!("{}.{name}", file.with_extension("").display()));
        if titles.any(|title| filter.split(',').any(|part| title.contains(part))) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let project = prepare(&godot)?;
    let is_wanted = |suite: &Suite| options.suite.is_empty() || options.suite.contains(suite);
    let [first, second] =
        LANES.map(|lane| lane.iter().copied().filter(is_wanted).collect::<Vec<_>>());
    let run_lane = |suites: &[Suite], godot: &Godot, project: &Project| -> Tally {
        suites.iter().map(|suite| suite.run(godot, project, options)).sum()
    };
    let tally = if first.is_empty() || second.is_empty() {
        run_lane(&[first, second].concat(), &godot, &project)
    } else {
        let copy = project.copy_as("tests-2")?;
        let other = godot.second();
        std::thread::scope(|scope| {
            let second = scope.spawn(|| run_lane(&second, &other, &copy));
            let first = run_lane(&first, &godot, &project);
            second.join().map(|second| [first, second].into_iter().sum())
        })
        .map_err(|_| anyhow!("a suite panicked"))?
    };
    println!("{} passed, {} failed, {} skipped", tally.passed, tally.failed, tally.skipped);
    ensure!(tally.failed == 0, "tests failed");
    ensure!(tally.passed + tally.skipped > 0, "no test matches {:?}", options.filter);
    Ok(())
}

impl Suite {
    /// Prints its report in one piece.
    fn run(self, godot: &Godot, project: &Project, options: &Options) -> Tally {
        let (mut godot, filter) = (godot.clone(), options.filter.as_str());
        // In software, these take minutes to compile the real models' materials.
        if matches!(self, Suite::ForwardPlus | Suite::Mobile) && !options.thorough {
            godot.env.push(("TIMEWORN_SLOW_RENDERER", "1".into()));
        }
        godot.env.extend(options.thorough.then(|| ("TIMEWORN_THOROUGH", "1".into())));
        // It doubles the time that a shader takes to compile.
        godot.optimizes_shaders = self == Suite::Optimized;
        let godot = &godot;
        let script =
            |mode, folder| godot.run(project, mode, &["--script", RUNNER, "--", folder, filter]);
        let [forward_plus, mobile, compatibility] = RENDERERS.map(Mode::Drawn);
        let (start, mut tally) = (Instant::now(), Tally::default());
        match self {
            Suite::Rust => tally.add_check(rust_tests(options)),
            Suite::Types => tally.add_check(check_types(godot)),
            Suite::Film if options.thorough && "film".contains(filter) => {
                tally.add_check(film::check(godot))
            }
            Suite::Windows if options.suite.contains(&self) => tally.add_check(windows::check()),
            Suite::Film | Suite::Windows => {}
            Suite::Headless => tally.add_run(script(Mode::Headless, "headless")),
            Suite::Physics => {
                for engine in PHYSICS_ENGINES {
                    let settings = format!("[physics]\n\n3d/physics_engine=\"{engine}\"\n");
                    let file = project.folder.join("override.cfg");
                    let written = files::write(&file, settings.as_bytes());
                    let log = written.and_then(|()| script(Mode::Headless, "physics"));
                    tally.add_run(files::remove(&file).and(log));
                }
            }
            Suite::ForwardPlus | Suite::Mobile => {
                let mode = if self == Suite::Mobile { mobile } else { forward_plus };
                let is_sampled = filter.is_empty() && !options.thorough;
                let filter = if is_sampled { VULKAN_SAMPLE } else { filter };
                tally.add_run(godot.run(
                    project,
                    mode,
                    &["--script", RUNNER, "--", "drawn", filter],
                ));
            }
            Suite::Compatibility => tally.add_run(script(compatibility, "drawn")),
            Suite::Optimized => {
                [forward_plus, mobile, compatibility]
                    .into_iter()
                    .for_each(|mode| tally.add_run(script(mode, "optimized")));
            }
            Suite::Shipped => tally.add_run(script(compatibility, "shipped")),
            Suite::Editor if matches!(has_match("editor", filter), Ok(false)) => {}
            Suite::Editor => {
                let args = ["--editor", "--", "editor", filter];
                // The editor would read the broken files that other suites' tests have left.
                let cleared = files::remove(&project.folder.join("scratch"));
                tally.add_run(cleared.and_then(|()| godot.run(project, compatibility, &args)));
            }
            Suite::Install => {
                if options.thorough && "clone".contains(filter) {
                    tally.add_run(install_test(godot, install::from_clone, "first_steps"));
                }
                tally.add_run(install_test(godot, install::from_zip, filter));
            }
            Suite::Demo => {
                tally.add_run(demo_test(godot, filter));
                if options.thorough && "pictures".contains(filter) {
                    tally.add_check(demo::check(godot, &demo_project()));
                }
            }
        }
        print!("== {self:?} ({} s)\n{}", start.elapsed().as_secs(), tally.report);
        tally
    }
}

/// In the release profile, so that they share the library's dependencies and its core.
fn rust_tests(Options { filter, thorough, .. }: &Options) -> Result<()> {
    let test = ["test", "--locked", "--quiet", "--package"];
    let mut command = files::cargo();
    command.args(test).args(["timeworn-core", "--package", "timeworn", "--release"]);
    let mut settings = vec!["timeworn.opt-level=0"];
    if *thorough {
        command.args(["--package", "timeworn-kinds"]);
        settings
            .extend(["timeworn-core.overflow-checks=true", "timeworn-core.debug-assertions=true"]);
    }
    command
        .args(settings.iter().map(|setting| format!("--config=profile.release.package.{setting}")));
    files::run(command.args(["--", filter]))?;
    files::run(files::cargo().args(test).args(["xtask", "--", filter]))
}

/// Loads every script outside `tests/` with untyped declarations as errors.
fn check_types(godot: &Godot) -> Result<()> {
    let project = Project::scratch("types", STRICT_TYPES)?;
    project.add(&files::root().join(addon::FOLDER), addon::FOLDER)?;
    let mut scripts = Vec::new();
    // A second copy of one of the addon's scripts would hide its class.
    for (source, place) in [("godot_project", ""), ("rust/xtask/scripts", ""), ("addons", "addons")]
    {
        let folder = files::root().join(source);
        for file in files::list(&folder)?
            .into_iter()
            .filter(|file| file.extension().is_some_and(|end| end == "gd" || end == "gdshader"))
        {
            let copy = Path::new(place).join(&file);
            files::copy(&folder.join(&file), &project.folder.join(&copy))?;
            let path = format!("res://{}", copy.to_string_lossy().replace('\\', "/"));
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
    Ok(())
}

/// Runs `tests/install/` in an empty project outside the checkout.
fn install_test(godot: &Godot, install: fn(&Path) -> Result<Project>, filter: &str) -> Result<Log> {
    let folder = tempfile::Builder::new().prefix("a new project ").tempdir()?;
    run_inside(godot, &install(folder.path())?, "install", filter)
}

fn demo_project() -> Project {
    Project { folder: files::target().join("projects/demo") }
}

fn demo_test(godot: &Godot, filter: &str) -> Result<Log> {
    let project = demo_project();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_matches_by_file_and_name() {
        let filters = ["", "first_picture.over", "nothing,finished_one", "nothing"];
        assert_eq!(
            filters.map(|own| has_match("bench/editor", own).unwrap()),
            [true, true, true, false]
        );
    }

    #[test]
    fn every_suite_is_in_one_lane() {
        for suite in Suite::value_variants() {
            assert_eq!(
                LANES.concat().iter().filter(|other| *other == suite).count(),
                1,
                "{suite:?}"
            );
        }
    }
}
