//! Copying a tile between an array's memory and a register, where its rows follow each other.
//!
//! Every index is checked against the memory's size, so a mistake in a plan panics and touches nothing.

use crate::index::{Pattern, Rows, Run};
use crate::vectors::vectorized;

/// A shorter run is copied down the rows, and not along each.
const SHORT_RUN: usize = 8;

/// Elements in memory. Threads share it, and each writes only its own tiles.
#[derive(Clone, Copy)]
pub struct Elements {
    pub start: *mut u8,
    pub count: usize,
    /// The bytes of one element.
    pub size: usize,
}

// SAFETY: it is only an address. The functions that use it are unsafe.
unsafe impl Send for Elements {}
// SAFETY: as above.
unsafe impl Sync for Elements {}

impl Elements {
    /// Returns the address of element `first`, which must be followed by enough others to make `length`.
    #[inline]
    pub fn range(&self, first: i64, length: usize) -> *mut u8 {
        assert!(length <= self.count && first as u64 <= (self.count - length) as u64, "an index is out of range");
        self.start.wrapping_add(first as usize * self.size)
    }

    /// Panics unless all indexes of a pattern are in range.
    fn check(&self, pattern: &Pattern) {
        let [least_row, greatest_row] = match pattern.rows {
            Rows::Even(run) => reach(&run),
            Rows::Listed(list) => {
                let widen = |[least, greatest]: [i64; 2], index: &i64| [least.min(*index), greatest.max(*index)];
                list.iter().fold([i64::MAX, i64::MIN], widen).map(i128::from)
            }
        };
        let mut width = 0;
        for run in pattern.runs {
            let [least, greatest] = reach(run);
            assert!(least_row + least >= 0 && greatest_row + greatest < self.count as i128, "an index is out of range");
            width += run.length;
        }
        assert_eq!(width, pattern.width);
    }

    /// Copies the elements at a pattern's indexes to a register.
    ///
    /// # Safety
    /// This memory can be read, and the register has room for the tile.
    pub unsafe fn load(&self, pattern: &Pattern, register: *mut u8) {
        self.check(pattern);
        // SAFETY: the indexes were checked.
        for_size!(self.size, T => unsafe { vectorized!(copy::<T, true>(self.start.cast(), pattern, register.cast())) })
    }

    /// Copies a register to the elements at a pattern's indexes.
    ///
    /// # Safety
    /// No other thread uses those elements, and the register holds the tile.
    pub unsafe fn store(&self, pattern: &Pattern, register: *mut u8) {
        self.check(pattern);
        // SAFETY: the indexes were checked.
        for_size!(self.size, T => unsafe { vectorized!(copy::<T, false>(self.start.cast(), pattern, register.cast())) })
    }

    /// Copies the elements at a list of indexes to a register.
    ///
    /// # Safety
    /// As for `load`.
    pub unsafe fn gather(&self, indexes: &[i64], register: *mut u8) {
        for_size!(self.size, T => {
            for (position, &index) in indexes.iter().enumerate() {
                assert!((index as u64) < self.count as u64, "an index is out of range");
                // SAFETY: the index was checked.
                unsafe { *register.cast::<T>().add(position) = *self.start.cast::<T>().add(index as usize) };
            }
        })
    }
}

/// The least and the greatest index of a run.
#[inline]
fn reach(run: &Run) -> [i128; 2] {
    let first = i128::from(run.start);
    let last = first + i128::from(run.step) * (run.length as i128 - 1);
    [first.min(last), first.max(last)]
}

/// Copies a tile from the memory to the register if `IS_LOAD`, and otherwise back.
///
/// # Safety
/// All of the pattern lies in the memory, and the tile in the register.
#[inline(always)]
unsafe fn copy<T: Copy, const IS_LOAD: bool>(memory: *mut T, pattern: &Pattern, register: *mut T) {
    let Pattern { rows, runs, width } = *pattern;
    let row_count = rows.count();
    let mut column = 0;
    for run in runs {
        let first = memory.wrapping_offset(run.start as isize);
        let step = run.step as isize;
        // SAFETY: each line is a part of the pattern, and of the tile.
        unsafe {
            let tile = register.add(column);
            match rows {
                Rows::Even(rows) if is_quicker_down_the_rows(run, &rows) => {
                    for position in 0..run.length {
                        let top = first.wrapping_offset(rows.start as isize + position as isize * step);
                        copy_line::<T, IS_LOAD>(top, rows.step as isize, tile.add(position), width, row_count);
                    }
                }
                _ => {
                    for row in 0..row_count {
                        let left = first.wrapping_offset(rows.at(row) as isize);
                        copy_row::<T, IS_LOAD>(left, step, tile.add(row * width), run.length);
                    }
                }
            }
        }
        column += run.length;
    }
}

/// Whether a run is short, or its memory is transposed.
#[inline(always)]
fn is_quicker_down_the_rows(run: &Run, rows: &Run) -> bool {
    let is_transposed = rows.step != 0 && rows.step.unsigned_abs() < run.step.unsigned_abs();
    rows.length >= SHORT_RUN && (run.length < SHORT_RUN || is_transposed)
}

/// Copies a part of a row. The common steps get loops of their own, which vectorise.
///
/// # Safety
/// Both hold `length` elements at their steps.
#[inline(always)]
unsafe fn copy_row<T: Copy, const IS_LOAD: bool>(memory: *mut T, step: isize, register: *mut T, length: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        match step {
            1 if IS_LOAD => register.copy_from_nonoverlapping(memory, length),
            1 => memory.copy_from_nonoverlapping(register, length),
            0 if IS_LOAD => std::slice::from_raw_parts_mut(register, length).fill(*memory),
            -1 if IS_LOAD => copy_line::<T, true>(memory, -1, register, 1, length),
            2 if IS_LOAD => copy_line::<T, true>(memory, 2, register, 1, length),
            _ => copy_line::<T, IS_LOAD>(memory, step, register, 1, length),
        }
    }
}

/// # Safety
/// Both hold `length` elements at their steps.
#[inline(always)]
unsafe fn copy_line<T: Copy, const IS_LOAD: bool>(
    memory: *mut T,
    memory_step: isize,
    register: *mut T,
    register_step: usize,
    length: usize,
) {
    for position in 0..length {
        // SAFETY: the caller's promise.
        unsafe {
            let in_memory = memory.offset(position as isize * memory_step);
            let in_register = register.add(position * register_step);
            if IS_LOAD { *in_register = *in_memory } else { *in_memory = *in_register }
        }
    }
}
