//! Arithmetic, as methods and as operators.

use super::arguments::ArrayLike;
use super::{DType, Made, NDArray};
use crate::array::{Binary, Operand, Reduction, Unary, dtype};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number};
use std::rc::Rc;

impl Operators for NDArray {
    const NO_COMPARING: &'static str = "An OpenCL\\NDArray cannot be compared with an operator; \
        use eq(), ne(), lt(), le(), gt() or ge(), and then all() or any()";
    const NO_WRITING: &'static str = "An OpenCL\\NDArray cannot be changed; use with() for a changed copy";

    fn operate(operator: Operator, left: Val, right: Val) -> Option<Result<Value>> {
        let array = left.payload::<Self>().or_else(|| right.payload())?;
        let operation = match operator {
            Operator::Not => return Some(array.and_then(|array| New(array.unary(Unary::Invert)?).into_value())),
            Operator::Add => Binary::Add,
            Operator::Subtract => Binary::Subtract,
            Operator::Multiply => Binary::Multiply,
            Operator::Divide => Binary::Divide,
            Operator::Mod => Binary::Mod,
            Operator::Power => Binary::Power,
            Operator::And => Binary::Bitwise("&"),
            Operator::Or => Binary::Bitwise("|"),
            Operator::Xor => Binary::Bitwise("^"),
        };
        let compute = |array: Rc<Self>| {
            let (left, right) = (ArrayLike(left).operand(&array, "list")?, ArrayLike(right).operand(&array, "list")?);
            // PHP compiles -$a as $a * -1, which an unsigned type could not hold.
            let negates = operator == Operator::Multiply && matches!(right, Operand::Number(Number::Int(-1)));
            let negated = negates && dtype::is_integer(array.dtype);
            New(if negated { array.unary(Unary::Negative) } else { Self::binary(operation, &left, &right) }?)
                .into_value()
        };
        (ArrayLike::accepts(left) && ArrayLike::accepts(right)).then(|| array.and_then(compute))
    }
}

macro_rules! unary {
    ($($name:ident => $operation:expr),* $(,)?) => {
        callables! {
            UNARY, Throw;
            $(fn $name[this: Rc<NDArray>]() -> Made {
                use Unary::*;
                Ok(New(this.unary($operation)?))
            })*
        }
    };
}

unary! {
    neg => Negative, abs => Absolute, sign => Sign, square => Square, bitwiseNot => Invert, logicalNot => LogicalNot,
    isnan => IsNan, isinf => IsInf, isfinite => IsFinite,
    floor => Rounding("floor"), ceil => Rounding("ceil"), trunc => Rounding("trunc"), round => Rounding("rint"),
    sqrt => Math("sqrt"), cbrt => Math("cbrt"), exp => Math("exp"), exp2 => Math("exp2"), expm1 => Math("expm1"),
    log => Math("log"), log2 => Math("log2"), log10 => Math("log10"), log1p => Math("log1p"),
    sin => Math("sin"), cos => Math("cos"), tan => Math("tan"),
    asin => Math("asin"), acos => Math("acos"), atan => Math("atan"),
    sinh => Math("sinh"), cosh => Math("cosh"), tanh => Math("tanh"),
    asinh => Math("asinh"), acosh => Math("acosh"), atanh => Math("atanh"),
}

macro_rules! binary {
    ($($name:ident => $operation:expr),* $(,)?) => {
        callables! {
            BINARY, Throw;
            $(fn $name[this: Rc<NDArray>](other: ArrayLike) -> Made {
                use Binary::*;
                let other = other.operand(&this, "other")?;
                Ok(New(NDArray::binary($operation, &Operand::Array(this), &other)?))
            })*
        }
    };
}

binary! {
    add => Add, sub => Subtract, mul => Multiply, div => Divide, floorDiv => FloorDivide, r#mod => Mod, pow => Power,
    minimum => Extreme("<"), maximum => Extreme(">"), atan2 => Math("atan2"), hypot => Math("hypot"),
    eq => Compare("=="), ne => Compare("!="), lt => Compare("<"), le => Compare("<="), gt => Compare(">"),
    ge => Compare(">="),
    logicalAnd => Logical("&"), logicalOr => Logical("|"), logicalXor => Logical("^"),
    bitwiseAnd => Bitwise("&"), bitwiseOr => Bitwise("|"), bitwiseXor => Bitwise("^"),
}

macro_rules! reductions {
    ($($name:ident => $reduction:ident),* $(,)?) => {
        callables! {
            REDUCTIONS, Throw;
            $(fn $name[this: Rc<NDArray>](axis: Option<i64> = null, keepdims: bool = false) -> Made {
                Ok(New(this.reduce(Reduction::$reduction, axis, keepdims)?))
            })*
        }
    };
}

reductions! {
    sum => Sum, prod => Product, mean => Mean, var => Variance, std => Deviation, min => Min, max => Max,
    argmin => ArgMin, argmax => ArgMax, any => Any, all => All,
}

callables! {
    METHODS, Throw;

    fn r#where[this: Rc<NDArray>](then: ArrayLike, otherwise: ArrayLike) -> Made {
        // A list takes its precision from the other branch.
        let beside = [then.0, otherwise.0].into_iter().find_map(Val::payload).unwrap_or_else(|| Ok(this.clone()))?;
        Ok(New(this.choose(&then.operand(&beside, "then")?, &otherwise.operand(&beside, "otherwise")?)?))
    }

    fn clip[this: Rc<NDArray>](min: Option<ArrayLike> = null, max: Option<ArrayLike> = null) -> Made {
        let bound = |given: Option<ArrayLike>, name| given.map(|given| given.operand(&this, name)).transpose();
        Ok(New(this.clip(bound(min, "min")?, bound(max, "max")?)?))
    }

    fn map(expression: &[u8], operands: Array, dtype: Option<DType> = null) -> Made {
        let operands: Vec<_> = operands.convert("operands", |key, value| match (key, value.number()) {
            (Key::Text(name), Some(number)) => Ok((name, Operand::Number(number))),
            (Key::Text(name), None) => Ok((name, Operand::Array(value.expect_object()?))),
            (Key::Int(_), _) => Err(Invalid::value("", "must have its name in the expression for its key").into()),
        })?;
        Ok(New(NDArray::map(expression, &operands, dtype.map(|case| case.0))?))
    }

    fn cumsum[this: Rc<NDArray>](axis: Option<i64> = null) -> Made {
        Ok(New(this.cumsum(axis)?))
    }

    fn bincount[this: Rc<NDArray>](minlength: usize = 0) -> Made {
        Ok(New(this.bincount(minlength)?))
    }

    fn matmul[this: Rc<NDArray>](other: ArrayLike) -> Made {
        Ok(New(this.matmul(&other.array(&this, "other")?)?))
    }
}
