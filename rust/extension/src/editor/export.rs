//! Puts the shaders, and the bakes of the exported scenes, into an export.

use std::collections::BTreeSet;

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    DirAccess, EditorExportPlatform, EditorExportPlugin, FileAccess, IEditorExportPlugin,
    SceneState, SubViewport,
};
use godot::prelude::*;
use timeworn_core::store::Files;

use crate::assets::cache;
use crate::assets::disk::{ARCHIVE, PACKED};
use crate::engine::{self, addon};

const BAKE_SCENES: &str = "timeworn/bake_scenes";
const ADD_WHOLE_CACHE: &str = "timeworn/add_whole_cache";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TimewornExport {
    /// The paths that this export has been given.
    added: BTreeSet<String>,
    has_library: bool,
    needs_extension: bool,
    has_extension: bool,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for TimewornExport {
    fn get_name(&self) -> GString {
        "Timeworn".into()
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
        if !self.has_library {
            return;
        }
        // No scene names the shaders, so an export of chosen scenes would leave them out.
        let folder = format!("{}/shaders", addon::folder());
        for name in DirAccess::get_files_at(&folder).as_slice() {
            if name.get_extension().begins_with("gdshader") {
                let path = format!("{folder}/{name}");
                let bytes = FileAccess::get_file_as_bytes(&path);
                self.add(path, &bytes);
            }
        }
        if self.base().get_option(ADD_WHOLE_CACHE).booleanize() {
            self.add_results(ARCHIVE.all_files());
        }
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        if self.added.contains(&path.to_string()) {
            return self.base_mut().skip();
        }
        self.has_extension |= path.get_file() == "timeworn.gdextension";
        let is_scene = ["tscn", "scn"].iter().any(|ending| path.get_extension() == *ending);
        if is_scene
            && self.has_library
            && let Ok(scene) = try_load::<PackedScene>(&path)
            && scene.get_state().is_some_and(|state| uses_timeworn(&state))
        {
            self.needs_extension = true;
            if self.base().get_option(BAKE_SCENES).booleanize() {
                self.add_results(ARCHIVE.record(|| _ = build(&scene)));
            }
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

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl TimewornExport {
    fn add_results(&mut self, files: Files) {
        for (name, bytes) in files {
            self.add(format!("{PACKED}/{name}"), &bytes.into());
        }
    }

    fn add(&mut self, path: String, bytes: &PackedByteArray) {
        if self.added.insert(path.clone()) {
            self.base_mut().add_file(&path, bytes, false);
        }
    }
}

fn uses_timeworn(state: &Gd<SceneState>) -> bool {
    (0..state.get_node_count()).any(|node| {
        let inner = state.get_node_instance(node).and_then(|scene| scene.get_state());
        addon::is_own_node(&state.get_node_type(node).to_string())
            || inner.is_some_and(|state| uses_timeworn(&state))
    })
}

/// Has a copy of the scene make all that it shows, in a world that isn't drawn.
fn build(scene: &Gd<PackedScene>) -> Option<()> {
    // What is found in memory isn't recorded.
    cache::forget_all();
    let (mut window, root) = (engine::scene_tree()?.get_root()?, scene.instantiate()?);
    let mut world = SubViewport::new_alloc();
    world.set_use_own_world_3d(true);
    world.set_update_mode(UpdateMode::DISABLED);
    world.add_child(&root);
    window.add_child(&world);
    engine::rebuild_all(&root);
    world.free();
    Some(())
}
