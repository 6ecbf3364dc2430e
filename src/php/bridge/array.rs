//! Reading PHP arrays.

use super::engine::*;
use super::value::{scalar_zval, type_info};
use super::{Result, Value, ValueRef, ZendString};
use crate::types::excerpt;
use std::fmt;
use std::marker::PhantomData;

const HASH_FLAG_PACKED: u32 = 1 << 2;
/// The size of a packed array's slots, which before PHP 8.2 are whole buckets.
pub(super) const LIST_STRIDE: usize = if cfg!(php82) { size_of::<zval>() } else { size_of::<Bucket>() };

/// A borrowed PHP array. The default is an empty one, which has no table.
#[derive(Clone, Copy, Default)]
pub struct Array<'a>(pub(super) Option<&'a HashTable>);

/// A borrowed key of an array. It displays as `[3]` or `["name"]`, for error messages.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Int(i64),
    Text(&'a [u8]),
}

/// A key that outlives its array.
#[derive(Clone)]
pub enum OwnedKey {
    Int(i64),
    Text(Box<[u8]>),
}

impl OwnedKey {
    /// Converts a string to a key as PHP does: one that spells an integer, such as `"12"`, becomes that integer.
    pub fn parse(text: &[u8]) -> Self {
        if let Ok(digits) = std::str::from_utf8(text)
            && let Ok(int) = digits.parse::<i64>()
            && int != i64::MIN
            && int.to_string() == digits
        {
            return Self::Int(int);
        }
        Self::Text(text.into())
    }

    #[inline]
    pub fn as_key(&self) -> Key<'_> {
        match self {
            Self::Int(int) => Key::Int(*int),
            Self::Text(text) => Key::Text(text),
        }
    }
}

impl From<Key<'_>> for OwnedKey {
    fn from(key: Key) -> Self {
        match key {
            Key::Int(int) => Self::Int(int),
            Key::Text(text) => Self::Text(text.into()),
        }
    }
}

impl ValueRef<'_> {
    /// Converts an int or a string to an array key. Returns `None` for any other type.
    pub fn to_key(self) -> Option<OwnedKey> {
        match self.int() {
            Some(int) => Some(OwnedKey::Int(int)),
            None => self.bytes().map(OwnedKey::parse),
        }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(index) => write!(f, "[{index}]"),
            Self::Text(name) => write!(f, "[{}]", excerpt(name)),
        }
    }
}

/// Returns the address of the table's first slot.
pub(super) fn slots_of(table: &HashTable) -> *mut zval {
    // SAFETY: all views of the table's storage are the same pointer.
    #[cfg(php82)]
    return unsafe { table.__bindgen_anon_1.arPacked };
    #[cfg(not(php82))]
    return table.arData.cast();
}

/// An iterator over an array's values.
///
/// It walks the table's storage directly, which is several times as fast as the engine's iterator.
pub struct Values<'a> {
    next: *const zval,
    /// The distance between slots, in bytes.
    stride: usize,
    /// The number of elements that are yet to be visited.
    remaining: usize,
    array: PhantomData<ValueRef<'a>>,
}

impl Values<'_> {
    /// Returns the next slot that holds an element.
    #[inline(always)]
    fn next_slot(&mut self) -> Option<*const zval> {
        self.remaining = self.remaining.checked_sub(1)?;
        loop {
            let slot = self.next;
            self.next = slot.wrapping_byte_add(self.stride);
            // SAFETY: an element is left, so the walk is still inside the table. Removed ones leave holes.
            if type_info(unsafe { &*slot }) != IS_UNDEF {
                return Some(slot);
            }
        }
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = ValueRef<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<ValueRef<'a>> {
        let slot = self.next_slot()?;
        // SAFETY: the array keeps its elements.
        Some(unsafe { ValueRef::new(slot) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Values<'_> {}

impl<'a> Array<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.map_or(0, |table| table.nNumOfElements as usize)
    }

    /// Returns whether the array is packed. A packed array has only integer keys, in rising order.
    #[inline]
    pub fn is_packed(self) -> bool {
        let Some(table) = self.0 else { return false };
        // SAFETY: every bit pattern is a set of flags.
        let flags = unsafe { table.u.flags };
        flags & HASH_FLAG_PACKED != 0
    }

    /// Returns whether no element has been removed from among the others, as `HT_IS_WITHOUT_HOLES()` does.
    #[inline]
    fn is_without_holes(self) -> bool {
        self.0.is_none_or(|table| table.nNumUsed == table.nNumOfElements)
    }

    /// Returns whether the keys are 0, 1, 2 and so on, as `array_is_list()` does.
    #[inline]
    pub fn is_list(self) -> bool {
        if self.is_packed() && self.is_without_holes() {
            return true;
        }
        self.keys().zip(0..).all(|(key, position)| key == Key::Int(position))
    }

    #[inline]
    pub fn values(self) -> Values<'a> {
        let stride = if self.is_packed() { LIST_STRIDE } else { size_of::<Bucket>() };
        let first = match self.0 {
            Some(table) => slots_of(table).cast_const(),
            None => std::ptr::null(),
        };
        Values { next: first, stride, remaining: self.len(), array: PhantomData }
    }

    #[inline]
    pub fn keys(self) -> impl Iterator<Item = Key<'a>> {
        self.entries().map(|(key, _)| key)
    }

    /// Iterates over the keys with their values.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Key<'a>, ValueRef<'a>)> {
        let mut values = self.values();
        let first = values.next;
        std::iter::from_fn(move || {
            let slot = values.next_slot()?;
            let key = if self.is_packed() {
                let index = (slot.addr() - first.addr()) / LIST_STRIDE;
                Key::Int(index as i64)
            } else {
                // SAFETY: the slots of a table that is not packed are buckets, and the array keeps their keys alive.
                unsafe { key_of_bucket(slot.cast()) }
            };
            // SAFETY: the array keeps its values alive.
            let value = unsafe { ValueRef::new(slot) };
            Some((key, value))
        })
    }

    /// Returns the table's buckets, or none if the array is packed or has holes.
    fn buckets(self) -> &'a [Bucket] {
        let Some(table) = self.0 else { return &[] };
        if self.is_packed() || !self.is_without_holes() || self.len() == 0 {
            return &[];
        }
        // SAFETY: such a table starts with that many buckets, all in use.
        unsafe { std::slice::from_raw_parts(slots_of(table).cast(), self.len()) }
    }

    /// Looks up the element with a string key.
    pub fn get(self, name: &str) -> Option<ValueRef<'a>> {
        self.find(Key::Text(name.as_bytes()))
    }

    /// Looks up the element with a key of either kind.
    pub fn find(self, key: Key) -> Option<ValueRef<'a>> {
        let table = self.0?;
        // SAFETY: a lookup only reads, and gives null or an element.
        unsafe {
            let found = match key {
                Key::Int(int) => zend_hash_index_find(table, int as u64),
                Key::Text(name) => zend_hash_str_find(table, name.as_ptr().cast(), name.len()),
            };
            found.as_ref().map(|found| ValueRef::new(found))
        }
    }

    /// Copies the entries, so that they stay valid while a script runs.
    pub fn to_owned_entries(self) -> Vec<(OwnedKey, Value)> {
        self.entries().map(|(key, value)| (key.into(), value.to_value())).collect()
    }

    /// Converts each element with `convert`, and collects the results.
    ///
    /// If an element is invalid, the error names the parameter `argument` and the element's key.
    pub fn convert<T, C: FromIterator<T>>(
        self,
        argument: &'static str,
        mut convert: impl FnMut(Key<'a>, ValueRef<'a>) -> Result<T>,
    ) -> Result<C> {
        let convert_entry = |(key, value)| match convert(key, value) {
            Ok(converted) => Ok(converted),
            Err(failure) => Err(failure.within(key).for_argument(argument)),
        };
        self.entries().map(convert_entry).collect()
    }
}

/// Returns a bucket's key.
///
/// # Safety
/// The bucket is in use, and its key is alive for `'a`.
#[inline]
unsafe fn key_of_bucket<'a>(bucket: *const Bucket) -> Key<'a> {
    // SAFETY: the caller's promise.
    unsafe {
        let string = (*bucket).key;
        if string.is_null() { Key::Int((*bucket).h as i64) } else { Key::Text(super::string::bytes_of(string)) }
    }
}

/// A snapshot of an array's keys in their order, which tells quickly whether another array has the same ones.
///
/// The rows of a database cursor share the very same key strings, so those are first compared by address.
pub struct KeyOrder {
    /// The keys. Holding the strings keeps their addresses from being used again.
    keys: Vec<Value>,
    /// Each bucket's hash, which is the key itself if that is an integer, and the address of its string.
    buckets: Vec<(u64, usize)>,
}

impl KeyOrder {
    /// Takes a snapshot of the array's keys.
    pub fn of(array: Array) -> Self {
        let mut slots = array.values();
        let mut keys = Vec::with_capacity(array.len());
        for key in array.keys() {
            let owned = match (key, slots.next_slot()) {
                // SAFETY: an entry with a string for its key is a bucket, and the array keeps that string.
                (Key::Text(_), Some(slot)) => unsafe { ZendString::copy_to_value((*slot.cast::<Bucket>()).key) },
                (Key::Int(int), _) => Value(scalar_zval(IS_LONG, int)),
                _ => Value::NULL,
            };
            keys.push(owned);
        }
        let buckets = array.buckets().iter().map(bucket_identity).collect();
        Self { keys, buckets }
    }

    /// Returns whether `array` has the same keys in the same order.
    pub fn matches(&self, array: Array) -> bool {
        self.keys.len() == array.len() && (self.matches_by_address(array) || self.matches_by_content(array))
    }

    /// Compares the keys without reading their strings. Equal keys may still fail this test.
    fn matches_by_address(&self, array: Array) -> bool {
        let pairs = array.buckets().iter().zip(&self.buckets);
        let identical = pairs.take_while(|(bucket, own)| bucket_identity(bucket) == **own).count();
        identical == array.len()
    }

    fn matches_by_content(&self, array: Array) -> bool {
        array.keys().zip(&self.keys).all(|(key, own)| match key {
            Key::Int(int) => own.as_value_ref().int() == Some(int),
            Key::Text(text) => own.as_value_ref().bytes() == Some(text),
        })
    }
}

/// Returns a bucket's hash and the address of its key, which together identify the key.
fn bucket_identity(bucket: &Bucket) -> (u64, usize) {
    (bucket.h, bucket.key.addr())
}
