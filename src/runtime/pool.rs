//! A pool that reuses the device memory of arrays. On a GPU, allocating a buffer costs more than filling it.
//!
//! A session has one in-order queue, so memory can be handed out while earlier commands still use it.

use crate::cl::{Device, Mem};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

/// The free buffers of one session.
#[derive(Default)]
pub(super) struct Pool {
    /// Free buffers by their size.
    bins: RefCell<BTreeMap<usize, Vec<Rc<Mem>>>>,
    /// The total bytes of the free buffers.
    held: Cell<usize>,
}

/// The smallest size class, in bytes.
pub const SMALLEST: usize = 512;
/// The bytes that follow those asked for, where the device allows: a kernel may read a whole vector at the end.
pub const SLACK: usize = 128;

/// Rounds `bytes` up to a size class and adds the slack, as far as `limit` allows. There are eight classes to each
/// doubling, so at most an eighth is wasted.
#[inline]
pub fn padded_size(bytes: usize, limit: usize) -> usize {
    let power_of_two = 1_usize << bytes.max(8).ilog2();
    let step = (power_of_two / 8).max(SMALLEST);
    let padded = bytes.max(1).next_multiple_of(step) + SLACK;
    padded.min(limit).max(bytes)
}

/// A buffer that goes back to its pool when dropped.
pub struct PooledMem {
    pub mem: Rc<Mem>,
    /// It is empty for memory that belongs to no pool.
    pool: Weak<Pool>,
}

impl PooledMem {
    pub fn outside_pool(mem: Rc<Mem>) -> Self {
        Self { mem, pool: Weak::new() }
    }

    /// Keeps the buffer from ever returning to its pool. Call it before anything but an array gets to hold the buffer.
    pub fn leave_pool(&mut self) {
        self.pool = Weak::new();
    }
}

impl Drop for PooledMem {
    fn drop(&mut self) {
        let Some(pool) = self.pool.upgrade() else { return };
        pool.held.update(|held| held + self.mem.size);
        pool.bins.borrow_mut().entry(self.mem.size).or_default().push(self.mem.clone());

        // If far more is free than in use, a large job has ended. In some workers no request's end will follow to
        // empty the pool, so it is emptied now.
        let context = &self.mem.context;
        let in_use = context.allocated() - pool.held();
        let limit = Pool::allowance(&context.devices[0]).max(4 * in_use);
        if pool.held() > limit {
            pool.empty();
        }
    }
}

impl Pool {
    /// Returns how many free bytes a pool may always hold, however little is in use.
    pub fn allowance(device: &Device) -> usize {
        device.global_memory / 16
    }

    /// Takes a free buffer of exactly this size, if there is one.
    pub fn take(&self, size: usize) -> Option<Rc<Mem>> {
        let mem = self.bins.borrow_mut().get_mut(&size)?.pop()?;
        self.held.update(|held| held - size);
        Some(mem)
    }

    /// Wraps a buffer so that it returns to this pool when it is dropped.
    pub fn lend(self: &Rc<Self>, mem: Rc<Mem>) -> PooledMem {
        PooledMem { mem, pool: Rc::downgrade(self) }
    }

    /// Returns the total bytes of the free buffers.
    pub fn held(&self) -> usize {
        self.held.get()
    }

    /// Releases all free buffers.
    pub fn empty(&self) {
        self.held.set(0);
        self.bins.take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_bin_fits_and_wastes_little(bytes in (0..50u32, any::<u64>()).prop_map(|(bits, n)| (n % (1 << bits)) as usize)) {
            let size = padded_size(bytes, usize::MAX) - SLACK;
            prop_assert!(size >= bytes.max(1) && size <= bytes + bytes / 8 + SMALLEST);
            prop_assert_eq!(padded_size(size, usize::MAX), size + SLACK);
        }
    }
}
