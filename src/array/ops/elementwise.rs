//! Element-wise functions: the types that they take and give, and the ops that they become.

use super::comparison::compare;
use super::operand::Operand;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::dtype::{self, unsupported};
use crate::array::ir::{Array, Composite, Rule, shape};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

impl Array {
    /// A function of one value, with NumPy's rules for types.
    pub fn unary(self: &Rc<Self>, op: ElementwiseOp) -> Result<Rc<Self>> {
        let dtype = working_type(op, &[&Operand::Array(self.clone())])?;
        if op == BitwiseNot && dtype == Bool {
            return self.unary(LogicalNot);
        }
        if op.row().rule == Rule::Rounding && !dtype::is_inexact(dtype) {
            return Ok(self.clone());
        }
        self.astype(dtype)?.unary_op(op)
    }

    /// A function of two values, with NumPy's rules for types. At least one operand is an array.
    pub fn binary(op: ElementwiseOp, left: &Operand, right: &Operand) -> Result<Rc<Self>> {
        let session = &left.array().or(right.array()).expect("an operand is an array").session;
        let dtype = working_type(op, &[left, right])?;
        if op == Add && dtype == Bool {
            return Self::binary(BitwiseOr, left, right);
        }
        if op.is_test() {
            return compare(session, op, [left, right]);
        }
        let a = left.typed(session, dtype)?;
        let is_right_real = right.array().is_none_or(|right| !dtype::is_complex(right.dtype));
        match op {
            Power => a.power(right),
            // A real number scales each part of a complex one by itself.
            Multiply | Divide if dtype::is_complex(dtype) && is_right_real => {
                let b = right.typed(session, dtype::part_of(dtype))?;
                a.by_parts(|part| part.binary_op(op, &b))
            }
            NextAfter if dtype == Half => a.binary_op(NextHalf, &right.typed(session, dtype)?),
            NextAfter if dtype == BFloat => a.binary_op(NextBFloat, &right.typed(session, dtype)?),
            _ => a.binary_op(op, &right.typed(session, dtype)?),
        }
    }

    /// Takes `then` where this array is true, and `otherwise` elsewhere.
    pub fn choose(self: &Rc<Self>, then: &Operand, otherwise: &Operand) -> Result<Rc<Self>> {
        let common = Operand::common_type(&[then, otherwise]);
        let then = then.typed(&self.session, common)?;
        let otherwise = otherwise.typed(&self.session, common)?;
        self.astype(Bool)?.select(&then, &otherwise)
    }

    pub fn clip(self: &Rc<Self>, least: Option<Operand>, most: Option<Operand>) -> Result<Rc<Self>> {
        let values = Operand::Array(self.clone());
        let mut operands = vec![&values];
        operands.extend(&least);
        operands.extend(&most);
        let common = Operand::common_type(&operands);

        if dtype::is_float(common)
            && operands.iter().filter_map(|operand| operand.array()).any(|array| array.is_traced())
        {
            let bound =
                |given: Option<Operand>, default: f64| given.unwrap_or(default.into()).typed(&self.session, common);
            let operands = [&self.astype(common)?, &bound(least, f64::NEG_INFINITY)?, &bound(most, f64::INFINITY)?];
            return Self::composite(Composite::Clip, &operands, || {
                operands[0].maximum(operands[1])?.minimum(operands[2])
            });
        }
        // An integer beyond the type's range on its own side bounds nothing.
        let mut clipped = self.astype(common)?;
        if let Some(least) = least {
            let is_below_range =
                matches!(least, Operand::Number(Number::Int(..0))) && least.compared_as(common) != common;
            if !is_below_range {
                clipped = clipped.binary_op(Maximum, &least.typed(&self.session, common)?)?;
            }
        }
        if let Some(most) = most {
            let is_above_range =
                matches!(most, Operand::Number(Number::Int(0..))) && most.compared_as(common) != common;
            if !is_above_range {
                clipped = clipped.binary_op(Minimum, &most.typed(&self.session, common)?)?;
            }
        }
        Ok(clipped)
    }

    /// The array of `re + im × i`.
    pub fn complex(re: &Operand, im: &Operand, session: &Rc<Session>) -> Result<Rc<Self>> {
        let common = Operand::float_type(&[re, im]);
        if dtype::is_complex(common) {
            return Err(unsupported("complex()", common, "; its parts must be real"));
        }
        let part_type = dtype::part_of(dtype::complex(common));
        let re = re.typed(session, part_type)?;
        let im = im.typed(session, part_type)?;
        re.check_same_context(&im)?;
        let shape = shape::broadcast(&re.shape, &im.shape)?;
        Ok(Self::complex_of([re.broadcast_to(&shape)?, im.broadcast_to(&shape)?]))
    }

    /// Keeps the upper or the lower triangle from diagonal `k` on, which counts upwards, and puts zeros elsewhere.
    pub fn triangle(self: &Rc<Self>, k: i64, is_upper: bool) -> Result<Rc<Self>> {
        let diagonal_numbers = Self::iota(&self.session, &self.matrix_size()?, &[-1, 1]);
        let relation = if is_upper { GreaterOrEqual } else { LessOrEqual };
        let is_kept = diagonal_numbers.scalar_op(relation, Number::Int(k))?;
        is_kept.select(self, &self.scalar(Number::Int(0))?)
    }
}

/// The type that an op works in, by the rule in its row of the table.
fn working_type(op: ElementwiseOp, operands: &[&Operand]) -> Result<Scalar> {
    let common = Operand::common_type(operands);
    let is_empty_list = |operand: &&Operand| operand.array().is_some_and(|array| array.is_empty_list());
    match op.row().rule {
        Rule::Signed(what, advice) if common == Bool => Err(unsupported(what, Bool, advice)),
        // An empty list loads as floats, though it may be a mask of no rows.
        Rule::Bitwise if operands.iter().any(is_empty_list) => Ok(Bool),
        Rule::Bitwise | Rule::Shift if dtype::is_inexact(common) => Err(unsupported("a bitwise operation", common, "")),
        Rule::Counted | Rule::Shift if common == Bool => Ok(Char),
        Rule::Floating => Ok(Operand::float_type(operands)),
        Rule::Logical => Ok(Bool),
        _ => Ok(common),
    }
}
