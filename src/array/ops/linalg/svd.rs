//! The singular value decomposition, and the rank and the pseudo-inverse that follow from it.

use crate::array::ir::ElementwiseOp::{Greater, Reciprocal};
use crate::array::ir::dtype::{self, FloatLimits};
use crate::array::ir::{Array, ArrayType, Primitive, Vectors};
use crate::array::ops::{Operand, ReduceOptions};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// U, the singular values and the adjoint of V; or without vectors, the values alone.
    pub fn svd(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        self.finish_factors(&self.stacked()?.stacked_svd(vectors)?)
    }

    pub fn rank(self: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let values = self.stacked()?.stacked_svd(Vectors::None)?[0].unstacked(self.batch())?;
        is_significant(&values, &self.rank_tolerance(tolerance)?)?.sum(ReduceOptions::along(&[-1]))
    }

    pub fn pseudo_inverse(self: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let [scaled_v, u_adjoint] = self.pseudo_inverse_factors(&self.rank_tolerance(tolerance)?)?;
        scaled_v.matmul_plain(&u_adjoint)?.astype(self.statistic_type())
    }

    /// `svd()` for a stack, in the factorization's type.
    fn stacked_svd(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        let [count, rows, columns] = self.dims();
        if rows < columns {
            // The adjoint has the same singular values, with U and V exchanged.
            return match &self.adjoint()?.stacked_svd(vectors)?[..] {
                [u, values, v_adjoint] => Ok(vec![v_adjoint.adjoint()?, values.clone(), u.adjoint()?]),
                values => Ok(values.to_vec()),
            };
        }
        self.check_room_for(vectors)?;
        let dtype = self.factorization_type();
        let primitive = Primitive::Svd { vectors };
        let value_type = ArrayType::new(dtype::part_of(dtype), &[count, columns]);
        if vectors == Vectors::None {
            let values = Self::call_one(primitive, &[self], value_type)?;
            // The primitive can fail for the values in the matrices.
            values.evaluate()?;
            return Ok(vec![values]);
        }
        let u_shape = [count, rows, vectors.count(rows, columns)];
        let v_shape = [count, columns, columns];
        if self.size() == 0 {
            let values = Self::constant(&self.session, value_type.dtype, &value_type.shape, Int(0))?;
            return Ok(vec![self.identities(dtype, u_shape)?, values, self.identities(dtype, v_shape)?]);
        }
        let results = [ArrayType::new(dtype, &u_shape), value_type, ArrayType::new(dtype, &v_shape)];
        let [u, values, v_adjoint] = Self::call(primitive, &[self], results)?;
        values.evaluate()?;
        Ok(vec![u, values, v_adjoint])
    }

    /// The share of the largest singular value at or below which another counts as 0. Every function takes this one.
    pub(super) fn rank_tolerance(&self, given: Option<&Operand>) -> Result<Operand> {
        let [rows, columns] = self.matrix_size()?;
        if let Some(given) = given {
            return Ok(given.clone());
        }
        let epsilon = epsilon(dtype::computed_as(self.statistic_type()));
        // This alone, as NumPy has it, would leave little of a tall matrix of floats.
        let by_length = rows.max(columns) as f64 * epsilon;
        Ok(Operand::Number(Float(by_length.min(epsilon.sqrt()))))
    }

    /// The two matrices whose matmul is the pseudo-inverse: V over the singular values, and the adjoint of U.
    pub(super) fn pseudo_inverse_factors(self: &Rc<Self>, tolerance: &Operand) -> Result<[Rc<Self>; 2]> {
        let factors = self.stacked()?.stacked_svd(Vectors::Reduced)?;
        let u = factors[0].unstacked(self.batch())?;
        let values = factors[1].unstacked(self.batch())?;
        let v = factors[2].unstacked(self.batch())?.adjoint()?;
        let reciprocals =
            is_significant(&values, tolerance)?.select(&values.unary_op(Reciprocal)?, &values.scalar(Int(0))?)?;
        let scaled_v = v.by_parts(|part| part.times(&reciprocals.expand_dims(&[-2])?))?;
        Ok([scaled_v, u.adjoint()?])
    }
}

/// Which of the singular values count. They fall along the last axis.
fn is_significant(values: &Rc<Array>, tolerance: &Operand) -> Result<Rc<Array>> {
    let last_axis = values.shape.len() - 1;
    let largest = values.sliced(last_axis, 0..values.shape[last_axis].min(1))?;
    let tolerance = tolerance.typed(&values.session, values.dtype)?.expand_dims(&[-1])?;
    values.binary_op(Greater, &largest.times(&tolerance)?)
}

pub(super) fn epsilon(dtype: Scalar) -> f64 {
    FloatLimits::of(dtype).map_or(0.0, |limits| limits.epsilon)
}
