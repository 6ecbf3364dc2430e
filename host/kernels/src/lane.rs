//! The types that loops compute in.

use bytemuck::Pod;
use num_traits::{AsPrimitive, One, PrimInt, Zero};
use std::ops::{Add, Mul, Sub};

/// The type of one value. A bool is a `U8` that is 0 or 1, and floats of 16 bits are computed as `F32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

/// Evaluates an expression with `$T` as the Rust type of a lane. It gives `None` for a lane that is not listed.
macro_rules! for_lanes {
    ($lane:expr, [$($variant:ident $rust:ty),*], $T:ident => $body:expr) => {{
        #[allow(unreachable_patterns)]
        match $lane {
            $($crate::Lane::$variant => {
                type $T = $rust;
                Some($body)
            })*
            _ => None,
        }
    }};
}

macro_rules! for_floats {
    ($lane:expr, $T:ident => $body:expr) => { for_lanes!($lane, [F32 f32, F64 f64], $T => $body) };
}

macro_rules! for_integers {
    ($lane:expr, $T:ident => $body:expr) => {
        for_lanes!($lane, [I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64], $T => $body)
    };
}

macro_rules! for_numbers {
    ($lane:expr, $T:ident => $body:expr) => {
        for_floats!($lane, $T => $body).or_else(|| for_integers!($lane, $T => $body))
    };
}

/// Evaluates an expression with `$T` as the unsigned integer of `$size` bytes.
macro_rules! for_size {
    ($size:expr, $T:ident => $body:expr) => {{
        let lane = [$crate::Lane::U8, $crate::Lane::U16, $crate::Lane::U32, $crate::Lane::U64][$size.ilog2() as usize];
        for_lanes!(lane, [U8 u8, U16 u16, U32 u32, U64 u64], $T => $body).expect("these are the four sizes")
    }};
}

/// What integers and floats have in common. Integers wrap around, and NaN wins a minimum and a maximum.
pub trait Number: Pod + PartialOrd + Zero + One + Send + Sync {
    /// The values that never win a maximum, and a minimum.
    const LEAST: Self;
    const GREATEST: Self;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    #[inline(always)]
    fn is_not_a_number(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if (self < other) | self.is_not_a_number() { self } else { other }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if (self > other) | self.is_not_a_number() { self } else { other }
    }
}

macro_rules! implement_number {
    ($($T:ident)*: $least:ident, $greatest:ident, $add:ident, $subtract:ident, $multiply:ident) => {$(
        impl Number for $T {
            const LEAST: Self = $T::$least;
            const GREATEST: Self = $T::$greatest;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.$add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.$subtract(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.$multiply(other)
            }
        }
    )*};
}

implement_number!(i8 i16 i32 i64 u8 u16 u32 u64: MIN, MAX, wrapping_add, wrapping_sub, wrapping_mul);
implement_number!(f32 f64: NEG_INFINITY, INFINITY, add, sub, mul);

/// The integers. A signed one becomes a `u64` with its sign extended.
pub trait Integer: Number + PrimInt + AsPrimitive<u64> {
    fn truncated(bits: u64) -> Self;
}

impl<T: Number + PrimInt + AsPrimitive<u64>> Integer for T
where
    u64: AsPrimitive<T>,
{
    #[inline(always)]
    fn truncated(bits: u64) -> Self {
        bits.as_()
    }
}
