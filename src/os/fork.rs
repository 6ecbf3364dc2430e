//! Telling a forked child from its parent.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static FORKED: AtomicBool = AtomicBool::new(false);

/// Registers a fork handler, so that `is_forked` is true in every child that this process has from now on.
pub fn notice_forks() {
    extern "C" fn mark_child() {
        FORKED.store(true, Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, and this library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(mark_child)) };
}

/// Returns whether this process was forked after `notice_forks` had been called.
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
        extern "C" fn exit_at_once(status: i32, _: *mut libc::c_void) {
            // SAFETY: null flushes every stream, which is all that exit() would still owe the script.
            unsafe {
                libc::fflush(std::ptr::null_mut());
                libc::_exit(status)
            }
        }
        static REGISTERED: std::sync::Once = std::sync::Once::new();
        REGISTERED.call_once(|| {
            // SAFETY: this library is never unloaded. Handlers run last first, so this one goes before the drivers'.
            unsafe { on_exit(exit_at_once, std::ptr::null_mut()) };
        });
    }
}
