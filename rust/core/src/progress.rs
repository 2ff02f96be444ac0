//! How far a long piece of work has come, and a way to stop it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

const STEPS: f32 = 1e6;

#[derive(Default)]
pub struct Progress {
    done: AtomicU32,
    is_canceled: AtomicBool,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        (self.done.load(Ordering::Relaxed) as f32 / STEPS).min(1.0)
    }

    /// The work stops at the end of the step that it is in.
    pub fn cancel(&self) {
        self.is_canceled.store(true, Ordering::Relaxed);
    }

    pub fn is_canceled(&self) -> bool {
        self.is_canceled.load(Ordering::Relaxed)
    }

    /// Ends a step that was this share of the whole. `None` if the work is to stop.
    #[must_use]
    pub(crate) fn advance(&self, share: f32) -> Option<()> {
        self.done.fetch_add((share * STEPS) as u32, Ordering::Relaxed);
        (!self.is_canceled()).then_some(())
    }
}
