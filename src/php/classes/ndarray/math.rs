//! Arithmetic, as methods and as operators.

use super::arguments::ArrayLike;
use super::{DType, Made, NDArray};
use crate::array::{ElementwiseOp, Operand, dtype, operations};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number, Scalar};
use std::cmp::Ordering;
use std::rc::Rc;

impl Operators for NDArray {
    const NO_WRITING: &'static str = "An OpenCL\\NDArray cannot be changed; use with() for a changed copy";

    fn operate(operator: Operator, left: Val, right: Val) -> Option<Result<Value>> {
        let array = left.payload::<Self>().or_else(|| right.payload())?;
        let operation = match operator {
            Operator::Not => {
                return Some(array.and_then(|array| New(array.unary(ElementwiseOp::BitwiseNot)?).into_value()));
            }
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
        };
        let compute = |array: Rc<Self>| {
            let left = ArrayLike(left).elementwise(&array, "list")?;
            let right = ArrayLike(right).elementwise(&array, "list")?;
            // PHP compiles -$a as $a * -1, which an unsigned type could not hold.
            let negates = operator == Operator::Multiply && matches!(right, Operand::Number(Number::Int(-1)));
            let negated = negates && dtype::is_integer(array.dtype);
            New(if negated { array.unary(ElementwiseOp::Negative) } else { Self::binary(operation, &left, &right) }?)
                .into_value()
        };
        let is_operand = |value: Val| ArrayLike::accepts(value) || value.numeric_string().is_some();
        (is_operand(left) && is_operand(right)).then(|| array.and_then(compute))
    }

    /// Only an array without axes is one number.
    fn compare(left: Val, right: Val) -> Result<Option<Ordering>> {
        const REFUSAL: &str = "An OpenCL\\NDArray cannot be compared with an operator; \
            use equals(), or eq(), ne(), lt(), le(), gt() or ge() and then all() or any()";
        let side = |value: Val| match (value.payload::<Self>().transpose()?, value.number().or(value.numeric_string()))
        {
            (Some(array), _) if array.shape.is_empty() => Ok((array.item()?, Some(array.dtype))),
            (_, Some(number)) => Ok((number, None)),
            _ => Err(Failure::Misuse(REFUSAL.into())),
        };
        let sides = [side(left)?, side(right)?];
        // A script's number takes the array's precision, as it does in `eq()`.
        let float = sides.iter().find_map(|side| side.1).filter(|dtype| dtype::is_float(*dtype));
        let [left, right] = sides.map(|side| match (side, float) {
            ((number, None), Some(float)) => (None, dtype::rounded(float, number)),
            ((Number::Int(bits), Some(Scalar::ULong)), _) => (Some(i128::from(bits as u64)), bits as u64 as f64),
            ((Number::Int(int), _), _) => (Some(int.into()), int as f64),
            ((number, _), _) => (None, number.as_f64()),
        });
        Ok(left.0.zip(right.0).map_or(left.1.partial_cmp(&right.1), |(left, right)| Some(left.cmp(&right))))
    }
}

macro_rules! elementwise {
    (
        unary { $($unary:ident $unary_name:ident: $($_unary:expr),*;)* }
        binary { $($binary:ident $binary_name:ident: $($_binary:expr),*;)* }
        internal $_internal:tt
    ) => {
        callables! {
            ELEMENTWISE, Throw;
            $(fn $unary_name[this: Rc<NDArray>]() -> Made {
                Ok(New(this.unary(ElementwiseOp::$unary)?))
            })*
            $(fn $binary_name[this: Rc<NDArray>](other: ArrayLike) -> Made {
                let is_comparison = ElementwiseOp::$binary.is_test();
                let other = if is_comparison { other.operand(&this, "other") } else { other.elementwise(&this, "other") }?;
                Ok(New(NDArray::binary(ElementwiseOp::$binary, &Operand::Array(this), &other)?))
            })*
        }
    };
}
operations!(elementwise);

callables! {
    METHODS, Throw;

    fn r#where[this: Rc<NDArray>](then: ArrayLike, otherwise: ArrayLike) -> Made {
        // A list takes its precision from the other branch.
        let beside = [then.0, otherwise.0].into_iter().find_map(Val::payload).unwrap_or_else(|| Ok(this.clone()))?;
        Ok(New(this.choose(&then.elementwise(&beside, "then")?, &otherwise.elementwise(&beside, "otherwise")?)?))
    }

    fn clip[this: Rc<NDArray>](min: Option<ArrayLike> = null, max: Option<ArrayLike> = null) -> Made {
        let bound = |given: Option<ArrayLike>, name| given.map(|given| given.elementwise(&this, name)).transpose();
        Ok(New(this.clip(bound(min, "min")?, bound(max, "max")?)?))
    }

    fn isclose[this: Rc<NDArray>](other: ArrayLike, rtol: f64 = 1e-5, atol: f64 = 1e-8, equalNan: bool = false) -> Made {
        Ok(New(this.is_close(&other.operand(&this, "other")?, [rtol, atol], equalNan)?))
    }

    fn map(expression: &[u8], operands: Array, dtype: Option<DType> = null) -> Made {
        let operands: Vec<_> = operands.convert("operands", |key, value| match (key, value.number()) {
            (Key::Text(name), Some(number)) => Ok((name, Operand::Number(number))),
            (Key::Text(name), None) => Ok((name, Operand::Array(value.expect_object()?))),
            (Key::Int(_), _) => Err(Invalid::value("", "must have its name in the expression for its key").into()),
        })?;
        Ok(New(NDArray::map(expression, &operands, dtype.map(|case| case.0))?))
    }

    fn positive[this: Rc<NDArray>]() -> Made {
        Ok(New(this))
    }

    fn round[this: Rc<NDArray>](decimals: i64 = 0) -> Made {
        Ok(New(this.round_to(decimals)?))
    }

    fn nanToNum[this: Rc<NDArray>](nan: f64 = 0.0, posinf: Option<f64> = null, neginf: Option<f64> = null) -> Made {
        Ok(New(this.nan_to_num(nan, [posinf, neginf])?))
    }

    fn real[this: Rc<NDArray>]() -> Made {
        Ok(New(this.part(0)?))
    }

    fn imag[this: Rc<NDArray>]() -> Made {
        Ok(New(this.part(1)?))
    }

    fn conj[this: Rc<NDArray>]() -> Made {
        Ok(New(this.conj()?))
    }
}
