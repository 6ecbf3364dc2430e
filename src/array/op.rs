//! The steps that an expression is made of, and each one's OpenCL C.

use super::custom::Custom;
use super::dtype::{self, is_float, is_signed};
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// Operands have one type, which is the result's too unless the step says otherwise.
#[derive(Clone, Hash)]
pub(super) enum Op {
    /// To the result's type.
    Cast,
    /// `+`, `-` or `*`, which wrap around for integers.
    Arithmetic(&'static str),
    /// A C operator that needs no care.
    Infix(&'static str),
    Prefix(&'static str),
    /// Gives a bool.
    Compare(&'static str),
    /// The operand that is `<` or `>` the other, or is NaN.
    Extreme(&'static str),
    /// One of OpenCL C's functions.
    Math(&'static str),
    /// The first operand is a bool.
    Select,
    /// A function of scalars.cl or random.cl, made for the last operand's type.
    Helper(&'static str),
    Custom(Rc<Custom>),
}

/// A type as a kernel of some vector width names it.
pub(super) fn vector(dtype: Scalar, width: usize) -> String {
    let name = dtype::computed_as(dtype).name();
    if width == 1 { name.into() } else { format!("{name}{width}") }
}

impl Op {
    pub fn takes_vectors(&self) -> bool {
        !matches!(self, Self::Helper(_) | Self::Custom(_))
    }

    /// `from` is the last operand's type, and `function` the name that a helper or custom step was defined under.
    pub fn source(&self, operands: &[String], from: Scalar, to: Scalar, width: usize, function: &str) -> String {
        let ty = |dtype| vector(dtype, width);
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).map_or("", String::as_str));
        let (own, all) = (ty(to), operands.join(", "));
        let exact = match self {
            Self::Cast => cast(a, from, to, width),
            // Signed overflow is undefined, and narrow scalars are promoted to int.
            Self::Arithmetic(sign) if !is_float(to) && width == 1 => {
                let wide = dtype::unsigned(to.size().max(4)).name();
                format!("({own})(({wide}){a} {sign} ({wide}){b})")
            }
            Self::Arithmetic(sign) if is_signed(to) => {
                let bits = ty(dtype::unsigned(to.size()));
                format!("as_{own}(as_{bits}({a}) {sign} as_{bits}({b}))")
            }
            Self::Arithmetic(sign) | Self::Infix(sign) => format!("{a} {sign} {b}"),
            Self::Prefix(sign) => format!("{sign}{a}"),
            // Between vectors true is -1.
            Self::Compare(sign) => format!("convert_{own}({a} {sign} {b}) & ({own})1"),
            Self::Extreme(sign) if is_float(to) => format!("{a} {sign} {b} || {a} != {a} ? {a} : {b}"),
            Self::Extreme(sign) => format!("{a} {sign} {b} ? {a} : {b}"),
            Self::Math(name) => format!("{name}({all})"),
            Self::Select => {
                let mask = ty(dtype::signed(dtype::computed_as(to).size()));
                format!("convert_{mask}({a}) != ({mask})0 ? {b} : {c}")
            }
            Self::Helper(_) | Self::Custom(_) => format!("{function}({all})"),
        };
        match (to, self, from) {
            (Half, Self::Cast, Double) => format!("round_double_to_half({a})"),
            (Half, ..) => format!("round_to_half({exact})"),
            _ => exact,
        }
    }
}

fn cast(value: &str, from: Scalar, to: Scalar, width: usize) -> String {
    let (own, source) = (vector(to, width), vector(from, width));
    let saturated = |dtype| format!("convert_{}_sat({value})", vector(dtype, width));
    match to {
        Bool => format!("convert_{own}({value} != ({source})0) & ({own})1"),
        _ if is_float(to) || !is_float(from) => format!("convert_{own}({value})"),
        // C leaves a float past the range undefined. This gives the same on every device, and wraps as NumPy does.
        ULong => format!("{} + convert_{own}(min({}, ({})0))", saturated(ULong), saturated(Long), vector(Long, width)),
        Long | UInt => format!("convert_{own}({})", saturated(Long)),
        _ => format!("convert_{own}({})", saturated(Int)),
    }
}
