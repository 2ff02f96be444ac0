//! Writes a building as a scene that needs no library.

mod materials;
mod tree;

use godot::classes::resource_saver::SaverFlags;
use godot::classes::{ResourceLoader, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::{ExportError, check_path, up_to_date};
use crate::engine::addon;

pub fn save(building: &Gd<Node3D>, path: &GString, overwrite: bool) -> Result<(), ExportError> {
    check_path(building, path, ["scn", "tscn"], overwrite)?;
    up_to_date(building)?;
    let copy = tree::copy(building)?;
    let mut scene = PackedScene::new_gd();
    let packed = scene.pack(&copy);
    copy.free();
    let written = if packed == Error::OK { write(&scene, path) } else { packed };
    if written != Error::OK {
        return Err(ExportError::Unwritten(path.to_string(), written));
    }
    warn_of_needs(path);
    Ok(())
}

fn write(scene: &Gd<PackedScene>, path: &GString) -> Error {
    ResourceSaver::singleton().save_ex(scene).path(path).flags(SaverFlags::COMPRESS).done()
}

fn warn_of_needs(path: &GString) {
    let needs = ResourceLoader::singleton().get_dependencies(path);
    let own = format!("{}/", addon::folder());
    if let Some(need) = needs.as_slice().iter().find(|need| need.contains(&own)) {
        godot_warn!(
            "{path} still needs {need}. Take it off the nodes that don't age, and save again."
        );
    }
}
