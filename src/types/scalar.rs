//! Scalar types, and the range-checked conversion of numbers to and from them.

use half::{bf16, f16};
use std::fmt;

/// A scalar type of OpenCL C, or one of the further element types of `NDArray`.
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
    /// bfloat16, the upper half of a `float`. Only `NDArray` has it.
    BFloat,
    /// A real and an imaginary part. Only `NDArray` has the complex types.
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
    /// The scalar types that OpenCL C itself has.
    pub const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    /// Returns the type's name in kernel source.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
            Self::BFloat => "bfloat",
            Self::ComplexFloat => "float2",
            Self::ComplexDouble => "double2",
        }
    }

    /// Returns the type that a script's own kernel sees. OpenCL C has no bfloat16, so that one is passed as its bits.
    pub fn in_kernels(self) -> Self {
        if self == Self::BFloat { Self::UShort } else { self }
    }

    pub fn size(self) -> usize {
        with_lane!(self, L => size_of::<L>())
    }

    /// Describes the values that the type can hold, for error messages.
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

    /// Returns the number as an integer, unless it has a fraction or is not finite.
    #[inline]
    fn as_integer(self) -> Option<i128> {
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
    /// Converts a number to this type. Returns `None` if it does not fit.
    fn encode(number: Number) -> Option<Self>;
    /// Reads one scalar from its bytes.
    fn decode(bytes: &[u8]) -> Number;
    /// Describes the values that the type can hold, for error messages.
    fn range() -> String;
}

macro_rules! integer_lanes {
    ($($rust:ty),*) => {$(
        impl Lane for $rust {
            #[inline]
            fn encode(number: Number) -> Option<Self> {
                number.as_integer()?.try_into().ok()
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

/// PHP's integers are signed, so a `ulong` of 2^63 or more is passed as the negative int with the same bits.
impl Lane for u64 {
    #[inline]
    fn encode(number: Number) -> Option<Self> {
        match number {
            Number::Int(bits) => Some(bits as u64),
            _ => number.as_integer()?.try_into().ok(),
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
        match number.as_integer()? {
            0 => Some(false),
            1 => Some(true),
            _ => None,
        }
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
                let overflowed = narrow.is_infinite() && !wide.is_infinite();
                if overflowed { None } else { Some(narrow) }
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
    f16: |wide| f16::from_f32(rounded_to_odd(wide)),
    bf16: |wide| bf16::from_f32(rounded_to_odd(wide)),
    f32: |wide| wide as f32,
    f64: |wide| wide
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

/// Converts to `f32`, and takes the neighbour with an odd last bit if that is inexact. Going to a narrower type through
/// the nearest `f32` would round twice.
fn rounded_to_odd(wide: f64) -> f32 {
    let single = wide as f32;
    let mut bits = single.to_bits();
    if single.is_finite() && f64::from(single) != wide && bits & 1 == 0 {
        bits = if f64::from(single).abs() > wide.abs() { bits - 1 } else { bits + 1 };
    }
    f32::from_bits(bits)
}
