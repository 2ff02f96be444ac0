//! Timeworn's own thread pools, which are joined before the library is unloaded.

use std::sync::{Arc, Mutex};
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
pub enum Pool {
    Long,
    Quick,
}

impl Pool {
    /// Runs `work` with its threads, and waits for it.
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Where threads can't be started, it runs at once.
    pub(super) fn spawn(self, work: impl FnOnce() + Send + 'static) {
        match self.pool() {
            Some(pool) => pool.spawn_fifo(work),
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
