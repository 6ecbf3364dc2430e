//! What a session keeps for its arrays: memory, our own kernels, and arrays that outlive the request.

use super::lru::Lru;
use super::pool::{Pool, Storage};
use crate::cl::{Kernel, Staging};
use crate::types::Scalar;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Workspace {
    pub pool: Rc<Pool>,
    pub kernels: RefCell<Lru<Vec<u8>, Rc<Kernel>>>,
    pub remembered: RefCell<Lru<Vec<u8>, Rc<OneOrSet<Remembered>>>>,
    /// Constants that take long to compute, such as an FFT's roots of unity.
    pub tables: RefCell<Lru<Vec<u8>, Rc<Storage>>>,
    pub staging: RefCell<Option<Staging>>,
    pub abilities: Cell<Option<Abilities>>,
}

/// What kernels for arrays need to know of the device, asked once.
#[derive(Clone, Copy)]
pub struct Abilities {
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

/// What is remembered under one key.
pub enum OneOrSet<T> {
    One(T),
    /// Each with its name.
    Set(Vec<(Vec<u8>, T)>),
}

impl<T> OneOrSet<T> {
    pub fn try_map<U, E>(&self, mut convert: impl FnMut(&T) -> Result<U, E>) -> Result<OneOrSet<U>, E> {
        match self {
            Self::One(one) => convert(one).map(OneOrSet::One),
            Self::Set(set) => set
                .iter()
                .map(|(name, one)| Ok((name.clone(), convert(one)?)))
                .collect::<Result<_, E>>()
                .map(OneOrSet::Set),
        }
    }
}

pub struct Remembered {
    pub storage: Rc<Storage>,
    pub dtype: Scalar,
    pub shape: Vec<usize>,
}

impl Workspace {
    /// Frees all memory that no array uses.
    pub fn trim(&self) {
        self.kernels.borrow().values().for_each(|kernel| kernel.release_memory(|_| true));
        self.tables.take();
        self.pool.empty();
        self.staging.take();
    }
}
