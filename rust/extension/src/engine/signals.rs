//! Emits the public signals, but only while none of Timeworn's objects is bound.
//!
//! A handler may call or free anything, and the process aborts if it frees an object that is bound.
//! So `emit` only queues. Calls that hold no binding end with `flush`, and the end of the frame takes the rest.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::prelude::*;

use super::platform::{defer, is_main_thread, lock};

struct Queued {
    source: InstanceId,
    signal: &'static str,
    argument: Option<bool>,
}

static QUEUE: Mutex<VecDeque<Queued>> = Mutex::new(VecDeque::new());
static HOLDS: AtomicU32 = AtomicU32::new(0);

/// While one lives, `flush` does nothing. It is for a bound object that has to call out.
pub struct Hold(());

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, Ordering::Relaxed);
    }
}

pub fn hold() -> Hold {
    HOLDS.fetch_add(1, Ordering::Relaxed);
    Hold(())
}

/// Any thread may ask.
pub fn emit<T: Inherits<Object>>(source: &Gd<T>, signal: &'static str, argument: Option<bool>) {
    if source.clone().upcast::<Object>().has_connections(signal) {
        let mut queue = lock(&QUEUE);
        if queue.is_empty() {
            defer(emit_queued);
        }
        queue.push_back(Queued { source: source.instance_id(), signal, argument });
    }
}

/// Emits what is queued. The caller holds no binding, and any node may have been freed afterwards.
pub fn flush() {
    if !lock(&QUEUE).is_empty() && HOLDS.load(Ordering::Relaxed) == 0 && is_main_thread() {
        emit_queued();
    }
}

/// For `on_set`: assigns one of the properties whose setters emit, and then flushes. A setter can't,
/// since it is always bound. Returns whether it was one of those.
pub fn set_and_flush<T: Inherits<Object>>(
    object: Gd<T>,
    (property, value): (&StringName, &Variant),
    emitting: &[&str],
) -> bool {
    let is_number = matches!(value.get_type(), VariantType::FLOAT | VariantType::INT);
    let name = emitting.iter().find(|name| is_number && *property == **name);
    if let Some(name) = name {
        object.upcast::<Object>().call(&format!("set_{name}"), std::slice::from_ref(value));
        flush();
    }
    name.is_some()
}

fn emit_queued() {
    // The lock is let go before each handler, which may queue more.
    for queued in std::iter::from_fn(|| lock(&QUEUE).pop_front()) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(queued.source) {
            let argument = queued.argument.map(|argument| argument.to_variant());
            source.emit_signal(queued.signal, argument.as_slice());
        }
    }
}
