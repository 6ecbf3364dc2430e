//! Counters for the whole process.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Counter(AtomicUsize);

pub static LIVE_HANDLES: Counter = Counter(AtomicUsize::new(0));
pub static DEVICE_BYTES: Counter = Counter(AtomicUsize::new(0));
pub static PROGRAMS_BUILT: Counter = Counter(AtomicUsize::new(0));
pub static KERNELS_LAUNCHED: Counter = Counter(AtomicUsize::new(0));
/// Calls that failed as they do on a lost device.
pub(in crate::cl) static FAULTS: Counter = Counter(AtomicUsize::new(0));

impl Counter {
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(in crate::cl) fn add(&self, amount: usize) {
        self.0.fetch_add(amount, Relaxed);
    }

    /// Adds, unless the total would pass `limit`; the error is that total.
    pub(in crate::cl) fn add_within(&self, amount: usize, limit: usize) -> std::result::Result<(), usize> {
        let within = |total: usize| total.checked_add(amount).filter(|total| *total <= limit);
        self.0.fetch_update(Relaxed, Relaxed, within).map(drop).map_err(|total| total.saturating_add(amount))
    }

    pub(in crate::cl) fn subtract(&self, amount: usize) {
        self.0.fetch_sub(amount, Relaxed);
    }
}

/// Counts its owner among the live handles.
pub(in crate::cl) struct Live(());

impl Live {
    pub fn new() -> Self {
        LIVE_HANDLES.add(1);
        Self(())
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        LIVE_HANDLES.subtract(1);
    }
}
