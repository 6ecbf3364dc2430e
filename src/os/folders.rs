//! Folders for caches.

use super::environment::random_seed;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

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

/// A folder for code that this process will load, so one that anyone else could write is passed over.
pub fn private_temporary_folder() -> Option<PathBuf> {
    // SAFETY: geteuid() has no preconditions.
    let user = unsafe { libc::geteuid() };
    let names = [format!("php-opencl-{user}"), format!("php-opencl-{user}-{:016x}", random_seed())];
    names.into_iter().map(|name| env::temp_dir().join(name)).find(|folder| {
        let _ = fs::DirBuilder::new().mode(0o700).create(folder);
        fs::symlink_metadata(folder).is_ok_and(|meta| meta.is_dir() && meta.uid() == user && meta.mode() & 0o77 == 0)
    })
}
