//! Reading and making PHP arrays.

use super::engine::*;
use super::value::{counted, scalar, type_info};
use super::{Failure, IntoValue, PhpType, Result, Str, Val, Value};
use crate::types::{Invalid, excerpt};
use std::fmt;
use std::marker::PhantomData;

const PACKED: u32 = 1 << 2;
/// Before PHP 8.2 a list's slots are whole buckets.
pub(super) const LIST_STRIDE: usize = if cfg!(php82) { size_of::<zval>() } else { size_of::<Bucket>() };

#[derive(Clone, Copy, Default)]
pub struct Array<'a>(pub(super) Option<&'a HashTable>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Int(i64),
    Text(&'a [u8]),
}

#[derive(Clone)]
pub enum OwnedKey {
    Int(i64),
    Text(Box<[u8]>),
}

impl OwnedKey {
    /// As PHP takes a string for a key: one that spells an integer becomes that.
    pub fn parse(text: &[u8]) -> Self {
        let int = std::str::from_utf8(text).ok().and_then(|text| text.parse::<i64>().ok());
        let is_plain = |int: &i64| *int != i64::MIN && int.to_string().as_bytes() == text;
        int.filter(is_plain).map_or_else(|| Self::Text(text.into()), Self::Int)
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

impl Val<'_> {
    pub fn to_key(self) -> Option<OwnedKey> {
        self.int().map(OwnedKey::Int).or_else(|| self.bytes().map(OwnedKey::parse))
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

pub(super) fn slots_of(table: &HashTable) -> *mut zval {
    // SAFETY: all views of the table's storage are the same pointer.
    #[cfg(php82)]
    return unsafe { table.__bindgen_anon_1.arPacked };
    #[cfg(not(php82))]
    return table.arData.cast();
}

/// Walks the table's storage directly, which is several times as fast as the engine's iterator.
pub struct Values<'a> {
    next: *const zval,
    stride: usize,
    left: usize,
    array: PhantomData<Val<'a>>,
}

impl Values<'_> {
    #[inline(always)]
    fn next_slot(&mut self) -> Option<*const zval> {
        self.left = self.left.checked_sub(1)?;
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
    type Item = Val<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Val<'a>> {
        // SAFETY: the array keeps its elements.
        self.next_slot().map(|slot| unsafe { Val::new(slot) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Values<'_> {}

impl<'a> Array<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.map_or(0, |table| table.nNumOfElements as usize)
    }

    /// Such an array has only integer keys, in rising order.
    #[inline]
    pub fn is_packed(self) -> bool {
        // SAFETY: every bit pattern is a set of flags.
        self.0.is_some_and(|table| unsafe { table.u.flags } & PACKED != 0)
    }

    /// As `array_is_list()` says.
    #[inline]
    pub fn is_list(self) -> bool {
        let has_no_holes = self.0.is_none_or(|table| table.nNumUsed == table.nNumOfElements);
        self.is_packed() && has_no_holes
            || self.entries().zip(0..).all(|((key, _), position)| key == Key::Int(position))
    }

    #[inline]
    pub fn values(self) -> Values<'a> {
        let stride = if self.is_packed() { LIST_STRIDE } else { size_of::<Bucket>() };
        Values {
            next: self.0.map_or(std::ptr::null(), |table| slots_of(table)),
            stride,
            left: self.len(),
            array: PhantomData,
        }
    }

    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Key<'a>, Val<'a>)> {
        let mut values = self.values();
        let first = values.next;
        std::iter::from_fn(move || {
            let slot = values.next_slot()?;
            // SAFETY: the slots of a table that is not packed are buckets, and the array keeps keys and values.
            unsafe {
                let bucket = slot.cast::<Bucket>();
                let key = match self.is_packed() {
                    true => Key::Int(((slot.addr() - first.addr()) / LIST_STRIDE) as i64),
                    false if (*bucket).key.is_null() => Key::Int((*bucket).h as i64),
                    false => Key::Text(super::string::bytes_of((*bucket).key)),
                };
                Some((key, Val::new(slot)))
            }
        })
    }

    /// Empty for an array that is packed, or has holes.
    fn buckets(self) -> &'a [Bucket] {
        match self.0.filter(|table| !self.is_packed() && table.nNumUsed == table.nNumOfElements && self.len() > 0) {
            // SAFETY: such a table starts with that many buckets, all in use.
            Some(table) => unsafe { std::slice::from_raw_parts(slots_of(table).cast(), self.len()) },
            None => &[],
        }
    }

    pub fn get(self, name: &str) -> Option<Val<'a>> {
        self.find(Key::Text(name.as_bytes()))
    }

    pub fn find(self, key: Key) -> Option<Val<'a>> {
        // SAFETY: a lookup only reads, and gives null or an element.
        unsafe {
            let found = match key {
                Key::Int(int) => zend_hash_index_find(self.0?, int as u64),
                Key::Text(name) => zend_hash_str_find(self.0?, name.as_ptr().cast(), name.len()),
            };
            found.as_ref().map(|found| Val::new(found))
        }
    }

    /// Entries that stay as they are while a script runs.
    pub fn to_owned_entries(self) -> Vec<(OwnedKey, Value)> {
        self.entries().map(|(key, value)| (key.into(), value.to_value())).collect()
    }

    /// Converts each element, and names the key of one that is wrong.
    pub fn convert<T, C: FromIterator<T>>(
        self,
        argument: &'static str,
        mut convert: impl FnMut(Key<'a>, Val<'a>) -> Result<T>,
    ) -> Result<C> {
        let blame = |key: Key, invalid: Invalid| invalid.within(key).of(argument);
        self.entries().map(|(key, value)| convert(key, value).map_err(|f| f.map_invalid(|i| blame(key, i)))).collect()
    }
}

/// An array's keys in their order. A cursor's rows share the very strings, so those are compared by address.
pub struct KeyOrder {
    /// Holding the strings keeps their addresses from being used again.
    keys: Vec<Value>,
    /// Each bucket's hash, which is the key if that is an integer, and its string's address.
    buckets: Vec<(u64, usize)>,
}

impl KeyOrder {
    pub fn of(array: Array) -> Self {
        let mut slots = array.values();
        let own = |(key, _)| match (key, slots.next_slot()) {
            // SAFETY: an entry with a string for its key is a bucket, and the array keeps that string.
            (Key::Text(_), Some(slot)) => unsafe { Str::hold((*slot.cast::<Bucket>()).key) },
            (Key::Int(int), _) => Value(scalar(IS_LONG, int)),
            _ => Value::NULL,
        };
        let buckets = array.buckets().iter().map(|bucket| (bucket.h, bucket.key.addr())).collect();
        Self { keys: array.entries().map(own).collect(), buckets }
    }

    pub fn matches(&self, array: Array) -> bool {
        let same = array.buckets().iter().zip(&self.buckets);
        let same = same.take_while(|(bucket, own)| (bucket.h, bucket.key.addr()) == **own).count();
        self.keys.len() == array.len()
            && (same == array.len()
                || array.entries().zip(&self.keys).all(|((key, _), own)| match key {
                    Key::Int(int) => own.as_val().int() == Some(int),
                    Key::Text(text) => own.as_val().bytes() == Some(text),
                }))
    }
}

/// Now and then, while an array is filled with values that may be objects, after `count` of them.
fn check_room_for_more(count: usize) -> Result<()> {
    /// So many objects fit one chunk of PHP's heap, and the room that is asked for is more than one.
    const BATCH: usize = 1024;
    const ROOM: usize = 3 << 20;
    if count == 0 || !count.is_multiple_of(BATCH) {
        return Ok(());
    }
    // The array, and the engine's table of objects, may be about to double.
    check_headroom(ROOM + 2 * count * (size_of::<Bucket>() + size_of::<usize>())).map_err(|failure| match failure {
        Failure::TooLarge(_) => {
            Failure::TooLarge(format!("memory_limit has room for only {count} of the result's values"))
        }
        other => other,
    })
}

impl Value {
    fn new_array(capacity: usize) -> Result<(Self, *mut HashTable)> {
        // SAFETY: the new array is ours.
        let table = guard(|| unsafe { _zend_new_array(capacity as u32) })?;
        Ok((Self(counted(IS_ARRAY_EX, table)), table))
    }

    pub fn list<T: IntoValue>(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        check_headroom(items.size_hint().0.saturating_mul(2 * LIST_STRIDE))?;
        let (list, table) = Self::new_array(items.size_hint().0)?;
        for (count, item) in items.enumerate() {
            check_room_for_more(count)?;
            let mut item = item.into_value()?.into_raw();
            // SAFETY: the array takes the item over.
            guard(|| unsafe { zend_hash_next_index_insert(table, &mut *item) })?;
        }
        Ok(list)
    }

    /// No key may look like an integer.
    pub fn map<T: IntoValue>(entries: impl IntoIterator<Item = (impl AsRef<str>, T)>) -> Result<Self> {
        Self::keyed(entries.into_iter().map(|(key, item)| (OwnedKey::Text(key.as_ref().as_bytes().into()), item)))
    }

    pub fn keyed<T: IntoValue>(entries: impl IntoIterator<Item = (OwnedKey, T)>) -> Result<Self> {
        let (map, table) = Self::new_array(0)?;
        for (count, (key, item)) in entries.into_iter().enumerate() {
            check_room_for_more(count)?;
            let (key, mut item) = (key.as_key(), item.into_value()?.into_raw());
            // SAFETY: the array copies the key and takes the item over.
            guard(|| unsafe {
                match key {
                    Key::Int(int) => zend_hash_index_update(table, int as u64, &mut *item),
                    Key::Text(name) => zend_hash_str_update(table, name.as_ptr().cast(), name.len(), &mut *item),
                }
            })?;
        }
        Ok(map)
    }
}

impl<T: IntoValue> IntoValue for Vec<T> {
    const TYPE: PhpType = PhpType::ARRAY;

    fn into_value(self) -> Result<Value> {
        Value::list(self)
    }
}

/// A `Value` that is known to be an array.
pub struct ArrayValue(pub Value);

impl IntoValue for ArrayValue {
    const TYPE: PhpType = PhpType::ARRAY;

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}
