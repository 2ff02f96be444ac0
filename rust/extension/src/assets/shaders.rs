//! One shader for each set of features, made once from the text of a `.gdshader` file.
//!
//! Includes are written into the text, which the engine then reads seven times as fast.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{
    FileAccess, Material, RenderingServer, ResourceLoader, Shader, ShaderInclude, ShaderMaterial,
    Time, WorkerThreadPool,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::includes::{self, MissingInclude};

use crate::engine::{self, addon};
use crate::jobs::{Handed, Job, Pace, Pool, Work};

pub const BUILDING: &str = "building";
pub const VINE: &str = "vine";
pub const GRASS: &str = "grass";
pub const ASSEMBLING: &str = "#define TIMEWORN_ASSEMBLING\n";
pub const STILL: &str = "#define TIMEWORN_STILL\n";
pub const BATCHED: &str = "#define TIMEWORN_BATCHED\n";

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0} can't be loaded. Unzip the addon again, or add it to the export")]
pub struct MissingShader(pub String);

#[derive(Default)]
struct Shaders {
    texts: FxHashMap<&'static str, Result<Arc<str>, MissingShader>>,
    /// Each by the name of its source, or the text of the user's own, and its defines.
    making: FxHashMap<(String, String), Job<Handed<Gd<Shader>>>>,
    made: FxHashMap<(String, String), Gd<Shader>>,
    veil: Option<Gd<Material>>,
}

thread_local! {
    static SHADERS: RefCell<Shaders> = RefCell::default();
}

/// What is wrong with the file of this name in the addon's `shaders` folder.
pub fn fault(name: &'static str) -> Option<MissingShader> {
    text(name).err()
}

/// `defines` is `#define` lines of Timeworn's own; no text of the user's goes into a shader.
pub fn variant(name: &'static str, defines: &str) -> Option<Gd<Shader>> {
    prepare(name, defines, Pace::Block);
    SHADERS.with_borrow(|shaders| shaders.made.get(&(name.into(), defines.into())).cloned())
}

/// Says whether `variant` would return at once. If the work is spread, a worker makes it.
pub fn prepare(name: &'static str, defines: &str, pace: Pace) -> bool {
    let (key, Ok(text)) = ((name.to_owned(), defines.to_owned()), text(name)) else { return true };
    let code = || format!("#define TIMEWORN_NO_INSTANCE_LOOK\n{defines}{text}");
    SHADERS.with_borrow_mut(|Shaders { making, made, .. }| {
        if made.contains_key(&key) {
            return true;
        }
        if pace == Pace::Spread {
            let job = making.entry(key.clone()).or_insert_with(|| start(code()));
            if job.is_running() || !pace.may_step() {
                return false;
            }
        }
        let job = making.remove(&key).inspect(|job| _ = job.finish(Pace::Block));
        let shader = job.and_then(|job| Some(job.get()?.ok()?.get().clone()));
        let shader = shader.unwrap_or_else(|| compiled(&code()));
        shader.get_rid();
        made.insert(key, shader);
        true
    })
}

/// A copy of the user's own shader, which includes the aging, behind some of Timeworn's defines.
pub fn own(own: &Gd<Shader>, defines: &str) -> Option<Gd<Shader>> {
    let key = (format!("{}{}", own.get_path(), own.get_code()), defines.to_owned());
    if let Some(known) = SHADERS.with_borrow(|shaders| shaders.made.get(&key).cloned()) {
        return Some(known);
    }
    let shader = compiled(&format!("{defines}{}", inlined(own).ok()?));
    SHADERS.with_borrow_mut(|shaders| shaders.made.insert(key, shader.clone()));
    Some(shader)
}

/// A material that draws nothing.
pub fn veil() -> Option<Gd<Material>> {
    let shader = variant("veil", "")?;
    let made = || {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        material.upcast()
    };
    Some(SHADERS.with_borrow_mut(|shaders| shaders.veil.get_or_insert_with(made).clone()))
}

/// Its text, which then needs no other file.
pub fn inlined(shader: &Gd<Shader>) -> Result<String, MissingInclude> {
    let folder = shader.get_path().get_base_dir().to_string();
    includes::inline(&shader.get_code().to_string(), &folder, &read)
}

pub fn new_shader(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

pub fn shut_down() {
    SHADERS.take();
}

fn text(name: &'static str) -> Result<Arc<str>, MissingShader> {
    let load = || {
        let path = addon::shader_path(name);
        let code = read(&path).ok_or(MissingShader(path))?;
        let code = includes::inline(&code, &format!("{}/shaders", addon::folder()), &read);
        let code = code.map_err(|MissingInclude(path)| MissingShader(path))?;
        let lines = code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"));
        Ok(lines.collect::<String>().into())
    };
    SHADERS.with_borrow_mut(|shaders| shaders.texts.entry(name).or_insert_with(load).clone())
}

/// An include that is loaded may have been edited. Loading any other would have it parsed for nothing.
fn read(path: &str) -> Option<String> {
    let loaded = ResourceLoader::singleton().get_cached_ref(path);
    match loaded.and_then(|loaded| loaded.try_cast::<ShaderInclude>().ok()) {
        Some(include) => Some(include.get_code().to_string()),
        None => {
            FileAccess::file_exists(path).then(|| FileAccess::get_file_as_string(path).to_string())
        }
    }
}

fn start(code: String) -> Job<Handed<Gd<Shader>>> {
    // The other renderers compile on the main thread, whichever thread asks.
    let compiles = !engine::is_compatibility() && !engine::is_headless();
    Job::start(Pool::Engine, move || {
        let shader = if compiles { compiled(&code) } else { new_shader(&code) };
        // SAFETY: this thread is done with it.
        Ok(unsafe { Handed::new(shader) })
    })
}

/// The Mobile renderer waits for a shader while it holds a lock that pipelines need, and deadlocks if
/// those fill its threads (godotengine/godot#123060). So this waits, without the lock, until the
/// shader's own tasks have threads.
fn compiled(code: &str) -> Gd<Shader> {
    let shader = new_shader(code);
    shader.get_rid();
    if RenderingServer::singleton().get_current_rendering_method() == "mobile" {
        let nothing = Time::singleton().callable("get_ticks_msec");
        let mut pool = WorkerThreadPool::singleton();
        let last_in_line = pool.add_task_ex(&nothing).high_priority(true).done();
        pool.wait_for_task_completion(last_in_line);
    }
    shader
}
