//! Finding and creating folders for caches.

use super::environment::random_seed;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub const MAX_PATH_LENGTH: usize = libc::PATH_MAX as usize;

/// Returns the folder where this user's programs keep their caches.
pub fn cache_home() -> Option<PathBuf> {
    if let Some(folder) = env::var_os("XDG_CACHE_HOME")
        && !folder.is_empty()
    {
        return Some(folder.into());
    }
    let home = env::var_os("HOME")?;
    Some(Path::new(&home).join(".cache"))
}

/// Returns whether this user may write in `folder`, or create it if it does not exist.
pub fn may_create_in(folder: &Path) -> bool {
    let Some(existing) = folder.ancestors().find(|ancestor| ancestor.exists()) else { return false };
    let Ok(path) = CString::new(existing.as_os_str().as_bytes()) else { return false };
    // SAFETY: the path is a C string.
    unsafe { libc::access(path.as_ptr(), libc::W_OK | libc::X_OK) == 0 }
}

/// Returns whether this user may write in `folder` and in each folder directly inside it, which another user may have
/// created.
pub fn may_fill(folder: &Path) -> bool {
    if !may_create_in(folder) {
        return false;
    }
    let Ok(entries) = fs::read_dir(folder) else { return true };
    for entry in entries.flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && !may_create_in(&entry.path()) {
            return false;
        }
    }
    true
}

fn user_id() -> u32 {
    // SAFETY: geteuid() has no preconditions.
    unsafe { libc::geteuid() }
}

/// Creates `folder` if it is missing, and fails unless only this user has access to it. It will hold code that this
/// process loads, so no one else may write to it.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    let created = fs::DirBuilder::new().mode(0o700).create(folder);
    let metadata = match fs::symlink_metadata(folder) {
        Ok(metadata) => metadata,
        // Why it could not be created says more than that it is missing.
        Err(error) => return Err(created.err().unwrap_or(error)),
    };
    let is_private = metadata.is_dir() && metadata.uid() == user_id() && metadata.mode() & 0o77 == 0;
    if is_private { Ok(()) } else { Err(io::Error::other("it is not this user's alone")) }
}

/// Returns a private, writable folder inside the temporary folder. It has a random name if the usual one is unusable.
pub fn private_temporary_folder() -> Option<PathBuf> {
    let usual_name = format!("php-opencl-{}", user_id());
    let random_name = format!("{usual_name}-{:016x}", random_seed());
    for name in [usual_name, random_name] {
        let folder = env::temp_dir().join(name);
        if make_private_folder(&folder).is_ok() && may_create_in(&folder) {
            return Some(folder);
        }
    }
    None
}
