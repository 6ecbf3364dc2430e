//! The exact operations that take more than an operator. They give what the devices' arithmetic.cl does.

use crate::float::{Float, is_small_whole, small_whole_of_double, small_whole_to_double};
use crate::lane::{Integer, Number};
use num_traits::AsPrimitive;

#[inline(always)]
pub fn is_negative<T: Number>(a: T) -> bool {
    a < T::zero()
}

#[inline(always)]
pub fn magnitude<T: Integer>(a: T) -> T {
    if is_negative(a) { T::zero().minus(a) } else { a }
}

#[inline(always)]
pub fn sign<T: Number>(a: T) -> T {
    let unless_positive = if is_negative(a) { T::zero().minus(T::one()) } else { T::zero() };
    let of_number = if a > T::zero() { T::one() } else { unless_positive };
    if a.is_not_a_number() { a } else { of_number }
}

/// Division by 0 gives 0, and that of the least value by -1 wraps around.
#[inline(always)]
pub fn floor_divide_integers<T: Integer>(a: T, b: T) -> T {
    if b == T::zero() {
        return T::zero();
    }
    let Some(whole) = a.checked_div(&b) else { return a };
    let was_rounded_up = whole.times(b) != a && is_negative(a ^ b);
    if was_rounded_up { whole.minus(T::one()) } else { whole }
}

/// As `floor_divide_integers`, unless `needs_exact_quotient`. CPUs divide vectors of doubles, but none of integers.
#[inline(always)]
pub fn quick_floor_divide<T: Integer>(a: T, b: T) -> T {
    let as_double = |value: T| small_whole_to_double(AsPrimitive::<u64>::as_(value) as i64);
    let whole = T::truncated(small_whole_of_double((as_double(a) / as_double(b)).floor()) as u64);
    if b == T::zero() { b } else { whole }
}

#[inline(always)]
pub fn needs_exact_quotient<T: Integer>(a: T, b: T) -> bool {
    let is_small = |value: T| {
        let signed = AsPrimitive::<u64>::as_(value) as i64;
        is_small_whole(signed) & (is_negative(signed) == is_negative(value))
    };
    size_of::<T>() == 8 && !(is_small(a) & is_small(b))
}

/// `whole` is the quotient of `a` and `b`, rounded down.
#[inline(always)]
pub fn modulo_integers<T: Integer>(a: T, b: T, whole: T) -> T {
    if b == T::zero() { b } else { a.minus(whole.times(b)) }
}

/// The remainder with the sign of `a`. It is exact unless `needs_exact_remainder`.
#[inline(always)]
pub fn quick_remainder<T: Float>(a: T, b: T) -> T {
    let whole = (a.abs() / b.abs()).floor();
    let rest = whole.mul_add(-b.abs(), a.abs());
    if is_negative(rest) { rest + b.abs() } else { rest }.copysign(a)
}

/// Whether the quotient is too large to tell from its neighbours, or a value is not finite.
#[inline(always)]
pub fn needs_exact_remainder<T: Float>(a: T, b: T) -> bool {
    let is_quick = (a.abs() / b.abs() < T::epsilon().recip()) & (b.abs() < T::infinity());
    !is_quick
}

/// `rest` is the remainder of `a / b` with the sign of `a`.
#[inline(always)]
pub fn modulo<T: Float>(b: T, rest: T) -> T {
    let with_sign_of_b = if is_negative(b) != is_negative(rest) { rest + b } else { rest };
    if rest == T::zero() { T::zero().copysign(b) } else { with_sign_of_b }
}

#[inline(always)]
pub fn floor_divide<T: Float>(a: T, b: T, rest: T) -> T {
    let toward_zero = (a - rest) / b;
    let was_rounded_up = (rest != T::zero()) & (is_negative(b) != is_negative(rest));
    let whole = if was_rounded_up { toward_zero - T::one() } else { toward_zero };
    let below = whole.floor();
    let nearest = if whole - below > T::of(0.5) { below + T::one() } else { below };
    let signed = if whole == T::zero() { T::zero().copysign(a / b) } else { nearest };
    if b == T::zero() { a / b } else { signed }
}

/// The bits of a count or an exponent, as an unsigned number of its size.
#[inline(always)]
fn unsigned<T: Integer>(a: T) -> u64 {
    AsPrimitive::<u64>::as_(a) & (u64::MAX >> (64 - 8 * size_of::<T>()))
}

pub fn power_of_integer<T: Integer>(mut base: T, exponent: T) -> T {
    let mut exponent = unsigned(exponent);
    let mut result = T::one();
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = result.times(base);
        }
        base = base.times(base);
        exponent >>= 1;
    }
    result
}

/// As in NumPy, a count past the width shifts every bit out.
#[inline(always)]
pub fn shift_left<T: Integer>(a: T, count: T) -> T {
    let count = unsigned(count) as usize;
    if count < 8 * size_of::<T>() { a << count } else { T::zero() }
}

#[inline(always)]
pub fn shift_right<T: Integer>(a: T, count: T) -> T {
    let count = unsigned(count) as usize;
    let sign_bits = if is_negative(a) { !T::zero() } else { T::zero() };
    if count < 8 * size_of::<T>() { a >> count } else { sign_bits }
}

#[inline(always)]
pub fn log_add_exp<T: Float>(a: T, b: T) -> T {
    let larger = if a > b { a } else { b };
    let value = larger + crate::math::log1p(crate::math::exp(-(a - b).abs()));
    if a == b { a + T::of(std::f64::consts::LN_2) } else { value }
}

/// The neighbour of `a` in the direction of `b`. `bits` are those of `a`, and `sign_bit` is the highest of them.
pub fn next_after<T: Float>(a: T, b: T, bits: u64, sign_bit: u64, from_bits: impl Fn(u64) -> T) -> T {
    if a == b {
        return b;
    }
    if a.is_nan() || b.is_nan() {
        return a + b;
    }
    let is_upwards = b > a;
    if bits & !sign_bit == 0 {
        return from_bits(if is_upwards { 1 } else { sign_bit | 1 });
    }
    let is_away_from_zero = is_upwards == (bits & sign_bit == 0);
    from_bits(if is_away_from_zero { bits + 1 } else { bits - 1 })
}
