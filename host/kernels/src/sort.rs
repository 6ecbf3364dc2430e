//! Sorting each row of a matrix. NaN counts as the largest value.

use crate::keys::{Encoding, Keys};
use crate::lane::Integer;
use crate::radix::{self, Item};
use crate::vectors::vectorized;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part, items_per_task};

/// A matrix in C order.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub bytes: &'a [u8],
    pub encoding: Encoding,
    /// The length of a row.
    pub length: usize,
}

impl Matrix<'_> {
    pub(crate) fn rows(&self) -> usize {
        self.bytes.len() / self.encoding.size / self.length
    }

    /// How many rows make a task, if each value takes about `nanoseconds`.
    pub(crate) fn rows_per_task(&self, nanoseconds: usize) -> usize {
        items_per_task(self.length * nanoseconds)
    }
}

/// A key by itself.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Plain<B>(B);

// SAFETY: it is nothing but its field.
unsafe impl<B> bytemuck::TransparentWrapper<B> for Plain<B> {}

impl<B: Integer> Item for Plain<B> {
    #[inline(always)]
    fn key(self) -> u64 {
        self.0.as_()
    }
}

/// A key and its position.
impl<B: Integer> Item for [B; 2] {
    #[inline(always)]
    fn key(self) -> u64 {
        self[0].as_()
    }
}

/// Writes the sorted rows to `out`. `spare` is as large, and is overwritten.
pub fn sort(matrix: Matrix, is_descending: bool, out: &mut [u8], spare: &mut [u8]) -> Result {
    for_size!(matrix.encoding.size, B => sort_as::<B>(matrix, is_descending, cast_slice_mut(out), cast_slice_mut(spare)))
}

fn sort_as<B: Integer>(matrix: Matrix, is_descending: bool, out: &mut [B], spare: &mut [B]) -> Result {
    use bytemuck::TransparentWrapper;
    let keys = Keys::<B>::new(matrix.encoding, is_descending);
    let share = matrix.rows_per_task(10) * matrix.length;
    let parts = cast_slice::<u8, B>(matrix.bytes).chunks(share).zip(out.chunks_mut(share).zip(spare.chunks_mut(share)));
    for_each_part(parts, |_, (values, (out, spare))| {
        vectorized!(for (key, value) in out.iter_mut().zip(values) {
            *key = keys.key(*value);
        });
        for (row, values) in out.chunks_mut(matrix.length).zip(values.chunks(matrix.length)) {
            radix::sort(Plain::wrap_slice_mut(row), Plain::wrap_slice_mut(&mut spare[..matrix.length]))?;
            restore_order_of_zeros(row, values, &keys);
        }
        vectorized!(for key in out.iter_mut() {
            *key = keys.value(*key);
        });
        Ok(())
    })
}

/// The two zeros of floats are equal, but have neighbouring keys. This puts them back in their order among `values`.
fn restore_order_of_zeros<B: Integer>(sorted: &mut [B], values: &[B], keys: &Keys<B>) {
    let [first_key, last_key] = keys.of_zeros();
    let first = sorted.partition_point(|key| *key < first_key);
    let end = sorted.partition_point(|key| *key <= last_key);
    if first == end || sorted[first] == sorted[end - 1] {
        return;
    }
    let zeros = values.iter().map(|value| keys.key(*value)).filter(|key| (first_key..=last_key).contains(key));
    for (place, key) in sorted[first..end].iter_mut().zip(zeros) {
        *place = key;
    }
}

/// Whether a key and a position both fit into 32 bits.
fn has_narrow_pairs(matrix: &Matrix) -> bool {
    matrix.encoding.size <= 4 && u32::try_from(matrix.length).is_ok()
}

/// Returns the bytes that `argsort` needs to spare.
pub fn spare_for_argsort(matrix: &Matrix) -> usize {
    let pair_size = if has_narrow_pairs(matrix) { 8 } else { 16 };
    let tasks = matrix.rows().div_ceil(matrix.rows_per_task(15));
    tasks * 2 * matrix.length * pair_size
}

/// Writes the positions that would sort each row. Equal values keep their order.
pub fn argsort(matrix: Matrix, is_descending: bool, out: &mut [i64], spare: &mut [u8]) -> Result {
    for_size!(matrix.encoding.size, B => if has_narrow_pairs(&matrix) {
        argsort_as::<B, u32>(matrix, is_descending, out, cast_slice_mut(spare))
    } else {
        argsort_as::<B, u64>(matrix, is_descending, out, cast_slice_mut(spare))
    })
}

fn argsort_as<B: Integer, P: Integer>(
    matrix: Matrix,
    is_descending: bool,
    out: &mut [i64],
    spare: &mut [[P; 2]],
) -> Result
where
    [P; 2]: Pod,
{
    let keys = Keys::<B>::new(matrix.encoding, is_descending);
    let length = matrix.length;
    let share = matrix.rows_per_task(15) * length;
    let outputs = out.chunks_mut(share).zip(spare.chunks_mut(2 * length));
    for_each_part(cast_slice::<u8, B>(matrix.bytes).chunks(share).zip(outputs), |_, (values, (out, spare))| {
        let (pairs, spare) = spare.split_at_mut(length);
        for (values, out) in values.chunks(length).zip(out.chunks_mut(length)) {
            for (position, (pair, value)) in pairs.iter_mut().zip(values).enumerate() {
                *pair = [P::truncated(keys.rank(*value).as_()), P::truncated(position as u64)];
            }
            radix::sort(pairs, spare)?;
            for (place, [_, position]) in out.iter_mut().zip(&*pairs) {
                *place = position.as_() as i64;
            }
        }
        Ok(())
    })
}
