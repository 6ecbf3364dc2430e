//! The kernels of the element-wise operations. There is a function for each row of the extension's table in
//! `ir/elementwise.rs`, with that row's name. It gives the kernel for operands of one type, if the operation has one.
#![allow(non_snake_case)]

use crate::arithmetic::{self as exact, is_negative, needs_exact_remainder, next_after, quick_remainder};
use crate::convert::{round_down_to_bfloat, round_down_to_half};
use crate::lane::Number;
use crate::{Kernel, Lane, math, random, range};
use half::f16;
use num_traits::{PrimInt, WrappingNeg};
use std::f64::consts::{LN_2, LOG2_E, LOG10_E};

/// Each line is `Name: types => kernel, …;`. In a kernel `T` is the type, and the first group of types that fits counts.
macro_rules! operations {
    ($($name:ident: $($types:ident => $kernel:expr),+;)*) => {$(
        pub fn $name(lane: Lane) -> Option<Kernel> {
            None$(.or_else(|| operations!(@$types lane, T => $kernel)))+
        }
    )*};
    (@numbers $($rest:tt)*) => { for_numbers!($($rest)*) };
    (@floats $($rest:tt)*) => { for_floats!($($rest)*) };
    (@integers $($rest:tt)*) => { for_integers!($($rest)*) };
    (@f32 $lane:ident, $($rest:tt)*) => { for_lanes!($lane, [F32 f32], $($rest)*) };
    (@f64 $lane:ident, $($rest:tt)*) => { for_lanes!($lane, [F64 f64], $($rest)*) };
    (@i64 $lane:ident, $($rest:tt)*) => { for_lanes!($lane, [I64 i64], $($rest)*) };
    (@u64 $lane:ident, $($rest:tt)*) => { for_lanes!($lane, [U64 u64], $($rest)*) };
    (@bools $lane:ident, $($rest:tt)*) => { for_lanes!($lane, [U8 u8], $($rest)*) };
    // Signed and unsigned integers share the kernel.
    (@bits $lane:ident, $T:ident => $kernel:expr) => {
        for_integers!($lane, Given => size_of::<Given>()).map(|size| for_size!(size, $T => $kernel))
    };
}

/// Takes `a` or `b` by a mask. The compiler would turn an `if` into a choice of two addresses, which it cannot vectorise.
#[inline(always)]
fn blend<T: PrimInt + WrappingNeg + From<u8>>(is_first: u8, a: T, b: T) -> T {
    let mask = <T as From<u8>>::from(is_first).wrapping_neg();
    (a & mask) | (b & !mask)
}

/// Kernels of the usual forms, with operands `a` and `b` of the type `$T`.
macro_rules! map {
    ($T:ty, |$($name:ident),+| $body:expr) => { kernel!(|$($name: $T),+| -> $T { $body }) };
}

macro_rules! slow_map {
    ($T:ty, |$($name:ident),+| $body:expr) => { scalar_kernel!(|$($name: $T),+| -> $T { $body }) };
}

macro_rules! test {
    ($T:ty, |$($name:ident),+| $body:expr) => { kernel!(|$($name: $T),+| -> u8 { u8::from($body) }) };
}

operations! {
    Negative: floats => map!(T, |a| -a), bits => map!(T, |a| a.wrapping_neg());
    Absolute: floats => map!(T, |a| a.abs()), integers => map!(T, |a| exact::magnitude(a));
    Sign: numbers => map!(T, |a| exact::sign(a));
    Square: floats => map!(T, |a| a * a), bits => map!(T, |a| a.times(a));
    BitwiseNot: bits => map!(T, |a| !a);
    LogicalNot: bools => map!(T, |a| a ^ 1);
    IsNan: floats => test!(T, |a| a.is_nan()), bits => test!(T, |_a| false);
    IsInf: floats => test!(T, |a| a.is_infinite()), bits => test!(T, |_a| false);
    IsFinite: floats => test!(T, |a| a.is_finite()), bits => test!(T, |_a| true);
    Floor: floats => map!(T, |a| a.floor());
    Ceil: floats => map!(T, |a| a.ceil());
    Trunc: floats => map!(T, |a| a.trunc());
    Round: floats => map!(T, |a| a.round_ties_even());
    SignBit: floats => test!(T, |a| a.is_sign_negative()), integers => test!(T, |a| is_negative(a));
    Reciprocal: floats => map!(T, |a| 1.0 / a);
    Sqrt: floats => map!(T, |a| a.sqrt());

    Add: floats => map!(T, |a, b| a + b), bits => map!(T, |a, b| a.plus(b));
    Subtract: floats => map!(T, |a, b| a - b), bits => map!(T, |a, b| a.minus(b));
    Multiply: floats => map!(T, |a, b| a * b), bits => map!(T, |a, b| a.times(b));
    Divide: floats => map!(T, |a, b| a / b);
    FloorDivide:
        floats => kernel!(|a: T, b: T| -> T { exact::floor_divide(a, b, quick_remainder(a, b)) }
            unless { needs_exact_remainder(a, b) } then { exact::floor_divide(a, b, a % b) }),
        integers => kernel!(|a: T, b: T| -> T { exact::quick_floor_divide(a, b) }
            unless { exact::needs_exact_quotient(a, b) } then { exact::floor_divide_integers(a, b) });
    Mod:
        floats => kernel!(|a: T, b: T| -> T { exact::modulo(b, quick_remainder(a, b)) }
            unless { needs_exact_remainder(a, b) } then { exact::modulo(b, a % b) }),
        integers => kernel!(|a: T, b: T| -> T { exact::modulo_integers(a, b, exact::quick_floor_divide(a, b)) }
            unless { exact::needs_exact_quotient(a, b) }
            then { exact::modulo_integers(a, b, exact::floor_divide_integers(a, b)) });
    Minimum: numbers => map!(T, |a, b| a.lesser(b));
    Maximum: numbers => map!(T, |a, b| a.greater(b));
    CopySign: floats => map!(T, |a, b| a.copysign(b));
    Equal: floats => test!(T, |a, b| a == b), bits => test!(T, |a, b| a == b);
    NotEqual: floats => test!(T, |a, b| a != b), bits => test!(T, |a, b| a != b);
    Less: numbers => test!(T, |a, b| a < b);
    LessOrEqual: numbers => test!(T, |a, b| a <= b);
    Greater: numbers => test!(T, |a, b| a > b);
    GreaterOrEqual: numbers => test!(T, |a, b| a >= b);
    LogicalAnd: bools => map!(T, |a, b| a & b);
    LogicalOr: bools => map!(T, |a, b| a | b);
    LogicalXor: bools => map!(T, |a, b| a ^ b);
    BitwiseAnd: bits => map!(T, |a, b| a & b);
    BitwiseOr: bits => map!(T, |a, b| a | b);
    BitwiseXor: bits => map!(T, |a, b| a ^ b);
    LeftShift: bits => map!(T, |a, b| exact::shift_left(a, b));
    RightShift: integers => map!(T, |a, b| exact::shift_right(a, b));
    ShiftRight: integers => map!(T, |a, b| exact::shift_right(a, b));
    Where:
        floats => kernel!(|is_first: u8, a: T, b: T| -> T { T::from_bits(blend(is_first, a.to_bits(), b.to_bits())) }),
        bits => kernel!(|is_first: u8, a: T, b: T| -> T { blend(is_first, a, b) });
}

// A float's rarer functions are computed as a double's, which loses no digit. A double's are the C library's.
operations! {
    Exp: floats => map!(T, |a| math::exp(a));
    Expm1: floats => map!(T, |a| math::expm1(a));
    Exp2: f32 => map!(T, |a| math::exp(f64::from(a) * LN_2) as T), f64 => slow_map!(T, |a| a.exp2());
    Sigmoid: floats => map!(T, |a| math::sigmoid(a));
    Log: floats => map!(T, |a| math::log(a));
    Log1p: floats => map!(T, |a| math::log1p(a));
    Log2: f32 => map!(T, |a| (math::log(f64::from(a)) * LOG2_E) as T), f64 => slow_map!(T, |a| a.log2());
    Log10: f32 => map!(T, |a| (math::log(f64::from(a)) * LOG10_E) as T), f64 => slow_map!(T, |a| a.log10());
    LogAddExp: floats => map!(T, |a, b| exact::log_add_exp(a, b));
    Power:
        f32 => kernel!(|a: T, b: T| -> T { math::exp(f64::from(b) * math::log(f64::from(a))) as T }
            unless { (a <= 0.0) | !a.is_finite() | !b.is_finite() } then { a.powf(b) }),
        f64 => slow_map!(T, |a, b| a.powf(b)),
        bits => slow_map!(T, |a, b| exact::power_of_integer(a, b));
    Cbrt: floats => slow_map!(T, |a| a.cbrt());
    Hypot: floats => slow_map!(T, |a, b| a.hypot(b));
    Sin: floats => kernel!(|a: T| -> T { math::sin(a) } unless { math::is_large_angle(a) } then { a.sin() });
    Cos: floats => kernel!(|a: T| -> T { math::cos(a) } unless { math::is_large_angle(a) } then { a.cos() });
    Tan:
        f32 => kernel!(|a: T| -> T { math::sin(a) / math::cos(a) } unless { math::is_large_angle(a) } then { a.tan() }),
        f64 => slow_map!(T, |a| a.tan());
    Asin: floats => slow_map!(T, |a| a.asin());
    Acos: floats => slow_map!(T, |a| a.acos());
    Atan: floats => slow_map!(T, |a| a.atan());
    Atan2: floats => slow_map!(T, |a, b| a.atan2(b));
    Sinh: floats => slow_map!(T, |a| a.sinh());
    Cosh: floats => slow_map!(T, |a| a.cosh());
    Tanh: floats => map!(T, |a| math::tanh(a));
    // Rust's own formulas for these three lose digits.
    Asinh: floats => slow_map!(T, |a| libm::Libm::<T>::asinh(a));
    Acosh: floats => slow_map!(T, |a| if a >= 1.0 { libm::Libm::<T>::acosh(a) } else { T::NAN });
    Atanh: floats => slow_map!(T, |a| libm::Libm::<T>::atanh(a));
    Erf: f32 => map!(T, |a| math::erf(a)), f64 => slow_map!(T, |a| libm::erf(a));

    NextAfter:
        f32 => slow_map!(T, |a, b| next_after(a, b, a.to_bits().into(), 1 << 31, |bits| T::from_bits(bits as u32))),
        f64 => slow_map!(T, |a, b| next_after(a, b, a.to_bits(), 1 << 63, T::from_bits));
    NextHalf: f32 => slow_map!(T, |a, b| {
        next_after(a, b, f16::from_f32(a).to_bits().into(), 1 << 15, |bits| f16::from_bits(bits as u16).to_f32())
    });
    NextBFloat: f32 => slow_map!(T, |a, b| {
        next_after(a, b, (a.to_bits() >> 16).into(), 1 << 15, |bits| T::from_bits((bits as u32) << 16))
    });
}

operations! {
    PowerOfTwoBelow: floats => map!(T, |a| range::power_of_two_below(a));
    Shrink: floats => map!(T, |a| range::shrink(a));
    Grow: floats => map!(T, |a| range::grow(a));
    ShrinkSummand: floats => map!(T, |a| range::shrink_summand(a));
    Length: floats => slow_map!(T, |a, b, c| range::length(a, b, c));
    Divisor: floats => slow_map!(T, |a, b, c| range::divisor(a, b, c));
    OverDivisor: floats => map!(T, |a, b| range::over_divisor(a, b));
    MeanInRange: floats => slow_map!(T, |a, b, c| range::mean(a, b, c));
    InverseRootMeanSquare: floats => slow_map!(T, |a, b, c, d| range::inverse_root_mean_square(a, b, c, d));

    SplitMix: u64 => map!(T, |a, b| random::splitmix(a, b));
    Uniform: floats => kernel!(|bits: u64, _more: u64, low: T, high: T| -> T { random::uniform(bits, low, high) });
    UniformHalf: f32 => scalar_kernel!(|bits: u64, _more: u64, low: T, high: T| -> T {
        round_down_to_half(random::uniform(bits, low, high))
    });
    UniformBFloat: f32 => kernel!(|bits: u64, _more: u64, low: T, high: T| -> T {
        round_down_to_bfloat(random::uniform(bits, low, high))
    });
    Normal:
        f32 => kernel!(|bits: u64, _more: u64, mean: T, deviation: T| -> T {
            random::normal_float(bits, mean, deviation)
        }),
        f64 => kernel!(|bits: u64, more: u64, mean: T, deviation: T| -> T {
            random::normal_double(bits, more, mean, deviation)
        });
    Integers: i64 => scalar_kernel!(|bits: u64, more: u64, low: T, high: T| -> T {
        random::integer(bits, more, low, high)
    });
}
