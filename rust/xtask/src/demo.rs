//! `cargo xtask demo`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::godot::{Godot, Log, Mode, RENDERERS, has_display};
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
    let log = draw(&godot, &project, RENDERERS[0], &files::target().join("pictures"), 1)?;
    log.lines_after("WROTE ").for_each(|path| println!("Wrote {path}"));
    log.require_clean()
}

/// Tiny pictures, and whether the manual has each of them.
pub fn check(godot: &Godot, project: &Project) -> Result<()> {
    let folder = project.folder.join("pictures");
    files::remove(&folder)?;
    draw(godot, project, RENDERERS[2], &folder, 10)?.require_clean()?;
    let (drawn, shown) = (files::list(&folder)?, files::list(&files::root().join("docs/images"))?);
    ensure!(!drawn.is_empty() && drawn.iter().all(|own| shown.contains(own)), "it drew {drawn:?}");
    println!("PASS the demo draws the manual's pictures");
    Ok(())
}

fn draw(
    godot: &Godot,
    project: &Project,
    renderer: &str,
    folder: &Path,
    divisor: u32,
) -> Result<Log> {
    std::fs::create_dir_all(folder)?;
    let (folder, divisor) = (folder.to_string_lossy(), divisor.to_string());
    godot.run(
        project,
        Mode::Drawn(renderer),
        &["--script", "res://pictures.gd", "--", &folder, &divisor],
    )
}
