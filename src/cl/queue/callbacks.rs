//! The link between waits and a script's event callbacks. No driver is told of those; PHP's thread runs them itself.

use crate::cl::driver::{Error, Result, sys::*};
use once_cell::sync::OnceCell;
use std::cell::Cell;

thread_local! {
    /// Whether this thread has waited or flushed since the last `take_progress`.
    static PROGRESS: Cell<bool> = const { Cell::new(false) };
}

/// The function that `on_stall` has registered.
static RUN_CALLBACKS: OnceCell<fn() -> bool> = OnceCell::new();

/// Returns whether this thread has waited or flushed since it last asked, in which case callbacks may be due.
#[inline]
pub fn take_progress() -> bool {
    PROGRESS.replace(false)
}

/// Records that commands may have ended, so that callbacks may be due.
pub fn note_progress() {
    PROGRESS.set(true);
}

/// Registers the function to call when a wait would stall. It runs every callback that can become due, and returns
/// whether there was one.
pub fn on_stall(run_callbacks: fn() -> bool) {
    RUN_CALLBACKS.get_or_init(|| run_callbacks);
}

/// Fails if a wait would never end, because it is behind a user event that is not set.
///
/// Callbacks first get their chance to set that event. They run any PHP code, so the caller must have nothing borrowed,
/// and must make its checks afterwards.
#[inline]
pub(super) fn refuse_stall(call: &'static str, would_stall: impl Fn() -> bool) -> Result<()> {
    while would_stall() {
        let ran_a_callback = RUN_CALLBACKS.get().is_some_and(|run_callbacks| run_callbacks());
        if !ran_a_callback {
            let detail = "it would wait for ever, behind a user event whose status is not set";
            return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
        }
    }
    Ok(())
}
