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

/// A buffer that goes back to its pool when dropped.
pub struct Storage {
    pub mem: Rc<Mem>,
    /// The bytes in use, if the rest of the buffer is reserved for appends.
    pub filled: Cell<Option<usize>>,
    /// A host copy of some of the bytes, and the offset where they start. Whoever writes to memory in use must drop it.
    pub read_cache: RefCell<Option<(Vec<u8>, usize)>>,
    /// Whether all commands that write it are known to have ended, so that any queue may read it. Whoever writes to
    /// memory in use must clear it.
    pub is_written: Cell<bool>,
    /// The pool to return to. It is empty for memory that belongs to none.
    pool: RefCell<Weak<Pool>>,
}

impl Storage {
    /// The smallest size class of the pool, in bytes.
    pub const SMALLEST: usize = 512;
    /// The bytes that follow those asked for, where the device allows: a kernel may read a whole vector at the end.
    pub const SLACK: usize = 128;
    /// The size of the read cache. Reading so many bytes takes hardly longer than reading one.
    pub const READ_CACHE_SIZE: usize = 32 << 10;

    /// Wraps a buffer that belongs to no pool.
    pub fn outside_pool(mem: Rc<Mem>) -> Rc<Self> {
        Rc::new(Self {
            mem,
            filled: Cell::new(None),
            read_cache: RefCell::new(None),
            is_written: Cell::new(false),
            pool: RefCell::default(),
        })
    }

    /// Returns whether the buffer belongs to a pool, which means that only arrays can see it.
    pub fn is_pooled(&self) -> bool {
        self.pool.borrow().strong_count() > 0
    }

    /// Keeps the buffer from ever returning to its pool. Call it before anything but an array gets to hold the buffer.
    pub fn leave_pool(&self) {
        self.pool.take();
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let Some(pool) = self.pool.get_mut().upgrade() else { return };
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
    /// Rounds `bytes` up to a size class. There are eight classes to each doubling, so at most an eighth is wasted.
    pub fn bin_size(bytes: usize) -> usize {
        let power_of_two = 1_usize << bytes.max(8).ilog2();
        let step = (power_of_two / 8).max(Storage::SMALLEST);
        bytes.max(1).next_multiple_of(step)
    }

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
    pub fn lend(self: &Rc<Self>, mem: Rc<Mem>) -> Rc<Storage> {
        let storage = Storage::outside_pool(mem);
        storage.pool.replace(Rc::downgrade(self));
        storage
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
            let size = Pool::bin_size(bytes);
            prop_assert!(size >= bytes.max(1) && size <= bytes + bytes / 8 + Storage::SMALLEST);
            prop_assert_eq!(Pool::bin_size(size), size);
        }
    }
}
