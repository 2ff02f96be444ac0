//! `cargo xtask bench`. The benchmarks themselves are in `tests/bench/`.

use anyhow::Result;

use crate::godot::{Godot, Mode, RENDERERS};
use crate::test;

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the benchmarks whose name contains this
    #[arg(default_value = "")]
    filter: String,
}

pub fn run(options: &Options) -> Result<()> {
    let mut godot = Godot::find()?;
    // The figures are stated for two threads.
    godot.env.push(("RAYON_NUM_THREADS", "2"));
    let project = test::prepare(&godot)?;
    let drawn = RENDERERS.map(|renderer| ("bench/drawn", Mode::Drawn(renderer)));
    for (suite, mode) in [("bench/headless", Mode::Headless)].into_iter().chain(drawn) {
        let log =
            godot.run(&project, mode, &["--script", test::RUNNER, "--", suite, &options.filter])?;
        log.lines_after("FIGURE ").for_each(|figure| println!("{figure}"));
        log.lines_after("SKIP ").for_each(|why| println!("Skipped {why}"));
        log.lines_after("FAIL ").for_each(|why| println!("Failed {why}"));
        log.require_clean()?;
    }
    Ok(())
}
