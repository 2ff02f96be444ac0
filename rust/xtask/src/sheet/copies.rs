//! Copies models into the project that draws them, with the files that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::has_extension;
use super::models::Model;
use crate::files;

/// Holds a folder for each model that is no scene. It stays between runs, so that each is imported once.
const IMPORTED: &str = "timeworn_models";
const KEPT: [&str; 4] = [IMPORTED, ".godot", "addons", "project.godot"];
/// Files of these kinds name other files, within their first bytes.
const REFERRING: [&str; 9] =
    ["tscn", "tres", "glb", "gltf", "obj", "mtl", "fbx", "gdshader", "gdshaderinc"];
const SCANNED_BYTES: u64 = 16 << 20;

/// Returns each model's path in the project.
pub fn copy_models(models: &[Model], project: &Path) -> Result<Vec<String>> {
    remove_earlier_scenes(project)?;
    let mut sources = BTreeMap::new();
    models.iter().map(|model| copy_model(&model.file, project, &mut sources)).collect()
}

fn remove_earlier_scenes(project: &Path) -> Result<()> {
    for entry in std::fs::read_dir(project)? {
        let path = entry?.path();
        match (KEPT.iter().any(|kept| path.ends_with(kept)), path.is_dir()) {
            (true, _) => {}
            (false, true) => files::remove(&path)?,
            (false, false) => std::fs::remove_file(&path)?,
        }
    }
    Ok(())
}

/// `sources` has the original of each copy so far.
fn copy_model(
    model: &Path,
    project: &Path,
    sources: &mut BTreeMap<PathBuf, PathBuf>,
) -> Result<String> {
    let own_project = model.ancestors().find(|folder| folder.join("project.godot").is_file());
    let needed = needed_files(model, own_project);
    let mut folders = own_project.unwrap_or(model.parent().unwrap_or(model)).ancestors();
    let base = folders
        .find(|folder| needed.iter().all(|file| file.starts_with(folder)))
        .context("the model's files lie on several drives")?;
    // A scene names its files from the top of the project, so it can't have a folder of its own.
    let folder = if has_extension(model, &["tscn", "scn"]) {
        PathBuf::new()
    } else {
        let mut hasher = DefaultHasher::new();
        base.hash(&mut hasher);
        Path::new(IMPORTED).join(format!("{:x}", hasher.finish()))
    };
    for file in &needed {
        let copy = project.join(&folder).join(file.strip_prefix(base)?);
        let first = sources.entry(copy.clone()).or_insert_with(|| file.clone());
        ensure!(
            first == file,
            "{} and {} have the same path in a project. Draw their scenes in separate calls",
            first.display(),
            file.display()
        );
        files::copy(file, &copy)?;
    }
    let inside = folder.join(model.strip_prefix(base)?);
    Ok(format!("res://{}", inside.to_string_lossy().replace('\\', "/")))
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
