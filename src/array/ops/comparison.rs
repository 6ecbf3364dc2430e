//! Comparisons, exact and with a tolerance. No integer loses a digit on its way to one.

use super::operand::Operand;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, Bool, Long, ULong};
use std::rc::Rc;

impl Operand {
    /// Whether it is an int, a bool, or an array of either.
    fn is_integral(&self) -> bool {
        match self {
            Self::Array(array) => !dtype::is_inexact(array.dtype),
            Self::Number(number) => !matches!(number, Number::Float(_)),
        }
    }
}

/// How two operands' values can be told apart exactly.
#[derive(Clone, Copy)]
pub(super) enum Comparable {
    /// Both are brought to this type.
    As(Scalar),
    /// One is `UInt64` and the other signed, so no type holds both. This says which of the two is signed.
    AcrossSigns { signed_side: usize },
}

impl Comparable {
    pub fn of(operands: [&Operand; 2]) -> Self {
        let common = Operand::common_type(&operands);
        if operands.iter().any(|operand| operand.array().is_some() && !operand.is_integral()) {
            return Self::As(common);
        }
        // Integers meet a script's float as doubles.
        if operands.iter().any(|operand| !operand.is_integral()) {
            return Self::As(Scalar::Double);
        }
        let types = operands.map(|operand| operand.compared_as(common));
        match types.iter().position(|dtype| dtype::is_signed(*dtype)) {
            Some(signed_side) if types.contains(&ULong) => Self::AcrossSigns { signed_side },
            _ => Self::As(dtype::promote_all(&types)),
        }
    }
}

pub(super) fn compare(session: &Rc<Session>, relation: ElementwiseOp, operands: [&Operand; 2]) -> Result<Rc<Array>> {
    if let [Operand::Array(array), &Operand::Number(Number::Float(bound))] = operands
        && dtype::is_integer(array.dtype)
        && bound.abs() < i64::MAX as f64
    {
        return compare_integers_with_float(array, relation, bound);
    }
    match Comparable::of(operands) {
        Comparable::As(dtype) => {
            operands[0].typed(session, dtype)?.binary_op(relation, &operands[1].typed(session, dtype)?)
        }
        Comparable::AcrossSigns { signed_side } => {
            let signed = operands[signed_side].typed(session, Long)?;
            let unsigned = operands[1 - signed_side].typed(session, ULong)?;
            // This puts the two sides back in the order that the relation has them in.
            let relate = |signed: &Rc<Array>, other: &Rc<Array>| {
                if signed_side == 0 { signed.binary_op(relation, other) } else { other.binary_op(relation, signed) }
            };
            // Where the signed side is negative, it compares with the other as it does with zero.
            let zero = signed.scalar(Number::Int(0))?;
            let if_negative = relate(&signed, &zero)?;
            let otherwise = relate(&signed.astype(ULong)?, &unsigned)?;
            signed.binary_op(Less, &zero)?.select(&if_negative, &otherwise)
        }
    }
}

/// As a float a large integer would lose digits, so the float is brought to a whole number instead.
fn compare_integers_with_float(integers: &Rc<Array>, relation: ElementwiseOp, bound: f64) -> Result<Rc<Array>> {
    let session = &integers.session;
    let relation_to_floor = match relation {
        _ if bound.fract() == 0.0 => relation,
        Equal | NotEqual => return Array::constant(session, Bool, &integers.shape, Number::Bool(relation == NotEqual)),
        Less | LessOrEqual => LessOrEqual,
        _ => Greater,
    };
    let floor = Operand::Number(Number::Int(bound.floor() as i64));
    compare(session, relation_to_floor, [&Operand::Array(integers.clone()), &floor])
}

impl Array {
    /// Whether the distance is at most the absolute tolerance plus the relative one of `other`.
    pub fn is_close(
        self: &Rc<Self>,
        other: &Operand,
        [relative, absolute]: [f64; 2],
        nan_is_equal: bool,
    ) -> Result<Rc<Self>> {
        for (argument, given) in [("rtol", relative), ("atol", absolute)] {
            if given.is_nan() || given < 0.0 {
                return Err(Error::value(argument, format!("must be greater than or equal to 0, {given:?} given")));
            }
        }
        let session = &self.session;
        let this = Operand::Array(self.clone());
        let mut common = Operand::common_type(&[&this, other]);
        let has_integers = this.is_integral() || other.array().is_some_and(|other| dtype::is_integer(other.dtype));
        if has_integers {
            common = dtype::promote(Scalar::Double, common);
        }
        let a = self.astype(common)?.astype(dtype::computed_as(common))?;
        let b = other.typed(session, common)?.astype(dtype::computed_as(common))?;
        let relative_part = b.unary(Absolute)?.scalar_op(Multiply, Number::Float(relative))?;
        let tolerance = relative_part.scalar_op(Add, Number::Float(absolute))?;
        if this.is_integral() && other.is_integral() {
            let distance = integer_difference(session, [&this, other], common)?.unary(Absolute)?;
            return distance.binary_op(LessOrEqual, &tolerance);
        }

        // An infinity is close only to itself.
        let is_within_tolerance = a.minus(&b)?.unary(Absolute)?.binary_op(LessOrEqual, &tolerance)?;
        let is_near = is_within_tolerance.binary_op(LogicalAnd, &b.unary(IsFinite)?)?;
        let is_close = is_near.binary_op(LogicalOr, &a.binary_op(Equal, &b)?)?;
        if !nan_is_equal {
            return Ok(is_close);
        }
        let are_both_nan = a.unary(IsNan)?.binary_op(LogicalAnd, &b.unary(IsNan)?)?;
        is_close.binary_op(LogicalOr, &are_both_nan)
    }
}

/// The difference of two integral operands, of either sign, rounded to `float` only after the subtraction.
fn integer_difference(session: &Rc<Session>, operands: [&Operand; 2], float: Scalar) -> Result<Rc<Array>> {
    match Comparable::of(operands) {
        Comparable::As(dtype) => {
            operands[0].typed(session, dtype)?.distance_from(&operands[1].typed(session, dtype)?, float)
        }
        Comparable::AcrossSigns { signed_side } => {
            let signed = operands[signed_side].typed(session, Long)?;
            let unsigned = operands[1 - signed_side].typed(session, ULong)?;
            // Nothing cancels where the signs differ.
            let if_negative = unsigned.astype(float)?.minus(&signed.astype(float)?)?;
            let otherwise = unsigned.distance_from(&signed.astype(ULong)?, float)?;
            signed.scalar_op(Less, Number::Int(0))?.select(&if_negative, &otherwise)
        }
    }
}
