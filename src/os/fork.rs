//! Telling a forked child from its parent.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static FORKED: AtomicBool = AtomicBool::new(false);

/// From now on `is_forked` holds in each child of this process.
pub fn notice_forks() {
    extern "C" fn mark_child() {
        FORKED.store(true, Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, and this library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(mark_child)) };
}

#[inline]
pub fn is_forked() -> bool {
    FORKED.load(Relaxed)
}

/// Lets a forked child end without the drivers' exit handlers, which would wait for threads that it does not have.
pub fn skip_exit_handlers_after_fork() {
    #[cfg(target_env = "gnu")]
    if is_forked() {
        unsafe extern "C" {
            fn on_exit(handler: extern "C" fn(i32, *mut libc::c_void), argument: *mut libc::c_void) -> i32;
        }
        extern "C" fn leave(status: i32, _: *mut libc::c_void) {
            // SAFETY: null flushes every stream, which is all that exit() would still owe the script.
            unsafe {
                libc::fflush(std::ptr::null_mut());
                libc::_exit(status)
            }
        }
        static REGISTERED: std::sync::Once = std::sync::Once::new();
        // SAFETY: this library is never unloaded. Handlers run last first, so this one goes before the drivers'.
        REGISTERED.call_once(|| _ = unsafe { on_exit(leave, std::ptr::null_mut()) });
    }
}
