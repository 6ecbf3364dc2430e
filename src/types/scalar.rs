//! Scalar types, and the range-checked conversion of numbers to and from them.

use half::{bf16, f16};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
    /// The upper half of a `float`. Only arrays have it.
    BFloat,
    /// A real and an imaginary part. Only arrays have these.
    ComplexFloat,
    ComplexDouble,
}

/// Runs `$body` with `$lane` naming the Rust type that stores `$scalar`, so loops compile once per type.
macro_rules! with_lane {
    ($scalar:expr, $lane:ident => $body:expr) => {
        with_lane!(@each $scalar, $lane, $body;
            Bool: bool, Char: i8, UChar: u8, Short: i16, UShort: u16, Int: i32, UInt: u32, Long: i64, ULong: u64,
            Half: half::f16, Float: f32, Double: f64, BFloat: half::bf16, ComplexFloat: [f32; 2], ComplexDouble: [f64; 2])
    };
    (@each $scalar:expr, $lane:ident, $body:expr; $($variant:ident: $rust:ty),*) => {
        match $scalar {
            $($crate::types::Scalar::$variant => { type $lane = $rust; $body })*
        }
    };
}
pub(crate) use with_lane;

impl Scalar {
    /// Those of OpenCL C.
    pub const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    pub fn name(self) -> &'static str {
        [
            "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double",
            "bfloat", "float2", "double2",
        ][self as usize]
    }

    /// The type that a script's kernel sees it as.
    pub fn in_kernels(self) -> Self {
        if self == Self::BFloat { Self::UShort } else { self }
    }

    pub fn size(self) -> usize {
        with_lane!(self, L => size_of::<L>())
    }

    /// What the type can hold, for error messages.
    pub fn range(self) -> String {
        with_lane!(self, L => L::range())
    }
}

/// A number as a script holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Number {
    Bool(bool),
    Int(i64),
    Float(f64),
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    #[inline]
    fn whole(self) -> Option<i128> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value.into()),
            Self::Float(value) => (value.fract() == 0.0).then_some(value as i128),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// The Rust type that stores one scalar.
pub trait Lane: bytemuck::NoUninit {
    /// `None` where the number does not fit.
    fn encode(number: Number) -> Option<Self>;
    fn decode(bytes: &[u8]) -> Number;
    fn range() -> String;
}

macro_rules! integer_lanes {
    ($($rust:ty),*) => {$(
        impl Lane for $rust {
            #[inline]
            fn encode(number: Number) -> Option<Self> {
                number.whole()?.try_into().ok()
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Number {
                Number::Int(bytemuck::pod_read_unaligned::<Self>(bytes).into())
            }

            fn range() -> String {
                format!("a whole number between {} and {}", Self::MIN, Self::MAX)
            }
        }
    )*};
}
integer_lanes!(i8, u8, i16, u16, i32, u32, i64);

/// A script's integers are signed, so the upper half of `ulong` travels as its bits.
impl Lane for u64 {
    #[inline]
    fn encode(number: Number) -> Option<Self> {
        match number {
            Number::Int(bits) => Some(bits as u64),
            _ => number.whole()?.try_into().ok(),
        }
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Number {
        i64::decode(bytes)
    }

    fn range() -> String {
        format!("an int, or a whole number between 0 and {}", Self::MAX)
    }
}

impl Lane for bool {
    #[inline]
    fn encode(number: Number) -> Option<Self> {
        number.whole().filter(|whole| matches!(whole, 0 | 1)).map(|whole| whole == 1)
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Number {
        Number::Bool(bytes[0] != 0)
    }

    fn range() -> String {
        "true, false, 0 or 1".into()
    }
}

macro_rules! float_lanes {
    ($($rust:ty: $narrow:expr),*) => {$(
        impl Lane for $rust {
            #[inline]
            fn encode(number: Number) -> Option<Self> {
                let wide = number.as_f64();
                let narrow: Self = $narrow(wide);
                (!narrow.is_infinite() || wide.is_infinite()).then_some(narrow)
            }

            #[inline]
            fn decode(bytes: &[u8]) -> Number {
                Number::Float(bytemuck::pod_read_unaligned::<Self>(bytes).into())
            }

            fn range() -> String {
                format!("between {:?} and {:?}", f64::from(Self::MIN), f64::from(Self::MAX))
            }
        }
    )*};
}
float_lanes!(
    f16: |wide| f16::from_f32(rounded_to_odd(wide)), bf16: |wide| bf16::from_f32(rounded_to_odd(wide)),
    f32: |wide| wide as f32, f64: |wide| wide
);

/// A complex number. A script's number is its real part.
impl<L: Lane + bytemuck::Pod> Lane for [L; 2] {
    fn encode(number: Number) -> Option<Self> {
        Some([L::encode(number)?, L::zeroed()])
    }

    fn decode(bytes: &[u8]) -> Number {
        L::decode(&bytes[..size_of::<L>()])
    }

    fn range() -> String {
        L::range()
    }
}

/// Going to a narrower type through the nearest `f32` would round twice, so the inexact case takes the odd neighbour.
fn rounded_to_odd(wide: f64) -> f32 {
    let single = wide as f32;
    let mut bits = single.to_bits();
    if single.is_finite() && f64::from(single) != wide && bits & 1 == 0 {
        bits = if f64::from(single).abs() > wide.abs() { bits - 1 } else { bits + 1 };
    }
    f32::from_bits(bits)
}
