//! One shader for each set of features, made from the text of a `.gdshader` file.

use std::cell::RefCell;
use std::sync::OnceLock;

use godot::classes::{GDExtensionManager, Shader};
use godot::prelude::*;
use godot::tools::try_load;
use rustc_hash::FxHashMap;

use crate::engine;

const USUAL_FOLDER: &str = "res://addons/timeworn";

#[derive(Default)]
struct Shaders {
    sources: FxHashMap<&'static str, Result<Gd<Shader>, String>>,
    variants: FxHashMap<(&'static str, String), Gd<Shader>>,
}

thread_local! {
    static SHADERS: RefCell<Shaders> = RefCell::default();
}

/// Where the addon is, since a user may move it.
pub fn addon_folder() -> &'static str {
    static FOLDER: OnceLock<String> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let loaded = GDExtensionManager::singleton().get_loaded_extensions();
        let own = loaded.as_slice().iter().find(|path| path.ends_with("/timeworn.gdextension"));
        own.map_or(USUAL_FOLDER.into(), |path| path.get_base_dir().to_string())
    })
}

pub fn shader_path(name: &str) -> String {
    format!("{}/shaders/{name}.gdshader", addon_folder())
}

pub fn building_shader() -> Result<Gd<Shader>, String> {
    source("building")
}

/// The file of this name in the addon's `shaders` folder.
pub fn source(name: &'static str) -> Result<Gd<Shader>, String> {
    if let Some(shader) = SHADERS.with_borrow(|shaders| shaders.sources.get(name).cloned()) {
        return shader;
    }
    let path = shader_path(name);
    let shader = try_load(&path).map_err(|_| {
        format!("{path} can't be loaded. Unzip the addon again, or add it to the export")
    });
    SHADERS.with_borrow_mut(|shaders| shaders.sources.insert(name, shader.clone()));
    shader
}

/// `defines` is `#define` lines of Timeworn's own; no text of the user's goes into a shader.
pub fn variant(name: &'static str, defines: &str) -> Result<Gd<Shader>, String> {
    let key = (name, defines.to_owned());
    if let Some(shader) = SHADERS.with_borrow(|shaders| shaders.variants.get(&key).cloned()) {
        return Ok(shader);
    }
    let code = source(name)?.get_code().to_string();
    // A shader without a file has no folder for relative includes to start from.
    let code = code.replace("#include \"", &format!("#include \"{}/shaders/", addon_folder()));
    let mut shader = Shader::new_gd();
    shader.set_code(&format!("#define TIMEWORN_NO_INSTANCE_LOOK\n{defines}{code}"));
    engine::start_compiling(&shader);
    SHADERS.with_borrow_mut(|shaders| shaders.variants.insert(key, shader.clone()));
    Ok(shader)
}

pub fn shut_down() {
    SHADERS.take();
}
