//! Telling a forked child from its parent.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

static FORKED: AtomicBool = AtomicBool::new(false);
static EXPECTED_STATUS: AtomicI32 = AtomicI32::new(0);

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
///
/// Only glibc tells a handler what was passed to `exit()`. Elsewhere the child ends with the last `status` given here.
pub fn skip_exit_handlers_after_fork(status: i32) {
    static REGISTERED: Once = Once::new();
    if is_forked() {
        EXPECTED_STATUS.store(status, Relaxed);
        // Handlers run last first, so this one goes before the drivers'.
        REGISTERED.call_once(register_exit_handler);
    }
}

#[cfg(target_env = "gnu")]
fn register_exit_handler() {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(i32, *mut libc::c_void), argument: *mut libc::c_void) -> i32;
    }
    extern "C" fn handler(status: i32, _: *mut libc::c_void) {
        exit_at_once(status)
    }
    // SAFETY: this library is never unloaded.
    unsafe { on_exit(handler, std::ptr::null_mut()) };
}

#[cfg(not(target_env = "gnu"))]
fn register_exit_handler() {
    extern "C" fn handler() {
        exit_at_once(EXPECTED_STATUS.load(Relaxed))
    }
    // SAFETY: this library is never unloaded.
    unsafe { libc::atexit(handler) };
}

fn exit_at_once(status: i32) -> ! {
    // SAFETY: null flushes every stream, which is all that exit() would still owe the script.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}
