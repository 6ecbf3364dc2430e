//! Access to local files, under PHP's rules for paths.

use super::call_function;
use super::engine::*;
use crate::os::{bytes_of, path_from_bytes};
use crate::runtime::Files;
use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The local file system as the request may see it: from its working directory, and within `open_basedir`.
pub struct LocalFiles;

impl LocalFiles {
    /// Returns the absolute path, from the request's working directory. Fails if `open_basedir` forbids it.
    pub fn resolve(path: &Path) -> io::Result<PathBuf> {
        let given = CString::new(bytes_of(path))?;
        let mut absolute = [0_u8; crate::os::MAX_PATH_LENGTH];
        let out = absolute.as_mut_ptr().cast();
        // SAFETY: `given` is a C string, and `out` has room for the longest path.
        let is_allowed = guard(|| unsafe {
            if expand_filepath(given.as_ptr(), out).is_null() {
                return None;
            }
            Some(php_check_open_basedir_ex(out, 0) == SUCCESS)
        });
        let Ok(Some(is_allowed)) = is_allowed else { return Err(io::ErrorKind::InvalidFilename.into()) };
        let Ok(absolute) = CStr::from_bytes_until_nul(&absolute) else {
            return Err(io::ErrorKind::InvalidFilename.into());
        };
        if !is_allowed {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "open_basedir restriction in effect"));
        }
        Ok(path_from_bytes(absolute.to_bytes()).into())
    }

    /// Returns a key that differs between requests that may not see each other's files.
    ///
    /// The key is `open_basedir`, followed by the working directory if any of its folders is relative.
    pub fn open_basedir_key() -> Vec<u8> {
        let folders = super::module::setting(c"open_basedir");
        let is_relative = |folder: &[u8]| !folder.starts_with(b"/");
        let has_relative = !folders.is_empty() && folders.split(|byte| *byte == b':').any(is_relative);
        let mut key = folders;
        key.push(0);
        if has_relative && let Ok(working_folder) = call_function("getcwd", &[]) {
            key.extend_from_slice(working_folder.as_value_ref().bytes().unwrap_or_default());
        }
        key.push(0);
        key
    }
}

impl Files for LocalFiles {
    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        let real = fs::canonicalize(Self::resolve(path)?)?;
        if real.is_file() {
            return Ok(real);
        }
        let kind = if real.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::Other };
        Err(io::Error::new(kind, "not a regular file"))
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = File::open(path)?;
        file.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn are_restricted(&self) -> bool {
        !super::module::setting(c"open_basedir").is_empty()
    }

    /// Returns the request's working directory, if it is not the process's.
    ///
    /// A thread-safe PHP keeps one for each request.
    fn working_folder(&self) -> Option<PathBuf> {
        let of_request = Self::resolve(Path::new(".")).ok()?;
        let is_the_same = std::env::current_dir().is_ok_and(|of_process| of_process == of_request);
        if is_the_same { None } else { Some(of_request) }
    }
}
