//! Determinants, from the pivots of Gaussian elimination.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, ArrayType, Composite, Primitive, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Number::Int;
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    pub fn determinant(self: &Rc<Self>) -> Result<Rc<Self>> {
        Self::composite(Composite::Determinant, &[self], || self.product_of_pivots())
    }

    fn product_of_pivots(self: &Rc<Self>) -> Result<Rc<Self>> {
        let pivots = self.pivots()?;
        let product = pivots.prod(ReduceOptions::along(&[-1]))?;
        // Part of the product may have left the type's range, though all of it does not. The logarithms cannot.
        let [sign, logarithm] = sign_and_logarithm(&pivots)?;
        let magnitude = logarithm.unary_op(Exp)?;
        let from_logarithm = sign.by_parts(|part| without_negative_zero(&part.times(&magnitude)?))?;
        let is_in_range = product.unary_op(IsFinite)?.binary_op(LogicalAnd, &product.astype(Scalar::Bool)?)?;
        is_in_range.select(&product, &from_logarithm)?.astype(self.statistic_type())
    }

    /// The determinant's sign, and the logarithm of its magnitude.
    pub fn log_determinant(self: &Rc<Self>) -> Result<[Rc<Self>; 2]> {
        if dtype::is_complex(self.dtype) {
            self.refuse_gradient("slogdet() of complex values")?;
        }
        let [sign, logarithm] = sign_and_logarithm(&self.stop_gradient()?.pivots()?)?;
        let dtype = self.statistic_type();
        let logarithm =
            Self::composite(Composite::LogDeterminant, &[self], || logarithm.astype(dtype::part_of(dtype)))?;
        Ok([without_negative_zero(&sign)?.astype(dtype)?, logarithm])
    }

    fn pivots(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.square_size()?;
        let stack = self.stacked()?;
        let result = ArrayType::new(stack.factorization_type(), &stack.shape[..2]);
        let pivots = Self::call_one(Primitive::Pivots, &[&stack], result)?;
        stack.run_if_on_host(&pivots)?;
        pivots.unstacked(self.batch())
    }
}

/// The sign of the product along the last axis, and the logarithm of its magnitude.
fn sign_and_logarithm(pivots: &Rc<Array>) -> Result<[Rc<Array>; 2]> {
    let last_axis = ReduceOptions::along(&[-1]);
    let sign = pivots.unary_op(Sign)?.prod(last_axis)?;
    let logarithm = pivots.unary(Absolute)?.unary_op(Log)?.sum(last_axis)?;
    Ok([sign, logarithm])
}

fn without_negative_zero(values: &Rc<Array>) -> Result<Rc<Array>> {
    values.scalar_op(Add, Int(0))
}
