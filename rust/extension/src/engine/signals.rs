//! Emits the public signals, but only while none of Timeworn's objects is bound.
//!
//! A handler may call or free anything, and the process aborts if it frees an object that is bound.
//! So `emit` only queues. Calls that hold no binding end with `flush`, and the end of the frame takes the rest.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::object::ConnectFlags;
use godot::obj::EngineBitfield;
use godot::prelude::*;

use super::platform::{defer, is_main_thread, lock};

/// A flag of connections, from Godot 4.5 on.
const APPEND_SOURCE_OBJECT: u64 = 16;

struct Queued {
    source: InstanceId,
    signal: &'static str,
    arguments: Vec<Argument>,
}

/// What a queued signal carries. A `Variant` may not cross threads.
pub enum Argument {
    Bool(bool),
    Int(i64),
    Float(f64),
    Parts(Vec<u32>),
    Box(Aabb),
    Vector(Vector3),
    Object(InstanceId),
}

impl Argument {
    fn to_variant(&self) -> Variant {
        match self {
            Argument::Bool(own) => own.to_variant(),
            Argument::Int(own) => own.to_variant(),
            Argument::Float(own) => own.to_variant(),
            Argument::Parts(all) => {
                PackedInt32Array::from_iter(all.iter().map(|&own| own as i32)).to_variant()
            }
            Argument::Box(own) => own.to_variant(),
            Argument::Vector(own) => own.to_variant(),
            Argument::Object(id) => Gd::<Object>::try_from_instance_id(*id).ok().to_variant(),
        }
    }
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
    emit_with(source.instance_id(), signal, Vec::from_iter(argument.map(Argument::Bool)));
}

pub fn emit_with(source: InstanceId, signal: &'static str, arguments: Vec<Argument>) {
    if Gd::<Object>::try_from_instance_id(source).is_ok_and(|own| own.has_connections(signal)) {
        let mut queue = lock(&QUEUE);
        if queue.is_empty() {
            defer(emit_queued);
        }
        queue.push_back(Queued { source, signal, arguments });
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
        call_handlers(&queued);
    }
}

/// In place of `emit_signal`, which logs an error if a handler frees the source.
fn call_handlers(&Queued { source, signal, ref arguments }: &Queued) -> Option<()> {
    let source = || Gd::<Object>::try_from_instance_id(source).ok();
    let connections = source().filter(|source| !source.is_blocking_signals())?;
    for connection in connections.get_signal_connection_list(signal).iter_shared() {
        let handler: Callable = connection.get("callable")?.try_to().ok()?;
        let (flags, mut source) =
            (connection.get("flags")?.try_to::<i64>().ok()? as u64, source()?);
        if !handler.is_valid() || !source.is_connected(signal, &handler) {
            continue;
        }
        if flags & ConnectFlags::ONE_SHOT.ord() != 0 {
            source.disconnect(signal, &handler);
        }
        let own = (flags & APPEND_SOURCE_OBJECT != 0).then(|| source.to_variant());
        let arguments = Vec::from_iter(arguments.iter().map(Argument::to_variant).chain(own));
        match flags & ConnectFlags::DEFERRED.ord() {
            0 => drop(handler.callv(&arguments.into_iter().collect::<VarArray>())),
            _ => handler.call_deferred(&arguments),
        }
    }
    Some(())
}
