//! What a session keeps for its arrays: memory, our own kernels, and their tables.

use super::lru::Lru;
use super::pool::{Pool, Storage};
use crate::cl::{Kernel, Staging};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Workspace {
    pub pool: Rc<Pool>,
    pub kernels: RefCell<Lru<Vec<u8>, Rc<Kernel>>>,
    /// Constants that take long to compute, such as an FFT's roots of unity.
    pub tables: RefCell<Lru<Vec<u8>, Rc<Storage>>>,
    pub staging: RefCell<Option<Staging>>,
    pub capabilities: Cell<Option<DeviceCapabilities>>,
}

/// What kernels for arrays need to know of the device, asked once.
#[derive(Clone, Copy, PartialEq)]
pub struct DeviceCapabilities {
    pub largest_group: usize,
    pub compute_units: usize,
    pub parameter_space: usize,
    pub has_doubles: bool,
    pub divides_exactly: bool,
    /// The `float`s in a register.
    pub vector_width: usize,
    /// NVIDIA's, major and minor, where kernels may hold PTX.
    pub compute_capability: Option<[u64; 2]>,
}

impl Workspace {
    /// Frees all memory that no array uses, but for the tables.
    pub fn trim(&self) {
        self.pool.empty();
        self.staging.take();
    }
}
