//! Detects the loss of a remote device's server, so that no later call hangs. See `Quirks::hangs_on_lost_server`.

use super::error::{Error, Result};
use super::sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The remote devices. The pointers are atomic only so that a static can hold them.
static DEVICES: Mutex<Vec<AtomicPtr<c_void>>> = Mutex::new(Vec::new());
/// Whether `DEVICES` has any. Every call checks this, so it must not need the lock.
static IS_IN_USE: AtomicBool = AtomicBool::new(false);
static IS_LOST: AtomicBool = AtomicBool::new(false);

/// Starts watching a remote device.
///
/// # Safety
/// `device` is a root device, which lasts as long as the process.
pub(in crate::cl) unsafe fn watch(device: *mut c_void) {
    let mut devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    if devices.iter().all(|known| known.load(Relaxed) != device) {
        devices.push(device.into());
        IS_IN_USE.store(true, Relaxed);
    }
}

/// Returns whether the process has any remote device.
#[inline]
pub(super) fn is_in_use() -> bool {
    IS_IN_USE.load(Relaxed)
}

/// Returns whether a call has been refused because a server was lost.
pub(in crate::cl) fn is_lost() -> bool {
    IS_LOST.load(Relaxed)
}

/// Fails if any remote device is unavailable, or ever has been.
#[cold]
pub(super) fn refuse_after_loss(call: &'static str) -> Result<()> {
    if !is_lost() && are_all_available() {
        return Ok(());
    }
    IS_LOST.store(true, Relaxed);
    let detail = "the connection to a remote device's server is lost, and its driver recovers only in a new process";
    Err(Error::failed(call, CL_DEVICE_NOT_AVAILABLE, detail))
}

/// Asks the driver whether each remote device is still available. It cannot use `call!`, which would come back here.
fn are_all_available() -> bool {
    let devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    for device in devices.iter() {
        let Ok(table) = cl3::load_library() else { return false };
        let mut is_available = CL_FALSE;
        let out = (&raw mut is_available).cast();
        let size = size_of::<cl_bool>();
        let status = table.clGetDeviceInfo(device.load(Relaxed), CL_DEVICE_AVAILABLE, size, out, null_mut());
        if status != Some(CL_SUCCESS) || is_available == CL_FALSE {
            return false;
        }
    }
    true
}
