//! Element-wise operations: the types that they take and give, and the steps that they become.

use crate::array::graph::Operation::{self, *};
use crate::array::graph::dtype::{self, is_integer, is_signed, out_of_range, unsupported};
use crate::array::graph::{Array, Function, Rule};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

#[derive(Clone)]
pub enum Operand {
    Array(Rc<Array>),
    Number(Number),
}

impl Operand {
    pub fn array(&self) -> Option<&Rc<Array>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// The type that all can be brought to.
    pub(in crate::array) fn common_type(operands: &[&Self]) -> Scalar {
        let of_arrays = dtype::promote_all(operands.iter().filter_map(|o| o.array()).map(|array| array.dtype));
        operands.iter().fold(of_arrays, |common, operand| match operand {
            Self::Number(number) => dtype::promote_weak(common, *number),
            Self::Array(_) => common,
        })
    }

    pub(in crate::array) fn typed(&self, session: &Rc<Session>, dtype: Scalar) -> Result<Rc<Array>> {
        match *self {
            Self::Array(ref array) => array.astype(dtype),
            Self::Number(number @ Number::Int(..0)) if dtype == ULong => Err(out_of_range(dtype, number)),
            Self::Number(number) => Array::constant(session, dtype, &[], number),
        }
    }

    /// A comparison has an answer even for an integer that the other side's type cannot hold.
    fn compared_as(&self, common: Scalar) -> Scalar {
        match *self {
            Self::Array(ref array) => array.dtype,
            Self::Number(Number::Int(..0)) if common == ULong => Long,
            Self::Number(number) => {
                if dtype::constant_bits(common, number).is_some() {
                    common
                } else {
                    Long
                }
            }
        }
    }
}

/// The type that an operation works in.
fn working_type(operation: Operation, operands: &[&Operand]) -> Result<Scalar> {
    let common = Operand::common_type(operands);
    match operation.row().rule {
        Rule::Signed(what, advice) if common == Bool => Err(unsupported(what, Bool, advice)),
        Rule::Bitwise | Rule::Shift if dtype::is_inexact(common) => Err(unsupported("a bitwise operation", common, "")),
        Rule::Counted | Rule::Shift if common == Bool => Ok(Char),
        Rule::Quotient => Ok(dtype::quotient(common)),
        Rule::Logical => Ok(Bool),
        // Each array's own float type counts, not that of their common integer type.
        Rule::Floating => {
            let own =
                operands.iter().map(|operand| dtype::floating(operand.array().map_or(common, |array| array.dtype)));
            Ok(own.fold(Bool, dtype::promote))
        }
        _ => Ok(common),
    }
}

impl Array {
    pub fn unary(self: &Rc<Self>, operation: Operation) -> Result<Rc<Self>> {
        let dtype = working_type(operation, &[&Operand::Array(self.clone())])?;
        match operation {
            BitwiseNot if dtype == Bool => self.unary(LogicalNot),
            _ if operation.row().rule == Rule::Rounding && !dtype::is_inexact(dtype) => Ok(self.clone()),
            _ => Self::apply(Function::Table(operation), operation.gives(dtype), &[&self.astype(dtype)?]),
        }
    }

    /// At least one operand is an array.
    pub fn binary(operation: Operation, left: &Operand, right: &Operand) -> Result<Rc<Self>> {
        let session = &left.array().or(right.array()).expect("an operand is an array").session;
        let dtype = working_type(operation, &[left, right])?;
        match operation {
            Add if dtype == Bool => Self::binary(BitwiseOr, left, right),
            NextAfter if dtype::is_short_float(dtype) => left
                .typed(session, dtype)?
                .step(if dtype == Half { NextHalf } else { NextBFloat }, &right.typed(session, dtype)?),
            // By a real number each part goes alone.
            Multiply | Divide
                if dtype::is_complex(dtype) && !right.array().is_some_and(|right| dtype::is_complex(right.dtype)) =>
            {
                let real = right.typed(session, dtype::part_of(dtype))?;
                left.typed(session, dtype)?.by_parts(|part| part.step(operation, &real))
            }
            Power => left.typed(session, dtype)?.power(right),
            _ if operation.row().rule == Rule::Test => compare(session, operation, [left, right], dtype),
            _ => left.typed(session, dtype)?.step(operation, &right.typed(session, dtype)?),
        }
    }

    /// `then` where this array is true, and `otherwise` elsewhere.
    pub fn choose(self: &Rc<Self>, then: &Operand, otherwise: &Operand) -> Result<Rc<Self>> {
        let common = Operand::common_type(&[then, otherwise]);
        self.astype(Bool)?.select(&then.typed(&self.session, common)?, &otherwise.typed(&self.session, common)?)
    }

    pub fn clip(self: &Rc<Self>, least: Option<Operand>, most: Option<Operand>) -> Result<Rc<Self>> {
        let own = Operand::Array(self.clone());
        let common = Operand::common_type(
            &[Some(&own), least.as_ref(), most.as_ref()].into_iter().flatten().collect::<Vec<_>>(),
        );
        [(Maximum, least), (Minimum, most)].into_iter().try_fold(self.astype(common)?, |array, (extreme, bound)| {
            match bound {
                // An integer beyond the type's range on its own side bounds nothing.
                Some(bound @ Operand::Number(Number::Int(int)))
                    if bound.compared_as(common) != common && (int < 0) == (extreme == Maximum) =>
                {
                    Ok(array)
                }
                Some(bound) => array.step(extreme, &bound.typed(&self.session, common)?),
                None => Ok(array),
            }
        })
    }
}

fn compare(session: &Rc<Session>, relation: Operation, operands: [&Operand; 2], common: Scalar) -> Result<Rc<Array>> {
    // As Float32 a large integer would lose digits, so the float is brought to a whole number instead.
    if let [Operand::Array(array), &Operand::Number(Number::Float(bound))] = operands
        && is_integer(array.dtype)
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
        return compare(session, relation, [operands[0], &Operand::Number(Number::Int(whole as i64))], array.dtype);
    }
    let types = operands.map(|operand| operand.compared_as(common));
    let both = |dtype| operands[0].typed(session, dtype)?.step(relation, &operands[1].typed(session, dtype)?);
    let Some(side) = types.iter().position(|dtype| is_signed(*dtype)).filter(|_| types.contains(&ULong)) else {
        return both(if is_integer(common) { dtype::promote(types[0], types[1]) } else { common });
    };
    // No type holds both. Where the signed side is negative, it compares with the other as it does with zero.
    let signed = operands[side].typed(session, Long)?;
    let zero = signed.scalar(Number::Int(0))?;
    let in_order = |own: &Rc<Array>, other: &Rc<Array>| {
        if side == 0 { own.step(relation, other) } else { other.step(relation, own) }
    };
    let as_unsigned = in_order(&signed.astype(ULong)?, &operands[1 - side].typed(session, ULong)?)?;
    signed.step(Less, &zero)?.select(&in_order(&signed, &zero)?, &as_unsigned)
}
