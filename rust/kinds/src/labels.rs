//! Reads `tests/labels/`: points on real models, each with its kind. They are model-labelled.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use timeworn_core::glam::Vec3;
use timeworn_core::model::Model;
use timeworn_core::surface::Kind;

use crate::examples::Example;
use crate::glb;

/// Positions are in the model's own units.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    file: String,
    author: String,
    meters_per_unit: f32,
    random: Vec<(String, Vec3)>,
    windows: Vec<Vec3>,
    doors: Vec<Vec3>,
    /// Picked for rare kinds, so they are never scored.
    fit_only: Vec<(String, Vec3)>,
}

/// A model and its points, in meters.
pub struct Labelled {
    pub name: String,
    pub author: String,
    pub model: Model,
    pub meters_per_unit: f32,
    pub random: Vec<(Kind, Vec3)>,
    pub windows: Vec<Vec3>,
    pub doors: Vec<Vec3>,
    fit_only: Vec<(Kind, Vec3)>,
}

impl Labelled {
    pub fn all_in(labels: &Path, models: &Path) -> Result<Vec<Labelled>> {
        let read = |path: &Path| {
            Labelled::read(path, models).with_context(|| format!("in {}", path.display()))
        };
        let all: Vec<Labelled> =
            files_in(labels, "json")?.iter().map(|path| read(path)).collect::<Result<_>>()?;
        ensure!(!all.is_empty(), "{} has no labels", labels.display());
        Ok(all)
    }

    fn read(path: &Path, models: &Path) -> Result<Labelled> {
        let file: File = serde_json::from_slice(&std::fs::read(path)?)?;
        let meters = file.meters_per_unit;
        let with_kinds = |points: &[(String, Vec3)]| {
            points
                .iter()
                .map(|(name, point)| Ok((kind_named(name)?, *point * meters)))
                .collect::<Result<Vec<_>>>()
        };
        let scaled = |points: &[Vec3]| points.iter().map(|point| *point * meters).collect();
        Ok(Labelled {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            model: glb::read(&models.join(&file.file), meters)?,
            meters_per_unit: meters,
            random: with_kinds(&file.random)?,
            windows: scaled(&file.windows),
            doors: scaled(&file.doors),
            fit_only: with_kinds(&file.fit_only)?,
            author: file.author,
        })
    }

    pub fn examples(&self) -> Vec<Example> {
        let windows = self.windows.iter().map(|&point| (Kind::Glass, point));
        let points: Vec<_> =
            self.random.iter().chain(&self.fit_only).copied().chain(windows).collect();
        Example::spread_from(&self.model, &points)
    }
}

fn kind_named(name: &str) -> Result<Kind> {
    let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name);
    kind.ok_or_else(|| anyhow!("{name:?} is no kind. Use one of {:?}", Kind::ALL.map(Kind::name)))
}

/// In the order of their names.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<std::path::PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("can't read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    Ok(paths)
}
