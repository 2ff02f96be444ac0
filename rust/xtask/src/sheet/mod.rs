//! `cargo xtask sheet` and `export`, which age models with no project. The scripts in `scripts/sheet/` do the drawing.

mod copies;
pub mod export;
mod models;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use models::Model;

use crate::godot::{Godot, Mode, RENDERERS};
use crate::project::Project;
use crate::{addon, files};

const LANDS: [&str; 4] = ["temperate", "wet", "dry", "cold"];

#[derive(clap::Args)]
pub struct Options {
    /// .tscn, .scn, .glb, .gltf, .obj or .fbx files, or folders of them. PATH=0.01 gives one its own
    /// meters per unit, also if it is in a folder that is named
    #[arg(required = true)]
    models: Vec<PathBuf>,
    /// The folder to write to, or one model's PNG [default: target/sheets]
    #[arg(long)]
    out: Option<PathBuf>,
    /// A column for each, from 0 to 1, seen from above, from the street and from inside [default: nine
    /// views at 0, 0.5, 0.6 and 1]
    #[arg(long, value_delimiter = ',')]
    ages: Vec<f64>,
    /// For the models that are given none of their own [default: what the building suggests]
    #[arg(long, value_parser = models::parse_scale)]
    meters_per_unit: Option<f64>,
    #[arg(long, default_value = "temperate", value_parser = LANDS)]
    land: String,
    /// The cameras' direction round the model, in degrees [default: 30 past the side with the most
    /// windows and doors]
    #[arg(long, allow_negative_numbers = true)]
    turn: Option<f64>,
    /// From 0 to 1, under a gray sky
    #[arg(long, default_value_t = 0.0)]
    rain: f64,
    /// From 0 to 1
    #[arg(long, default_value_t = 0.0)]
    snow: f64,
    /// From 0 to 1
    #[arg(long, default_value_t = 0.0)]
    burn: f64,
    /// Draws slates on the roof
    #[arg(long)]
    slates: bool,
    /// Leaves the vines out
    #[arg(long)]
    no_vines: bool,
    /// Colors each surface by what it was taken for, and leaves the vines out
    #[arg(long)]
    surfaces: bool,
    #[arg(long, default_value = "gl_compatibility", value_parser = RENDERERS)]
    renderer: String,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(
        options
            .ages
            .iter()
            .chain(&options.turn)
            .chain([&options.rain, &options.snow, &options.burn])
            .all(|number| number.is_finite()),
        "a number is NaN or infinite. Pass plain numbers"
    );
    let models = models::list(&options.models)?;
    let sheets = models::sheets(&models, options.out.as_deref())?;
    sheets.iter().filter_map(|sheet| sheet.parent()).try_for_each(std::fs::create_dir_all)?;

    let (godot, project, paths) = prepare(&models)?;
    let entries = models.iter().zip(&paths).zip(&sheets).map(|((model, path), sheet)| {
        serde_json::json!({
            "title": model.file.to_string_lossy(), "path": path, "out": sheet.to_string_lossy(),
            "meters_per_unit": model.meters_per_unit.or(options.meters_per_unit),
        })
    });
    let job = serde_json::json!({
        "models": entries.collect::<Vec<_>>(), "ages": options.ages, "land": options.land,
        "turn": options.turn, "slates": options.slates, "surfaces": options.surfaces,
        "rain": options.rain, "snow": options.snow, "burn": options.burn,
        "vines": !options.no_vines && !options.surfaces,
    });
    let written = run_script((&godot, &project), "main.gd", &job, &options.renderer)?;
    ensure!(written == models.len(), "Godot drew {written} of {} models", models.len());
    Ok(())
}

/// A project with the addon, the scripts and the models, and each model's path in it.
fn prepare(models: &[Model]) -> Result<(Godot, Project, Vec<String>)> {
    let godot = Godot::find()?;
    let project = Project::scratch("sheet", "")?;
    let paths = copies::copy_models(models, &project.folder)?;
    project.add(&addon::build()?, addon::FOLDER)?;
    project.add(&files::root().join("rust/xtask/scripts/sheet"), "timeworn_sheet")?;
    // Someone else's model may well import with warnings.
    if let Err(error) = project.import(&godot) {
        eprintln!("{error:#}");
    }
    Ok((godot, project, paths))
}

/// Returns how many files it wrote.
fn run_script(
    (godot, project): (&Godot, &Project),
    script: &str,
    job: &serde_json::Value,
    renderer: &str,
) -> Result<usize> {
    files::write(&project.folder.join("timeworn_sheet/job.json"), job.to_string().as_bytes())?;
    let script = format!("res://timeworn_sheet/{script}");
    let log = godot.run(project, Mode::Drawn(renderer), &["--script", &script])?;
    log.lines_after("NOTE ").for_each(|note| println!("{note}"));
    // A shader that doesn't compile still leaves a picture, which must not pass for the real one.
    if let Err(error) = log.require_clean() {
        eprintln!("{error:#}");
    }
    Ok(log.lines_after("WROTE ").count())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}
