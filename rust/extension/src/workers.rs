//! Timeworn's own thread pools, which are joined before the library is unloaded.

use std::cell::{OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::engine::lock;

struct Workers {
    pool: Arc<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

static WORKERS: Mutex<[Option<Workers>; 2]> = Mutex::new([None, None]);

/// Each has threads of its own, so that what a camera waits for isn't queued behind a town's bakes.
#[derive(Clone, Copy)]
pub enum Lane {
    Long,
    Quick,
}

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
        Job::start_in(Lane::Long, work)
    }

    pub fn start_in(lane: Lane, work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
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
        match lane.pool() {
            Some(pool) => pool.spawn_fifo(run),
            None => run(),
        }
        Job(result)
    }

    pub fn is_done(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn wait(&self) {
        self.0.wait();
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

    pub fn is_done(&self) -> bool {
        self.plain.borrow().as_ref().is_none_or(Job::is_done)
    }

    pub fn wait(&self) {
        self.plain.borrow().iter().for_each(Job::wait);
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

impl Lane {
    /// Runs `work` with its threads, and waits for it.
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// `None` where threads can't be started.
    fn pool(self) -> Option<Arc<ThreadPool>> {
        let workers = &mut lock(&WORKERS)[self as usize];
        if workers.is_none() {
            let mut threads = Vec::new();
            let builder = ThreadPoolBuilder::new().spawn_handler(|worker| {
                threads.push(
                    std::thread::Builder::new().name("timeworn".into()).spawn(|| worker.run())?,
                );
                Ok(())
            });
            let pool = Arc::new(builder.build().ok()?);
            *workers = Some(Workers { pool, threads });
        }
        workers.as_ref().map(|workers| workers.pool.clone())
    }
}

pub fn shut_down() {
    let all = std::mem::take(&mut *lock(&WORKERS));
    for Workers { pool, threads } in all.into_iter().flatten() {
        drop(pool);
        for thread in threads {
            let _ = thread.join();
        }
    }
}
