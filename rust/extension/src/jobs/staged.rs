//! Copies a worker's result into the engine's arrays and images, off the main thread if the work is spread.

use std::cell::RefCell;

use super::{Handed, Job, Pace, Pool, Work, WorkError};

pub struct Staged<T>(RefCell<Option<Job<Handed<T>>>>);

impl<T> Default for Staged<T> {
    fn default() -> Self {
        Staged(RefCell::new(None))
    }
}

impl<T: Clone + 'static> Staged<T> {
    pub fn is_running(&self) -> bool {
        self.0.borrow().as_ref().is_some_and(Job::is_running)
    }

    /// `None` until the copy is made and the pace allows a step. `copy` makes only new objects.
    pub fn take(
        &self,
        pace: Pace,
        copy: impl FnOnce() -> T + Send + 'static,
    ) -> Option<Result<T, WorkError>> {
        let mut job = self.0.borrow_mut();
        if job.is_none() && pace != Pace::Spread {
            return Some(Ok(copy()));
        }
        // SAFETY: that thread has made them, and is done with them.
        job.get_or_insert_with(|| Job::start(Pool::Engine, || Ok(unsafe { Handed::new(copy()) })));
        let wait = if pace == Pace::Spread { pace } else { Pace::Block };
        let done = job.take_if(|job| job.finish(wait) && pace.may_step())?;
        Some(done.get()?.map(|copied| copied.get().clone()))
    }
}
