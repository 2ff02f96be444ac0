//! Where the library is running, and calls that wait for the main thread.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{DisplayServer, Engine, Os, ProjectSettings, RenderingServer, ResourceUid};
use godot::prelude::*;

use super::connection::Connection;

static HAS_SHUT_DOWN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static COUNTER: RefCell<Option<Connection>> = RefCell::default();
}

/// The engine makes its last deferred calls after its servers are gone.
pub fn shut_down() {
    COUNTER.take();
    HAS_SHUT_DOWN.store(true, Ordering::Relaxed);
}

/// Every value that is locked stays usable after a panic, which the bindings catch.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn is_exported() -> bool {
    static IS_EXPORTED: LazyLock<bool> = LazyLock::new(|| !Os::singleton().has_feature("editor"));
    *IS_EXPORTED
}

/// How many frames have begun to be drawn. In the editor it stays 0, since no player sees those.
pub fn game_frame() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = || _ = COUNT.fetch_add(1, Ordering::Relaxed);
    if !is_editor() && is_main_thread() {
        let connect = || Connection::new(&RenderingServer::singleton(), "frame_pre_draw", count);
        COUNTER.with_borrow_mut(|kept| _ = kept.get_or_insert_with(connect));
    }
    COUNT.load(Ordering::Relaxed)
}

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}

pub fn is_main_thread() -> bool {
    let os = Os::singleton();
    os.get_thread_caller_id() == os.get_main_thread_id()
}

pub fn is_compatibility() -> bool {
    RenderingServer::singleton().get_current_rendering_method() == "gl_compatibility"
}

pub fn is_jolt() -> bool {
    let chosen =
        ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
    chosen.to_string().contains("Jolt")
}

/// The file that a `uid://` path stands for. Any other path is given back.
pub fn file_path(path: &GString) -> GString {
    let (ids, is_id) = (ResourceUid::singleton(), path.begins_with("uid://"));
    let id = is_id.then(|| ids.text_to_id(path)).filter(|&id| ids.has_id(id));
    id.map_or(path.clone(), |id| ids.get_id_path(id))
}

/// Calls `task` on the main thread before this frame is drawn. Any thread may ask.
pub fn defer(task: impl Fn() + Send + Sync + 'static) {
    let call = move |_: &[&Variant]| {
        if !HAS_SHUT_DOWN.load(Ordering::Relaxed) {
            task();
        }
    };
    Callable::from_sync_fn("timeworn_deferred", call).call_deferred(&[]);
}
