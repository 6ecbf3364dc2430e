//! The folder that PoCL compiles in. It reads that path once, and needs it for as long as the process lives.

use super::error::{Error, Result};
use super::sys::*;
use crate::os;
use once_cell::sync::OnceCell;
use std::path::PathBuf;
use std::{env, fs, io};

struct CacheFolder {
    path: PathBuf,
    /// Whether it is ours, in the temporary folder, where anyone could make another of its name.
    is_temporary: bool,
}

static CHOSEN: OnceCell<CacheFolder> = OnceCell::new();

/// Takes PoCL's own choice if this user can write there. That of php-fpm has no home, and a container's may be read-only.
pub(super) fn choose() {
    let named = env::var_os("POCL_CACHE_DIR").map(PathBuf::from);
    let usual = named.or_else(|| Some(os::cache_home()?.join("pocl/kcache")));
    let is_usable = usual.as_deref().is_some_and(os::may_fill);
    let chosen = match (!is_usable).then(os::private_temporary_folder).flatten() {
        Some(path) => {
            os::set_variable("POCL_CACHE_DIR", &path);
            Some(CacheFolder { path, is_temporary: true })
        }
        None => usual.map(|path| CacheFolder { path, is_temporary: false }),
    };
    if let Some(chosen) = chosen {
        CHOSEN.get_or_init(|| chosen);
    }
}

/// Makes the folder again if it has been removed, as cleaners of temporary files do under a live worker.
pub(in crate::cl) fn restore_cache_folder(call: &'static str) -> Result<()> {
    let Some(CacheFolder { path, is_temporary }) = CHOSEN.get() else { return Ok(()) };
    let restore = || match is_temporary {
        true => os::make_private_folder(path),
        false if !os::may_create_in(path) => Err(io::ErrorKind::PermissionDenied.into()),
        false => fs::create_dir_all(path),
    };
    restore().map_err(|error| {
        let advice = "set POCL_CACHE_DIR or TMPDIR to a folder that this user can write, and restart PHP";
        Error::failed(call, CL_OUT_OF_RESOURCES, format!("PoCL cannot write to {}: {error}; {advice}", path.display()))
    })
}
