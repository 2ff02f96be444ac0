//! `cargo xtask kinds`. The work is done by `rust/kinds`, which needs an optimized build.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::files;

const WEIGHTS: &str = "rust/core/src/surface/textured/classifier.bin";

#[derive(clap::Args)]
pub struct Options {
    /// Also fits the classifier to all the labels, and replaces the weights that the addon ships
    #[arg(long)]
    fit: bool,
    /// The folder of the models that tests/labels names [default: TIMEWORN_MODELS, or ../shared/models]
    #[arg(long)]
    models: Option<PathBuf>,
    /// A folder of tiling JPEG files for each kind [default: `textures`, beside the models]
    #[arg(long)]
    textures: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let named = options.models.clone().or(std::env::var_os("TIMEWORN_MODELS").map(PathBuf::from));
    let models = named.unwrap_or_else(|| files::root().join("../shared/models"));
    let textures = options.textures.clone().unwrap_or_else(|| models.join("../textures"));
    let mut command = files::cargo();
    command.args(["run", "--release", "--locked", "--quiet", "--package", "timeworn-kinds", "--"]);
    command.arg(files::root().join("tests/labels"));
    for (folder, option) in [(models, "--models"), (textures, "--textures")] {
        ensure!(folder.is_dir(), "{} is no folder. Pass {option}", folder.display());
        command.arg(folder.canonicalize().context("the folder can't be read")?);
    }
    files::run(command.args(options.fit.then(|| files::root().join(WEIGHTS))))
}
