//! Timeworn's own thread pools.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::engine::lock;

/// How long quitting waits for work that has been canceled.
const PATIENCE: Duration = Duration::from_millis(150);

struct Workers {
    pool: Arc<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

static WORKERS: Mutex<[Option<Workers>; 3]> = Mutex::new([None, None, None]);
static UNFINISHED: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

/// Each has threads of its own, so that what a camera waits for isn't queued behind a town's bakes.
#[derive(Clone, Copy, PartialEq)]
pub enum Pool {
    /// One thread, and the only one that may touch engine objects.
    Engine,
    /// What is read from the cache, meshes and grass. A scene that loads waits for these.
    Quick,
    /// Bakes and growths.
    Long,
}

/// An engine object on its way to or from `Pool::Engine`.
pub struct Handed<T>(T);

// SAFETY: `Handed::new` requires it.
unsafe impl<T> Send for Handed<T> {}
// SAFETY: the same.
unsafe impl<T> Sync for Handed<T> {}

impl<T> Handed<T> {
    /// # Safety
    /// It is a resource, whose count of references is atomic, and no other thread changes it meanwhile.
    pub unsafe fn new(object: T) -> Handed<T> {
        Handed(object)
    }

    pub fn get(&self) -> &T {
        &self.0
    }
}

impl Pool {
    /// Runs `work` with its threads, and waits for it.
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn is_busy(self) -> bool {
        UNFINISHED[self as usize].load(Ordering::Acquire) > 0
    }

    /// Where threads can't be started, it runs at once.
    pub fn spawn(self, work: impl FnOnce() + Send + 'static) {
        UNFINISHED[self as usize].fetch_add(1, Ordering::Release);
        let counted = move || {
            work();
            UNFINISHED[self as usize].fetch_sub(1, Ordering::Release);
        };
        match self.pool() {
            Some(pool) => pool.spawn_fifo(counted),
            None => counted(),
        }
    }

    /// `None` where threads can't be started.
    fn pool(self) -> Option<Arc<ThreadPool>> {
        let workers = &mut lock(&WORKERS)[self as usize];
        if workers.is_none() {
            let mut threads = Vec::new();
            // 0 stands for one thread a core.
            let builder = ThreadPoolBuilder::new().num_threads(usize::from(self == Pool::Engine));
            let builder = builder.spawn_handler(|worker| {
                let thread = std::thread::Builder::new().name("timeworn".into());
                threads.push(thread.spawn(|| worker.run())?);
                Ok(())
            });
            let pool = Arc::new(builder.build().ok()?);
            *workers = Some(Workers { pool, threads });
        }
        workers.as_ref().map(|workers| workers.pool.clone())
    }
}

/// The GNU allocator keeps what a thread has freed for that thread, so the next pool's work would come on top of it.
pub fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// A step of a large bake can take seconds, and can't be stopped. Its thread ends with the process,
/// and the library is kept loaded until then.
pub fn shut_down() {
    let all = std::mem::take(&mut *lock(&WORKERS));
    let [engine, quick, long] = all.map(|workers| workers.map_or(Vec::new(), |own| own.threads));
    let (start, plain) = (Instant::now(), Vec::from_iter(quick.into_iter().chain(long)));
    let is_running = || !plain.iter().all(JoinHandle::is_finished);
    while is_running() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
    let is_left = is_running() && keep_library_loaded().is_some();
    for thread in engine.into_iter().chain(plain.into_iter().filter(|_| !is_left)) {
        _ = thread.join();
    }
}

fn keep_library_loaded() -> Option<()> {
    // SAFETY: it is loaded already, so none of its code runs.
    let library = unsafe { libloading::Library::new(process_path::get_dylib_path()?) };
    library.ok().map(std::mem::forget)
}
