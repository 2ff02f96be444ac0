//! Puts the baked meshes in the place of the user's own, whenever Godot exports a scene as glTF.

use std::cell::RefCell;

use godot::classes::image::AlphaMode;
use godot::classes::{
    GltfDocument, GltfMesh, GltfNode, GltfState, GltfTexture, IGltfDocumentExtension, Image,
    ImporterMesh,
};
use godot::global::Error;
use godot::prelude::*;

use super::Baking;
use crate::engine::{self, addon};
use crate::export::{ExportError, catch_up};

/// The key of a state's metadata that holds the result of a `Baking`.
pub const MESHES: &str = "timeworn_meshes";
pub const IMAGE_FORMAT: &str = "JPEG, or PNG where there is alpha";
const JPEG_QUALITY: f32 = 0.85;

thread_local! {
    static REGISTERED: RefCell<Option<Gd<TimewornGltf>>> = RefCell::default();
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = GltfDocumentExtension)]
struct TimewornGltf;

pub fn register() {
    let extension = TimewornGltf::new_gd();
    GltfDocument::register_gltf_document_extension(&extension);
    REGISTERED.set(Some(extension));
}

pub fn unregister() {
    REGISTERED.take().iter().for_each(GltfDocument::unregister_gltf_document_extension);
}

#[godot_api]
impl IGltfDocumentExtension for TimewornGltf {
    fn import_preflight(&mut self, _: Option<Gd<GltfState>>, _: PackedStringArray) -> Error {
        Error::ERR_SKIP
    }

    fn export_preflight(&mut self, state: Option<Gd<GltfState>>, root: Option<Gd<Node>>) -> Error {
        let Some((mut state, root)) = state.zip(root) else { return Error::ERR_SKIP };
        let is_ours =
            |node: &Gd<Node>| node.is_class(addon::BUILDING) || node.is_class(addon::VINE_GROWER);
        if !engine::at_and_below::<Node>(&root).iter().any(is_ours) {
            return Error::ERR_SKIP;
        }
        if !state.has_meta(MESHES) {
            match bake(&root) {
                Ok(meshes) => state.set_meta(MESHES, &meshes.to_variant()),
                Err(why) => {
                    godot_warn!("Timeworn: the buildings are exported as new, since {why}.");
                    return Error::ERR_SKIP;
                }
            }
        }
        Error::OK
    }

    fn convert_scene_node(
        &mut self,
        state: Option<Gd<GltfState>>,
        made: Option<Gd<GltfNode>>,
        node: Option<Gd<Node>>,
    ) {
        let Some(((mut state, mut made), node)) = state.zip(made).zip(node) else { return };
        let meshes = state.get_meta(MESHES).try_to::<VarDictionary>().unwrap_or_default();
        let Some(baked) = meshes.get(node.instance_id().to_i64()) else { return };
        made.set_mesh(-1);
        if let Ok(baked) = baked.try_to::<Gd<ImporterMesh>>() {
            let (mut all, mut mesh) = (state.get_meshes(), GltfMesh::new_gd());
            mesh.set_mesh(&baked);
            mesh.set_name(&GString::from(&node.get_name()));
            made.set_mesh(all.len() as i32);
            all.push(&mesh);
            state.set_meshes(&all);
        }
    }

    /// Takes out the meshes that no node has now, and their textures with them.
    fn export_preserialize(&mut self, state: Option<Gd<GltfState>>) -> Error {
        let Some(mut state) = state else { return Error::OK };
        let (all, mut used) = (state.get_meshes(), Vec::new());
        for mut node in state.get_nodes().iter_shared().filter(|node| node.get_mesh() >= 0) {
            let own = node.get_mesh();
            used.extend((!used.contains(&own)).then_some(own));
            node.set_mesh(used.iter().position(|&mesh| mesh == own).unwrap_or(0) as i32);
        }
        state.set_meshes(&used.into_iter().filter_map(|mesh| all.get(mesh as usize)).collect());
        Error::OK
    }

    fn get_saveable_image_formats(&mut self) -> PackedStringArray {
        PackedStringArray::from([IMAGE_FORMAT.into()])
    }

    fn serialize_image_to_bytes(
        &mut self,
        _: Option<Gd<GltfState>>,
        image: Option<Gd<Image>>,
        mut json: VarDictionary,
        _: GString,
        _: f32,
    ) -> PackedByteArray {
        let Some(image) = image else { return PackedByteArray::new() };
        let is_opaque = image.detect_alpha() == AlphaMode::NONE;
        json.set("mimeType", if is_opaque { "image/jpeg" } else { "image/png" });
        if is_opaque {
            image.save_jpg_to_buffer_ex().quality(JPEG_QUALITY).done()
        } else {
            image.save_png_to_buffer()
        }
    }

    /// A picture beside a `.gltf` has one ending for all.
    fn get_image_file_extension(&mut self) -> GString {
        ".png".into()
    }

    fn save_image_at_path(
        &mut self,
        _: Option<Gd<GltfState>>,
        image: Option<Gd<Image>>,
        path: GString,
        _: GString,
        _: f32,
    ) -> Error {
        image.map_or(Error::FAILED, |image| image.save_png(&path))
    }

    fn serialize_texture_json(
        &mut self,
        _: Option<Gd<GltfState>>,
        mut json: VarDictionary,
        texture: Option<Gd<GltfTexture>>,
        _: GString,
    ) -> Error {
        texture.iter().for_each(|texture| json.set("source", texture.get_src_image()));
        Error::OK
    }
}

fn bake(root: &Gd<Node>) -> Result<VarDictionary, ExportError> {
    catch_up(root)?;
    let mut baking = Baking::start(root)?;
    loop {
        if let Some(meshes) = baking.step() {
            return meshes;
        }
    }
}
