//! Finds results in a folder, and writes new ones there in the background.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Folder, Stored};

const MOST_BYTES: u64 = 512 << 20;
const WRITES_PER_TRIM: u64 = 16;

pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Archive {
    state: Mutex<ArchiveState>,
    written: Condvar,
    loaded: AtomicI64,
}

#[derive(Default)]
struct ArchiveState {
    /// `None` while it is off.
    folder: Option<Folder>,
    /// The writes that were begun, and those of them that have not ended.
    writes: u64,
    unwritten: u64,
    error: String,
    recorded: Option<Files>,
}

/// Where one result may be found. It is quick to make, and a worker uses it.
pub struct Lookup {
    archive: &'static Archive,
    name: String,
    packed: Option<Vec<u8>>,
    folder: Option<Folder>,
    /// What counts the results that are worked out, unless this one is counted already.
    made: Option<&'static AtomicI64>,
}

impl Archive {
    /// `packed` is the file, if the game came with it. A result that has no file counts in `made` at once.
    pub fn look_up(
        &'static self,
        name: String,
        packed: Option<Vec<u8>>,
        made: &'static AtomicI64,
    ) -> Lookup {
        let folder = self.folder();
        let has_file = packed.is_some() || folder.as_ref().is_some_and(|folder| folder.has(&name));
        made.fetch_add((!has_file).into(), Ordering::Relaxed);
        Lookup { archive: self, name, packed, folder, made: has_file.then_some(made) }
    }

    pub fn folder(&self) -> Option<Folder> {
        self.state().folder.clone()
    }

    pub fn set_folder(&self, folder: Option<Folder>) {
        let mut state = self.state();
        (state.folder, state.error) = (folder, String::new());
    }

    /// Waits for the writes that have begun.
    pub fn flush(&self) {
        drop(self.written.wait_while(self.state(), |state| state.unwritten > 0));
    }

    /// How many results have been read, and not worked out.
    pub fn loaded(&self) -> i64 {
        self.loaded.load(Ordering::Relaxed)
    }

    /// Why the last file couldn't be written.
    pub fn last_error(&self) -> String {
        self.state().error.clone()
    }

    /// The file of each result that is loaded or worked out during `task`.
    pub fn record(&self, task: impl FnOnce()) -> Files {
        self.flush();
        self.state().recorded = Some(Files::new());
        task();
        self.flush();
        self.state().recorded.take().unwrap_or_default()
    }

    /// Every file in the folder.
    pub fn all_files(&self) -> Files {
        self.flush();
        let Some(folder) = self.folder() else { return Files::new() };
        let names = folder.names().into_iter();
        names.filter_map(|name| Some((name.clone(), folder.read(&name)?))).collect()
    }

    fn state(&self) -> MutexGuard<'_, ArchiveState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ArchiveState {
    fn note(&mut self, name: String, file: Vec<u8>) {
        self.recorded.as_mut().map(|files| files.insert(name, file));
    }
}

impl Lookup {
    pub fn has_file(&self) -> bool {
        self.made.is_some()
    }

    pub fn or_make<T: Stored + Send + Sync + 'static, E>(
        mut self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let decode = |file: Vec<u8>| Some((T::decode(&self.name, &file)?, file));
        let in_folder = || decode(self.folder.as_ref()?.read(&self.name)?);
        if let Some((value, file)) = self.packed.take().and_then(decode).or_else(in_folder) {
            self.archive.loaded.fetch_add(1, Ordering::Relaxed);
            self.archive.state().note(self.name, file);
            return Ok(Arc::new(value));
        }
        self.made.map(|made| made.fetch_add(1, Ordering::Relaxed));
        let value = Arc::new(make()?);
        self.write_later(value.clone());
        Ok(value)
    }

    /// As a task of its own, so that the result shows first.
    fn write_later<T: Stored + Send + Sync + 'static>(self, value: Arc<T>) {
        let Lookup { archive, name, folder, .. } = self;
        let mut state = archive.state();
        if folder.is_none() && state.recorded.is_none() {
            return;
        }
        let trims = state.writes.is_multiple_of(WRITES_PER_TRIM);
        (state.writes, state.unwritten) = (state.writes + 1, state.unwritten + 1);
        rayon::spawn_fifo(move || {
            let file = value.encode(&name);
            let error = folder.zip(file.as_ref()).and_then(|(folder, file)| {
                if trims {
                    folder.trim(MOST_BYTES);
                }
                let (error, path) = (folder.write(&name, file).err()?, folder.0.display());
                Some(format!("Nothing can be written to {path}: {error}. Free some space, or set another folder."))
            });
            let mut state = archive.state();
            (state.error, state.unwritten) = (error.unwrap_or_default(), state.unwritten - 1);
            file.into_iter().for_each(|file| state.note(name.clone(), file));
            archive.written.notify_all();
        });
    }
}
