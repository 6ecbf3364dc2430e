//! What to try next when a driver refuses one of our kernels. `Array::with_retry` then schedules the work again.

use super::description::KernelDescription;
use crate::cl::{Error, sys::*};
use crate::runtime::Session;

/// Lowers the capabilities of the session's device by one level, if that could cure the kernel's error.
pub(super) fn lower_capabilities(session: &Session, error: &Error, kernel: &impl KernelDescription) {
    let is_refusal =
        matches!(error.code(), CL_BUILD_PROGRAM_FAILURE | CL_INVALID_WORK_GROUP_SIZE | CL_OUT_OF_RESOURCES);
    if !is_refusal {
        return;
    }
    let mut capabilities = session.opencl().capabilities();
    if kernel.needs_nvidia() && capabilities.compute_capability == Some([9, 0]) {
        // An A100's kernels stay within 48 KB of local memory, which some compilers insist on.
        capabilities.compute_capability = Some([8, 0]);
    } else if kernel.needs_nvidia() && capabilities.compute_capability.is_some() {
        capabilities.compute_capability = None;
    } else if kernel.group_size() > 1 {
        capabilities.largest_group = kernel.group_size() / 2;
    }
    session.opencl().set_capabilities(capabilities);
}
