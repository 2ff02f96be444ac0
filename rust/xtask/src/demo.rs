//! `cargo xtask demo`.

use anyhow::Result;

use crate::godot::{Godot, Mode, RENDERERS, has_display};
use crate::project::Project;
use crate::{addon, files};

#[derive(clap::Args)]
pub struct Options {
    /// Writes the pictures to target/pictures even if there is a display
    #[arg(long)]
    pictures: bool,
}

/// The demo's project, ready to run.
pub fn prepare(godot: &Godot) -> Result<Project> {
    let project = Project { folder: files::root().join("godot_project") };
    project.add(&addon::build()?, addon::FOLDER)?;
    project.import(godot)?;
    Ok(project)
}

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let project = prepare(&godot)?;
    if has_display() && !options.pictures {
        return godot.open(&project);
    }
    let folder = files::target().join("pictures");
    std::fs::create_dir_all(&folder)?;
    let args = ["--script", "res://pictures.gd", "--", &folder.to_string_lossy()];
    let log = godot.run(&project, Mode::Drawn(RENDERERS[0]), &args)?;
    log.lines_after("WROTE ").for_each(|path| println!("Wrote {path}"));
    log.require_clean()
}
