//! `cargo xtask export`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{LANDS, has_extension, models, prepare, run_script};

#[derive(clap::Args)]
pub struct Options {
    /// A .tscn, .scn, .glb, .gltf, .obj or .fbx file
    model: PathBuf,
    /// The .glb or .gltf to write
    out: PathBuf,
    /// From 0 to 1
    #[arg(long, default_value_t = 0.6, value_parser = parse_share)]
    age: f64,
    #[arg(long, default_value = "temperate", value_parser = LANDS)]
    land: String,
    /// Picks the flakes, the vines and the ruin
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..2048))]
    seed: u16,
    /// From 0 to 1
    #[arg(long, default_value_t = 0.0, value_parser = parse_share)]
    snow: f64,
    /// From 0 to 1
    #[arg(long, default_value_t = 0.0, value_parser = parse_share)]
    burn: f64,
    /// [default: what the building suggests]
    #[arg(long, value_parser = models::parse_scale)]
    meters_per_unit: Option<f64>,
    /// Texels a meter [default: the building's]
    #[arg(long, value_parser = clap::value_parser!(u16).range(4..=512))]
    density: Option<u16>,
    /// Leaves the vines out
    #[arg(long)]
    no_vines: bool,
    /// Replaces the file if it is there
    #[arg(long)]
    overwrite: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let out = std::path::absolute(&options.out)?;
    let shown = out.display();
    ensure!(
        has_extension(&out, &["glb", "gltf"]),
        "{shown} is no glTF file. End it in .glb or .gltf"
    );
    ensure!(
        options.overwrite || !out.exists(),
        "{shown} exists. Pick another name, or pass --overwrite"
    );
    ensure!(!options.model.is_dir(), "{} is a folder. Pass one model", options.model.display());
    let models = models::list(std::slice::from_ref(&options.model))?;
    ensure!(
        dunce::canonicalize(&out).ok().as_ref() != Some(&models[0].file),
        "{shown} is the model itself. Pick another name"
    );
    out.parent().map(std::fs::create_dir_all).transpose()?;
    let (godot, project, paths) = prepare(&models)?;
    let job = serde_json::json!({
        "path": paths[0], "out": out.to_string_lossy(), "overwrite": options.overwrite,
        "meters_per_unit": models[0].meters_per_unit.or(options.meters_per_unit),
        "age": options.age, "snow": options.snow, "density": options.density, "vines": !options.no_vines,
        "look": {"land": options.land, "seed": options.seed, "burn": options.burn},
    });
    let written = run_script((&godot, &project), "export.gd", &job, "gl_compatibility")?;
    ensure!(written == 1, "nothing was exported");
    Ok(())
}

fn parse_share(text: &str) -> Result<f64> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.with_context(|| format!("{text:?} is out of range. Pass a number from 0 to 1"))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::{Task, files};

    #[test]
    fn what_would_lose_a_file_is_refused_before_any_work() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
        for name in ["hut.glb", "old.glb"] {
            files::write(at(name).as_ref(), b"mine").unwrap();
        }
        let error = |out: &str, more: &str| match Task::try_parse_from([
            "xtask",
            "export",
            &at("hut.glb"),
            &at(out),
            more,
        ]) {
            Ok(Task::Export(options)) => run(&options).unwrap_err().to_string(),
            other => other.err().unwrap().to_string(),
        };
        assert!(error("old.glb", "--no-vines").contains("--overwrite"));
        assert!(error("hut.glb", "--overwrite").contains("the model itself"));
        assert!(error("new.obj", "--overwrite").contains(".glb or .gltf"));
        assert!(error("new.glb", "--age=NaN").contains("from 0 to 1"));
    }
}
