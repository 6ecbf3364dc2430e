//! Unpacking bytes into PHP arrays. Values are written straight into each list's storage.

use super::array::{LIST_STRIDE, slots_of};
use super::engine::*;
use super::value::{RawZval, number_zval, pointer_zval, scalar_zval};
use super::{ArrayValue, Failure, Result, Value};
use crate::os;
use crate::types::{Number, Output, Scalar, Type, unpack_all};

/// The output of `unpack_all` that builds zvals.
///
/// They are raw ones, which Rust does not drop, so that one guard can cover a whole result.
struct Zvals<const FOR_JSON: bool> {
    /// Whether a negative int stands for the upper half of `ulong`.
    is_unsigned: bool,
}

impl<const FOR_JSON: bool> Output for Zvals<FOR_JSON> {
    type Value = RawZval;

    #[inline(always)]
    fn number(&self, value: Number) -> RawZval {
        match value {
            Number::Float(float) if FOR_JSON && !float.is_finite() => scalar_zval(IS_NULL, 0),
            Number::Int(bits @ ..0) if FOR_JSON && self.is_unsigned => decimal_string(bits as u64),
            _ => number_zval(value),
        }
    }

    #[inline(always)]
    fn list(&self, items: impl ExactSizeIterator<Item = RawZval>) -> RawZval {
        let length = items.len();
        // SAFETY: fills at most `length` slots of a table made for that many, as ZEND_HASH_FILL_PACKED does.
        unsafe {
            let table = _zend_new_array(length as u32);
            zend_hash_real_init_packed(table);
            let slots = slots_of(&*table);
            os::prefer_huge_pages(slots.cast(), length * LIST_STRIDE);
            let mut filled = 0;
            for item in items.take(length) {
                let slot = slots.byte_add(filled * LIST_STRIDE);
                slot.cast::<RawZval>().write(item);
                if !cfg!(php82) {
                    let bucket = slot.cast::<Bucket>();
                    (*bucket).h = filled as u64;
                    (*bucket).key = std::ptr::null_mut();
                }
                filled += 1;
            }
            (*table).nNumUsed = filled as u32;
            (*table).nNumOfElements = filled as u32;
            (*table).nNextFreeElement = filled as i64;
            pointer_zval(IS_ARRAY_EX, table)
        }
    }

    fn record<'a>(&self, fields: impl ExactSizeIterator<Item = (&'a str, RawZval)>) -> RawZval {
        // SAFETY: the new array copies each key and takes each value over.
        unsafe {
            let table = _zend_new_array(fields.len() as u32);
            for (name, mut value) in fields {
                zend_hash_str_update(table, name.as_ptr().cast(), name.len(), &mut *value);
            }
            pointer_zval(IS_ARRAY_EX, table)
        }
    }
}

/// Returns a large `ulong` as a string of digits. As a float, PHP would encode it with fewer digits.
fn decimal_string(value: u64) -> RawZval {
    // SAFETY: the engine makes a new string, which the zval takes over.
    let string = unsafe { zend_ulong_to_str(value) };
    pointer_zval(IS_STRING_EX, string)
}

/// Estimates how much of PHP's heap a table takes that has `length` slots of `stride` bytes.
fn table_bytes(length: usize, stride: usize) -> usize {
    const PAGE: usize = 4096;
    /// The number of pages that a chunk has free, after the one for its header.
    const CHUNK_PAGES: usize = 511;
    let capacity = length.max(8).checked_next_power_of_two().unwrap_or(usize::MAX);
    let slot_bytes = capacity.saturating_mul(stride);
    let pages = slot_bytes / PAGE + 1;
    let storage = if pages == 1 {
        // A small allocation is rounded up to the size of a bin.
        slot_bytes + slot_bytes / 4
    } else if pages <= CHUNK_PAGES {
        // A large allocation takes its share of a chunk.
        let tables_per_chunk = CHUNK_PAGES / pages;
        (CHUNK_PAGES + 1) * PAGE / tables_per_chunk
    } else {
        // A huge allocation has pages of its own.
        pages.saturating_mul(PAGE)
    };
    storage.saturating_add(size_of::<HashTable>())
}

/// Estimates how much of PHP's heap a list of `length` unpacked values takes.
fn list_bytes(element: &Type, length: usize) -> usize {
    let elements = value_bytes(element).saturating_mul(length);
    elements.saturating_add(table_bytes(length, LIST_STRIDE))
}

/// Estimates how much of PHP's heap one unpacked value takes, apart from its own zval.
fn value_bytes(ty: &Type) -> usize {
    /// A key's string takes about this much beside its characters.
    const KEY_OVERHEAD: usize = 32;
    /// The hash index takes this much for each bucket.
    const HASH_SLOTS: usize = 8;
    match ty {
        Type::Number(_, 1) => 0,
        Type::Number(_, lanes) => table_bytes((*lanes).into(), LIST_STRIDE),
        Type::Array(array) => list_bytes(&array.element, array.length),
        Type::Struct(record) => {
            let mut total = table_bytes(record.fields.len(), size_of::<Bucket>() + HASH_SLOTS);
            for field in &record.fields {
                let key_bytes = field.name.len() + KEY_OVERHEAD;
                total = total.saturating_add(value_bytes(&field.ty)).saturating_add(key_bytes);
            }
            total
        }
    }
}

/// Returns the length of the longest C array within a type, or 0 if it has none.
fn longest(ty: &Type) -> usize {
    match ty {
        Type::Number(..) => 0,
        Type::Array(array) => array.length.max(longest(&array.element)),
        Type::Struct(record) => record.fields.iter().map(|field| longest(&field.ty)).max().unwrap_or(0),
    }
}

/// Fails if PHP could not hold a list of `length` unpacked values.
pub fn check_list_fits(element: &Type, length: usize) -> Result<()> {
    const MAX_LENGTH: usize = 1 << 29;
    check_memory_limit(list_bytes(element, length))?;
    if length > 0 && length.max(longest(element)) > MAX_LENGTH {
        return Err(Failure::TooLarge(format!("a list holds at most {MAX_LENGTH} elements")));
    }
    Ok(())
}

/// Unpacks `bytes` into a list of values. Their length must be a multiple of the type's size.
pub fn unpack(ty: &Type, bytes: &[u8]) -> Result<ArrayValue> {
    check_list_fits(ty, bytes.len() / ty.size())?;
    let output = Zvals::<false> { is_unsigned: false };
    let list = guard(|| unpack_all(ty, bytes, &output))?;
    Ok(ArrayValue(Value(list)))
}

/// Unpacks `bytes` into values that JSON can hold.
///
/// NaN and the infinities become null, and a `ulong` that an int cannot hold becomes a string of digits.
pub fn unpack_for_json(ty: &Type, bytes: &[u8]) -> Result<ArrayValue> {
    /// A string of digits takes this much of PHP's heap.
    const STRING_BYTES: usize = 48;
    let length = bytes.len() / ty.size();
    let is_unsigned = ty.has_only(&|scalar| scalar == Scalar::ULong);
    let strings = if is_unsigned { count_above_int_max(bytes) } else { 0 };
    check_list_fits(ty, length)?;
    check_memory_limit(list_bytes(ty, length).saturating_add(strings * STRING_BYTES))?;
    let output = Zvals::<true> { is_unsigned };
    let list = guard(|| unpack_all(ty, bytes, &output))?;
    Ok(ArrayValue(Value(list)))
}

/// Counts the `ulong` values in `bytes` that are greater than `PHP_INT_MAX`.
fn count_above_int_max(bytes: &[u8]) -> usize {
    let values = bytes.chunks_exact(size_of::<u64>()).map(bytemuck::pod_read_unaligned::<i64>);
    values.filter(|value| *value < 0).count()
}
