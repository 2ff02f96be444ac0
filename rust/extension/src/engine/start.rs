//! Refuses an engine that was built without some of Godot's classes.
//!
//! The bindings look up every method of every class as each stage starts, and panic if one is missing.

use std::ffi::{CString, c_void};
use std::panic::{set_hook, take_hook};
use std::sync::OnceLock;

use godot::sys::{self, GDExtensionInitialization, GDExtensionInitializationLevel};

type Stage = Option<unsafe extern "C" fn(*mut c_void, GDExtensionInitializationLevel)>;

/// What the bindings do as a stage starts, and as it ends.
static BINDINGS: OnceLock<[Stage; 2]> = OnceLock::new();
static REFUSAL: OnceLock<String> = OnceLock::new();

pub fn guard(stages: &mut GDExtensionInitialization) {
    _ = BINDINGS.set([stages.initialize.replace(start), stages.deinitialize.replace(end)]);
}

unsafe extern "C" fn start(data: *mut c_void, level: GDExtensionInitializationLevel) {
    let (Some(&[Some(start), _]), None) = (BINDINGS.get(), REFUSAL.get()) else { return };
    let usual = take_hook();
    set_hook(Box::new(|panic| {
        _ = REFUSAL.set(refusal(panic.payload_as_str().unwrap_or_default()))
    }));
    // SAFETY: the engine would have made this call.
    unsafe { start(data, level) };
    set_hook(usual);
    if let Some(text) = REFUSAL.get().and_then(|text| CString::new(text.as_str()).ok()) {
        let name = c"Timeworn".as_ptr();
        // SAFETY: it takes C strings, and needs none of the classes.
        unsafe { sys::interface_fn!(print_error)(text.as_ptr(), name, name, 0, 1) };
    }
}

unsafe extern "C" fn end(data: *mut c_void, level: GDExtensionInitializationLevel) {
    if let (Some(&[_, Some(end)]), None) = (BINDINGS.get(), REFUSAL.get()) {
        // SAFETY: the engine would have made this call.
        unsafe { end(data, level) };
    }
}

fn refusal(cause: &str) -> String {
    match cause.strip_prefix("Failed to load class method ").and_then(|rest| rest.split_once(' ')) {
        Some((method, _)) => format!(
            "Timeworn is off: this build of Godot lacks {method}. Use an engine or an export template \
             with all of its classes, or ship the buildings as plain scenes."
        ),
        None => format!("Timeworn is off: {cause}"),
    }
}
