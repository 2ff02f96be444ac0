//! Timeworn's own thread pool, which is joined before the library is unloaded.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

struct Workers {
    pool: Arc<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

/// Work on the pool. Dropping it before its turn comes cancels it.
pub struct Job<T>(Arc<OnceLock<Result<T, String>>>);

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Job<T> {
        let result = Arc::new(OnceLock::new());
        let wanted = Arc::downgrade(&result);
        let run = move || {
            if let Some(result) = wanted.upgrade() {
                let bug = |_| {
                    Err("the bake failed inside Timeworn. Please report it with the model".into())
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

    pub fn result(&self) -> Option<&Result<T, String>> {
        self.0.get()
    }

    pub fn wait(&self) {
        self.0.wait();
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
    let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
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
    let workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(Workers { pool, threads }) = workers {
        drop(pool);
        for thread in threads {
            let _ = thread.join();
        }
    }
}
