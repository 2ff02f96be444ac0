//! Puts the shaders, and the bakes of the exported scenes, into an export.

mod scenes;

use std::collections::BTreeSet;

use godot::classes::editor_export_preset::ExportFilter;
use godot::classes::{
    DirAccess, EditorExportPlatform, EditorExportPlugin, FileAccess, IEditorExportPlugin, Texture2D,
};
use godot::prelude::*;
use timeworn_core::key::key_of;
use timeworn_core::shading::FACT_MAPS;
use timeworn_core::store::Files;

use crate::assets::disk::ARCHIVE;
use crate::engine::addon::{self, PACKED};
use crate::scene::{Detail, textures};

const BAKE_SCENES: &str = "timeworn/bake_scenes";
const ADD_WHOLE_CACHE: &str = "timeworn/add_whole_cache";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TimewornExport {
    /// The paths that this export has been given.
    added: BTreeSet<String>,
    /// For a dedicated server: the files whose meshes and materials the bakes need, and whether the one
    /// that is being exported is among them.
    unstripped: Option<BTreeSet<String>>,
    is_unstripped: bool,
    has_library: bool,
    needs_extension: bool,
    has_extension: bool,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for TimewornExport {
    fn get_name(&self) -> GString {
        // Plugins go in the order of their names, and this one must come before "DedicatedServer".
        "Aging by Timeworn".into()
    }

    fn supports_platform(&self, _: Option<Gd<EditorExportPlatform>>) -> bool {
        true
    }

    fn get_export_options(&self, _: Option<Gd<EditorExportPlatform>>) -> Array<AnyDictionary> {
        let option = |(name, default): (&str, bool)| {
            let option: VarDictionary = vdict! { "name" => name, "type" => VariantType::BOOL };
            let whole: VarDictionary = vdict! { "option" => &option, "default_value" => default };
            whole.upcast_any_dictionary()
        };
        [(BAKE_SCENES, true), (ADD_WHOLE_CACHE, false)].into_iter().map(option).collect()
    }

    fn export_begin(&mut self, features: PackedStringArray, _: bool, _: GString, _: u32) {
        self.added.clear();
        (self.needs_extension, self.has_extension) = (false, false);
        self.has_library = !features.contains("web");
        let filter = self.base().get_export_preset().map(|preset| preset.get_export_filter());
        self.unstripped =
            (filter == Some(ExportFilter::EXPORT_CUSTOMIZED)).then(scenes::needed_files);
        // A game starts every saver that the project has, and logs an error if its script is missing.
        self.add_own(format!("{}/scene_keeper.gd", addon::folder()));
        if !self.has_library {
            return;
        }
        // No scene names the shaders, so an export of chosen scenes would leave them out.
        let folder = format!("{}/shaders", addon::folder());
        for name in DirAccess::get_files_at(&folder).as_slice() {
            if name.get_extension().begins_with("gdshader") {
                self.add_own(format!("{folder}/{name}"));
            }
        }
        if self.base().get_option(ADD_WHOLE_CACHE).booleanize() {
            self.add_results(ARCHIVE.all_files());
        }
    }

    fn export_file(&mut self, path: GString, class: GString, _: PackedStringArray) {
        if self.added.contains(&path.to_string()) {
            return self.base_mut().skip();
        }
        self.has_extension |= path.get_file() == "timeworn.gdextension";
        let (is_server, file) = (self.unstripped.is_some(), path.to_string());
        self.is_unstripped = self.unstripped.as_ref().is_some_and(|files| files.contains(&file));
        if !self.has_library {
            return;
        }
        textures::forget_all();
        if let Some(scene) = scenes::with_timeworn(&path) {
            self.needs_extension = true;
            let bakes = self.base().get_option(BAKE_SCENES).booleanize();
            if bakes || is_server {
                let mut records = Files::new();
                let results = ARCHIVE
                    .record(|| records = scenes::built(&scene, || textures::records(is_server)));
                self.add_results(
                    records.into_iter().chain(results.into_iter().filter(|_| bakes)).collect(),
                );
            }
        } else if class.ends_with("Texture2D")
            && self.base().get_option(ADD_WHOLE_CACHE).booleanize()
            && let Ok(texture) = try_load::<Texture2D>(&path)
        {
            // Nothing tells which textures the cached results were made from.
            FACT_MAPS
                .iter()
                .for_each(|&(_, side)| _ = textures::copy_of(&texture, side, Detail::Keys));
            self.add_results(textures::records(is_server && self.is_unstripped));
        }
    }

    fn export_end(&mut self) {
        if self.needs_extension && !self.has_extension {
            godot_warn!(
                "Timeworn: the export has scenes with its nodes, but not its library. \
                 Tick {}/timeworn.gdextension in the preset's Resources tab.",
                addon::folder()
            );
        }
    }

    fn begin_customize_resources(
        &self,
        _: Option<Gd<EditorExportPlatform>>,
        _: PackedStringArray,
    ) -> bool {
        self.unstripped.is_some()
    }

    /// What is given back is hidden from the plugins after this one. A texture's own file is still stripped,
    /// but a material goes on naming it.
    fn customize_resource(
        &mut self,
        resource: Gd<Resource>,
        file: GString,
    ) -> Option<Gd<Resource>> {
        let is_read = resource.is_class("Mesh")
            || resource.is_class("Material")
            || resource.is_class("Texture2D") && file.is_empty();
        (self.is_unstripped && is_read).then_some(resource)
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        key_of(&self.unstripped) as u64
    }
}

impl TimewornExport {
    fn add_results(&mut self, files: Files) {
        for (name, bytes) in files {
            self.add(format!("{PACKED}/{name}"), &bytes.into());
        }
    }

    fn add_own(&mut self, path: String) {
        let bytes = FileAccess::get_file_as_bytes(&path);
        self.add(path, &bytes);
    }

    fn add(&mut self, path: String, bytes: &PackedByteArray) {
        if self.added.insert(path.clone()) {
            self.base_mut().add_file(&path, bytes, false);
        }
    }
}
