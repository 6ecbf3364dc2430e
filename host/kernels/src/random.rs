//! Random numbers from an element's number and a seed. Each step is that of the devices' random.cl, which explains
//! them, so that a seed gives the same bits everywhere.

use crate::float::{Float, two_to};
use std::f64::consts::{LN_2, PI};

#[inline(always)]
pub fn splitmix(counter: u64, seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(counter.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A multiple of 2^-24 or 2^-53 in [0, 1). It is put together from small integers, which vectors can convert.
#[inline(always)]
fn fraction<T: Float>(bits: u64) -> T {
    let high = f64::from((bits >> 40) as i32) * two_to(-24);
    let low = f64::from((bits >> 11) as i32 & 0x1FFF_FFFF) * two_to(-53);
    T::of(if T::IS_DOUBLE { high + low } else { high })
}

#[inline(always)]
pub fn uniform<T: Float>(bits: u64, low: T, high: T) -> T {
    let share = fraction::<T>(bits);
    let value = low * (T::one() - share) + high * share;
    if (value < high) & (value > low) { value } else { low }
}

pub fn integer(bits: u64, more: u64, low: i64, high: i64) -> i64 {
    let span = u128::from(high.wrapping_sub(low).wrapping_add(1) as u64);
    let scaled = u128::from(bits) * span + ((u128::from(more) * span) >> 64);
    let drawn = if span == 0 { bits } else { (scaled >> 64) as u64 };
    low.wrapping_add(drawn as i64)
}

#[inline(always)]
#[expect(clippy::excessive_precision, reason = "the digits are those of random.cl")]
pub fn normal_float(bits: u64, mean: f32, deviation: f32) -> f32 {
    const LOGARITHM: [f32; 4] = [-8.001087691e-02, 1.417181589e-01, -3.197490951e-01, 9.618212283e-01];
    const RATIO: [f32; 11] = [
        -1.055149993e+00,
        2.327991941e+00,
        -2.067709427e+00,
        -2.932950470e-01,
        2.193153327e+00,
        -1.928833578e+00,
        6.338925885e-01,
        4.340323738e-01,
        -1.213945299e+00,
        3.229409216e+00,
        3.103045773e+00,
    ];
    let word = (bits >> 32) as u32;
    let chance = ((word & 0x7FFF_FFFF) | 1) as i32 as f32 * two_to(-31) as f32;
    let product = (chance * (2.0 - chance)).to_bits();
    let mantissa = f32::from_bits((product & 0x7F_FFFF) | 0x3F80_0000) - 1.5;

    let mut logarithm: f32 = 4.392862785e-02;
    for coefficient in LOGARITHM {
        logarithm = logarithm.mul_add(mantissa, coefficient);
    }
    logarithm = logarithm.mul_add(mantissa, ((product >> 23) as i32 - 127) as f32);

    let t = logarithm.mul_add(-0.0625, -5.365594061e-01);
    let mut ratio: f32 = 1.800569975e-01;
    for coefficient in RATIO {
        ratio = ratio.mul_add(t, coefficient);
    }
    let standard = f32::from_bits((ratio * (1.0 - chance)).to_bits() | (word & 0x8000_0000));
    standard.mul_add(deviation, mean)
}

#[inline(always)]
pub fn normal_double(bits: u64, more: u64, mean: f64, deviation: f64) -> f64 {
    const TERMS: [f64; 11] = [10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0];
    let (mantissa, exponent) = (fraction::<f64>(bits) + two_to(-53)).split_near_one();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 0.0;
    for term in TERMS {
        series = series * (ratio * ratio) + 1.0 / (2.0 * term + 1.0);
    }
    let radius = (-2.0 * (exponent * LN_2 + 2.0 * ratio * series)).sqrt();

    let angle = PI * (fraction::<f64>(more) - 0.5);
    let mut sine = 1.0;
    for term in TERMS {
        sine = 1.0 - sine * (angle * angle) * (1.0 / ((2.0 * term + 2.0) * (2.0 * term + 3.0)));
    }
    mean + deviation * (radius * (angle * sine))
}
