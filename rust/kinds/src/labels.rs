//! Reads `tests/labels/`: points on real models, each with its kind. They are model-labelled.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::model::{Material, Model};
use timeworn_core::surface::Kind;

use crate::examples::Example;
use crate::glb;

/// Each model is fitted at these scales and in these tints, so that the trees learn neither by heart.
const VARIANTS: [(f32, [f32; 3]); 5] = [
    (1.0, [1.0; 3]),
    (0.78, [1.0, 0.9, 0.8]),
    (1.28, [0.75, 0.78, 0.82]),
    (0.9, [1.2; 3]),
    (1.12, [0.9, 1.05, 1.1]),
];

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
        let of_variant = |(scale, tint): (f32, [f32; 3])| {
            let model = self.model.clone().moved(Affine3A::from_scale(Vec3::splat(scale)));
            let points: Vec<_> = points.iter().map(|&(kind, at)| (kind, at * scale)).collect();
            Example::spread_from(&tinted(model, tint.into()), &points)
        };
        VARIANTS.into_iter().flat_map(of_variant).collect()
    }
}

/// Pieces that shared a material still do.
fn tinted(mut model: Model, tint: Vec3) -> Model {
    let mut copies = HashMap::new();
    for material in model.pieces.iter_mut().flat_map(|piece| &mut piece.materials) {
        // The original is kept, so that no copy gets its address.
        let (_, copy) = copies.entry(Arc::as_ptr(material)).or_insert_with(|| {
            let copy = Material { color: material.color * tint, ..Material::clone(material) };
            (material.clone(), Arc::new(copy))
        });
        *material = copy.clone();
    }
    model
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
