//! Running a long kernel as several short launches, between which the script can be stopped.

use crate::cl::Result;
use crate::runtime::Session;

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
            session.opencl().queue.finish()?;
            host_threads::check_time()?;
        }
        launch(first, groups_at_once.min(groups - first))?;
    }
    Ok(())
}
