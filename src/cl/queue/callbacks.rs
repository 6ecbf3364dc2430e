//! Where waits meet a script's callbacks, of which no driver is told.

use crate::cl::driver::{Error, Result, sys::*};
use once_cell::sync::OnceCell;
use std::cell::Cell;

thread_local! {
    static PROGRESS: Cell<bool> = const { Cell::new(false) };
}

static RUN_CALLBACKS: OnceCell<fn() -> bool> = OnceCell::new();

/// Whether this thread has waited or flushed since it last asked, so that callbacks may be due.
#[inline]
pub fn take_progress() -> bool {
    PROGRESS.replace(false)
}

pub fn note_progress() {
    PROGRESS.set(true);
}

/// Names the function that runs every callback that can become due, and tells whether there was one.
pub fn on_stall(run_callbacks: fn() -> bool) {
    RUN_CALLBACKS.get_or_init(|| run_callbacks);
}

/// Comes before a wait. While that would stall behind a user event, callbacks get their chance to set it; so the
/// caller must have nothing borrowed, and must make its checks afterwards.
#[inline]
pub(super) fn refuse_stall(call: &'static str, would_stall: impl Fn() -> bool) -> Result<()> {
    while would_stall() {
        if !RUN_CALLBACKS.get().is_some_and(|run| run()) {
            let detail = "it would wait for ever, behind a user event whose status is not set";
            return Err(Error::failed(call, CL_INVALID_OPERATION, detail));
        }
    }
    Ok(())
}
