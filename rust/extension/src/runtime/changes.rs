//! Counts the changes to buildings, so that what follows all of them need not look at each in every frame.

use std::sync::atomic::{AtomicU64, Ordering};

static CHANGES: AtomicU64 = AtomicU64::new(1);

/// For when a building may have moved, come, gone, or lost or won a part.
pub fn note() {
    CHANGES.fetch_add(1, Ordering::Relaxed);
}

/// Never 0.
pub fn count() -> u64 {
    CHANGES.load(Ordering::Relaxed)
}
