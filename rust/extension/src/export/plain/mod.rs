//! Writes a building as a scene that needs no library.

mod error;
mod materials;
mod tree;

use godot::classes::resource_saver::SaverFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings, ResourceLoader, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use self::error::PlainError;
use crate::engine::{self, addon};
use crate::jobs::scheduler;
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::VineGrowerNode;

pub fn save(building: &Gd<Node3D>, path: &GString, overwrite: bool) -> Result<(), PlainError> {
    if !engine::is_main_thread() || !building.is_inside_tree() {
        return Err(PlainError::NotInTree);
    }
    let root = building.clone().upcast::<Node>();
    check(path, &root, overwrite)?;
    let growers = engine::below_named::<dyn VineGrowerNode>(&root, addon::VINE_GROWER);
    let buildings: Vec<_> =
        tree::buildings(building).iter().map(|building| building.instance_id()).collect();
    let growers: Vec<_> = growers.iter().map(|grower| grower.instance_id()).collect();
    buildings.into_iter().chain(growers).for_each(scheduler::catch_up);
    // A handler of `rebuilt` may have freed it.
    let own = building
        .is_instance_valid()
        .then(|| engine::with_trait::<dyn BuildingNode, _>(building))
        .flatten();
    if own.is_none_or(|own| own.dyn_bind().state().baked().is_none()) {
        return Err(PlainError::NothingAged);
    }
    let copy = tree::copy(building)?;
    let mut scene = PackedScene::new_gd();
    let packed = scene.pack(&copy);
    copy.free();
    let written = if packed == Error::OK { write(&scene, path) } else { packed };
    if written != Error::OK {
        return Err(PlainError::Unwritten(path.to_string(), written));
    }
    warn_of_needs(path);
    Ok(())
}

fn check(path: &GString, root: &Gd<Node>, overwrite: bool) -> Result<(), PlainError> {
    let global = |path: &GString| ProjectSettings::singleton().globalize_path(path).simplify_path();
    let around = std::iter::successors(Some(root.clone()), |node| node.get_parent());
    let mut sources = around.chain(engine::below(root)).map(|node| node.get_scene_file_path());
    if !["scn", "tscn"].iter().any(|ending| path.get_extension() == *ending) {
        Err(PlainError::BadEnding(path.to_string()))
    } else if sources.any(|source| global(&source) == global(path)) {
        Err(PlainError::IsSource(path.to_string()))
    } else if !overwrite && FileAccess::file_exists(path) {
        Err(PlainError::Exists(path.to_string()))
    } else {
        Ok(())
    }
}

fn write(scene: &Gd<PackedScene>, path: &GString) -> Error {
    // The saver would log errors of its own.
    if !DirAccess::dir_exists_absolute(&path.get_base_dir()) {
        return Error::ERR_FILE_BAD_PATH;
    }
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
