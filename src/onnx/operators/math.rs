//! Element-wise arithmetic, comparisons and casts.

use super::prelude::*;
use crate::onnx::tensors::dtype_of;
use crate::onnx::value::with_common_words;
use ElementwiseOp::*;

pub const OPERATORS: &[Operator] = &[
    Operator("Abs", 1..=1, 1, |_| unary(Absolute)),
    Operator("Acos", 1..=1, 1, |_| unary(Acos)),
    Operator("Acosh", 1..=1, 1, |_| unary(Acosh)),
    Operator("Asin", 1..=1, 1, |_| unary(Asin)),
    Operator("Asinh", 1..=1, 1, |_| unary(Asinh)),
    Operator("Atan", 1..=1, 1, |_| unary(Atan)),
    Operator("Atanh", 1..=1, 1, |_| unary(Atanh)),
    Operator("BitwiseNot", 1..=1, 1, |_| unary(BitwiseNot)),
    Operator("Ceil", 1..=1, 1, |_| unary(Ceil)),
    Operator("Cos", 1..=1, 1, |_| unary(Cos)),
    Operator("Cosh", 1..=1, 1, |_| unary(Cosh)),
    Operator("Erf", 1..=1, 1, |_| unary(Erf)),
    Operator("Exp", 1..=1, 1, |_| unary(Exp)),
    Operator("Expm1", 1..=1, 1, |_| unary(Expm1)),
    Operator("Floor", 1..=1, 1, |_| unary(Floor)),
    Operator("IsNaN", 1..=1, 1, |_| unary(IsNan)),
    Operator("Log", 1..=1, 1, |_| unary(Log)),
    Operator("Log1p", 1..=1, 1, |_| unary(Log1p)),
    Operator("Neg", 1..=1, 1, |_| unary(Negative)),
    Operator("Not", 1..=1, 1, |_| unary(LogicalNot)),
    Operator("Reciprocal", 1..=1, 1, |_| unary(Reciprocal)),
    Operator("Round", 1..=1, 1, |_| unary(Round)),
    Operator("Sigmoid", 1..=1, 1, |_| unary(Sigmoid)),
    Operator("Sign", 1..=1, 1, |_| unary(Sign)),
    Operator("Sin", 1..=1, 1, |_| unary(Sin)),
    Operator("Sinh", 1..=1, 1, |_| unary(Sinh)),
    Operator("Sqrt", 1..=1, 1, |_| unary(Sqrt)),
    Operator("Tan", 1..=1, 1, |_| unary(Tan)),
    Operator("Tanh", 1..=1, 1, |_| unary(Tanh)),
    Operator("Add", 2..=2, 1, |_| binary(Add)),
    Operator("And", 2..=2, 1, |_| binary(LogicalAnd)),
    Operator("BitwiseAnd", 2..=2, 1, |_| binary(BitwiseAnd)),
    Operator("BitwiseOr", 2..=2, 1, |_| binary(BitwiseOr)),
    Operator("BitwiseXor", 2..=2, 1, |_| binary(BitwiseXor)),
    Operator("Equal", 2..=2, 1, |_| tensor(equal)),
    Operator("Greater", 2..=2, 1, |_| binary(Greater)),
    Operator("GreaterOrEqual", 2..=2, 1, |_| binary(GreaterOrEqual)),
    Operator("Less", 2..=2, 1, |_| binary(Less)),
    Operator("LessOrEqual", 2..=2, 1, |_| binary(LessOrEqual)),
    Operator("Mul", 2..=2, 1, |_| binary(Multiply)),
    Operator("Or", 2..=2, 1, |_| binary(LogicalOr)),
    Operator("Sub", 2..=2, 1, |_| binary(Subtract)),
    Operator("Xor", 2..=2, 1, |_| binary(LogicalXor)),
    Operator("BitShift", 2..=2, 1, |node| {
        binary(node.choice("direction", &[("LEFT", LeftShift), ("RIGHT", RightShift)])?)
    }),
    Operator("Cast", 1..=1, 1, cast),
    Operator("CastLike", 2..=2, 1, cast_like),
    Operator("Clip", 1..=3, 1, clip),
    Operator("Div", 2..=2, 1, |_| like_first(|a, inputs| divide(a, inputs.tensor(1)?))),
    Operator("IsInf", 1..=1, 1, is_inf),
    Operator("Max", 1..=MANY, 1, |_| tensor(|inputs| fold(Maximum, inputs))),
    Operator("Mean", 1..=MANY, 1, |_| like_first(|_, inputs| Ok(fold(Add, inputs)?.div(inputs.values.len() as f64)?))),
    Operator("Min", 1..=MANY, 1, |_| tensor(|inputs| fold(Minimum, inputs))),
    Operator("Mod", 2..=2, 1, modulo),
    Operator("Pow", 2..=2, 1, |_| like_first(|base, inputs| power(base, inputs.tensor(1)?))),
    Operator("Sum", 1..=MANY, 1, |_| tensor(|inputs| fold(Add, inputs))),
    Operator("Where", 3..=3, 1, |_| {
        tensor(|inputs| Ok(inputs.tensor(0)?.if_else(inputs.tensor(1)?, inputs.tensor(2)?)?))
    }),
];

/// These attributes matter only for floats of 8 bits.
const FLOAT8_ATTRIBUTES: &[&str] = &["saturate", "round_mode"];

fn unary(op: ElementwiseOp) -> Result<Function> {
    tensor(move |inputs| {
        let x = inputs.tensor(0)?;
        Ok(x.unary(op)?.astype(op.gives(x.dtype))?)
    })
}

fn binary(op: ElementwiseOp) -> Result<Function> {
    tensor(move |inputs| fold(op, inputs))
}

fn fold(op: ElementwiseOp, inputs: &Inputs) -> Result<Tensor> {
    let mut result = inputs.tensor(0)?.clone();
    for position in 1..inputs.values.len() {
        result = result.combined(op, inputs.tensor(position)?.into())?;
    }
    Ok(result)
}

/// Strings are compared by their positions among the words of both sides.
fn equal(inputs: &Inputs) -> Result<Tensor> {
    let Value::Text(_) = inputs.value(0)? else { return fold(Equal, inputs) };
    let (_, codes) = with_common_words(inputs.values)?;
    Ok(codes[0].equal(&codes[1])?)
}

fn cast(node: &Node) -> Result<Function> {
    node.allow(FLOAT8_ATTRIBUTES);
    let dtype = dtype_of(node.required_int("to")?)?;
    tensor(move |inputs| Ok(inputs.tensor(0)?.astype(dtype)?))
}

fn cast_like(node: &Node) -> Result<Function> {
    node.allow(FLOAT8_ATTRIBUTES);
    tensor(|inputs| Ok(inputs.tensor(0)?.astype(inputs.tensor(1)?.dtype)?))
}

fn clip(node: &Node) -> Result<Function> {
    let attributes = [node.optional_float("min")?, node.optional_float("max")?];
    like_first(move |x, inputs| {
        let bound = |side: usize| -> Result<Option<Operand>> {
            Ok(inputs.optional(1 + side)?.map(Operand::from).or(attributes[side].map(Operand::from)))
        };
        Ok(x.clip(bound(0)?, bound(1)?)?)
    })
}

/// A quotient of integers is rounded towards zero.
fn divide(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if dtype::is_float(a.dtype) {
        return Ok(a.div(b)?);
    }
    let floor = a.combined(FloorDivide, b.into())?;
    let is_inexact = floor.mul(b)?.not_equal(a)?;
    let is_negative = a.less(0)?.not_equal(b.less(0)?)?;
    Ok(floor.add(is_inexact.and(is_negative)?)?)
}

fn modulo(node: &Node) -> Result<Function> {
    let has_sign_of_dividend = node.flag("fmod", false)?;
    like_first(move |a, inputs| {
        let b = inputs.tensor(1)?;
        Ok(match has_sign_of_dividend {
            false => a.combined(Mod, b.into())?,
            true if dtype::is_float(a.dtype) => {
                let signs = a.unary(SignBit)?.if_else(a.filled_like(&[], Number::Int(-1))?, 1)?;
                a.mul(&signs)?.combined(Mod, b.abs()?.into())?.mul(signs)?
            }
            true => a.sub(divide(a, b)?.mul(b)?)?,
        })
    })
}

fn power(base: &Tensor, exponent: &Tensor) -> Result<Tensor> {
    // A plain number lets a square be one multiplication.
    let is_scalar = exponent.size() == 1 && exponent.shape.len() <= base.shape.len();
    Ok(match exponent.constant_value().filter(|_| is_scalar) {
        Some(number) => base.pow(Operand::Number(number))?,
        None if dtype::is_float(base.dtype) && !dtype::is_float(exponent.dtype) => {
            base.pow(exponent.astype(base.dtype)?)?
        }
        None => base.pow(exponent)?,
    })
}

fn is_inf(node: &Node) -> Result<Function> {
    let signs = [node.flag("detect_negative", true)?, node.flag("detect_positive", true)?];
    tensor(move |inputs| {
        let x = inputs.tensor(0)?;
        Ok(match signs {
            [true, true] => x.unary(IsInf)?,
            [true, false] => x.equal(f64::NEG_INFINITY)?,
            [false, true] => x.equal(f64::INFINITY)?,
            [false, false] => x.equal(f64::NAN)?,
        })
    })
}
