//! Folders for caches.

use super::environment::random_seed;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub const MAX_PATH_LENGTH: usize = libc::PATH_MAX as usize;

/// Where this user's programs keep their caches.
pub fn cache_home() -> Option<PathBuf> {
    let home = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    home.or_else(|| Some(Path::new(&env::var_os("HOME")?).join(".cache")))
}

/// Whether this user may write in `folder`, or make it.
pub fn may_create_in(folder: &Path) -> bool {
    let existing = folder.ancestors().find(|folder| folder.exists());
    let existing = existing.and_then(|folder| CString::new(folder.as_os_str().as_bytes()).ok());
    // SAFETY: the path is a C string.
    existing.is_some_and(|folder| unsafe { libc::access(folder.as_ptr(), libc::W_OK | libc::X_OK) } == 0)
}

/// As `may_create_in`, and in the folders that it already holds too, which another user may have made.
pub fn may_fill(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_closed =
        |entry: fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir()) && !may_create_in(&entry.path());
    may_create_in(folder) && !entries.any(is_closed)
}

fn user() -> u32 {
    // SAFETY: geteuid() has no preconditions.
    unsafe { libc::geteuid() }
}

/// Makes the folder if it is not there. It is for code that this process will load, so no one else may write to it.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    let made = fs::DirBuilder::new().mode(0o700).create(folder);
    let found = fs::symlink_metadata(folder).map_err(|error| made.err().unwrap_or(error))?;
    let is_private = found.is_dir() && found.uid() == user() && found.mode() & 0o77 == 0;
    if is_private { Ok(()) } else { Err(io::Error::other("it is not this user's alone")) }
}

pub fn private_temporary_folder() -> Option<PathBuf> {
    let names = [format!("php-opencl-{}", user()), format!("php-opencl-{}-{:016x}", user(), random_seed())];
    let mut folders = names.into_iter().map(|name| env::temp_dir().join(name));
    folders.find(|folder| make_private_folder(folder).is_ok() && may_create_in(folder))
}
