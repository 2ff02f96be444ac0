//! Work that runs on a pool, and hands its result back to the main thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use timeworn_core::bake::BakeError;
use timeworn_core::grass::GrassError;
use timeworn_core::vine::GrowError;

use super::budget::Pace;
use super::pending::Work;
use super::pool::Pool;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WorkError {
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(transparent)]
    Growth(#[from] GrowError),
    #[error(transparent)]
    Grass(#[from] GrassError),
    #[error("it has {0} materials, and a batch takes 256. Share some, or split the model")]
    TooManyMaterials(usize),
    #[error("the engine refused the bake's texture. Free some memory")]
    NoMemory,
    #[error("the work failed inside Timeworn. Please report it with the model")]
    Panicked,
}

/// Dropping it before its turn comes cancels it.
pub struct Job<T>(Arc<OnceLock<Result<T, WorkError>>>);

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(pool: Pool, work: impl FnOnce() -> Result<T, WorkError> + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let wanted = Arc::downgrade(&result);
        pool.spawn(move || {
            if let Some(result) = wanted.upgrade() {
                let caught = catch_unwind(AssertUnwindSafe(work));
                _ = result.set(caught.unwrap_or(Err(WorkError::Panicked)));
            }
        });
        Job(result)
    }

    /// `None` until it has ended.
    pub fn get(&self) -> Option<Result<&T, WorkError>> {
        self.0.get().map(|result| result.as_ref().map_err(WorkError::clone))
    }
}

impl<T> Work for Job<T> {
    fn is_running(&self) -> bool {
        self.0.get().is_none()
    }

    fn finish(&self, pace: Pace) -> bool {
        if pace == Pace::Block {
            self.0.wait();
        }
        !self.is_running()
    }
}
