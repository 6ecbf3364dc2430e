//! Counters for the whole process, most of which `cl_stats()` reports.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A counter that any thread may change.
pub struct Counter(AtomicUsize);

/// The OpenCL objects that are alive.
pub static LIVE_HANDLES: Counter = Counter(AtomicUsize::new(0));
/// The bytes of device memory that are allocated.
pub static DEVICE_BYTES: Counter = Counter(AtomicUsize::new(0));
/// The bytes that arrays have allocated on the host.
pub static HOST_BYTES: Counter = Counter(AtomicUsize::new(0));
pub static PROGRAMS_BUILT: Counter = Counter(AtomicUsize::new(0));
pub static KERNELS_LAUNCHED: Counter = Counter(AtomicUsize::new(0));
/// The calls that failed with a code that a lost device would give.
pub(in crate::cl) static FAULTS: Counter = Counter(AtomicUsize::new(0));

impl Counter {
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(in crate::cl) fn add(&self, amount: usize) {
        self.0.fetch_add(amount, Relaxed);
    }

    /// Adds `amount`, unless the total would pass `limit`. The error is the total that was refused.
    pub(in crate::cl) fn add_within(&self, amount: usize, limit: usize) -> std::result::Result<(), usize> {
        let within = |total: usize| total.checked_add(amount).filter(|total| *total <= limit);
        match self.0.fetch_update(Relaxed, Relaxed, within) {
            Ok(_) => Ok(()),
            Err(total) => Err(total.saturating_add(amount)),
        }
    }

    pub(in crate::cl) fn subtract(&self, amount: usize) {
        self.0.fetch_sub(amount, Relaxed);
    }
}

/// A field that counts its owner in `LIVE_HANDLES` for as long as it lives.
pub(in crate::cl) struct LiveHandle(());

impl LiveHandle {
    pub fn new() -> Self {
        LIVE_HANDLES.add(1);
        Self(())
    }
}

impl Drop for LiveHandle {
    fn drop(&mut self) {
        LIVE_HANDLES.subtract(1);
    }
}
