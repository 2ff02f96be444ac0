//! Where tools are installed.

use std::path::PathBuf;

use anyhow::Result;

use crate::files;

/// `TIMEWORN_CACHE`, or a folder in the user's cache folder.
pub fn folder() -> Result<PathBuf> {
    let named = std::env::var_os("TIMEWORN_CACHE").map(PathBuf::from);
    let folder = named.or_else(|| Some(dirs::cache_dir()?.join("timeworn")));
    Ok(std::path::absolute(folder.unwrap_or_else(files::target))?)
}
