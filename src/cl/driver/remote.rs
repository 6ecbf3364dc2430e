//! Watches the devices that have `Quirks::hangs_on_lost_server`, so that no call follows such a loss.

use super::error::{Error, Result};
use super::sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

static DEVICES: Mutex<Vec<AtomicPtr<c_void>>> = Mutex::new(Vec::new());
static IS_IN_USE: AtomicBool = AtomicBool::new(false);
static IS_LOST: AtomicBool = AtomicBool::new(false);

/// # Safety
/// `device` is a root device, which lasts as long as the process.
pub(in crate::cl) unsafe fn notice(device: *mut c_void) {
    let mut devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    if devices.iter().all(|known| known.load(Relaxed) != device) {
        devices.push(device.into());
        IS_IN_USE.store(true, Relaxed);
    }
}

#[inline]
pub(super) fn is_in_use() -> bool {
    IS_IN_USE.load(Relaxed)
}

/// Whether a call has been refused for that reason.
pub(in crate::cl) fn is_lost() -> bool {
    IS_LOST.load(Relaxed)
}

#[cold]
pub(super) fn refuse_after_loss(call: &'static str) -> Result<()> {
    let is_available = |device: &AtomicPtr<c_void>| {
        let mut answer = CL_FALSE;
        let (device, out) = (device.load(Relaxed), (&raw mut answer).cast());
        let ask = |table: &cl3::OpenClRuntime| table.clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, 4, out, null_mut());
        cl3::load_library().as_ref().ok().and_then(ask) == Some(CL_SUCCESS) && answer != CL_FALSE
    };
    if !is_lost() && DEVICES.lock().unwrap_or_else(PoisonError::into_inner).iter().all(is_available) {
        return Ok(());
    }
    IS_LOST.store(true, Relaxed);
    let detail = "the connection to a remote device's server is lost, and its driver recovers only in a new process";
    Err(Error::failed(call, CL_DEVICE_NOT_AVAILABLE, detail))
}
