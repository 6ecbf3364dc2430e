//! Arrays that outlive their request, in a form that any thread can use.

use super::claim::Claim;
use super::lru::Lru;
use super::shared::locked;
use super::storage::{SharedStorage, Storage};
use crate::types::Scalar;
use std::sync::{Arc, Mutex};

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
    pub storage: Arc<SharedStorage>,
    pub dtype: Scalar,
    pub shape: Vec<usize>,
    /// The offset and the strides, unless the elements lie in C order from the buffer's start.
    pub layout: Option<(isize, Vec<isize>)>,
}

impl Remembered {
    /// Returns the bytes that this array counts against the cache's limit.
    fn weight(&self) -> usize {
        let max_weight = if self.storage.is_mapped { MAX_MAPPED_WEIGHT } else { usize::MAX };
        let elements: usize = self.shape.iter().product();
        (elements * self.dtype.size()).clamp(MIN_WEIGHT, max_weight)
    }
}

impl OneOrSet<Remembered> {
    /// Returns the bytes that count against the limit on all remembered arrays.
    fn weight(&self) -> usize {
        match self {
            Self::One(array) => array.weight(),
            Self::Set(set) => {
                let total: usize = set.iter().map(|(name, array)| array.weight().max(name.len())).sum();
                total.max(MIN_WEIGHT)
            }
        }
    }
}

/// The remembered arrays of one context, by their keys.
#[derive(Default)]
pub struct RememberedCache(Mutex<Lru<Vec<u8>, Arc<OneOrSet<Remembered>>>>);

impl RememberedCache {
    pub fn get(&self, key: &[u8]) -> Option<Arc<OneOrSet<Remembered>>> {
        locked(&self.0).get(key)
    }

    /// Claims the right to compute the value for `key`. Waits while another thread does so, or until the caller
    /// `gives_up`.
    pub fn claim(&self, key: &[u8], gives_up: impl Fn() -> bool) -> Claim {
        Claim::take((std::ptr::from_ref(self), key), gives_up)
    }

    /// Keeps arrays for later requests, within a total of `limit` bytes. Every command that writes them must have ended.
    pub fn insert(&self, key: &[u8], arrays: OneOrSet<Remembered>, limit: usize) {
        let weight = arrays.weight();
        locked(&self.0).insert(key.into(), Arc::new(arrays), weight, limit);
    }

    /// Removes what is remembered under `key`, and returns whether there was anything.
    pub(super) fn remove(&self, key: &[u8]) -> bool {
        locked(&self.0).remove(key)
    }

    pub(super) fn clear(&self) {
        *locked(&self.0) = Lru::default();
    }
}
