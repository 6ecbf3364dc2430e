//! `opencl.memory_limit`, which the memory of devices and that of arrays on the host count against together.

use super::error::{Error, Result};
use super::stats::{Counter, DEVICE_BYTES, HOST_BYTES};
use super::sys::CL_MEM_OBJECT_ALLOCATION_FAILURE;
use std::cell::Cell;

thread_local! {
    static MEMORY_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Sets the limit: this thread allocates only while the whole process holds at most `bytes`.
pub fn limit_memory(bytes: usize) {
    MEMORY_LIMIT.set(bytes);
}

/// Returns how many more bytes the limit allows.
pub fn memory_left() -> usize {
    MEMORY_LIMIT.get().saturating_sub(DEVICE_BYTES.get() + HOST_BYTES.get())
}

/// Adds `bytes` to `counter`, unless they would pass the limit together with those of the `other` counter.
#[inline]
fn count(call: &'static str, bytes: usize, counter: &Counter, other: &Counter) -> Result<()> {
    let limit = MEMORY_LIMIT.get();
    let elsewhere = other.get();
    counter.add_within(bytes, limit.saturating_sub(elsewhere)).map_err(|total| {
        let total = total.saturating_add(elsewhere);
        let detail = format!("{bytes} bytes more would make {total} in use, and opencl.memory_limit is {limit}");
        Error::failed(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, detail)
    })
}

/// Counts new device memory. The caller subtracts it from `DEVICE_BYTES` again.
pub(in crate::cl) fn count_device_bytes(call: &'static str, bytes: usize) -> Result<()> {
    count(call, bytes, &DEVICE_BYTES, &HOST_BYTES)
}

/// An amount of the host's memory that counts until it is dropped.
pub struct HostReservation(usize);

impl HostReservation {
    #[inline]
    pub fn new(bytes: usize) -> Result<Self> {
        count("malloc", bytes, &HOST_BYTES, &DEVICE_BYTES)?;
        Ok(Self(bytes))
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Drop for HostReservation {
    fn drop(&mut self) {
        HOST_BYTES.subtract(self.0);
    }
}
