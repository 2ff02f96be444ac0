//! One shader for each set of features, made once from the text of a `.gdshader` file.
//!
//! Includes are written into the text, which the engine then reads seven times as fast.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial, Time, WorkerThreadPool};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::shading::{self, AGING_MARK, MissingInclude};

use crate::engine::{self, addon};
use crate::jobs::{Handed, Job, Pace, Pool, Work};
use crate::scene::{inlined, shader_text};

pub const BUILDING: &str = "building";
/// The include, which is spliced into the user's own.
const AGING: &str = "aging";
pub const VINE: &str = "vine";
pub const DUST: &str = "dust";
pub const GRASS: &str = "grass";
pub const GROUND: &str = "ground_overlay";
pub const ASSEMBLING: &str = "#define TIMEWORN_ASSEMBLING\n";
pub const FOLLOWS: &str = "#define TIMEWORN_FOLLOWS\n";
pub const FLICKER: &str = "#define TIMEWORN_FLICKER\n";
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

/// `defines` is `#define` lines of Timeworn's own.
pub fn variant(name: &'static str, defines: &str) -> Option<Gd<Shader>> {
    variant_at(name, defines, Pace::Block)?
}

/// The same, but `None` until a worker has made it, if the work is spread.
pub fn variant_at(name: &'static str, defines: &str, pace: Pace) -> Option<Option<Gd<Shader>>> {
    text(name).map_or(Some(None), |text| made(name, defines, pace, || text.to_string()).map(Some))
}

/// Says whether `variant` would return at once.
pub fn prepare(name: &'static str, defines: &str, pace: Pace) -> bool {
    variant_at(name, defines, pace).is_some()
}

/// As `variant_at`, for the text of the user's own shader with `AGING_MARK` in it.
pub fn spliced(code: &str, defines: &str, pace: Pace) -> Option<Option<Gd<Shader>>> {
    let Ok(aging) = text(AGING) else { return Some(None) };
    made(code, defines, pace, || code.replace(AGING_MARK, &format!("\n{aging}"))).map(Some)
}

fn made(source: &str, defines: &str, pace: Pace, text: impl Fn() -> String) -> Option<Gd<Shader>> {
    let key = (source.to_owned(), defines.to_owned());
    let code = || format!("#define TIMEWORN_NO_INSTANCE_LOOK\n{defines}{}", text());
    SHADERS.with_borrow_mut(|Shaders { making, made, .. }| {
        if let Some(known) = made.get(&key) {
            return Some(known.clone());
        }
        if pace == Pace::Spread {
            let job = making.entry(key.clone()).or_insert_with(|| start(code()));
            if job.is_running() || !pace.may_step() {
                return None;
            }
        }
        let job = making.remove(&key).inspect(|job| _ = job.finish(Pace::Block));
        let shader = job.and_then(|job| Some(job.get()?.ok()?.get().clone()));
        let shader = shader.unwrap_or_else(|| compiled(&code()));
        shader.get_rid();
        made.insert(key, shader.clone());
        Some(shader)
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
        let path = addon::shader_path(name) + if name == AGING { "inc" } else { "" };
        let code = shader_text(&path).ok_or(MissingShader(path))?;
        let code = shading::inline(&code, &format!("{}/shaders", addon::folder()), &shader_text);
        let code = code.map_err(|MissingInclude(path)| MissingShader(path))?;
        let lines = code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"));
        Ok(lines.collect::<String>().into())
    };
    SHADERS.with_borrow_mut(|shaders| shaders.texts.entry(name).or_insert_with(load).clone())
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
pub fn compiled(code: &str) -> Gd<Shader> {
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
