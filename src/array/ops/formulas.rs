//! The element-wise functions as methods, so that a formula reads from left to right: `x.mul(2.0)?.add(&bias)?`.
//!
//! They check and promote as a script's calls do. An operand is an array or a number.

use super::operand::Operand;
use crate::array::ir::{Array, ElementwiseOp, dtype};
use crate::cl::Result;
use std::rc::Rc;

macro_rules! methods {
    (unary { $($unary:ident: $unary_op:ident,)* } binary { $($binary:ident: $binary_op:ident,)* }) => {
        impl Array {
            $(pub fn $unary(self: &Rc<Self>) -> Result<Rc<Self>> {
                self.unary(ElementwiseOp::$unary_op)
            })*

            $(pub fn $binary(self: &Rc<Self>, other: impl Into<Operand>) -> Result<Rc<Self>> {
                self.combined(ElementwiseOp::$binary_op, other.into())
            })*
        }
    };
}

methods! {
    unary {
        neg: Negative,
        abs: Absolute,
        square: Square,
        sqrt: Sqrt,
        reciprocal: Reciprocal,
        exp: Exp,
        log: Log,
        tanh: Tanh,
        sigmoid: Sigmoid,
    }
    binary {
        add: Add,
        sub: Subtract,
        mul: Multiply,
        div: Divide,
        pow: Power,
        minimum: Minimum,
        maximum: Maximum,
        equal: Equal,
        not_equal: NotEqual,
        less: Less,
        at_most: LessOrEqual,
        greater: Greater,
        at_least: GreaterOrEqual,
        and: LogicalAnd,
    }
}

impl Array {
    /// Any function of two values, of which this array has the first.
    pub fn combined(self: &Rc<Self>, op: ElementwiseOp, other: Operand) -> Result<Rc<Self>> {
        Self::binary(op, &self.into(), &other)
    }

    /// Turns short floats into floats.
    pub fn widened(self: &Rc<Self>) -> Result<Rc<Self>> {
        if dtype::is_short_float(self.dtype) { self.astype(dtype::computed_as(self.dtype)) } else { Ok(self.clone()) }
    }

    /// Takes `then` where this array is true, and `otherwise` elsewhere.
    pub fn if_else(self: &Rc<Self>, then: impl Into<Operand>, otherwise: impl Into<Operand>) -> Result<Rc<Self>> {
        self.choose(&then.into(), &otherwise.into())
    }
}
