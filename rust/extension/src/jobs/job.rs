//! Work that runs on a pool, and hands its result back to the main thread.

use std::cell::{OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::pending::Work;
use super::pool::Pool;

/// Work on the pool. Dropping it before its turn comes cancels it.
pub struct Job<T>(Arc<OnceLock<Result<T, String>>>);

/// A job whose plain result `T` the main thread turns into engine objects `U`, once.
pub struct Upload<T, U> {
    /// Dropped once it is uploaded.
    plain: RefCell<Option<Job<T>>>,
    uploaded: OnceCell<Result<U, String>>,
}

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
        Job::start_in(Pool::Long, work)
    }

    pub fn start_in(pool: Pool, work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let wanted = Arc::downgrade(&result);
        let run = move || {
            if let Some(result) = wanted.upgrade() {
                let bug = |_| {
                    Err("the work failed inside Timeworn. Please report it with the model".into())
                };
                let _ = result.set(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug));
            }
        };
        pool.spawn(run);
        Job(result)
    }

    /// `None` until it has ended.
    pub fn read<V>(&self, read: impl FnOnce(&T) -> Result<V, String>) -> Option<Result<V, String>> {
        Some(self.0.get()?.as_ref().map_err(String::clone).and_then(read))
    }
}

impl<T: Send + Sync + 'static, U> Upload<T, U> {
    pub fn start(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
        Upload { plain: Some(Job::start(work)).into(), uploaded: OnceCell::new() }
    }

    /// The first call after the work has ended runs `upload`.
    pub fn result(
        &self,
        upload: impl FnOnce(&T) -> Result<U, String>,
    ) -> Option<&Result<U, String>> {
        let finished = self.plain.borrow_mut().take_if(|job| job.is_done());
        if let Some(uploaded) = finished.and_then(|job| job.read(upload)) {
            let _ = self.uploaded.set(uploaded);
        }
        self.uploaded.get()
    }

    /// Reads the result in whichever form it has now.
    pub fn peek<V>(&self, plain: fn(&T) -> V, uploaded: fn(&U) -> V) -> Option<Result<V, String>> {
        match &*self.plain.borrow() {
            Some(job) => job.read(|result| Ok(plain(result))),
            None => Some(self.uploaded.get()?.as_ref().map(uploaded).map_err(String::clone)),
        }
    }
}

impl<T> Work for Job<T> {
    fn is_done(&self) -> bool {
        self.0.get().is_some()
    }

    fn wait(&self) {
        self.0.wait();
    }
}

impl<T, U> Work for Upload<T, U> {
    fn is_done(&self) -> bool {
        self.plain.borrow().as_ref().is_none_or(Job::is_done)
    }

    fn wait(&self) {
        self.plain.borrow().iter().for_each(Job::wait);
    }
}
