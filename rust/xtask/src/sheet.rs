//! `cargo xtask sheet`. `scripts/sheet.gd` does the drawing.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::godot::{Godot, Mode, RENDERERS};
use crate::project::Project;
use crate::{addon, files};

const MODELS: [&str; 6] = ["tscn", "scn", "glb", "gltf", "obj", "fbx"];
/// Files of these kinds name other files, within their first bytes.
const REFERRING: [&str; 9] =
    ["tscn", "tres", "glb", "gltf", "obj", "mtl", "fbx", "gdshader", "gdshaderinc"];
const SCANNED_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// A .tscn, .scn, .glb, .gltf, .obj or .fbx file
    model: PathBuf,
    /// The PNG to write [default: target/sheets/<model>.png]
    #[arg(long)]
    out: Option<PathBuf>,
    /// A column for each, from 0 to 1
    #[arg(long, value_delimiter = ',', default_value = "0,0.5,1")]
    ages: Vec<f32>,
    /// For miniatures
    #[arg(long, default_value_t = 1.0)]
    meters_per_unit: f32,
    #[arg(long, default_value = "temperate", value_parser = ["temperate", "wet", "dry", "cold"])]
    land: String,
    /// The camera's direction round the model, in degrees
    #[arg(long, default_value_t = 30.0, allow_negative_numbers = true)]
    turn: f32,
    /// Draws slates on the roof
    #[arg(long)]
    slates: bool,
    #[arg(long, default_value = RENDERERS[0], value_parser = RENDERERS)]
    renderer: String,
}

pub fn run(options: &Options) -> Result<()> {
    let model = dunce::canonicalize(&options.model)
        .with_context(|| format!("can't read {}", options.model.display()))?;
    ensure!(
        model.is_file() && has_extension(&model, &MODELS),
        "{} is no model. Pass a file that ends in one of {MODELS:?}",
        model.display()
    );
    let numbers = options.ages.iter().chain([&options.meters_per_unit, &options.turn]);
    ensure!(
        numbers.into_iter().all(|number| number.is_finite()),
        "a number is NaN or infinite. Pass plain numbers"
    );
    let named = files::target()
        .join("sheets")
        .join(model.file_name().unwrap_or_default())
        .with_extension("png");
    let out = std::path::absolute(options.out.as_ref().unwrap_or(&named))?;
    ensure!(
        has_extension(&out, &["png"]),
        "{} is no PNG. Pass a name that ends in .png",
        out.display()
    );
    std::fs::create_dir_all(out.parent().unwrap_or(&out))?;

    let godot = Godot::find()?;
    files::remove(&files::target().join("projects/sheet"))?;
    let project = Project::scratch("sheet", "")?;
    let inside = copy_model(&model, &project)?;
    project.add(&addon::build()?, addon::FOLDER)?;
    project.add(&files::root().join("rust/xtask/scripts"), "timeworn_sheet")?;
    // Someone else's model may well import with warnings.
    if let Err(error) = project.import(&godot) {
        eprintln!("{error:#}");
    }
    let job = serde_json::json!({
        "model": inside, "out": out.to_string_lossy(), "ages": options.ages, "land": options.land,
        "meters_per_unit": options.meters_per_unit, "turn": options.turn, "slates": options.slates,
    });
    files::write(&project.folder.join("timeworn_sheet/job.json"), job.to_string().as_bytes())?;
    let log = godot.run(
        &project,
        Mode::Drawn(&options.renderer),
        &["--script", "res://timeworn_sheet/sheet.gd"],
    )?;
    log.lines_after("NOTE ").for_each(|note| println!("{note}"));
    if log.lines_after("WROTE ").next().is_none() {
        log.require_clean()?;
        anyhow::bail!("Godot drew nothing");
    }
    println!("Wrote {}", out.display());
    Ok(())
}

/// Copies the model and the files that it names. Returns its path in the project.
fn copy_model(model: &Path, project: &Project) -> Result<String> {
    let own_project = model.ancestors().find(|folder| folder.join("project.godot").is_file());
    let needed = needed_files(model, own_project);
    let mut folders = own_project.unwrap_or(model.parent().unwrap_or(model)).ancestors();
    let base = folders
        .find(|folder| needed.iter().all(|file| file.starts_with(folder)))
        .context("the model's files lie on several drives")?;
    for file in &needed {
        files::copy(file, &project.folder.join(file.strip_prefix(base)?))?;
    }
    Ok(format!("res://{}", model.strip_prefix(base)?.to_string_lossy().replace('\\', "/")))
}

/// Any text in a file that is the name of another counts, which serves every format alike.
fn needed_files(model: &Path, project: Option<&Path>) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from([model.to_owned()]);
    let mut unread = vec![model.to_owned()];
    while let Some(file) = unread.pop() {
        let mut bytes = Vec::new();
        if has_extension(&file, &REFERRING) {
            let _ = std::fs::File::open(&file)
                .map(|file| file.take(SCANNED_BYTES).read_to_end(&mut bytes));
        }
        let text = String::from_utf8_lossy(&bytes);
        let pieces =
            text.split(|c: char| c == '"' || c.is_control()).filter(|piece| piece.len() < 260);
        let names = pieces
            .flat_map(|piece| [Some(piece), piece.trim().split_once(' ').map(|(_, rest)| rest)])
            .flatten();
        for name in names.filter(|name| {
            name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
        }) {
            let path = match name.strip_prefix("res://") {
                Some(rest) => project.or(model.parent()).map(|folder| folder.join(rest)),
                None => file.parent().map(|folder| folder.join(name.replace("%20", " "))),
            };
            let path =
                path.and_then(|path| dunce::canonicalize(path).ok()).filter(|path| path.is_file());
            unread.extend(path.filter(|path| found.insert(path.clone())));
        }
    }
    found
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_model_names_is_needed() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = dunce::canonicalize(temporary.path()).unwrap();
        let needed = [
            (
                "a/house.tscn",
                "[ext_resource path=\"wall.gltf\"]\n[ext_resource path=\"res://b/door.obj\"]",
            ),
            ("a/wall.gltf", r#"{"uri": "../b/old%20brick.png", "name": "house.tscn"}"#),
            ("b/door.mtl", ""),
            ("b/door.obj", "mtllib door.mtl\r\nv 0.5 1.5 2"),
            ("b/old brick.png", ""),
        ];
        for (name, text) in needed.iter().chain(&[("a/other.png", "")]) {
            files::write(&folder.join(name), text.as_bytes()).unwrap();
        }
        let found = needed_files(&folder.join(needed[0].0), Some(&folder));
        assert_eq!(found, needed.map(|(name, _)| folder.join(name)).into());
    }
}
