//! PHP's arithmetic, bitwise and comparison operators on arrays.

use super::array_like::ArrayLike;
use super::class::NDArray;
use crate::array::{ElementwiseOp, Operand, dtype};
use crate::php::bridge::*;
use crate::types::{Input, Number, Scalar};
use std::cmp::Ordering;
use std::rc::Rc;

impl Operators for NDArray {
    const IMMUTABLE_MESSAGE: &'static str = "An OpenCL\\NDArray cannot be changed; use with() for a changed copy";

    fn operate(operator: Operator, left: ValueRef, right: ValueRef) -> Option<Result<Value>> {
        let array = left.payload::<Self>().or_else(|| right.payload())?;
        if operator != Operator::Not && !(is_operand(left) && is_operand(right)) {
            return None;
        }
        Some(array.and_then(|array| apply(operator, array, left, right)))
    }

    /// Compares two numbers. An array counts as one only if it has no axes.
    fn compare(left: ValueRef, right: ValueRef) -> Result<Option<Ordering>> {
        let left = Comparand::of(left)?;
        let right = Comparand::of(right)?;
        // A script's number takes the array's precision, as it does in `eq()`.
        let float_dtype = left.dtype.or(right.dtype).filter(|dtype| dtype::is_float(*dtype));
        if let Some(left) = left.as_integer(float_dtype)
            && let Some(right) = right.as_integer(float_dtype)
        {
            return Ok(Some(left.cmp(&right)));
        }
        Ok(left.as_float(float_dtype).partial_cmp(&right.as_float(float_dtype)))
    }
}

/// Returns whether a value can be an operand beside an array.
fn is_operand(value: ValueRef) -> bool {
    ArrayLike::accepts(value) || value.numeric_string().is_some()
}

/// Returns the element-wise operation that an operator stands for.
fn operation_of(operator: Operator) -> ElementwiseOp {
    match operator {
        Operator::Not => ElementwiseOp::BitwiseNot,
        Operator::Add => ElementwiseOp::Add,
        Operator::Subtract => ElementwiseOp::Subtract,
        Operator::Multiply => ElementwiseOp::Multiply,
        Operator::Divide => ElementwiseOp::Divide,
        Operator::Mod => ElementwiseOp::Mod,
        Operator::Power => ElementwiseOp::Power,
        Operator::And => ElementwiseOp::BitwiseAnd,
        Operator::Or => ElementwiseOp::BitwiseOr,
        Operator::ShiftLeft => ElementwiseOp::LeftShift,
        Operator::ShiftRight => ElementwiseOp::RightShift,
        Operator::Xor => ElementwiseOp::BitwiseXor,
    }
}

/// Applies an operator. `array` is the first of the operands that is an `NDArray`.
fn apply(operator: Operator, array: Rc<NDArray>, left: ValueRef, right: ValueRef) -> Result<Value> {
    let operation = operation_of(operator);
    if operator == Operator::Not {
        return Object(array.unary(operation)?).into_value();
    }
    let left = ArrayLike(left).to_arithmetic_operand(&array, "list")?;
    let right = ArrayLike(right).to_arithmetic_operand(&array, "list")?;
    // PHP compiles `-$a` as `$a * -1`, and an unsigned dtype could not hold that factor.
    let is_negation = operator == Operator::Multiply && matches!(right, Operand::Number(Number::Int(-1)));
    let result = if is_negation && dtype::is_integer(array.dtype) {
        array.unary(ElementwiseOp::Negative)?
    } else {
        NDArray::binary(operation, &left, &right)?
    };
    Object(result).into_value()
}

/// One side of a comparison.
struct Comparand {
    number: Number,
    /// The dtype of the array that the number came from. It is `None` for a script's own number.
    dtype: Option<Scalar>,
}

impl Comparand {
    /// Reads a number, a numeric string, or an array without axes.
    fn of(value: ValueRef) -> Result<Self> {
        const REFUSAL: &str = "An OpenCL\\NDArray cannot be compared with an operator; \
            use equals(), or eq(), ne(), lt(), le(), gt() or ge() and then all() or any()";
        if let Some(array) = value.payload::<NDArray>().transpose()?
            && array.shape.is_empty()
        {
            return Ok(Self { number: array.item()?, dtype: Some(array.dtype) });
        }
        match value.number().or_else(|| value.numeric_string()) {
            Some(number) => Ok(Self { number, dtype: None }),
            None => Err(Failure::PlainError(REFUSAL.into())),
        }
    }

    /// Returns the exact value of an integer.
    ///
    /// Returns `None` for any other number, and for a script's number that is to be rounded to `float_dtype`.
    fn as_integer(&self, float_dtype: Option<Scalar>) -> Option<i128> {
        let Number::Int(int) = self.number else { return None };
        match self.dtype {
            None if float_dtype.is_some() => None,
            Some(Scalar::ULong) => Some(i128::from(int as u64)),
            _ => Some(i128::from(int)),
        }
    }

    /// Returns the number as a float. A script's number is rounded to `float_dtype`, if there is one.
    fn as_float(&self, float_dtype: Option<Scalar>) -> f64 {
        if self.dtype.is_none()
            && let Some(float_dtype) = float_dtype
        {
            return dtype::rounded(float_dtype, self.number);
        }
        match self.number {
            Number::Int(bits) if self.dtype == Some(Scalar::ULong) => bits as u64 as f64,
            number => number.as_f64(),
        }
    }
}
