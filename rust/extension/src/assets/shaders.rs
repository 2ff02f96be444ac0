//! One shader for each set of features, made from the text of a `.gdshader` file.

use std::cell::RefCell;

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial, Time, WorkerThreadPool};
use godot::prelude::*;
use godot::tools::try_load;
use rustc_hash::FxHashMap;

use crate::engine::addon;

pub const ASSEMBLING: &str = "#define TIMEWORN_ASSEMBLING\n";
pub const STILL: &str = "#define TIMEWORN_STILL\n";
pub const BATCHED: &str = "#define TIMEWORN_BATCHED\n";

#[derive(Default)]
struct Shaders {
    sources: FxHashMap<&'static str, Result<Gd<Shader>, String>>,
    variants: FxHashMap<(&'static str, String), Gd<Shader>>,
    /// By the path and the text of the user's own shader, and the defines.
    own: FxHashMap<(GString, GString, &'static str), Gd<Shader>>,
    veil: Option<Gd<Material>>,
}

thread_local! {
    static SHADERS: RefCell<Shaders> = RefCell::default();
}

pub fn building_shader() -> Result<Gd<Shader>, String> {
    source("building")
}

/// The file of this name in the addon's `shaders` folder.
pub fn source(name: &'static str) -> Result<Gd<Shader>, String> {
    if let Some(shader) = SHADERS.with_borrow(|shaders| shaders.sources.get(name).cloned()) {
        return shader;
    }
    let path = addon::shader_path(name);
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
    let shader = compile(&format!("#define TIMEWORN_NO_INSTANCE_LOOK\n{defines}"), &source(name)?);
    SHADERS.with_borrow_mut(|shaders| shaders.variants.insert(key, shader.clone()));
    Ok(shader)
}

/// A copy of the user's own shader, which includes the aging, behind one of Timeworn's defines.
pub fn own(own: &Gd<Shader>, define: &'static str) -> Gd<Shader> {
    let key = (own.get_path(), own.get_code(), define);
    SHADERS.with_borrow_mut(|shaders| {
        shaders.own.entry(key).or_insert_with(|| compile(define, own)).clone()
    })
}

/// A material that draws nothing.
pub fn veil() -> Option<Gd<Material>> {
    let shader = source("veil").ok()?;
    let made = || {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        material.upcast()
    };
    Some(SHADERS.with_borrow_mut(|shaders| shaders.veil.get_or_insert_with(made).clone()))
}

fn compile(defines: &str, source: &Gd<Shader>) -> Gd<Shader> {
    const INCLUDE: &str = "#include \"";
    // A shader without a file has no folder for relative includes to start from.
    let folder = source.get_path().get_base_dir().to_string().replace(['"', '\n'], "");
    let code = source.get_code().to_string();
    let anchored = code.lines().map(|line| match line.trim_start().strip_prefix(INCLUDE) {
        Some(path) if !path.contains("://") => {
            format!("{INCLUDE}{}/{path}\n", folder.strip_suffix('/').unwrap_or(&folder))
        }
        _ => format!("{line}\n"),
    });
    let mut shader = Shader::new_gd();
    shader.set_code(&format!("{defines}{}", anchored.collect::<String>()));
    start_compiling(&shader);
    shader
}

/// The Mobile renderer waits for a shader while it holds a lock that pipelines need, and deadlocks if
/// those fill its threads (godotengine/godot#123060). So this waits, without the lock, until the
/// shader's own tasks have threads.
fn start_compiling(shader: &Gd<Shader>) {
    if RenderingServer::singleton().get_current_rendering_method() == "mobile" {
        shader.get_rid();
        let (mut pool, nothing) =
            (WorkerThreadPool::singleton(), Time::singleton().callable("get_ticks_msec"));
        let last_in_line = pool.add_task_ex(&nothing).high_priority(true).done();
        pool.wait_for_task_completion(last_in_line);
    }
}

pub fn shut_down() {
    SHADERS.take();
}
