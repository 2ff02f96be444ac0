//! Writes a building as a file that needs no library, and checks what both kinds of file need.

mod error;
pub mod gltf;
pub mod plain;

use godot::classes::{DirAccess, FileAccess, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

pub use self::error::ExportError;
use crate::engine::{self, addon};
use crate::jobs::scheduler;
use crate::runtime::building::BuildingNode;

fn check_path(
    building: &Gd<Node3D>,
    path: &GString,
    endings: [&'static str; 2],
    overwrite: bool,
) -> Result<(), ExportError> {
    let root = building.clone().upcast::<Node>();
    check_tree(&root)?;
    let global = |path: &GString| ProjectSettings::singleton().globalize_path(path).simplify_path();
    let around = std::iter::successors(Some(root.clone()), |node| node.get_parent());
    let mut sources = around.chain(engine::below(&root)).map(|node| node.get_scene_file_path());
    if !endings.iter().any(|ending| path.get_extension().to_lower() == *ending) {
        Err(ExportError::BadEnding(path.to_string(), endings))
    } else if sources.any(|source| global(&source) == global(path)) {
        Err(ExportError::IsSource(path.to_string()))
    } else if !overwrite && FileAccess::file_exists(path) {
        Err(ExportError::Exists(path.to_string()))
    } else if !DirAccess::dir_exists_absolute(&path.get_base_dir()) {
        Err(ExportError::Unwritten(path.to_string(), Error::ERR_FILE_BAD_PATH))
    } else {
        Ok(())
    }
}

fn check_tree(root: &Gd<Node>) -> Result<(), ExportError> {
    (engine::is_main_thread() && root.is_inside_tree()).then_some(()).ok_or(ExportError::NotInTree)
}

/// Ends the bakes and the growths at and below `root`. A handler of `rebuilt` may free it meanwhile.
fn catch_up(root: &Gd<Node>) -> Result<(), ExportError> {
    check_tree(root)?;
    let all = engine::at_and_below::<Node>(root);
    let of_class = |class: &'static str| {
        all.iter().filter(move |node| node.is_class(class)).map(Gd::instance_id)
    };
    Vec::from_iter(of_class(addon::BUILDING).chain(of_class(addon::VINE_GROWER)))
        .into_iter()
        .for_each(scheduler::catch_up);
    root.is_instance_valid().then_some(()).ok_or(ExportError::NothingAged)
}

/// The same for a building, which must then have a bake.
fn up_to_date(building: &Gd<Node3D>) -> Result<(), ExportError> {
    catch_up(&building.clone().upcast())?;
    let own = engine::with_trait::<dyn BuildingNode, _>(building);
    own.filter(|own| own.dyn_bind().state().baked().is_some())
        .map(drop)
        .ok_or(ExportError::NothingAged)
}
