//! Local files, under PHP's rules for paths.

use super::IntoValue;
use super::engine::*;
use crate::runtime::Files;
use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub struct LocalFiles;

impl LocalFiles {
    /// The absolute path, by the request's working directory, if `open_basedir` allows it.
    pub fn resolve(path: &Path) -> io::Result<PathBuf> {
        let given = CString::new(path.as_os_str().as_bytes())?;
        let mut absolute = [0_u8; crate::os::MAX_PATH_LENGTH];
        let out = absolute.as_mut_ptr().cast();
        // SAFETY: a C string, and room for the longest path.
        let check = || unsafe {
            (!expand_filepath(given.as_ptr(), out).is_null()).then(|| php_check_open_basedir_ex(out, 0) == 0)
        };
        match guard(check).ok().flatten().zip(CStr::from_bytes_until_nul(&absolute).ok()) {
            Some((true, absolute)) => Ok(OsStr::from_bytes(absolute.to_bytes()).into()),
            Some(_) => Err(io::Error::new(io::ErrorKind::PermissionDenied, "open_basedir restriction in effect")),
            None => Err(io::ErrorKind::InvalidFilename.into()),
        }
    }

    /// Tells apart requests that may not see each other's files: `open_basedir`, with relative folders spelled out.
    pub fn confinement() -> Vec<u8> {
        let folders = super::module::setting(c"open_basedir");
        let is_relative =
            !folders.is_empty() && folders.split(|byte| *byte == b':').any(|folder| !folder.starts_with(b"/"));
        let working_folder = is_relative.then(|| "getcwd".into_value().ok()?.call(&[]).ok()).flatten();
        let working_folder = working_folder.as_ref().and_then(|folder| folder.as_val().bytes()).unwrap_or_default();
        [&folders[..], b"\0", working_folder, b"\0"].concat()
    }
}

impl Files for LocalFiles {
    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        let real = fs::canonicalize(Self::resolve(path)?)?;
        let kind = if real.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::Other };
        if real.is_file() { Ok(real) } else { Err(io::Error::new(kind, "not a regular file")) }
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn are_restricted(&self) -> bool {
        !super::module::setting(c"open_basedir").is_empty()
    }

    /// A thread-safe PHP keeps one for each request.
    fn working_folder(&self) -> Option<PathBuf> {
        Self::resolve(Path::new(".")).ok().filter(|own| std::env::current_dir().ok().as_ref() != Some(own))
    }
}
