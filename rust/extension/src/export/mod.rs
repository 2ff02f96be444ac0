//! Writes a building as a file that needs no library, and checks what both kinds of file need.
//!
//! # Method
//!
//! The editor runs the same nodes as a game. `editor/` only adds buttons, gizmos and the export step, and
//! records each of its edits as one undo step.
//!
//! | Piece | Method | Why |
//! |---|---|---|
//! | Cache | Bakes and growths are stored as core's plain buffers, named by their input and by a hash of core's source | They fit every renderer, and no version number can be forgotten |
//! | Export | Each scene is built once in a hidden world, and the files that it read or wrote are packed | The keys are those that the game will ask for |
//! | Textures | An export records each one's key by its path, and for a server its pixels | A GPU gives other pixels back on each platform, and a server has none |
//! | Plain scenes | Includes are pasted into each shader, and what the server was given is copied into resources | It is the same shader, so it draws the same |
//! | A user's MultiMesh | Its looks are also kept in its metadata, and written again after a load | Text scenes round floats, and on Compatibility the data is an address in one run's table |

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
