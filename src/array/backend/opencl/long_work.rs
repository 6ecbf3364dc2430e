//! Running a long kernel as several short launches, between which the script can be stopped.

use crate::cl::{Error, Result, sys::CL_INVALID_OPERATION};
use crate::runtime::Session;
use once_cell::sync::OnceCell;

static IS_OUT_OF_TIME: OnceCell<fn() -> bool> = OnceCell::new();

/// Sets the function that tells whether the script's time limit has passed.
pub fn set_time_limit_check(is_out_of_time: fn() -> bool) {
    IS_OUT_OF_TIME.get_or_init(|| is_out_of_time);
}

/// Calls `launch` with the first work-group and the number of groups of each share of the work.
pub(super) fn in_short_launches(
    session: &Session,
    groups: usize,
    groups_at_once: usize,
    mut launch: impl FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    for first in (0..groups).step_by(groups_at_once) {
        if first > 0 {
            // Launches that only waited in the queue could not be called off.
            session.queue.finish()?;
            if IS_OUT_OF_TIME.get().is_some_and(|is_out_of_time| is_out_of_time()) {
                return Err(Error::failed("clEnqueueNDRangeKernel", CL_INVALID_OPERATION, "the time limit has passed"));
            }
        }
        launch(first, groups_at_once.min(groups - first))?;
    }
    Ok(())
}
