//! `cargo xtask bench`. The benchmarks themselves are in `tests/bench/`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{Godot, Hung, Mode, RENDERERS};
use crate::{addon, test};

/// The engine's `lightmap_unwrap`, which is a baseline, now and then deadlocks as it ends its threads.
const ATTEMPTS: usize = 4;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the benchmarks whose name contains this
    #[arg(default_value = "")]
    filter: String,
    /// Another build's `addons/timeworn` folder, such as the last release's, to compare bakes with
    #[arg(long)]
    against: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut godot = Godot::find()?;
    // The figures are stated for two threads.
    godot.env.push(("RAYON_NUM_THREADS", "2".into()));
    if let Ok(blender) = which::which(std::env::var_os("BLENDER_BIN").unwrap_or("blender".into())) {
        godot.env.push(("BLENDER_BIN", blender.into()));
    }
    let project = test::prepare(&godot)?;
    if let Some(other) = &options.against {
        ensure!(
            other.join("timeworn.gdextension").is_file(),
            "{} is not the addon's folder",
            other.display()
        );
        let copy = project.copy_as("tests-other")?;
        copy.add(other, addon::FOLDER)?;
        godot.env.push(("TIMEWORN_OTHER_PROJECT", copy.folder.into()));
    }
    let usual_patience = godot.patience;
    let drawn = RENDERERS.map(|renderer| ("bench/drawn", Mode::Drawn(renderer)));
    let editor = ("bench/editor", Mode::Drawn(RENDERERS[2]));
    for (suite, mode) in [("bench/headless", Mode::Headless), editor].into_iter().chain(drawn) {
        if !test::has_match(suite, &options.filter)? {
            continue;
        }
        // A drawn one may compile shaders for longer than that.
        godot.patience = if matches!(mode, Mode::Headless) { PATIENCE } else { usual_patience };
        let start: &[&str] =
            if suite == editor.0 { &["--editor"] } else { &["--script", test::RUNNER] };
        let attempt =
            || godot.run(&project, mode, &[start, &["--", suite, &options.filter]].concat());
        let ended = |outcome: &Result<_>| !outcome.as_ref().is_err_and(anyhow::Error::is::<Hung>);
        let log = (1..ATTEMPTS).map(|_| attempt()).find(ended).unwrap_or_else(attempt)?;
        log.lines_after("FIGURE ").for_each(|figure| println!("{figure}"));
        log.lines_after("SKIP ").for_each(|why| println!("Skipped {why}"));
        log.lines_after("FAIL ").for_each(|why| println!("Failed {why}"));
        log.require_clean()?;
    }
    Ok(())
}
