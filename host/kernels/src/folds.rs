//! Sums and extremes of one row of floats. Each keeps several vectors of totals side by side, which hides the time of an
//! addition and also rounds less than one total would.

use crate::convert::widen_bfloat;
use crate::simd::Lanes;
use pulp::Simd;

const TOTALS: usize = 4;

/// Goes through the whole vectors of some equally long rows. Returns the totals, and how many values they cover.
#[inline(always)]
fn fold<T: Lanes, S: Simd, Total: Copy, const N: usize>(
    rows: [&[T]; N],
    start: Total,
    step: impl Fn(Total, [T::Vector<S>; N]) -> Total,
) -> ([Total; TOTALS], usize) {
    let (first, rest) = T::split::<S>(rows[0]);
    let mut vectors = [first; N];
    for (vectors, row) in vectors.iter_mut().zip(rows) {
        *vectors = &T::split::<S>(row).0[..first.len()];
    }
    let [mut a, mut b, mut c, mut d] = [start; TOTALS];
    let mut position = 0;
    while position + TOTALS <= first.len() {
        a = step(a, column(vectors, position));
        b = step(b, column(vectors, position + 1));
        c = step(c, column(vectors, position + 2));
        d = step(d, column(vectors, position + 3));
        position += TOTALS;
    }
    while position < first.len() {
        a = step(a, column(vectors, position));
        position += 1;
    }
    ([a, b, c, d], rows[0].len() - rest.len())
}

#[inline(always)]
fn column<V: Copy, const N: usize>(rows: [&[V]; N], position: usize) -> [V; N] {
    let mut values = [rows[0][position]; N];
    for (value, row) in values.iter_mut().zip(rows) {
        *value = row[position];
    }
    values
}

/// Adds up a term of each position. `add_terms` adds a vector of them to a total, and `term` gives a single one.
#[inline(always)]
fn sum_of<T: Lanes, S: Simd, const N: usize>(
    simd: S,
    rows: [&[T]; N],
    add_terms: impl Fn(T::Vector<S>, [T::Vector<S>; N]) -> T::Vector<S>,
    term: impl Fn([T; N]) -> T,
) -> T {
    // A sum starts at -0, which changes no value that is added to it.
    let mut sum = T::neg_zero();
    let mut done = 0;
    if size_of_val(rows[0]) >= size_of::<T::Vector<S>>() {
        let ([a, b, c, d], covered) = fold::<T, S, _, N>(rows, T::splat(simd, sum), add_terms);
        sum = T::total(simd, T::add_lanes(simd, T::add_lanes(simd, a, b), T::add_lanes(simd, c, d)));
        done = covered;
    }
    for position in done..rows[0].len() {
        sum = sum + term(column(rows, position));
    }
    sum
}

#[inline(always)]
pub fn sum<T: Lanes, S: Simd>(simd: S, row: &[T]) -> T {
    sum_of(
        simd,
        [row],
        #[inline(always)]
        |total, [values]| T::add_lanes(simd, total, values),
        |[value]| value,
    )
}

#[inline(always)]
pub fn dot<T: Lanes, S: Simd>(simd: S, a: &[T], b: &[T]) -> T {
    sum_of(
        simd,
        [a, b],
        #[inline(always)]
        |total, [a, b]| T::multiply_add(simd, a, b, total),
        |[a, b]| a * b,
    )
}

/// As `dot`, where `a` holds the bits of `BFloat16` values.
#[inline(always)]
pub fn dot_of_bfloats(a: &[u16], b: &[f32]) -> f32 {
    const LANES: usize = 32;
    let term = |a: u16, b: f32| widen_bfloat(a) * b;
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let mut totals = [-0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            totals[lane] += term(a[lane], b[lane]);
        }
    }
    let eighths: [f32; 8] =
        std::array::from_fn(|lane| (totals[lane] + totals[lane + 8]) + (totals[lane + 16] + totals[lane + 24]));
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| term(*a, *b)).sum();
    eighths.iter().sum::<f32>() + rest
}

/// Adds up the squared distances from `center`, each times its weight.
#[inline(always)]
pub fn squared_deviations<T: Lanes, S: Simd>(simd: S, values: &[T], weights: &[T], center: T) -> T {
    let centers = T::splat(simd, center);
    sum_of(
        simd,
        [values, weights],
        #[inline(always)]
        |total, [values, weights]| {
            let distances = T::subtract_lanes(simd, values, centers);
            T::multiply_add(simd, T::multiply_lanes(simd, distances, weights), distances, total)
        },
        |[value, weight]| (value - center) * weight * (value - center),
    )
}

/// Returns the greatest value, or the least. NaN wins.
#[inline(always)]
pub fn extreme<T: Lanes, S: Simd, const IS_MAX: bool>(simd: S, row: &[T]) -> T {
    // A minimum is minus the maximum of the negated values. The sum of the magnitudes is NaN only if a value is.
    let sign = if IS_MAX { T::one() } else { -T::one() };
    let signs = T::splat(simd, sign);
    let mut best = T::LEAST;
    let mut done = 0;
    if size_of_val(row) >= size_of::<T::Vector<S>>() {
        let start = [T::splat(simd, T::LEAST), T::splat(simd, T::zero())];
        let ([a, b, c, d], covered) = fold::<T, S, _, 1>(
            [row],
            start,
            #[inline(always)]
            |[best, sum], [values]| {
                let signed = if IS_MAX { values } else { T::multiply_lanes(simd, values, signs) };
                [T::max_lanes(simd, best, signed), T::add_lanes(simd, sum, T::magnitudes(simd, values))]
            },
        );
        let sum = T::total(simd, T::add_lanes(simd, T::add_lanes(simd, a[1], b[1]), T::add_lanes(simd, c[1], d[1])));
        let all = T::max_lanes(simd, T::max_lanes(simd, a[0], b[0]), T::max_lanes(simd, c[0], d[0]));
        best = if sum.is_nan() { sum } else { T::greatest_lane(simd, all) };
        done = covered;
    }
    for value in &row[done..] {
        best = best.greater(*value * sign);
    }
    best * sign
}
