//! Looks for a result in the game's pack and in the cache folder, before it is worked out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};

use godot::classes::{FileAccess, Os, ProjectSettings};
use godot::prelude::*;
use timeworn_core::store::{Folder, Stored};

use crate::engine::lock;
use crate::jobs::Pool;

/// Where an export puts its files.
pub const PACKED: &str = "res://.godot/timeworn";
const MOST_BYTES: u64 = 512 << 20;
const WRITES_PER_TRIM: u64 = 16;

struct Disk {
    /// `None` while the cache is off.
    folder: Option<Folder>,
    /// The writes that were begun, and those of them that have not ended.
    writes: u64,
    unwritten: u64,
    error: String,
    recorded: Option<Files>,
}

pub type Files = BTreeMap<String, Vec<u8>>;

static DISK: LazyLock<Mutex<Disk>> = LazyLock::new(|| {
    let folder = Some(Folder(project_folder().unwrap_or_else(|| global("user://timeworn"))));
    Mutex::new(Disk { folder, writes: 0, unwritten: 0, error: String::new(), recorded: None })
});
static WRITTEN: Condvar = Condvar::new();
static LOADED: AtomicI64 = AtomicI64::new(0);

/// Where a result may be found. The main thread makes it, and a worker uses it.
pub struct Lookup {
    name: String,
    packed: Option<Vec<u8>>,
    folder: Option<Folder>,
    /// What counts the results that are worked out, unless this one is counted already.
    made: Option<&'static AtomicI64>,
}

impl Lookup {
    pub fn new(name: String, made: &'static AtomicI64) -> Lookup {
        let (folder, path) = (folder(), format!("{PACKED}/{name}"));
        let is_packed =
            folder.is_some() && project_folder().is_none() && FileAccess::file_exists(&path);
        let packed = is_packed.then(|| FileAccess::get_file_as_bytes(&path).to_vec());
        let mut lookup = Lookup { name, packed, folder, made: Some(made) };
        if !is_packed && !lookup.folder.as_ref().is_some_and(|folder| folder.has(&lookup.name)) {
            lookup.count_as_made();
        }
        lookup
    }

    /// A result that has no file has been counted as made.
    pub fn pool(&self) -> Pool {
        if self.made.is_some() { Pool::Quick } else { Pool::Long }
    }

    pub fn or_make<T: Stored + Send + Sync + 'static, E>(
        mut self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let decode = |file: Vec<u8>| Some((T::decode(&self.name, &file)?, file));
        let in_folder = || decode(self.folder.as_ref()?.read(&self.name)?);
        if let Some((value, file)) = self.packed.take().and_then(decode).or_else(in_folder) {
            LOADED.fetch_add(1, Ordering::Relaxed);
            lock(&DISK).note(self.name, file);
            return Ok(Arc::new(value));
        }
        self.count_as_made();
        let value = Arc::new(make()?);
        self.write_later(value.clone());
        Ok(value)
    }

    fn count_as_made(&mut self) {
        self.made.take().map(|made| made.fetch_add(1, Ordering::Relaxed));
    }

    /// As a task of its own, so that the result shows first.
    fn write_later<T: Stored + Send + Sync + 'static>(self, value: Arc<T>) {
        let mut disk = lock(&DISK);
        if self.folder.is_none() && disk.recorded.is_none() {
            return;
        }
        let trims = disk.writes.is_multiple_of(WRITES_PER_TRIM);
        (disk.writes, disk.unwritten) = (disk.writes + 1, disk.unwritten + 1);
        rayon::spawn_fifo(move || {
            let file = value.encode(&self.name);
            let error = self.folder.zip(file.as_ref()).and_then(|(folder, file)| {
                if trims {
                    folder.trim(MOST_BYTES);
                }
                let (error, path) = (folder.write(&self.name, file).err()?, folder.0.display());
                Some(format!("Nothing can be written to {path}: {error}. Free some space, or set another folder."))
            });
            let mut disk = lock(&DISK);
            (disk.error, disk.unwritten) = (error.unwrap_or_default(), disk.unwritten - 1);
            file.into_iter().for_each(|file| disk.note(self.name.clone(), file));
            WRITTEN.notify_all();
        });
    }
}

impl Disk {
    fn note(&mut self, name: String, file: Vec<u8>) {
        self.recorded.as_mut().map(|files| files.insert(name, file));
    }
}

pub fn folder() -> Option<Folder> {
    lock(&DISK).folder.clone()
}

/// An empty path turns the cache off.
pub fn set_folder(path: &str) {
    let mut disk = lock(&DISK);
    disk.folder = (!path.is_empty()).then(|| Folder(global(path)));
    disk.error.clear();
}

/// Waits for the writes that have begun.
pub fn flush() {
    drop(
        WRITTEN
            .wait_while(lock(&DISK), |disk| disk.unwritten > 0)
            .unwrap_or_else(PoisonError::into_inner),
    );
}

pub fn loaded() -> i64 {
    LOADED.load(Ordering::Relaxed)
}

pub fn last_error() -> String {
    lock(&DISK).error.clone()
}

/// The file of each result that is loaded or worked out during `task`.
pub fn record(task: impl FnOnce()) -> Files {
    flush();
    lock(&DISK).recorded = Some(Files::new());
    task();
    flush();
    lock(&DISK).recorded.take().unwrap_or_default()
}

/// Every file in the cache folder.
pub fn all_files() -> Files {
    flush();
    let Some(folder) = folder() else { return Files::new() };
    folder
        .names()
        .into_iter()
        .filter_map(|name| Some((name.clone(), folder.read(&name)?)))
        .collect()
}

/// Beside the engine's own imports. `None` in a game that runs from a pack.
fn project_folder() -> Option<PathBuf> {
    let hides = ProjectSettings::singleton()
        .get_setting("application/config/use_hidden_project_data_directory");
    let folder = global(if hides.booleanize() { PACKED } else { "res://godot/timeworn" });
    (Os::singleton().has_feature("editor") && folder.is_absolute()).then_some(folder)
}

fn global(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}
