//! Reductions. A state has up to three parts, each in a register of its own.

use crate::Lane;
use crate::float::Float;
use crate::lane::Number;
use crate::vectors::vectorized;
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

/// The loops of a reduction whose state is one value.
macro_rules! plain {
    ($T:ty, $identity:expr, $combine:expr) => {
        Reducer {
            merge: |into, from, count| {
                // SAFETY: see `Reducer`.
                let (into, from) = unsafe { (part_mut::<$T>(into[0], count), part::<$T>(from[0], count)) };
                vectorized!(merge_values(into, from, $combine))
            },
            reduce_rows: |out, tile, width, height| {
                // SAFETY: see `Reducer`.
                let (out, tile) = unsafe { (part_mut::<$T>(out[0], height), part::<$T>(tile[0], width * height)) };
                vectorized!(fold_rows(out, tile, width, $identity, $combine))
            },
        }
    };
}

impl Reducer {
    pub fn of(reduction: Reduction, lane: Lane) -> Option<Self> {
        // A float's sum starts at -0, which changes no value that is added to it.
        match reduction {
            Reduction::Sum => for_floats!(lane, T => plain!(T, -0.0, T::plus))
                .or_else(|| for_integers!(lane, T => plain!(T, 0, T::plus))),
            Reduction::Product => for_numbers!(lane, T => plain!(T, num_traits::one(), T::times)),
            Reduction::Min => for_numbers!(lane, T => plain!(T, T::GREATEST, T::lesser)),
            Reduction::Max => for_numbers!(lane, T => plain!(T, T::LEAST, T::greater)),
            Reduction::ArgMin => for_numbers!(lane, T => Self::of_extremes::<T, false>()),
            Reduction::ArgMax => for_numbers!(lane, T => Self::of_extremes::<T, true>()),
            Reduction::Moments => for_floats!(lane, T => Self::of_moments::<T>()),
        }
    }

    fn of_extremes<T: Number, const IS_MAX: bool>() -> Self {
        Self {
            merge: |into, from, count| {
                // SAFETY: see `Reducer`.
                let (values, positions) = unsafe { (part_mut::<T>(into[0], count), part_mut(into[1], count)) };
                // SAFETY: as above.
                let (others, other_positions) = unsafe { (part(from[0], count), part(from[1], count)) };
                vectorized!(merge_extremes::<T, IS_MAX>(values, positions, others, other_positions))
            },
            reduce_rows: |out, tile, width, height| {
                // SAFETY: see `Reducer`.
                let (best, best_positions) = unsafe { (part_mut::<T>(out[0], height), part_mut(out[1], height)) };
                // SAFETY: as above.
                let (values, positions) = unsafe { (part(tile[0], width * height), part(tile[1], width * height)) };
                vectorized!(for row in 0..height {
                    let range = row * width..(row + 1) * width;
                    (best[row], best_positions[row]) = extreme::<T, IS_MAX>(&values[range.clone()], &positions[range]);
                })
            },
        }
    }

    fn of_moments<T: Float>() -> Self {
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
                vectorized!(for row in 0..height {
                    let range = row * width..(row + 1) * width;
                    let states = [&tile[0][range.clone()], &tile[1][range.clone()], &tile[2][range]];
                    [means[row], counts[row], squares[row]] = moments(states);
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
fn fold_rows<T: Copy>(out: &mut [T], tile: &[T], width: usize, identity: T, combine: impl Fn(T, T) -> T + Copy) {
    for (result, row) in out.iter_mut().zip(tile.chunks_exact(width)) {
        *result = fold([row], identity, |[value]| value, combine);
    }
}

/// Combines a `term` of each position in some lists. It keeps many totals side by side, which vectorises and also
/// rounds less than one total would.
#[inline(always)]
pub(crate) fn fold<A: Copy, T: Copy, const N: usize>(
    lists: [&[A]; N],
    identity: T,
    term: impl Fn([A; N]) -> T + Copy,
    combine: impl Fn(T, T) -> T + Copy,
) -> T {
    const WIDE: usize = 32;
    const NARROW: usize = 8;
    let length = lists[0].len();
    let mut total = identity;
    let mut done = 0;
    if length >= NARROW {
        let mut narrow = [identity; NARROW];
        if length >= WIDE {
            let mut wide = [identity; WIDE];
            done = fold_chunks(lists, done, &mut wide, term, combine);
            fold_chunks([&wide], 0, &mut narrow, |[value]| value, combine);
        }
        done = fold_chunks(lists, done, &mut narrow, term, combine);
        let halves: [T; 4] = std::array::from_fn(|lane| combine(narrow[lane], narrow[lane + 4]));
        total = combine(combine(halves[0], halves[2]), combine(halves[1], halves[3]));
    }
    let mut totals = [total];
    fold_chunks(lists, done, &mut totals, term, combine);
    totals[0]
}

/// Adds whole chunks from position `first` on to `totals`, and returns where they end.
#[inline(always)]
fn fold_chunks<A: Copy, T: Copy, const N: usize, const LANES: usize>(
    lists: [&[A]; N],
    mut first: usize,
    totals: &mut [T; LANES],
    term: impl Fn([A; N]) -> T,
    combine: impl Fn(T, T) -> T,
) -> usize {
    while first + LANES <= lists[0].len() {
        let chunks: [&[A; LANES]; N] = std::array::from_fn(|list| lists[list][first..].first_chunk().expect("it fits"));
        for (lane, total) in totals.iter_mut().enumerate() {
            *total = combine(*total, term(std::array::from_fn(|list| chunks[list][lane])));
        }
        first += LANES;
    }
    first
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

/// Finds the extreme first, and then the least position that has it.
#[inline(always)]
fn extreme<T: Number, const IS_MAX: bool>(values: &[T], positions: &[i64]) -> (T, i64) {
    let best = if IS_MAX {
        fold([values], T::LEAST, |[value]| value, T::greater)
    } else {
        fold([values], T::GREATEST, |[value]| value, T::lesser)
    };
    let mut first = i64::MAX;
    for (&value, &position) in values.iter().zip(positions) {
        first = first.min(if are_tied(value, best) { position } else { i64::MAX });
    }
    (best, first)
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
fn moments<T: Float>([means, counts, squares]: [&[T]; 3]) -> [T; 3] {
    let zero = T::zero();
    let count = fold([counts], zero, |[count]| count, T::plus);
    let sum = fold([means, counts], zero, |[mean, count]| mean * count, T::plus);
    let center = if count.is_zero() { zero } else { sum / count };
    let deviation = |[mean, count, squares]: [T; 3]| (mean - center) * count * (mean - center) + squares;
    [center, count, fold([means, counts, squares], zero, deviation, T::plus)]
}

/// Writes the sum of the products along each row of two tiles. One whose pitch is 0 is a single row that serves for all.
/// It is unsafe since it trusts the pointers and the sizes.
pub type DotRows = unsafe fn(out: *mut u8, tiles: [(*mut u8, usize); 2], width: usize, height: usize);

pub fn dot_rows(lane: Lane) -> Option<DotRows> {
    for_floats!(lane, T => (|out, [(a, a_pitch), (b, b_pitch)]: [(*mut u8, usize); 2], width, height| {
        // SAFETY: see `DotRows`.
        let (out, a, b) = unsafe {
            let length = |pitch: usize| (height - 1) * pitch + width;
            (part_mut::<T>(out, height), part::<T>(a, length(a_pitch)), part::<T>(b, length(b_pitch)))
        };
        vectorized!(for (row, sum) in out.iter_mut().enumerate() {
            *sum = fold([&a[row * a_pitch..][..width], &b[row * b_pitch..][..width]], -0.0, |[a, b]| a * b, T::plus);
        })
    }) as DotRows)
}
