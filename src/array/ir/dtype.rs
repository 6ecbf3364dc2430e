//! The types of an array's elements: their names, their kinds, and how a script's number is stored in each.

pub use super::limits::{FloatLimits, integer_limits};
pub use super::promotion::*;
use crate::cl::Error;
use crate::types::Scalar::{self, *};
use crate::types::{Invalid, Lane, Number, Type, excerpt, with_lane};

pub const ALL: &[Scalar] = &[
    Bool,
    Char,
    Short,
    Int,
    Long,
    UChar,
    UShort,
    UInt,
    ULong,
    Half,
    Float,
    Double,
    BFloat,
    ComplexFloat,
    ComplexDouble,
];

/// The type of that name, in upper or lower case.
pub fn named(given: &[u8]) -> Result<Scalar, Invalid> {
    for &dtype in ALL {
        if name(dtype).as_bytes().eq_ignore_ascii_case(given) {
            return Ok(dtype);
        }
    }
    let names: Vec<_> = ALL.iter().map(|dtype| name(*dtype).to_lowercase()).collect();
    Err(Invalid::value("name", format!("must be one of {}; {} given", names.join(", "), excerpt(given))))
}

/// The name of the type's case in `OpenCL\DType`.
pub fn name(dtype: Scalar) -> &'static str {
    match dtype {
        Bool => "Bool",
        Char => "Int8",
        UChar => "UInt8",
        Short => "Int16",
        UShort => "UInt16",
        Int => "Int32",
        UInt => "UInt32",
        Long => "Int64",
        ULong => "UInt64",
        Half => "Float16",
        Float => "Float32",
        Double => "Float64",
        BFloat => "BFloat16",
        ComplexFloat => "Complex64",
        ComplexDouble => "Complex128",
    }
}

pub fn is_float(dtype: Scalar) -> bool {
    matches!(dtype, Half | BFloat | Float | Double)
}

pub fn is_complex(dtype: Scalar) -> bool {
    matches!(dtype, ComplexFloat | ComplexDouble)
}

/// Whether it is a float or a complex type.
pub fn is_inexact(dtype: Scalar) -> bool {
    is_float(dtype) || is_complex(dtype)
}

/// The type of a complex number's parts, and any other as it is.
pub fn part_of(dtype: Scalar) -> Scalar {
    match dtype {
        ComplexFloat => Float,
        ComplexDouble => Double,
        real => real,
    }
}

/// The complex type for values of this one.
pub fn complex(dtype: Scalar) -> Scalar {
    if part_of(dtype) == Double { ComplexDouble } else { ComplexFloat }
}

/// An element as a script's kernel sees it: a complex one is a vector of two.
pub fn in_kernels(dtype: Scalar) -> Type {
    let lanes = if is_complex(dtype) { 2 } else { 1 };
    Type::Number(part_of(dtype).in_kernels(), lanes)
}

/// Whether it is a float of 16 bits, which is computed as a `float` and rounded after each op.
pub fn is_short_float(dtype: Scalar) -> bool {
    matches!(dtype, Half | BFloat)
}

/// Whether it is a signed integer type.
pub fn is_signed(dtype: Scalar) -> bool {
    matches!(dtype, Char | Short | Int | Long)
}

pub fn is_integer(dtype: Scalar) -> bool {
    dtype != Bool && !is_inexact(dtype)
}

/// The signed integer type of that many bytes.
pub fn signed(size: usize) -> Scalar {
    [Char, Short, Int, Long][size.ilog2() as usize]
}

/// The unsigned integer type of that many bytes.
pub fn unsigned(size: usize) -> Scalar {
    [UChar, UShort, UInt, ULong][size.ilog2() as usize]
}

/// The type that kernels compute in. A bool is 0 or 1.
pub fn computed_as(dtype: Scalar) -> Scalar {
    match dtype {
        Bool => UChar,
        Half | BFloat => Float,
        other => other,
    }
}

/// The number as NumPy stores it in `dtype`: a float is cut to a whole number or overflows to infinity, and an
/// integer must fit. A `UInt64` past PHP's range travels as its bits.
#[inline]
pub fn coerce(dtype: Scalar, number: Number) -> Number {
    match (dtype, number) {
        (Bool, _) => Number::Bool(number.as_f64() != 0.0),
        (Float, _) => Number::Float((number.as_f64() as f32).into()),
        (Half, _) if half::f16::encode(number).is_none() => Number::Float(f64::INFINITY.copysign(number.as_f64())),
        (BFloat, _) if half::bf16::encode(number).is_none() => Number::Float(f64::INFINITY.copysign(number.as_f64())),
        (_, Number::Float(float)) if !is_inexact(dtype) => Number::Float(float.trunc()),
        _ => number,
    }
}

/// The bytes of the number as a kernel's argument of `computed_as(dtype)`. `None` if it does not fit.
pub fn constant_bits(dtype: Scalar, number: Number) -> Option<u64> {
    fn bits<L: Lane>(number: Number) -> Option<u64> {
        let mut bytes = [0; 8];
        bytes[..size_of::<L>()].copy_from_slice(bytemuck::bytes_of(&L::encode(number)?));
        Some(u64::from_le_bytes(bytes))
    }
    let dtype = part_of(dtype);
    let number = coerce(dtype, number);
    match dtype {
        Half => bits::<f32>(Number::Float(half::f16::encode(number)?.into())),
        BFloat => bits::<f32>(Number::Float(half::bf16::encode(number)?.into())),
        _ => with_lane!(dtype, L => bits::<L>(number)),
    }
}

/// The number as a float of that type holds it.
pub fn rounded(dtype: Scalar, number: Number) -> f64 {
    let bits = constant_bits(dtype, number).unwrap_or_default();
    if dtype == Double { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
}

/// Whether a float of that type would not hold the int exactly.
pub fn rounds(dtype: Scalar, int: i64) -> bool {
    rounded(dtype, Number::Int(int)) as i128 != i128::from(int)
}

pub fn out_of_range(dtype: Scalar, value: Number) -> Error {
    Error::value("", format!("{value} is out of range for {}", name(dtype)))
}

/// The `TypeError` for an operation, named by `what`, on this type. `advice` is empty or starts with a semicolon.
pub fn unsupported(what: &str, dtype: Scalar, advice: &str) -> Error {
    let message = format!("{what} is not defined for {}{advice}", name(dtype));
    Invalid { argument: "", wrong_type: true, message }.into()
}
