//! Conversions between types, and between floats of 16 bits and the `f32` that they are computed as.

use crate::float::{Float, SMALL_WHOLE, is_small_whole, small_whole_of_double, small_whole_to_double};
use crate::{CHUNK, Kernel, Lane, Operand};
use half::f16;
use half::slice::HalfFloatSliceExt;
use num_traits::{AsPrimitive, Zero};

/// Returns the kernel that converts values. Integers wrap around, and so does a float after it has been limited to the
/// range of `i32` or `i64`. NaN becomes 0.
pub fn cast(from: Lane, to: Lane) -> Kernel {
    if from == Lane::I64
        && let Some(kernel) = for_floats!(to, F => {
            kernel!(|a: i64| -> F { F::of(small_whole_to_double(a)) } unless { !is_small_whole(a) } then { a as F })
        })
    {
        return kernel;
    }
    let through_i32 = matches!(to, Lane::I8 | Lane::I16 | Lane::I32 | Lane::U8 | Lane::U16);
    let of_floats = for_floats!(from, F => match to {
        Lane::F32 => kernel!(|a: F| -> f32 { a.as_() }),
        Lane::F64 => kernel!(|a: F| -> f64 { a.as_() }),
        Lane::U64 => scalar_kernel!(|a: F| -> u64 { if a < 0.0 { a as i64 as u64 } else { a as u64 } }),
        Lane::I64 => kernel!(|a: F| -> i64 { small_whole_of_double(a.widened().trunc()) }
            unless { a.is_nan() | (a.abs() >= SMALL_WHOLE as F) } then { a as i64 }),
        _ if through_i32 => for_size!(size_of_lane(to), R => kernel!(|a: F| -> R { limited_to_i32(a.as_()) as R })),
        _ => scalar_kernel!(|a: F| -> u32 { a as i64 as u32 }),
    });
    let of_integers = || {
        for_integers!(from, I => match to {
            Lane::F32 => kernel!(|a: I| -> f32 { a.as_() }),
            Lane::F64 => kernel!(|a: I| -> f64 { a.as_() }),
            _ => for_size!(size_of_lane(to), R => kernel!(|a: I| -> R { a.as_() })),
        })
    };
    of_floats.or_else(of_integers).expect("a lane is a float or an integer")
}

/// Returns the kernel that gives 1 for each value that is not 0.
pub fn cast_to_bool(from: Lane) -> Kernel {
    for_numbers!(from, T => kernel!(|a: T| -> u8 { u8::from(!a.is_zero()) })).expect("all lanes are numbers")
}

fn size_of_lane(lane: Lane) -> usize {
    for_numbers!(lane, T => size_of::<T>()).expect("all lanes are numbers")
}

/// This is `a as i32`, in a form that vectorises.
#[inline(always)]
fn limited_to_i32(a: f64) -> i32 {
    let limited = if a.is_nan() { 0.0 } else { a.clamp(i32::MIN.into(), i32::MAX.into()) };
    // SAFETY: the value is a number within the range.
    unsafe { limited.to_int_unchecked() }
}

/// Converts `f64` to `f32` so that rounding it again to 16 bits is like rounding only once: an inexact result takes its
/// odd neighbour.
pub const ROUND_TO_ODD: Kernel = kernel!(|a: f64| -> f32 {
    let near = a as f32;
    let toward_zero = if f64::from(near).abs() > a.abs() { near.to_bits() - 1 } else { near.to_bits() };
    if f64::from(near) == a { near } else { f32::from_bits(toward_zero | 1) }
});

/// A `BFloat16` value is the upper half of a float.
#[inline(always)]
pub(crate) fn widen_bfloat(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

pub const WIDEN_BFLOAT: Kernel = kernel!(|a: u16| -> f32 { widen_bfloat(a) });

pub const NARROW_TO_BFLOAT: Kernel = kernel!(|a: f32| -> u16 {
    let bits = a.to_bits();
    let rounded = if a.is_nan() { bits | 0x40_0000 } else { bits.wrapping_add(0x7FFF + ((bits >> 16) & 1)) };
    (rounded >> 16) as u16
});

/// The crate `half` converts whole slices with the CPU's own instructions.
pub const WIDEN_HALF: Kernel = |out, operands, count| {
    // SAFETY: see `Kernel`.
    unsafe { convert_slices(out, operands[0], count, |from: &[f16], to| from.convert_to_f32_slice(to)) }
};

pub const NARROW_TO_HALF: Kernel = |out, operands, count| {
    // SAFETY: see `Kernel`.
    unsafe { convert_slices(out, operands[0], count, |from, to: &mut [f16]| to.convert_from_f32_slice(from)) }
};

/// Runs a conversion of slices as a kernel, whose operand is not uniform or has one chunk.
///
/// # Safety
/// See `Kernel`.
unsafe fn convert_slices<A, R>(out: *mut u8, operand: Operand, count: usize, convert: impl Fn(&[A], &mut [R])) {
    assert!(!operand.is_uniform || count <= CHUNK);
    // SAFETY: both have room for `count` values, and do not overlap.
    unsafe {
        let from = std::slice::from_raw_parts(operand.start.cast(), count);
        convert(from, std::slice::from_raw_parts_mut(out.cast(), count));
    }
}

/// The greatest float of 16 bits that is at most `a`.
pub(crate) fn round_down_to_half(a: f32) -> f32 {
    let near = f16::from_f32(a);
    if near.to_f32() <= a {
        return near.to_f32();
    }
    let below = if near.is_sign_negative() { near.to_bits() + 1 } else { near.to_bits() - 1 };
    f16::from_bits(below).to_f32()
}

#[inline(always)]
pub(crate) fn round_down_to_bfloat(a: f32) -> f32 {
    let bits = if a < 0.0 { a.to_bits().wrapping_add(0xFFFF) } else { a.to_bits() };
    f32::from_bits(bits & 0xFFFF_0000)
}
