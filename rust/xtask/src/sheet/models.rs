//! Turns the command line's files and folders into models, each with its scale and its PNG.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::has_extension;
use crate::files;

const EXTENSIONS: [&str; 6] = ["tscn", "scn", "glb", "gltf", "obj", "fbx"];

pub struct Model {
    pub file: PathBuf,
    pub meters_per_unit: Option<f64>,
}

/// A model that is named twice is listed once, with the last scale that it was given.
pub fn list(arguments: &[PathBuf]) -> Result<Vec<Model>> {
    let mut models: Vec<Model> = Vec::new();
    for argument in arguments {
        let (path, meters_per_unit) = split_scale(argument)?;
        for file in files_at(path)? {
            match models.iter_mut().find(|known| known.file == file) {
                Some(known) => known.meters_per_unit = meters_per_unit.or(known.meters_per_unit),
                None => models.push(Model { file, meters_per_unit }),
            }
        }
    }
    Ok(models)
}

pub fn parse_scale(text: &str) -> Result<f64> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.with_context(|| format!("{text:?} is no scale. Pass meters per unit, above 0"))
}

/// Where each model's sheet goes. `out` is a folder, or one model's PNG.
pub fn sheets(models: &[Model], out: Option<&Path>) -> Result<Vec<PathBuf>> {
    let out = std::path::absolute(out.unwrap_or(&files::target().join("sheets")))?;
    if has_extension(&out, &["png"]) {
        ensure!(models.len() == 1, "several models don't fit one PNG. Pass a folder to --out");
        return Ok(vec![out]);
    }
    ensure!(
        out.is_dir() || (!out.exists() && out.extension().is_none()),
        "{} is no PNG and no folder. Pass a name that ends in .png, or a folder",
        out.display()
    );
    let mut sheets = Vec::new();
    for model in models {
        let stem = model.file.file_stem().unwrap_or_default().to_string_lossy();
        let mut sheet = out.join(format!("{stem}.png"));
        let mut number = 1;
        while sheets.contains(&sheet) {
            number += 1;
            sheet = out.join(format!("{stem}-{number}.png"));
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn split_scale(argument: &Path) -> Result<(&Path, Option<f64>)> {
    match argument.to_str().and_then(|text| text.rsplit_once('=')) {
        Some((path, scale)) if !argument.exists() => {
            Ok((Path::new(path), Some(parse_scale(scale)?)))
        }
        _ => Ok((argument, None)),
    }
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let path =
        dunce::canonicalize(path).with_context(|| format!("can't read {}", path.display()))?;
    let mut found = match path.is_dir() {
        true => std::fs::read_dir(&path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?,
        false => vec![path.clone()],
    };
    found.retain(|file| file.is_file() && has_extension(file, &EXTENSIONS));
    found.sort();
    ensure!(
        !found.is_empty(),
        "{} is no model and holds none. Pass a file that ends in one of {EXTENSIONS:?}",
        path.display()
    );
    Ok(found.iter().map(dunce::canonicalize).collect::<Result<_, _>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_model_of_a_folder_has_its_own_scale_and_sheet() {
        let temporary = tempfile::tempdir().unwrap();
        let at = |name: &str| temporary.path().join(name);
        for name in ["a/hut.glb", "a/hut.obj", "a/hut.png", "a/x=y.glb"] {
            files::write(&at(name), b"").unwrap();
        }
        let models = list(&["a/hut.obj=0.01", "a", "a/x=y.glb"].map(at)).unwrap();
        let scales: Vec<_> = models.iter().map(|model| model.meters_per_unit).collect();
        assert_eq!(scales, [Some(0.01), None, None]);
        let wanted = ["b/hut.png", "b/hut-2.png", "b/x=y.png"].map(at);
        assert_eq!(sheets(&models, Some(&at("b"))).unwrap(), wanted);

        assert!(sheets(&models, Some(&at("all.png"))).is_err());
        assert!(sheets(&models[..1], Some(&at("hut.jpg"))).is_err());
        for bad in ["a/hut.glb=0", "a/hut.glb=NaN", "a/hut.png", "a/none.glb", ""] {
            assert!(list(&[at(bad)]).is_err(), "{bad}");
        }
    }
}
