//! The common functions of floats, without branches or calls so that they vectorise. Each reduces its argument and
//! sums a Taylor series, and is within 3 units in the last place.

use crate::float::{Float, two_to};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

/// The inverse of each number's factorial.
const INVERSE_FACTORIALS: [f64; 20] = {
    let mut inverses = [1.0; 20];
    let mut factorial = 1.0;
    let mut number = 1;
    while number < inverses.len() {
        factorial *= number as f64;
        inverses[number] = 1.0 / factorial;
        number += 1;
    }
    inverses
};

/// What the constants `LN_2` and `FRAC_PI_2` lack of the true values. The latter takes two more doubles.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
const FRAC_PI_2_REST: [f64; 2] = [6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

/// Sums `coefficient(n) * x^n`, over as many terms as floats or doubles need.
#[inline(always)]
fn series<T: Float>(x: T, [for_floats, for_doubles]: [usize; 2], coefficient: impl Fn(usize) -> f64) -> T {
    let mut term = if T::IS_DOUBLE { for_doubles } else { for_floats } - 1;
    let mut sum = T::of(coefficient(term));
    while term > 0 {
        term -= 1;
        sum = sum.mul_add(x, T::of(coefficient(term)));
    }
    sum
}

/// The logarithm of 2, as the sum of two values.
#[inline(always)]
fn ln_2_parts<T: Float>() -> [T; 2] {
    [T::of(LN_2), T::either(LN_2 - f64::from(LN_2 as f32), LN_2_REST)]
}

/// Limits a value, and lets NaN through.
#[inline(always)]
fn clamp<T: Float>(x: T, least: T, greatest: T) -> T {
    let raised = if x < least { least } else { x };
    if raised > greatest { greatest } else { raised }
}

/// Returns a whole `n` and a small `p` for which e^x is 2^n * (1 + p).
#[inline(always)]
fn reduce_exponential<T: Float>(x: T) -> (T, T) {
    let [high, low] = ln_2_parts::<T>();
    let n = (x * T::of(LOG2_E)).round_to_even();
    let rest = n.mul_add(-low, n.mul_add(-high, x));
    let higher_terms = series(rest, [6, 12], |term| INVERSE_FACTORIALS[term + 2]);
    (n, (rest * rest).mul_add(higher_terms, rest))
}

#[inline(always)]
pub fn exp<T: Float>(x: T) -> T {
    // A result that vanishes is not computed, since CPUs are slow to underflow.
    let vanishes = x < T::either(-104.0, -746.0);
    let limit = T::either(89.0, 710.0);
    let limited = if x > limit { limit } else { x };
    let (n, p) = reduce_exponential(if vanishes { T::zero() } else { limited });

    // 2^n itself may be out of range.
    let half = (n * T::of(0.5)).round_to_even();
    let value = (p + T::one()) * half.power_of_two() * (n - half).power_of_two();
    if vanishes { T::zero() } else { value }
}

#[inline(always)]
pub fn expm1<T: Float>(x: T) -> T {
    let (n, p) = reduce_exponential(clamp(x, T::of(-40.0), T::either(89.0, 710.0)));
    // This computes half of the result, since 2^n may be just out of range.
    let scale = (n - T::one()).power_of_two();
    let value = scale.mul_add(p, scale - T::of(0.5)) * T::of(2.0);
    let near_zero = if x == T::zero() { x } else { p };
    let may_overflow = x > T::either(88.8, 709.8);
    let far = if may_overflow { T::infinity() } else { value };
    if n == T::zero() { near_zero } else { far }
}

#[inline(always)]
pub fn sigmoid<T: Float>(x: T) -> T {
    T::one() / (T::one() + exp(-x))
}

#[inline(always)]
pub fn tanh<T: Float>(x: T) -> T {
    let size = clamp(x.abs(), T::zero(), T::of(20.0));
    let (n, p) = reduce_exponential(size + size);
    let scale = n.power_of_two();
    let grown = scale.mul_add(p, scale - T::one());
    let value = grown / (grown + T::of(2.0));
    let is_one = size > T::either(9.0109, 19.0616);
    if is_one { T::one() } else { value }.copysign(x)
}

#[inline(always)]
pub fn log<T: Float>(x: T) -> T {
    let is_subnormal = x < T::min_positive_value();
    let (near_one, exponent) = if is_subnormal { x * T::of(two_to(64)) } else { x }.split_near_one();
    let exponent = if is_subnormal { exponent - T::of(64.0) } else { exponent };

    // log(1 + f) is 2 atanh(s), arranged so that the exact f is the leading term.
    let f = near_one - T::one();
    let s = f / (f + T::of(2.0));
    let higher_terms = s * s * series(s * s, [4, 10], |term| 2.0 / (2 * term + 3) as f64);
    let [high, low] = ln_2_parts::<T>();
    let small_terms = s.mul_add(higher_terms - f, exponent * low);
    let value = exponent.mul_add(high, f + small_terms);

    let at_edge = if x == T::zero() { T::neg_infinity() } else { x };
    let special = if x < T::zero() { T::nan() } else { at_edge };
    if (x > T::zero()) & (x < T::infinity()) { value } else { special }
}

#[inline(always)]
pub fn log1p<T: Float>(x: T) -> T {
    let sum = x + T::one();
    // The second term makes up for what the sum has rounded away.
    let logarithm = log(sum);
    let value = logarithm + (x - (sum - T::one())) / sum;
    let checked = if logarithm.abs() < T::infinity() { value } else { logarithm };
    if sum == T::one() { x } else { checked }
}

/// Whether an angle is too large for `sin` and `cos`.
#[inline(always)]
pub fn is_large_angle<T: Float>(x: T) -> bool {
    x.abs() > T::either(1e5, 1e9)
}

/// The sine of an angle after some more quarter turns.
#[inline(always)]
fn turned_sine<T: Float>(x: T, more_quarters: f64) -> T {
    const FIRST: f64 = FRAC_PI_2 as f32 as f64;
    const SECOND: f64 = (FRAC_PI_2 - FIRST) as f32 as f64;
    const THIRD: f64 = FRAC_PI_2 - FIRST - SECOND + FRAC_PI_2_REST[0];
    let quarters = (x * T::of(FRAC_2_PI)).round_to_even();
    let mut rest = quarters.mul_add(-T::of(FRAC_PI_2), x);
    rest = quarters.mul_add(-T::either(SECOND, FRAC_PI_2_REST[0]), rest);
    rest = quarters.mul_add(-T::either(THIRD, FRAC_PI_2_REST[1]), rest);

    let minus_square = -(rest * rest);
    let sine_terms = series(minus_square, [4, 8], |term| INVERSE_FACTORIALS[2 * term + 3]);
    let cosine_terms = series(minus_square, [5, 8], |term| INVERSE_FACTORIALS[2 * term + 2]);
    let sine = (rest * minus_square).mul_add(sine_terms, rest);
    let cosine = minus_square.mul_add(cosine_terms, T::one());

    let quarters = quarters + T::of(more_quarters);
    let size = if quarters.has_bit(0) { cosine } else { sine };
    if quarters.has_bit(1) { -size } else { size }
}

#[inline(always)]
pub fn sin<T: Float>(x: T) -> T {
    let value = turned_sine(x, 0.0);
    if x == T::zero() { x } else { value }
}

#[inline(always)]
pub fn cos<T: Float>(x: T) -> T {
    turned_sine(x, 1.0)
}

/// The same least-squares fits as in the devices' math.cl. From 1 on, the fit is to the binary logarithm of 1 - erf.
#[inline(always)]
pub fn erf(x: f32) -> f32 {
    const NEAR: [f64; 7] = [
        1.283791671e-1,
        -3.761262596e-1,
        1.128358245e-1,
        -2.685369179e-2,
        5.188099109e-3,
        -8.008189034e-4,
        7.847259258e-5,
    ];
    const FAR: [f64; 8] = [
        7.982374518e-5,
        -1.628774762,
        -9.151695371e-1,
        -1.547530442e-1,
        3.537558764e-2,
        -5.720305257e-3,
        5.717891618e-4,
        -2.621861859e-5,
    ];
    const POWER_OF_TWO: [f64; 7] =
        [1.0, 6.931472254e-1, 2.402265070e-1, 5.550327227e-2, 9.618129108e-3, 1.340043219e-3, 1.540353039e-4];

    let size = clamp(x.abs(), 0.0, 4.0);
    let near = size.mul_add(series(size * size, [7; 2], |term| NEAR[term]), size);
    let logarithm = series(size, [8; 2], |term| FAR[term]);
    let whole = logarithm.round_to_even();
    let power = series(logarithm - whole, [7; 2], |term| POWER_OF_TWO[term]);
    let far = power.mul_add(-whole.power_of_two(), 1.0);
    if size >= 1.0 { far } else { near }.copysign(x)
}
