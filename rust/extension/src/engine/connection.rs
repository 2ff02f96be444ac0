//! Signal connections that end with their holder.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::prelude::*;

/// By name: the bindings' own `connect` warns about hot reloading whenever the editor closes.
pub fn connect<T: Inherits<Object>>(source: &Gd<T>, signal: &str, callable: &Callable) {
    source
        .clone()
        .upcast::<Object>()
        .call("connect", &[signal.to_variant(), callable.to_variant()]);
}

/// A signal connection that ends when this is dropped.
pub struct Connection {
    source: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Connection {
    /// Signals may be emitted on any thread, so `handler` must be fit for that.
    pub fn new<T: Inherits<Object>>(
        source: &Gd<T>,
        signal: &'static str,
        handler: impl Fn() + Send + Sync + 'static,
    ) -> Connection {
        Connection::with_arguments(source, signal, move |_| handler())
    }

    pub fn with_arguments<T: Inherits<Object>>(
        source: &Gd<T>,
        signal: &'static str,
        handler: impl Fn(&[&Variant]) + Send + Sync + 'static,
    ) -> Connection {
        let callable = Callable::from_sync_fn("timeworn_handler", handler);
        connect(source, signal, &callable);
        Connection { source: source.instance_id(), signal, callable }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source)
            && source.is_connected(self.signal, &self.callable)
        {
            source.disconnect(self.signal, &self.callable);
        }
    }
}

/// Counts how often a resource has said that it changed.
pub struct Edits {
    count: Arc<AtomicU32>,
    _connection: Connection,
}

impl Edits {
    pub fn of<T: Inherits<Object>>(resource: &Gd<T>) -> Edits {
        let count = Arc::new(AtomicU32::new(0));
        let shared = count.clone();
        let add_one = move || _ = shared.fetch_add(1, Ordering::Relaxed);
        Edits { count, _connection: Connection::new(resource, "changed", add_one) }
    }

    pub fn count(&self) -> u32 {
        self.count.load(Ordering::Relaxed)
    }
}
