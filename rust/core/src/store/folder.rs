//! A folder of stored results, which several processes may use at once.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::ENDINGS;

const PARTIAL: &str = "partial";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

struct Entry {
    name: String,
    bytes: u64,
    used: SystemTime,
}

impl Folder {
    pub fn has(&self, name: &str) -> bool {
        self.0.join(name).is_file()
    }

    /// Marks the file as just used.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.0.join(name);
        let _ = File::options()
            .write(true)
            .open(&path)
            .map(|opened| opened.set_modified(SystemTime::now()));
        fs::read(path).ok()
    }

    /// A reader finds the old file or the new one, never a part.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        let (process, write) = (std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
        let partial = self.0.join(format!("{name}.{process}-{write}.{PARTIAL}"));
        fs::create_dir_all(&self.0)?;
        let written =
            fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, self.0.join(name)));
        written.inspect_err(|_| _ = fs::remove_file(&partial))
    }

    /// Of the whole files.
    pub fn names(&self) -> Vec<String> {
        let names = self.entries().into_iter().map(|entry| entry.name);
        names.filter(|name| !name.ends_with(PARTIAL)).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.entries().iter().map(|entry| entry.bytes).sum()
    }

    /// Removes the files that have gone unused for longest, until the rest fit.
    pub fn trim(&self, most_bytes: u64) {
        let mut entries = self.entries();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut kept = 0;
        for entry in entries {
            kept += entry.bytes.max(1);
            if kept > most_bytes {
                let _ = fs::remove_file(self.0.join(entry.name));
            }
        }
    }

    /// Only what was stored, since a user may choose a folder that has files of their own.
    fn entries(&self) -> Vec<Entry> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            let name = entry.file_name().into_string().ok().filter(|name| is_stored(name))?;
            let facts = entry.metadata().ok()?;
            Some(Entry { name, bytes: facts.len(), used: facts.modified().ok()? })
        };
        fs::read_dir(&self.0).into_iter().flatten().filter_map(entry).collect()
    }
}

fn is_stored(name: &str) -> bool {
    let (key, ending) = match name.split('.').collect::<Vec<_>>()[..] {
        [key, ending] | [key, ending, _, PARTIAL] => (key, ending),
        _ => return false,
    };
    key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit()) && ENDINGS.contains(&ending)
}
