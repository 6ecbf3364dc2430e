//! What to try next when a driver refuses one of our kernels. `Array::with_retry` then plans the work again.

use crate::cl::{Error, sys::*};
use crate::runtime::{DeviceCapabilities, Session};

/// What a refused kernel counted on.
pub(super) struct Demands {
    /// Inline PTX, or a tile that was tuned for NVIDIA's GPUs.
    pub is_for_nvidia: bool,
    pub group: usize,
}

/// Lowers what is assumed of the session's device by one step, if that could cure the error.
pub(super) fn lower_capabilities(session: &Session, error: &Error, demands: Demands) {
    let is_refusal =
        matches!(error.code(), CL_BUILD_PROGRAM_FAILURE | CL_INVALID_WORK_GROUP_SIZE | CL_OUT_OF_RESOURCES);
    if !is_refusal {
        return;
    }
    let capabilities = session.capabilities();
    session.assume(match capabilities.compute_capability.filter(|_| demands.is_for_nvidia) {
        // An A100's kernels stay within 48 KB of local memory, which some compilers insist on.
        Some([9, 0]) => DeviceCapabilities { compute_capability: Some([8, 0]), ..capabilities },
        Some(_) => DeviceCapabilities { compute_capability: None, ..capabilities },
        None if demands.group > 1 => DeviceCapabilities { largest_group: demands.group / 2, ..capabilities },
        None => capabilities,
    });
}
