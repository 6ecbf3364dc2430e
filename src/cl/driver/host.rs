//! Prepares the process for drivers, and guards against what they cannot survive.

use super::error::{Error, Result};
use super::sys::*;
use crate::os;
use once_cell::sync::OnceCell;
use std::env;
use std::path::Path;

/// Fails in a process that was forked after OpenCL had been used. Such a child has its parent's handles but none of the
/// driver's threads, so its first command would hang.
#[inline]
pub fn refuse_after_fork(call: &'static str) -> Result<()> {
    if os::is_forked() {
        let detail = "this process was forked after OpenCL had been used, and drivers do not survive a fork; \
            fork before the first OpenCL call, or start a new process";
        return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
    }
    Ok(())
}

/// Sets up the environment that drivers need. It runs once, just before the first driver is opened, so it cannot depend
/// on which drivers there are.
pub(in crate::cl) fn prepare_process() {
    static PREPARED: OnceCell<()> = OnceCell::new();
    PREPARED.get_or_init(|| {
        os::notice_forks();
        // The `oclgrind` command preloads its own OpenCL. A driver that the loader opened beside it would crash.
        if env::var_os("OPENCL_DYLIB_PATH").is_none()
            && let Some(library) = os::library_that_defines(c"clGetPlatformIDs")
        {
            os::set_variable("OPENCL_DYLIB_PATH", &library);
        }
        // PoCL runs a linker, and php-fpm gives its workers no PATH.
        if env::var_os("PATH").is_none_or(|path| path.is_empty()) {
            os::set_variable("PATH", Path::new("/usr/local/bin:/usr/bin:/bin"));
        }
        super::cache_folder::choose();
    });
}

/// Allocates `count` zeroed items. It returns an error where Rust's own allocation would abort.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let Ok(mut items) = bytemuck::try_zeroed_vec::<T>(count) else {
        let detail = format!("{count} items of {} bytes were asked for", size_of::<T>());
        return Err(Error::failed("calloc", CL_OUT_OF_HOST_MEMORY, detail));
    };
    os::prefer_huge_pages(items.as_mut_ptr().cast(), size_of_val(&items[..]));
    Ok(items)
}
