//! Building PHP arrays from Rust values.

use super::array::LIST_STRIDE;
use super::engine::*;
use super::value::pointer_zval;
use super::{Failure, IntoValue, Key, OwnedKey, PhpType, Result, Value};

/// Checks `memory_limit` at intervals while an array is filled with values that may be objects.
///
/// `count` is the number of values so far.
fn check_room_for_more(count: usize) -> Result<()> {
    /// The number of values between checks. That many objects fit in one chunk of PHP's heap.
    const BATCH: usize = 1024;
    /// The bytes that must be free, which is more than one chunk.
    const ROOM: usize = 3 << 20;
    if count == 0 || !count.is_multiple_of(BATCH) {
        return Ok(());
    }
    // The array, and the engine's table of objects, may be about to double.
    let growth = 2 * count * (size_of::<Bucket>() + size_of::<usize>());
    match check_memory_limit(ROOM + growth) {
        Err(Failure::TooLarge(_)) => {
            let message = format!("memory_limit has room for only {count} of the result's values");
            Err(Failure::TooLarge(message))
        }
        other => other,
    }
}

impl Value {
    /// Makes an empty array. Returns the value that owns it, and its table for filling.
    fn new_array(capacity: usize) -> Result<(Self, *mut HashTable)> {
        // SAFETY: the new array is ours.
        let table = guard(|| unsafe { _zend_new_array(capacity as u32) })?;
        Ok((Self(pointer_zval(IS_ARRAY_EX, table)), table))
    }

    /// Builds a list.
    pub fn list<T: IntoValue>(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        let capacity = items.size_hint().0;
        check_memory_limit(capacity.saturating_mul(2 * LIST_STRIDE))?;
        let (list, table) = Self::new_array(capacity)?;
        for (count, item) in items.enumerate() {
            check_room_for_more(count)?;
            let mut item = item.into_value()?.into_raw();
            // SAFETY: the array takes the item over.
            guard(|| unsafe { zend_hash_next_index_insert(table, &mut *item) })?;
        }
        Ok(list)
    }

    /// Builds an array with string keys. No key may look like an integer.
    pub fn map<T: IntoValue>(entries: impl IntoIterator<Item = (impl AsRef<str>, T)>) -> Result<Self> {
        let entries = entries.into_iter().map(|(name, item)| {
            let key = OwnedKey::Text(name.as_ref().as_bytes().into());
            (key, item)
        });
        Self::keyed(entries)
    }

    /// Builds an array with keys of either kind.
    pub fn keyed<T: IntoValue>(entries: impl IntoIterator<Item = (OwnedKey, T)>) -> Result<Self> {
        let (map, table) = Self::new_array(0)?;
        for (count, (key, item)) in entries.into_iter().enumerate() {
            check_room_for_more(count)?;
            let key = key.as_key();
            let mut item = item.into_value()?.into_raw();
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

/// A `Value` that is known to be an array, so that arginfo can declare the return type `array`.
pub struct ArrayValue(pub Value);

impl IntoValue for ArrayValue {
    const TYPE: PhpType = PhpType::ARRAY;

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}
