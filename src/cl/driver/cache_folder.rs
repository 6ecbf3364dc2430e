//! The folder that PoCL compiles in. PoCL reads its path once, and needs it for as long as the process lives.

use super::error::{Error, Result};
use super::sys::*;
use crate::os;
use once_cell::sync::OnceCell;
use std::path::PathBuf;
use std::{env, fs, io};

/// The folder that `choose` has settled on.
struct CacheFolder {
    path: PathBuf,
    /// Whether we created it in the temporary folder, where another user could create one of the same name.
    is_temporary: bool,
}

static CHOSEN: OnceCell<CacheFolder> = OnceCell::new();

/// Chooses the folder, before any driver is opened.
///
/// PoCL's own choice stays if this user can write there. Otherwise PoCL is given a private temporary folder: php-fpm's
/// user has no home, and a container's may be read-only.
pub(super) fn choose() {
    let usual = match env::var_os("POCL_CACHE_DIR") {
        Some(path) => Some(PathBuf::from(path)),
        None => os::cache_home().map(|home| home.join("pocl/kcache")),
    };
    let is_usable = usual.as_deref().is_some_and(os::may_fill);
    if !is_usable && let Some(path) = os::private_temporary_folder() {
        os::set_variable("POCL_CACHE_DIR", &path);
        CHOSEN.get_or_init(|| CacheFolder { path, is_temporary: true });
    } else if let Some(path) = usual {
        CHOSEN.get_or_init(|| CacheFolder { path, is_temporary: false });
    }
}

/// Creates the folder again if it has been removed, as cleaners of temporary files do while a worker is running.
pub(in crate::cl) fn restore_cache_folder(call: &'static str) -> Result<()> {
    let Some(CacheFolder { path, is_temporary }) = CHOSEN.get() else { return Ok(()) };
    let restored = if *is_temporary {
        os::make_private_folder(path)
    } else if os::may_create_in(path) {
        fs::create_dir_all(path)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    };
    restored.map_err(|error| {
        let advice = "set POCL_CACHE_DIR or TMPDIR to a folder that this user can write, and restart PHP";
        Error::failed(call, CL_OUT_OF_RESOURCES, format!("PoCL cannot write to {}: {error}; {advice}", path.display()))
    })
}
