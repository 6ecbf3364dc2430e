//! Activation functions and the softmax.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, Composite, shape};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};
use std::rc::Rc;

/// The activations that multiply a value by a gate between 0 and 1.
#[derive(Clone, Copy)]
pub enum Activation {
    Silu,
    Gelu,
    /// The approximation of GELU by a hyperbolic tangent.
    TanhGelu,
}

impl Activation {
    fn gate(self, x: &Rc<Array>) -> Result<Rc<Array>> {
        match self {
            Self::Silu => x.unary_op(Sigmoid),
            Self::Gelu => {
                let erf = x.scalar_op(Multiply, Float(FRAC_1_SQRT_2))?.unary_op(Erf)?;
                erf.scalar_op(Multiply, Float(0.5))?.scalar_op(Add, Float(0.5))
            }
            Self::TanhGelu => {
                // (1 + tanh(u)) / 2 is the sigmoid of 2u, and u is sqrt(2 / π) (x + 0.044715 x³).
                let slope = 2.0 * FRAC_2_PI.sqrt();
                let quadratic = x.times(x)?.scalar_op(Multiply, Float(0.044715 * slope))?;
                let factor = quadratic.scalar_op(Add, Float(slope))?;
                x.times(&factor)?.unary_op(Sigmoid)
            }
        }
    }
}

impl Array {
    pub fn relu(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.check_real("relu()")?;
        Self::composite(Composite::Relu, &[self], || self.scalar_op(Maximum, Int(0)))
    }

    pub fn activated(self: &Rc<Self>, activation: Activation) -> Result<Rc<Self>> {
        let (result, x) = self.layer_input("an activation", None)?;
        x.times(&activation.gate(&x)?)?.astype(result)
    }

    /// The softmax along an axis, or its logarithm.
    pub fn softmax(self: &Rc<Self>, axis: i64, is_logarithm: bool) -> Result<Rc<Self>> {
        let (result, x) = self.layer_input("a softmax", None)?;
        shape::axis("axis", axis, self.shape.len().max(1))?;
        if self.size() == 0 {
            return x.astype(result);
        }
        let composite = Composite::Softmax { axis, is_logarithm };
        Self::composite(composite, &[&x], || x.softmax_of_floats(axis, is_logarithm))?.astype(result)
    }

    fn softmax_of_floats(self: &Rc<Self>, axis: i64, is_logarithm: bool) -> Result<Rc<Self>> {
        let axes = [axis];
        let options = ReduceOptions::along(&axes).keepdims();
        let shifted = self.minus(&self.max(options)?)?;
        let exponentials = shifted.unary_op(Exp)?;
        if !is_logarithm {
            return exponentials.divided_by(&exponentials.sum(options)?);
        }
        // The largest term is 1. It is kept out of the sum, so that a small rest keeps its digits.
        let is_largest = shifted.scalar_op(Equal, Int(0))?;
        let ties = is_largest.astype(self.dtype)?.sum(options)?.scalar_op(Subtract, Int(1))?;
        let rest = is_largest.select(&self.scalar(Int(0))?, &exponentials)?.sum(options)?;
        shifted.minus(&rest.plus(&ties)?.unary_op(Log1p)?)
    }
}
