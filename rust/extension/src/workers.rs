//! Timeworn's own thread pool, which is joined before the library is unloaded.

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

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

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
        match pool() {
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

/// Runs `work` with the pool's threads, and waits for it.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match pool() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// `None` where threads can't be started.
fn pool() -> Option<Arc<ThreadPool>> {
    let mut workers = lock(&WORKERS);
    if workers.is_none() {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().spawn_handler(|worker| {
            threads
                .push(std::thread::Builder::new().name("timeworn".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = Arc::new(builder.build().ok()?);
        *workers = Some(Workers { pool, threads });
    }
    workers.as_ref().map(|workers| workers.pool.clone())
}

pub fn shut_down() {
    let workers = lock(&WORKERS).take();
    if let Some(Workers { pool, threads }) = workers {
        drop(pool);
        for thread in threads {
            let _ = thread.join();
        }
    }
}
