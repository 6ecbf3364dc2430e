//! Keeps drivers from disturbing the host process: its signals, its environment and its forks.

use super::sys::{CL_INVALID_OPERATION, CL_OUT_OF_HOST_MEMORY};
use super::{Error, Result};
use once_cell::sync::OnceCell;
use std::ffi::{CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, fs, mem, ptr};

static FORKED: AtomicBool = AtomicBool::new(false);

/// A child has its parent's handles but none of the driver's threads, so its first command would hang.
#[inline]
pub fn refuse_after_fork(call: &'static str) -> Result<()> {
    if FORKED.load(Relaxed) {
        let detail = "this process was forked after OpenCL had been used, and drivers do not survive a fork; \
            fork before the first OpenCL call, or start a new process";
        return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
    }
    Ok(())
}

/// Lets a forked child end without the drivers' exit handlers, which would wait for threads that it does not have.
pub(super) fn skip_exit_handlers_after_fork() {
    #[cfg(target_env = "gnu")]
    if FORKED.load(Relaxed) {
        unsafe extern "C" {
            fn on_exit(handler: extern "C" fn(i32, *mut libc::c_void), argument: *mut libc::c_void) -> i32;
        }
        extern "C" fn leave(status: i32, _: *mut libc::c_void) {
            // SAFETY: null flushes every stream, which is all that exit() would still owe the script.
            unsafe {
                libc::fflush(ptr::null_mut());
                libc::_exit(status)
            }
        }
        static REGISTERED: std::sync::Once = std::sync::Once::new();
        // SAFETY: this library is never unloaded. Handlers run last first, so this one goes before the drivers'.
        REGISTERED.call_once(|| _ = unsafe { on_exit(leave, ptr::null_mut()) });
    }
}

/// Runs once, just before the first driver is opened.
pub(super) fn prepare() {
    static PREPARED: OnceCell<()> = OnceCell::new();
    extern "C" fn mark_child() {
        FORKED.store(true, Relaxed);
    }
    PREPARED.get_or_init(|| {
        // SAFETY: the handler only stores to an atomic, and this library is never unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(mark_child)) };
        // The `oclgrind` command preloads its own OpenCL. A driver that the loader opened beside it would crash.
        if env::var_os("OPENCL_DYLIB_PATH").is_none()
            && let Some(library) = preloaded_library()
        {
            set_variable("OPENCL_DYLIB_PATH", &library);
        }
        // PoCL runs a linker and writes a cache, and php-fpm gives its workers no PATH and no writable home.
        if env::var_os("PATH").is_none_or(|path| path.is_empty()) {
            set_variable("PATH", Path::new("/usr/local/bin:/usr/bin:/bin"));
        }
        if env::var_os("POCL_CACHE_DIR").is_none()
            && !has_writable_cache_home()
            && let Some(folder) = private_cache_folder()
        {
            set_variable("POCL_CACHE_DIR", &folder);
        }
    });
}

/// The library whose entry points a C program would call here, if the process has one already.
fn preloaded_library() -> Option<PathBuf> {
    // SAFETY: dladdr() fails for null, and on success leaves null or a C string in `dli_fname`.
    unsafe {
        let (entry, mut place) = (libc::dlsym(libc::RTLD_DEFAULT, c"clGetPlatformIDs".as_ptr()), mem::zeroed());
        let found = libc::dladdr(entry, &mut place) != 0 && !place.dli_fname.is_null();
        found.then(|| OsStr::from_bytes(CStr::from_ptr(place.dli_fname).to_bytes()).into())
    }
}

fn set_variable(name: &str, value: &Path) {
    // SAFETY: no driver thread exists yet. Under a threaded server this has the limits of PHP's own putenv().
    unsafe { env::set_var(name, value) };
}

fn has_writable_cache_home() -> bool {
    let home = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let Some(home) = home.or_else(|| Some(Path::new(&env::var_os("HOME")?).join(".cache"))) else { return false };
    let cache = home.join("pocl/kcache");
    let existing = cache.ancestors().find(|folder| folder.exists());
    let existing = existing.and_then(|folder| CString::new(folder.as_os_str().as_bytes()).ok());
    // SAFETY: the path is a C string.
    existing.is_some_and(|folder| unsafe { libc::access(folder.as_ptr(), libc::W_OK | libc::X_OK) } == 0)
}

/// The cache holds code that this process will load, so a folder that anyone else could write is passed over.
fn private_cache_folder() -> Option<PathBuf> {
    // SAFETY: geteuid() has no preconditions.
    let user = unsafe { libc::geteuid() };
    let names = [format!("php-opencl-{user}"), format!("php-opencl-{user}-{:016x}", random_seed())];
    names.into_iter().map(|name| env::temp_dir().join(name)).find(|folder| {
        let _ = fs::DirBuilder::new().mode(0o700).create(folder);
        fs::symlink_metadata(folder).is_ok_and(|meta| meta.is_dir() && meta.uid() == user && meta.mode() & 0o77 == 0)
    })
}

/// Unpredictable, and different in every process and call.
pub fn random_seed() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one((std::process::id(), std::time::SystemTime::now()))
}

fn action_of(signal: i32) -> libc::sigaction {
    // SAFETY: all zeros is a valid sigaction, and a null new action only reads.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

fn set_action(signal: i32, action: &libc::sigaction) {
    // SAFETY: the action is the default, or one that this process had installed.
    unsafe { libc::sigaction(signal, action, ptr::null_mut()) };
}

/// Runs a driver call that may start threads or a compiler. New threads inherit a mask that keeps PHP's signals
/// away from them, and the handlers that the driver replaced are put back.
pub(super) fn shielded<T>(work: impl FnOnce() -> T) -> T {
    // PoCL needs its SIGFPE handler to survive a kernel's division by zero.
    let saved: Vec<_> = (1..32).filter(|signal| *signal != libc::SIGFPE).map(|s| (s, action_of(s))).collect();
    // SAFETY: both sets are initialized before use. Faults stay unblocked: blocking them is undefined.
    let mask = unsafe {
        let (mut blocked, mut mask) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut blocked);
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT] {
            libc::sigdelset(&mut blocked, fault);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut mask);
        mask
    };
    let result = with_waitable_children(work);
    for (signal, action) in saved {
        if action_of(signal).sa_sigaction != action.sa_sigaction {
            set_action(signal, &action);
        }
    }
    // SAFETY: restores the mask read above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &mask, ptr::null_mut()) };
    result
}

/// Whether a child's status could be lost: SIGCHLD is ignored, or has a handler that may reap any child.
pub(super) fn may_lose_children() -> bool {
    action_of(libc::SIGCHLD).sa_sigaction != libc::SIG_DFL
}

fn ignores_children() -> bool {
    action_of(libc::SIGCHLD).sa_sigaction == libc::SIG_IGN
}

/// While SIGCHLD is ignored PoCL cannot learn how its linker ended, and takes that for a failure.
fn with_waitable_children<T>(work: impl FnOnce() -> T) -> T {
    if !ignores_children() {
        return work();
    }
    let ignoring = action_of(libc::SIGCHLD);
    set_action(libc::SIGCHLD, &libc::sigaction { sa_sigaction: libc::SIG_DFL, ..ignoring });
    let result = work();
    set_action(libc::SIGCHLD, &ignoring);
    // SAFETY: a null status is allowed. These children ended meanwhile, and the process had asked for no zombies.
    while unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } > 0 {}
    result
}

/// Asks for huge pages under a large fresh allocation, where page faults otherwise cost more than filling it.
pub fn prefer_huge_pages(start: *mut u8, length: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if length >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(4096);
        // SAFETY: the advice changes no contents, and fails harmlessly where it is not supported.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length - skipped, libc::MADV_HUGEPAGE) };
    }
}

/// Zeroed host memory, or an error where Rust's own allocation would abort.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let mut items = bytemuck::try_zeroed_vec::<T>(count).map_err(|()| {
        Error::failed(
            "calloc",
            CL_OUT_OF_HOST_MEMORY,
            format!("{count} items of {} bytes were asked for", size_of::<T>()),
        )
    })?;
    prefer_huge_pages(items.as_mut_ptr().cast(), size_of_val(&items[..]));
    Ok(items)
}
