//! Element-wise operations: the types that they take and give, and the steps that they become.

use super::comparison::compare;
use super::operand::Operand;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::dtype::{self, unsupported};
use crate::array::ir::{Array, Function, Rule};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// The type that an operation works in.
fn working_type(session: &Session, operation: ElementwiseOp, operands: &[&Operand]) -> Result<Scalar> {
    let common = Operand::common_type(session, operands);
    match operation.row().rule {
        Rule::Signed(what, advice) if common == Bool => Err(unsupported(what, Bool, advice)),
        // An empty list loads as floats, though it may be a mask of no rows.
        Rule::Bitwise if operands.iter().any(|operand| operand.array().is_some_and(|array| array.is_empty_list())) => {
            Ok(Bool)
        }
        Rule::Bitwise | Rule::Shift if dtype::is_inexact(common) => Err(unsupported("a bitwise operation", common, "")),
        Rule::Counted | Rule::Shift if common == Bool => Ok(Char),
        Rule::Floating => Ok(Operand::float_type(session, operands)),
        Rule::Logical => Ok(Bool),
        _ => Ok(common),
    }
}

impl Array {
    pub fn unary(self: &Rc<Self>, operation: ElementwiseOp) -> Result<Rc<Self>> {
        let dtype = working_type(&self.session, operation, &[&Operand::Array(self.clone())])?;
        match operation {
            BitwiseNot if dtype == Bool => self.unary(LogicalNot),
            _ if operation.row().rule == Rule::Rounding && !dtype::is_inexact(dtype) => Ok(self.clone()),
            _ => Self::apply(Function::Table(operation), operation.gives(dtype), &[&self.astype(dtype)?]),
        }
    }

    /// At least one operand is an array.
    pub fn binary(operation: ElementwiseOp, left: &Operand, right: &Operand) -> Result<Rc<Self>> {
        let session = &left.array().or(right.array()).expect("an operand is an array").session;
        let dtype = working_type(session, operation, &[left, right])?;
        match operation {
            Add if dtype == Bool => Self::binary(BitwiseOr, left, right),
            NextAfter if dtype::is_short_float(dtype) => left
                .typed(session, dtype)?
                .binary_op(if dtype == Half { NextHalf } else { NextBFloat }, &right.typed(session, dtype)?),
            // By a real number each part goes alone.
            Multiply | Divide
                if dtype::is_complex(dtype) && !right.array().is_some_and(|right| dtype::is_complex(right.dtype)) =>
            {
                let real = right.typed(session, dtype::part_of(dtype))?;
                left.typed(session, dtype)?.by_parts(|part| part.binary_op(operation, &real))
            }
            Power => left.typed(session, dtype)?.power(right),
            _ if operation.row().rule == Rule::Test => compare(session, operation, [left, right]),
            _ => left.typed(session, dtype)?.binary_op(operation, &right.typed(session, dtype)?),
        }
    }

    /// `then` where this array is true, and `otherwise` elsewhere.
    pub fn choose(self: &Rc<Self>, then: &Operand, otherwise: &Operand) -> Result<Rc<Self>> {
        let common = Operand::common_type(&self.session, &[then, otherwise]);
        self.astype(Bool)?.select(&then.typed(&self.session, common)?, &otherwise.typed(&self.session, common)?)
    }

    pub fn clip(self: &Rc<Self>, least: Option<Operand>, most: Option<Operand>) -> Result<Rc<Self>> {
        let own = Operand::Array(self.clone());
        let operands: Vec<_> = [Some(&own), least.as_ref(), most.as_ref()].into_iter().flatten().collect();
        let common = Operand::common_type(&self.session, &operands);
        [(Maximum, least), (Minimum, most)].into_iter().try_fold(self.astype(common)?, |array, (extreme, bound)| {
            match bound {
                // An integer beyond the type's range on its own side bounds nothing.
                Some(bound @ Operand::Number(Number::Int(int)))
                    if bound.compared_as(common) != common && (int < 0) == (extreme == Maximum) =>
                {
                    Ok(array)
                }
                Some(bound) => array.binary_op(extreme, &bound.typed(&self.session, common)?),
                None => Ok(array),
            }
        })
    }
}
