//! Arrays that outlive their request, in a form that any thread can use.

use super::pool::Storage;
use crate::cl::{Context, Mem, SharedMem};
use crate::types::Scalar;
use std::rc::Rc;

/// The least that a remembered array counts against the cache's limit. This bounds their number too.
const MIN_WEIGHT: usize = Storage::SMALLEST;
/// The most that an array in a mapped file counts. The system can drop its pages, so it costs only addresses and a
/// descriptor.
const MAX_MAPPED_WEIGHT: usize = 1 << 20;

/// What is remembered under one key: a single array, or a set of named ones.
pub enum OneOrSet<T> {
    One(T),
    /// The members, each with its name.
    Set(Vec<(Vec<u8>, T)>),
}

impl<T> OneOrSet<T> {
    /// Converts each member, and stops at the first error.
    pub fn try_map<U, E>(&self, mut convert: impl FnMut(&T) -> Result<U, E>) -> Result<OneOrSet<U>, E> {
        match self {
            Self::One(one) => convert(one).map(OneOrSet::One),
            Self::Set(set) => {
                let mut converted = Vec::with_capacity(set.len());
                for (name, member) in set {
                    converted.push((name.clone(), convert(member)?));
                }
                Ok(OneOrSet::Set(converted))
            }
        }
    }
}

/// An array in the cache that all requests and threads share.
pub struct Remembered {
    mem: SharedMem,
    pub dtype: Scalar,
    pub shape: Vec<usize>,
    /// The offset and the strides, unless the elements lie in C order from the buffer's start.
    pub layout: Option<(isize, Vec<isize>)>,
}

impl Remembered {
    /// Takes an array's memory out of its pool, and shares it.
    pub fn new(storage: &Storage, dtype: Scalar, shape: &[usize], layout: Option<(isize, Vec<isize>)>) -> Self {
        storage.leave_pool();
        // Other threads read it from now on, so nothing may be appended in place.
        storage.filled.take();
        Self { mem: storage.mem.share(), dtype, shape: shape.into(), layout }
    }

    /// Returns the array's memory for this thread, or `None` if it is a mapped file that has been written to since.
    pub fn storage(&self, context: &Rc<Context>) -> Option<Rc<Storage>> {
        let mem = Mem::from_shared(context, &self.mem);
        mem.check_file("").ok()?;
        Some(Storage::outside_pool(mem))
    }

    /// Returns the bytes that this array counts against the cache's limit.
    fn weight(&self) -> usize {
        let max_weight = if self.mem.is_mapped() { MAX_MAPPED_WEIGHT } else { usize::MAX };
        let elements: usize = self.shape.iter().product();
        (elements * self.dtype.size()).clamp(MIN_WEIGHT, max_weight)
    }
}

impl OneOrSet<Remembered> {
    /// Returns the bytes that count against the limit on all remembered arrays.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::One(array) => array.weight(),
            Self::Set(set) => {
                let total: usize = set.iter().map(|(name, array)| array.weight().max(name.len())).sum();
                total.max(MIN_WEIGHT)
            }
        }
    }
}
