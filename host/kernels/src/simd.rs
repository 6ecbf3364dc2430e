//! Explicit vectors of floats, by the crate `pulp`. The compiler vectorises a map well by itself, but it keeps the totals
//! of a sum in memory.

use crate::float::Float;
use bytemuck::Pod;
use pulp::Simd;

/// Evaluates an expression with `$simd` as the widest vectors that this CPU has. Whatever it calls in its loops must be
/// `#[inline(always)]`.
macro_rules! with_simd {
    (|$simd:ident| $work:expr) => {
        match pulp::Arch::new() {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($simd) => $work,
            _ => {
                let $simd = pulp::Scalar::new();
                $work
            }
        }
    };
}
pub(crate) use with_simd;

/// The operations of `pulp`, by one name for both float types.
pub trait Lanes: Float {
    type Vector<S: Simd>: Pod;

    /// Returns the whole vectors of a slice, and the values after them.
    fn split<S: Simd>(values: &[Self]) -> (&[Self::Vector<S>], &[Self]);
    fn splat<S: Simd>(simd: S, value: Self) -> Self::Vector<S>;
    fn add_lanes<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn subtract_lanes<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn multiply_lanes<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// Returns `a * b + c`.
    fn multiply_add<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>, c: Self::Vector<S>) -> Self::Vector<S>;
    fn magnitudes<S: Simd>(simd: S, a: Self::Vector<S>) -> Self::Vector<S>;
    /// These two may pass over NaN.
    fn max_lanes<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn greatest_lane<S: Simd>(simd: S, a: Self::Vector<S>) -> Self;
    fn total<S: Simd>(simd: S, a: Self::Vector<S>) -> Self;
}

macro_rules! implement_lanes {
    ($T:ident, $Vector:ident, $split:ident, $($name:ident($($operand:ident: $Operand:ty),+) -> $Result:ty = $method:ident;)*) => {
        impl Lanes for $T {
            type Vector<S: Simd> = S::$Vector;

            #[inline(always)]
            fn split<S: Simd>(values: &[Self]) -> (&[S::$Vector], &[Self]) {
                S::$split(values)
            }

            $(#[inline(always)]
            fn $name<S: Simd>(simd: S, $($operand: $Operand),+) -> $Result {
                simd.$method($($operand),+)
            })*
        }
    };
}

implement_lanes! {
    f32, f32s, as_simd_f32s,
    splat(value: f32) -> S::f32s = splat_f32s;
    add_lanes(a: S::f32s, b: S::f32s) -> S::f32s = add_f32s;
    subtract_lanes(a: S::f32s, b: S::f32s) -> S::f32s = sub_f32s;
    multiply_lanes(a: S::f32s, b: S::f32s) -> S::f32s = mul_f32s;
    multiply_add(a: S::f32s, b: S::f32s, c: S::f32s) -> S::f32s = mul_add_e_f32s;
    magnitudes(a: S::f32s) -> S::f32s = abs_f32s;
    max_lanes(a: S::f32s, b: S::f32s) -> S::f32s = max_f32s;
    greatest_lane(a: S::f32s) -> f32 = reduce_max_f32s;
    total(a: S::f32s) -> f32 = reduce_sum_f32s;
}

implement_lanes! {
    f64, f64s, as_simd_f64s,
    splat(value: f64) -> S::f64s = splat_f64s;
    add_lanes(a: S::f64s, b: S::f64s) -> S::f64s = add_f64s;
    subtract_lanes(a: S::f64s, b: S::f64s) -> S::f64s = sub_f64s;
    multiply_lanes(a: S::f64s, b: S::f64s) -> S::f64s = mul_f64s;
    multiply_add(a: S::f64s, b: S::f64s, c: S::f64s) -> S::f64s = mul_add_e_f64s;
    magnitudes(a: S::f64s) -> S::f64s = abs_f64s;
    max_lanes(a: S::f64s, b: S::f64s) -> S::f64s = max_f64s;
    greatest_lane(a: S::f64s) -> f64 = reduce_max_f64s;
    total(a: S::f64s) -> f64 = reduce_sum_f64s;
}
