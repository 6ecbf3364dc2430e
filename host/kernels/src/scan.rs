//! Running sums, products and extremes of a tile, which go on from those of the tile before it.
//!
//! Floats are carried as doubles, so a long sum stays accurate, and one of values that are not negative never falls.

use crate::Lane;
use crate::lane::Number;
use crate::reduce::{Reduction, part, part_mut};
use crate::vectors::vectorized;
use num_traits::AsPrimitive;

/// One tile of a scan.
pub struct Tile {
    pub values: *mut u8,
    pub out: *mut u8,
    /// Room for the last results, of up to 8 bytes each: one for each column, or a single one for a lone long row.
    pub carries: *mut u8,
    pub width: usize,
    pub height: usize,
    /// Whether the scans begin here, so that `carries` holds nothing yet.
    pub is_first: bool,
}

/// A loop that scans a tile. It is unsafe since it trusts the tile's pointers and sizes.
pub type Scanner = unsafe fn(&Tile);

/// Returns the loop that scans along each row, or down each column.
pub fn scanner(reduction: Reduction, lane: Lane, is_along_rows: bool) -> Option<Scanner> {
    macro_rules! scanner {
        ($T:ty, $Carry:ty) => {
            match reduction {
                Reduction::Sum => scanner!($T, $Carry, plus),
                Reduction::Product => scanner!($T, $Carry, times),
                Reduction::Min => scanner!($T, $Carry, lesser),
                Reduction::Max => scanner!($T, $Carry, greater),
                _ => return None,
            }
        };
        ($T:ty, $Carry:ty, $combine:ident) => {
            if is_along_rows {
                // SAFETY: see `Scanner`.
                (|tile: &Tile| unsafe { scan_rows::<$T, $Carry>(tile, Number::$combine) }) as Scanner
            } else {
                // SAFETY: see `Scanner`.
                |tile: &Tile| unsafe { vectorized!(scan_columns::<$T, $Carry>(tile, Number::$combine)) }
            }
        };
    }
    match for_floats!(lane, T => scanner!(T, f64)) {
        Some(scanner) => Some(scanner),
        None => for_integers!(lane, T => scanner!(T, T)),
    }
}

/// # Safety
/// See `Scanner`.
#[inline(always)]
unsafe fn scan_rows<T: AsPrimitive<C>, C: AsPrimitive<T>>(tile: &Tile, combine: impl Fn(C, C) -> C) {
    let count = tile.width * tile.height;
    // SAFETY: the caller's promise.
    let (values, out) = unsafe { (part::<T>(tile.values, count), part_mut::<T>(tile.out, count)) };
    // SAFETY: as above.
    let carry = unsafe { &mut *tile.carries.cast::<C>() };
    for (values, out) in values.chunks_exact(tile.width).zip(out.chunks_exact_mut(tile.width)) {
        let mut running = if tile.is_first { values[0].as_() } else { combine(*carry, values[0].as_()) };
        out[0] = running.as_();
        for (result, value) in out[1..].iter_mut().zip(&values[1..]) {
            running = combine(running, value.as_());
            *result = running.as_();
        }
        *carry = running;
    }
}

/// # Safety
/// See `Scanner`.
#[inline(always)]
unsafe fn scan_columns<T: AsPrimitive<C>, C: AsPrimitive<T>>(tile: &Tile, combine: impl Fn(C, C) -> C) {
    let count = tile.width * tile.height;
    // SAFETY: the caller's promise.
    let (values, out) = unsafe { (part::<T>(tile.values, count), part_mut::<T>(tile.out, count)) };
    // SAFETY: as above.
    let carries = unsafe { part_mut::<C>(tile.carries, tile.width) };
    let mut is_first = tile.is_first;
    for (values, out) in values.chunks_exact(tile.width).zip(out.chunks_exact_mut(tile.width)) {
        for ((result, value), carry) in out.iter_mut().zip(values).zip(&mut *carries) {
            *carry = if is_first { value.as_() } else { combine(*carry, value.as_()) };
            *result = carry.as_();
        }
        is_first = false;
    }
}
