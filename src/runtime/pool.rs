//! Device memory for arrays, used again and again: on a GPU a fresh buffer costs more than filling it.
//!
//! A session has one in-order queue, so memory can be handed out while earlier commands still use it.

use crate::cl::{Device, Mem};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

#[derive(Default)]
pub(super) struct Pool {
    /// Free buffers by their size.
    bins: RefCell<BTreeMap<usize, Vec<Rc<Mem>>>>,
    held: Cell<usize>,
}

/// A buffer that goes back to its pool when dropped.
pub struct Storage {
    pub mem: Rc<Mem>,
    /// The bytes in use, if the rest is kept for appends.
    pub filled: Cell<Option<usize>>,
    /// A copy of some of the bytes, and where they start. Whoever writes to memory in use must drop it.
    pub read_cache: RefCell<Option<(Vec<u8>, usize)>>,
    /// Whether all commands that write it are known to have ended, so that any queue may read it. Whoever writes to
    /// memory in use must clear it.
    pub is_written: Cell<bool>,
    pool: RefCell<Weak<Pool>>,
}

impl Storage {
    pub const SMALLEST: usize = 512;
    /// The bytes that follow those asked for, where the device allows: a kernel may read a whole vector at the end.
    pub const SLACK: usize = 128;
    /// So many bytes take hardly longer to read than one.
    pub const READ_CACHE_SIZE: usize = 32 << 10;

    pub fn outside_pool(mem: Rc<Mem>) -> Rc<Self> {
        Rc::new(Self {
            mem,
            filled: Cell::new(None),
            read_cache: RefCell::new(None),
            is_written: Cell::new(false),
            pool: RefCell::default(),
        })
    }

    /// Whether only arrays can see it.
    pub fn is_pooled(&self) -> bool {
        self.pool.borrow().strong_count() > 0
    }

    /// For memory that something else will hold too.
    pub fn leave_pool(&self) {
        self.pool.take();
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.get_mut().upgrade() {
            pool.held.update(|held| held + self.mem.size);
            pool.bins.borrow_mut().entry(self.mem.size).or_default().push(self.mem.clone());
            // A large job has ended, and in some workers no request's end will follow.
            let context = &self.mem.context;
            if pool.held() > Pool::allowance(&context.devices[0]).max(4 * (context.allocated() - pool.held())) {
                pool.empty();
            }
        }
    }
}

impl Pool {
    /// Eight sizes to each doubling, so at most an eighth is wasted.
    pub fn bin_size(bytes: usize) -> usize {
        bytes.max(1).next_multiple_of((1 << bytes.max(8).ilog2() >> 3).max(Storage::SMALLEST))
    }

    /// The free bytes that it may hold whatever else is in use.
    pub fn allowance(device: &Device) -> usize {
        device.global_memory / 16
    }

    pub fn take(&self, size: usize) -> Option<Rc<Mem>> {
        let mem = self.bins.borrow_mut().get_mut(&size)?.pop()?;
        self.held.update(|held| held - size);
        Some(mem)
    }

    pub fn lend(self: &Rc<Self>, mem: Rc<Mem>) -> Rc<Storage> {
        let storage = Storage::outside_pool(mem);
        storage.pool.replace(Rc::downgrade(self));
        storage
    }

    pub fn held(&self) -> usize {
        self.held.get()
    }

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
