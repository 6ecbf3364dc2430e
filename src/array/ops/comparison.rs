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
    /// An int, a bool, or an array of either.
    fn is_integral(&self) -> bool {
        match self {
            Self::Array(array) => !dtype::is_inexact(array.dtype),
            Self::Number(number) => !matches!(number, Number::Float(_)),
        }
    }
}

/// How two operands' values can be told apart exactly.
#[derive(Clone, Copy)]
pub(in crate::array) enum Comparable {
    As(Scalar),
    /// One is `UInt64` and the other signed, so no type holds both. This says which of the two is signed.
    AcrossSigns {
        signed_side: usize,
    },
}

impl Comparable {
    pub fn of(session: &Session, operands: [&Operand; 2]) -> Self {
        let common = Operand::common_type(session, &operands);
        if !operands.iter().all(|operand| operand.is_integral()) {
            let is_float_array = |operand: &&Operand| operand.array().is_some() && !operand.is_integral();
            let takes_arrays_type = operands.iter().any(is_float_array);
            return Self::As(if takes_arrays_type { common } else { session.supported(Scalar::Double) });
        }
        let types = operands.map(|operand| operand.compared_as(common));
        match types.iter().position(|dtype| dtype::is_signed(*dtype)) {
            Some(signed_side) if types.contains(&ULong) => Self::AcrossSigns { signed_side },
            _ => Self::As(dtype::promote_all(&types)),
        }
    }
}

pub(super) fn compare(session: &Rc<Session>, relation: ElementwiseOp, operands: [&Operand; 2]) -> Result<Rc<Array>> {
    // As a float a large integer would lose digits, so the float is brought to a whole number instead.
    if let [Operand::Array(array), &Operand::Number(Number::Float(bound))] = operands
        && dtype::is_integer(array.dtype)
        && bound.abs() < i64::MAX as f64
    {
        let (relation, whole) = match relation {
            _ if bound.fract() == 0.0 => (relation, bound),
            Equal | NotEqual => {
                return Array::constant(session, Bool, &array.shape, Number::Bool(relation == NotEqual));
            }
            Less | LessOrEqual => (LessOrEqual, bound.floor()),
            _ => (Greater, bound.floor()),
        };
        return compare(session, relation, [operands[0], &Operand::Number(Number::Int(whole as i64))]);
    }
    let side = match Comparable::of(session, operands) {
        Comparable::As(dtype) => {
            return operands[0].typed(session, dtype)?.binary_op(relation, &operands[1].typed(session, dtype)?);
        }
        Comparable::AcrossSigns { signed_side } => signed_side,
    };
    // Where the signed side is negative, it compares with the other as it does with zero.
    let signed = operands[side].typed(session, Long)?;
    let zero = signed.scalar(Number::Int(0))?;
    let in_order = |own: &Rc<Array>, other: &Rc<Array>| {
        if side == 0 { own.binary_op(relation, other) } else { other.binary_op(relation, own) }
    };
    let as_unsigned = in_order(&signed.astype(ULong)?, &operands[1 - side].typed(session, ULong)?)?;
    signed.binary_op(Less, &zero)?.select(&in_order(&signed, &zero)?, &as_unsigned)
}

/// The difference of two integral operands, rounded to `float` only after the subtraction.
fn integer_difference(session: &Rc<Session>, operands: [&Operand; 2], float: Scalar) -> Result<Rc<Array>> {
    let side = match Comparable::of(session, operands) {
        Comparable::As(dtype) => {
            return operands[0].typed(session, dtype)?.distance_from(&operands[1].typed(session, dtype)?, float);
        }
        Comparable::AcrossSigns { signed_side } => signed_side,
    };
    let signed = operands[side].typed(session, Long)?;
    let unsigned = operands[1 - side].typed(session, ULong)?;
    // Nothing cancels where the signs differ.
    let across_zero = unsigned.astype(float)?.minus(&signed.astype(float)?)?;
    let above_zero = unsigned.distance_from(&signed.astype(ULong)?, float)?;
    signed.scalar_op(Less, Number::Int(0))?.select(&across_zero, &above_zero)
}

impl Array {
    /// Whether the distance is at most the absolute tolerance plus the relative one of `other`.
    pub fn is_close(self: &Rc<Self>, other: &Operand, tolerances: [f64; 2], nan_is_equal: bool) -> Result<Rc<Self>> {
        if let Some((name, given)) =
            ["rtol", "atol"].into_iter().zip(tolerances).find(|(_, given)| given.is_nan() || *given < 0.0)
        {
            return Err(Error::value(name, format!("must be greater than or equal to 0, {given:?} given")));
        }
        let (session, own) = (&self.session, Operand::Array(self.clone()));
        let common = Operand::common_type(session, &[&own, other]);
        let has_integers = self.dtype == Bool
            || [&own, other].iter().any(|side| side.array().is_some_and(|side| dtype::is_integer(side.dtype)));
        let common = if has_integers { session.supported(dtype::promote(Scalar::Double, common)) } else { common };
        let wide = |side: &Operand| side.typed(session, common)?.astype(dtype::computed_as(common));
        let (a, b) = (wide(&own)?, wide(other)?);
        let [relative, absolute] = tolerances.map(Number::Float);
        let allowed = b.unary(Absolute)?.scalar_op(Multiply, relative)?.scalar_op(Add, absolute)?;
        if own.is_integral() && other.is_integral() {
            return integer_difference(session, [&own, other], common)?
                .unary(Absolute)?
                .binary_op(LessOrEqual, &allowed);
        }
        let is_near = a.binary_op(Subtract, &b)?.unary(Absolute)?.binary_op(LessOrEqual, &allowed)?;
        let is_close =
            is_near.binary_op(LogicalAnd, &b.unary(IsFinite)?)?.binary_op(LogicalOr, &a.binary_op(Equal, &b)?)?;
        if !nan_is_equal {
            return Ok(is_close);
        }
        is_close.binary_op(LogicalOr, &a.unary(IsNan)?.binary_op(LogicalAnd, &b.unary(IsNan)?)?)
    }
}
