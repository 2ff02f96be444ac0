//! `cargo xtask example`. The scripts in `scripts/example/` make the model.

use anyhow::Result;

use crate::godot::{Godot, Mode};
use crate::project::Project;
use crate::{addon, files};

pub fn run() -> Result<()> {
    let project = Project::scratch("example", "")?;
    project.add(&files::root().join("rust/xtask/scripts/example"), "example")?;
    let args = ["--script", "res://example/main.gd", "--", "res://farmhouse.scn"];
    Godot::find()?.run(&project, Mode::Headless, &args)?.require_clean()?;
    let out = files::root().join(addon::FOLDER).join("example/farmhouse.scn");
    files::copy(&project.folder.join("farmhouse.scn"), &out)?;
    println!("Wrote {}", out.display());
    Ok(())
}
