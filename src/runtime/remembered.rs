//! Arrays that outlive their request, in a form that any thread can use.

use super::pool::Storage;
use crate::cl::{Context, Mem, SharedMem};
use crate::types::Scalar;
use std::rc::Rc;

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
    pub fn storage(&self, context: &Rc<Context>) -> Option<Rc<Storage>> {
        let mem = Mem::joining(context, &self.mem);
        mem.check_file("").is_ok().then(|| Storage::outside_pool(mem))
    }

    fn weight(&self) -> usize {
        let most = if self.mem.is_mapped() { MAX_MAPPED_WEIGHT } else { usize::MAX };
        (self.shape.iter().product::<usize>() * self.dtype.size()).clamp(MIN_WEIGHT, most)
    }
}

impl OneOrSet<Remembered> {
    /// What counts against the cap on all that is remembered.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::One(array) => array.weight(),
            Self::Set(set) => {
                set.iter().map(|(name, array)| array.weight().max(name.len())).sum::<usize>().max(MIN_WEIGHT)
            }
        }
    }
}
