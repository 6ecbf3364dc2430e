//! Bytes to PHP arrays, written straight into each list's storage.

use super::array::{LIST_STRIDE, slots_of};
use super::engine::*;
use super::value::{Bare, counted, number, scalar};
use super::{ArrayValue, Failure, Result, Value};
use crate::os;
use crate::types::{Number, Output, Scalar, Type, unpack_all};

/// Makes bare zvals, which own nothing in Rust's eyes, so that one guard can cover a whole result.
struct Zvals<const FOR_JSON: bool> {
    /// Whether a negative int stands for the upper half of `ulong`.
    is_unsigned: bool,
}

impl<const FOR_JSON: bool> Output for Zvals<FOR_JSON> {
    type Value = Bare;

    #[inline(always)]
    fn number(&self, value: Number) -> Bare {
        match value {
            Number::Float(float) if FOR_JSON && !float.is_finite() => scalar(IS_NULL, 0),
            Number::Int(bits @ ..0) if FOR_JSON && self.is_unsigned => digits(bits as u64),
            _ => number(value),
        }
    }

    #[inline(always)]
    fn list(&self, items: impl ExactSizeIterator<Item = Bare>) -> Bare {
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
                slot.cast::<Bare>().write(item);
                if !cfg!(php82) {
                    ((*slot.cast::<Bucket>()).h, (*slot.cast::<Bucket>()).key) = (filled as u64, std::ptr::null_mut());
                }
                filled += 1;
            }
            ((*table).nNumUsed, (*table).nNumOfElements) = (filled as u32, filled as u32);
            (*table).nNextFreeElement = filled as i64;
            counted(IS_ARRAY_EX, table)
        }
    }

    fn record<'a>(&self, fields: impl ExactSizeIterator<Item = (&'a str, Bare)>) -> Bare {
        // SAFETY: the new array copies each key and takes each value over.
        unsafe {
            let table = _zend_new_array(fields.len() as u32);
            for (name, mut value) in fields {
                zend_hash_str_update(table, name.as_ptr().cast(), name.len(), &mut *value);
            }
            counted(IS_ARRAY_EX, table)
        }
    }
}

/// As a string, since PHP would encode a float with fewer digits.
fn digits(value: u64) -> Bare {
    // SAFETY: the engine makes a new string, which the zval takes over.
    counted(IS_STRING_EX, unsafe { zend_ulong_to_str(value) })
}

/// About the heap that an array of `length` slots takes: a bin, a share of a chunk's pages, or pages of its own.
fn table_bytes(length: usize, stride: usize) -> usize {
    const PAGE: usize = 4096;
    const CHUNK_PAGES: usize = 511;
    let slots = length.max(8).checked_next_power_of_two().unwrap_or(usize::MAX).saturating_mul(stride);
    let storage = match slots / PAGE + 1 {
        1 => slots + slots / 4,
        pages @ ..=CHUNK_PAGES => (CHUNK_PAGES + 1) * PAGE / (CHUNK_PAGES / pages),
        pages => pages.saturating_mul(PAGE),
    };
    storage.saturating_add(size_of::<HashTable>())
}

fn list_bytes(element: &Type, length: usize) -> usize {
    let each = match element {
        Type::Number(_, 1) => 0,
        Type::Number(_, lanes) => table_bytes((*lanes).into(), LIST_STRIDE),
        Type::Array(array) => list_bytes(&array.element, array.length),
        Type::Struct(record) => {
            let fields =
                record.fields.iter().map(|f| list_bytes(&f.ty, 1) - table_bytes(1, LIST_STRIDE) + f.name.len() + 32);
            fields.fold(table_bytes(record.fields.len(), size_of::<Bucket>() + 8), usize::saturating_add)
        }
    };
    each.saturating_mul(length).saturating_add(table_bytes(length, LIST_STRIDE))
}

/// Refuses a list of `length` values that PHP could not hold.
pub fn check_list_fits(element: &Type, length: usize) -> Result<()> {
    const MAX_LENGTH: usize = 1 << 29;
    fn longest(ty: &Type) -> usize {
        match ty {
            Type::Number(..) => 0,
            Type::Array(array) => array.length.max(longest(&array.element)),
            Type::Struct(record) => record.fields.iter().map(|field| longest(&field.ty)).max().unwrap_or(0),
        }
    }
    check_headroom(list_bytes(element, length))?;
    if length > 0 && length.max(longest(element)) > MAX_LENGTH {
        return Err(Failure::TooLarge(format!("a list holds at most {MAX_LENGTH} elements")));
    }
    Ok(())
}

/// The list of the values in `bytes`, whose length is a multiple of the type's size.
pub fn unpack(ty: &Type, bytes: &[u8]) -> Result<ArrayValue> {
    check_list_fits(ty, bytes.len() / ty.size())?;
    guard(|| unpack_all(ty, bytes, &Zvals::<false> { is_unsigned: false })).map(|list| ArrayValue(Value(list)))
}

/// With null for NaN and the infinities, and a string of digits for a `ulong` that an int cannot hold.
pub fn unpack_for_json(ty: &Type, bytes: &[u8]) -> Result<ArrayValue> {
    const STRING_BYTES: usize = 48;
    let (length, is_unsigned) = (bytes.len() / ty.size(), ty.has_only(&|scalar| scalar == Scalar::ULong));
    let is_large = |value: &&[u8]| bytemuck::pod_read_unaligned::<i64>(value) < 0;
    let strings = if is_unsigned { bytes.chunks_exact(size_of::<u64>()).filter(is_large).count() } else { 0 };
    check_list_fits(ty, length)?;
    check_headroom(list_bytes(ty, length).saturating_add(strings * STRING_BYTES))?;
    guard(|| unpack_all(ty, bytes, &Zvals::<true> { is_unsigned })).map(|list| ArrayValue(Value(list)))
}
