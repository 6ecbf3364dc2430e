//! The process's variables, and the libraries that it was started with.

use std::ffi::{CStr, OsStr};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, mem, process, time::SystemTime};

/// The library whose `symbol` a C program would call here, if the process has one already.
pub fn library_that_defines(symbol: &CStr) -> Option<PathBuf> {
    // SAFETY: dladdr() fails for null, and on success leaves null or a C string in `dli_fname`.
    unsafe {
        let (entry, mut place) = (libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()), mem::zeroed());
        let found = libc::dladdr(entry, &mut place) != 0 && !place.dli_fname.is_null();
        found.then(|| OsStr::from_bytes(CStr::from_ptr(place.dli_fname).to_bytes()).into())
    }
}

/// Only before a driver has started its threads.
pub fn set_variable(name: &str, value: &Path) {
    // SAFETY: no driver thread exists yet. Under a threaded server this has the limits of PHP's own putenv().
    unsafe { env::set_var(name, value) };
}

/// Unpredictable, and different in every process and call.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one((process::id(), SystemTime::now()))
}
