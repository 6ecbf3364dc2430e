//! Reductions. A state has up to three parts, each in a register of its own.

use crate::Lane;
use crate::float::Float;
use crate::folds;
use crate::lane::Number;
use crate::simd::{Lanes, with_simd};
use crate::vectors::vectorized;
use pulp::Simd;
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// Where each part of some states is.
pub type States = [*mut u8; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    /// The state is a value and an `i64` position. NaN wins, and of equal values the earlier position.
    ArgMin,
    ArgMax,
    /// The state is a mean, a count, and the sum of the squared deviations from that mean.
    Moments,
}

/// The loops of one reduction for one type. They are unsafe since they trust the pointers and the counts, and that the
/// two sets of states do not overlap.
#[derive(Clone, Copy)]
pub struct Reducer {
    /// Merges each of `count` states into its counterpart.
    pub merge: unsafe fn(into: States, from: States, count: usize),
    /// Reduces each row of a tile to one state.
    pub reduce_rows: unsafe fn(out: States, tile: States, width: usize, height: usize),
}

/// The loops of a reduction whose state is one value. `$fold` reduces one `$row`.
macro_rules! plain {
    ($T:ty, $combine:expr, |$simd:ident, $row:ident| $fold:expr) => {
        Reducer {
            merge: |into, from, count| {
                // SAFETY: see `Reducer`.
                let (into, from) = unsafe { (part_mut::<$T>(into[0], count), part::<$T>(from[0], count)) };
                vectorized!(merge_values(into, from, $combine))
            },
            reduce_rows: |out, tile, width, height| {
                // SAFETY: see `Reducer`.
                let (out, tile) = unsafe { (part_mut::<$T>(out[0], height), part::<$T>(tile[0], width * height)) };
                with_simd!(|$simd| for (result, $row) in out.iter_mut().zip(tile.chunks_exact(width)) {
                    *result = $fold;
                })
            },
        }
    };
    ($T:ty, $combine:expr) => {
        plain!($T, $combine, |_simd, row| in_order(row, $combine))
    };
}

/// The loops of `ArgMin` or `ArgMax`. `$extreme` finds the best value of one `$row`.
macro_rules! with_position {
    ($T:ty, $IS_MAX:expr, |$simd:ident, $row:ident| $extreme:expr) => {
        Reducer {
            merge: |into, from, count| {
                // SAFETY: see `Reducer`.
                let (values, positions) = unsafe { (part_mut::<$T>(into[0], count), part_mut(into[1], count)) };
                // SAFETY: as above.
                let (others, other_positions) = unsafe { (part(from[0], count), part(from[1], count)) };
                vectorized!(merge_extremes::<$T, $IS_MAX>(values, positions, others, other_positions))
            },
            reduce_rows: |out, tile, width, height| {
                // SAFETY: see `Reducer`.
                let (best, best_positions) = unsafe { (part_mut::<$T>(out[0], height), part_mut(out[1], height)) };
                // SAFETY: as above.
                let (values, positions) = unsafe { (part(tile[0], width * height), part(tile[1], width * height)) };
                with_simd!(|$simd| for (number, $row) in values.chunks_exact(width).enumerate() {
                    best[number] = $extreme;
                    best_positions[number] = least_position(best[number], $row, &positions[number * width..][..width]);
                })
            },
        }
    };
}

impl Reducer {
    pub fn of(reduction: Reduction, lane: Lane) -> Option<Self> {
        let of_floats = for_floats!(lane, T => match reduction {
            Reduction::Sum => plain!(T, T::plus, |simd, row| folds::sum(simd, row)),
            Reduction::Product => plain!(T, T::times),
            Reduction::Min => plain!(T, T::lesser, |simd, row| folds::extreme::<T, _, false>(simd, row)),
            Reduction::Max => plain!(T, T::greater, |simd, row| folds::extreme::<T, _, true>(simd, row)),
            Reduction::ArgMin => with_position!(T, false, |simd, row| folds::extreme::<T, _, false>(simd, row)),
            Reduction::ArgMax => with_position!(T, true, |simd, row| folds::extreme::<T, _, true>(simd, row)),
            Reduction::Moments => Self::of_moments::<T>(),
        });
        if of_floats.is_some() {
            return of_floats;
        }
        // The compiler may reorder integers, and so vectorises these by itself.
        for_integers!(lane, T => match reduction {
            Reduction::Sum => plain!(T, T::plus),
            Reduction::Product => plain!(T, T::times),
            Reduction::Min => plain!(T, T::min),
            Reduction::Max => plain!(T, T::max),
            Reduction::ArgMin => with_position!(T, false, |_simd, row| in_order(row, T::min)),
            Reduction::ArgMax => with_position!(T, true, |_simd, row| in_order(row, T::max)),
            Reduction::Moments => return None,
        })
    }

    fn of_moments<T: Lanes>() -> Self {
        Self {
            merge: |into, from, count| {
                // SAFETY: see `Reducer`.
                let [means, counts, squares] = into.map(|start| unsafe { part_mut::<T>(start, count) });
                // SAFETY: as above.
                let others = from.map(|start| unsafe { part(start, count) });
                vectorized!(merge_moments(means, counts, squares, others))
            },
            reduce_rows: |out, tile, width, height| {
                // SAFETY: see `Reducer`.
                let [means, counts, squares] = out.map(|start| unsafe { part_mut::<T>(start, height) });
                // SAFETY: as above.
                let tile = tile.map(|start| unsafe { part::<T>(start, width * height) });
                with_simd!(|simd| for row in 0..height {
                    let range = row * width..(row + 1) * width;
                    let states = [&tile[0][range.clone()], &tile[1][range.clone()], &tile[2][range]];
                    [means[row], counts[row], squares[row]] = moments(simd, states);
                })
            },
        }
    }
}

/// # Safety
/// `start` points to `count` values.
pub(crate) unsafe fn part<'a, T>(start: *mut u8, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { from_raw_parts(start.cast(), count) }
}

/// # Safety
/// `start` points to `count` values that nothing else uses meanwhile.
pub(crate) unsafe fn part_mut<'a, T>(start: *mut u8, count: usize) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    unsafe { from_raw_parts_mut(start.cast(), count) }
}

#[inline(always)]
fn merge_values<T: Copy>(into: &mut [T], from: &[T], combine: impl Fn(T, T) -> T) {
    for (own, other) in into.iter_mut().zip(from) {
        *own = combine(*own, *other);
    }
}

#[inline(always)]
fn in_order<T: Copy>(row: &[T], combine: impl Fn(T, T) -> T) -> T {
    let mut total = row[0];
    for value in &row[1..] {
        total = combine(total, *value);
    }
    total
}

#[inline(always)]
fn are_tied<T: Number>(a: T, b: T) -> bool {
    (a == b) | (a.is_not_a_number() & b.is_not_a_number())
}

#[inline(always)]
fn merge_extremes<T: Number, const IS_MAX: bool>(
    values: &mut [T],
    positions: &mut [i64],
    others: &[T],
    other_positions: &[i64],
) {
    let own = values.iter_mut().zip(positions);
    for ((value, position), (&other, &other_position)) in own.zip(others.iter().zip(other_positions)) {
        let is_better = if IS_MAX { other > *value } else { other < *value };
        let wins = is_better | (other.is_not_a_number() & !value.is_not_a_number());
        let takes_position = wins | (are_tied(*value, other) & (other_position < *position));
        *position = if takes_position { other_position } else { *position };
        *value = if wins { other } else { *value };
    }
}

/// Returns the least position of the values that equal `best`.
#[inline(always)]
fn least_position<T: Number>(best: T, values: &[T], positions: &[i64]) -> i64 {
    let mut first = i64::MAX;
    for (&value, &position) in values.iter().zip(positions) {
        first = first.min(if are_tied(value, best) { position } else { i64::MAX });
    }
    first
}

/// The update of Chan, Golub and LeVeque (1979).
#[inline(always)]
fn merge_moments<T: Float>(means: &mut [T], counts: &mut [T], squares: &mut [T], others: [&[T]; 3]) {
    let length = means.len();
    let (counts, squares) = (&mut counts[..length], &mut squares[..length]);
    let (other_means, other_counts, other_squares) = (&others[0][..length], &others[1][..length], &others[2][..length]);
    for at in 0..length {
        let both = counts[at] + other_counts[at];
        let distance = other_means[at] - means[at];
        let pull = distance * (other_counts[at] / if both.is_zero() { T::one() } else { both });
        squares[at] = squares[at] + (other_squares[at] + distance * counts[at] * pull);
        means[at] = means[at] + pull;
        counts[at] = both;
    }
}

/// Merges a row of states in two passes: one for the mean, and one for the deviations from it.
#[inline(always)]
fn moments<T: Lanes>(simd: impl Simd, [means, counts, squares]: [&[T]; 3]) -> [T; 3] {
    let count = folds::sum(simd, counts);
    let center = if count.is_zero() { T::zero() } else { folds::dot(simd, means, counts) / count };
    [center, count, folds::squared_deviations(simd, means, counts, center) + folds::sum(simd, squares)]
}

/// Writes the sum of the products along each row of two tiles. One whose pitch is 0 is a single row that serves for all.
/// It is unsafe since it trusts the pointers and the sizes.
pub type DotRows = unsafe fn(out: *mut u8, tiles: [(*mut u8, usize); 2], width: usize, height: usize);

pub fn dot_rows(lane: Lane) -> Option<DotRows> {
    for_floats!(lane, T => (|out, tiles, width, height| {
        // SAFETY: see `DotRows`.
        let rows = unsafe { rows_of_tiles::<T, T>(out, tiles, width, height) };
        with_simd!(|simd| for (sum, a, b) in rows {
            *sum = folds::dot(simd, a, b);
        })
    }) as DotRows)
}

/// As `dot_rows` for floats, where the first tile holds the bits of `BFloat16` values.
pub const DOT_BFLOAT_ROWS: DotRows = |out, tiles, width, height| {
    // SAFETY: see `DotRows`.
    let rows = unsafe { rows_of_tiles::<u16, f32>(out, tiles, width, height) };
    vectorized!(for (sum, a, b) in rows {
        *sum = folds::dot_of_bfloats(a, b);
    })
};

/// Gives the place of each sum, with its row of each tile.
///
/// # Safety
/// See `DotRows`. The first tile holds `A`, and the second and the sums hold `T`.
#[inline(always)]
unsafe fn rows_of_tiles<'a, A: 'a, T: 'a>(
    out: *mut u8,
    [(a, a_pitch), (b, b_pitch)]: [(*mut u8, usize); 2],
    width: usize,
    height: usize,
) -> impl Iterator<Item = (&'a mut T, &'a [A], &'a [T])> {
    let length = |pitch: usize| (height - 1) * pitch + width;
    // SAFETY: the caller's promise.
    let (out, a, b) =
        unsafe { (part_mut::<T>(out, height), part::<A>(a, length(a_pitch)), part::<T>(b, length(b_pitch))) };
    out.iter_mut().enumerate().map(move |(row, sum)| (sum, &a[row * a_pitch..][..width], &b[row * b_pitch..][..width]))
}
