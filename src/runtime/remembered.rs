//! Arrays that outlive their request, in a form that any thread can use.

use super::claim::Claim;
use super::pool::Storage;
use super::session::Session;
use crate::cl::{Mem, SharedMem};
use crate::types::Scalar;
use std::rc::Rc;
use std::sync::Arc;

/// Each remembered array counts as at least this, which bounds their number too.
const MIN_WEIGHT: usize = Storage::SMALLEST;
/// A mapped array's pages are the system's to drop, and it costs only addresses and a descriptor.
const MAX_MAPPED_WEIGHT: usize = 1 << 20;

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
    mem: SharedMem,
    pub dtype: Scalar,
    pub shape: Vec<usize>,
    /// The offset and strides of elements that are not in C order from the start.
    pub layout: Option<(isize, Vec<isize>)>,
}

impl Remembered {
    pub fn new(storage: &Storage, dtype: Scalar, shape: &[usize], layout: Option<(isize, Vec<isize>)>) -> Self {
        storage.leave_pool();
        // Other threads read it from now on, so nothing may be appended in place.
        storage.filled.take();
        Self { mem: storage.mem.share(), dtype, shape: shape.into(), layout }
    }

    /// `None` if its file has been written to since.
    pub fn storage(&self, session: &Session) -> Option<Rc<Storage>> {
        let mem = Mem::joining(session.context(), &self.mem);
        mem.check_file("").is_ok().then(|| Storage::outside_pool(mem))
    }

    fn weight(&self) -> usize {
        let most = if self.mem.is_mapped() { MAX_MAPPED_WEIGHT } else { usize::MAX };
        (self.shape.iter().product::<usize>() * self.dtype.size()).clamp(MIN_WEIGHT, most)
    }
}

impl Session {
    pub fn recall(&self, key: &[u8]) -> Option<Arc<OneOrSet<Remembered>>> {
        self.commons.remembered().get(key)
    }

    /// Waits while another thread makes the value for `key`, or until the caller `gives_up`.
    pub fn claim(&self, key: &[u8], gives_up: impl Fn() -> bool) -> Claim {
        self.commons.claim(key, gives_up)
    }

    /// Every command that writes the arrays must have ended.
    pub fn remember(&self, key: &[u8], arrays: OneOrSet<Remembered>, limit: usize) {
        let weight = match &arrays {
            OneOrSet::One(array) => array.weight(),
            OneOrSet::Set(set) => set.iter().map(|(name, array)| array.weight().max(name.len())).sum(),
        };
        self.commons.remembered().insert(key.into(), Arc::new(arrays), weight.max(MIN_WEIGHT), limit);
    }

    /// Tells whether there was such an array.
    pub fn forget(&self, key: &[u8]) -> bool {
        let known = self.commons.remembered().remove(key);
        self.workspace.trim();
        known
    }
}
