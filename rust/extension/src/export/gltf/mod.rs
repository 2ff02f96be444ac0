//! Writes a building as glTF: ordinary meshes, with textures that its live shaders have drawn.
//!
//! | Module | Job |
//! |---|---|
//! | `sources` | What is drawn of a building or a grower, with copies of its materials that draw flat |
//! | `canvas` | Draws those into pictures |
//! | `baking`, `materials` | From those pictures to meshes and materials, in steps |
//! | `document` | Hands the meshes to Godot's exporter, also in its own "Export as glTF" |

mod baking;
mod canvas;
mod document;
mod materials;
mod sources;

use godot::classes::{DirAccess, FileAccess, GltfDocument, GltfState};
use godot::global::Error;
use godot::prelude::*;
use timeworn_core::export::{as_binary, as_text};

pub use self::baking::Baking;
pub use self::document::{register, unregister};
use super::{ExportError, check_path, up_to_date};

/// An export that has begun. Dropping it cancels it, and leaves no file.
pub struct Export {
    pub baking: Baking,
    building: Gd<Node3D>,
    path: GString,
}

impl Export {
    pub fn start(
        building: &Gd<Node3D>,
        path: &GString,
        overwrite: bool,
    ) -> Result<Export, ExportError> {
        check_path(building, path, ["glb", "gltf"], overwrite)?;
        up_to_date(building)?;
        Ok(Export {
            baking: Baking::start(&building.clone().upcast())?,
            building: building.clone(),
            path: path.clone(),
        })
    }

    /// Does a little of the work. `None` while more is left, and then whether the file is written.
    pub fn step(&mut self) -> Option<Result<(), ExportError>> {
        Some(self.baking.step()?.and_then(|meshes| self.write(&meshes)))
    }

    fn write(&self, meshes: &VarDictionary) -> Result<(), ExportError> {
        if !self.building.is_instance_valid() {
            return Err(ExportError::Canceled);
        }
        let (mut writer, mut state) = (GltfDocument::new_gd(), GltfState::new_gd());
        state.set_meta(document::MESHES, &meshes.to_variant());
        writer.set_image_format(document::IMAGE_FORMAT);
        let appended = writer.append_from_scene(&self.building, &state);
        let place = crate::scene::global_transform(&self.building);
        if let Some(mut root) = state.get_nodes().get(0) {
            root.set_xform(Transform3D::new(
                crate::engine::to_transform(place).basis,
                Vector3::ZERO,
            ));
        }
        let glb = Some(writer.generate_buffer(&state).to_vec())
            .filter(|glb| appended == Error::OK && !glb.is_empty());
        let is_text = self.path.get_extension().to_lower() == "gltf";
        let bytes = glb.and_then(|glb| if is_text { as_text(&glb) } else { as_binary(&glb) });
        match bytes.map_or(Error::FAILED, |bytes| write_whole(&self.path, &bytes)) {
            Error::OK => Ok(()),
            code => Err(ExportError::Unwritten(self.path.to_string(), code)),
        }
    }
}

/// The file is there with all of its bytes, or is as it was.
fn write_whole(path: &GString, bytes: &[u8]) -> Error {
    let draft = GString::from(&format!("{path}.{}.part", std::process::id()));
    let Some(mut file) = FileAccess::open(&draft, godot::classes::file_access::ModeFlags::WRITE)
    else {
        return FileAccess::get_open_error();
    };
    file.store_buffer(&PackedByteArray::from(bytes));
    file.flush();
    let is_whole = file.get_length() == bytes.len() as u64;
    file.close();
    let code = if is_whole {
        DirAccess::rename_absolute(&draft, path)
    } else {
        Error::ERR_FILE_CANT_WRITE
    };
    if code != Error::OK {
        DirAccess::remove_absolute(&draft);
    }
    code
}
