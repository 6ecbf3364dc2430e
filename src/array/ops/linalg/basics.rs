//! The parts of linear algebra that are plain arithmetic: norms, powers, traces, and products of vectors.

use crate::array::ir::shape::describe;
use crate::array::ir::{Array, ReduceOp, Vectors, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum MatrixNorm {
    Frobenius,
    /// The sum, the minimum or the maximum of the singular values.
    Singular(ReduceOp),
    /// The minimum or the maximum among the sums of magnitudes along an axis.
    Sums(i64, ReduceOp),
}

impl Array {
    pub fn matrix_norm(self: &Rc<Self>, norm: MatrixNorm, keepdims: bool) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let norms = match norm {
            MatrixNorm::Frobenius => self.vector_norm(Some(&[-2, -1]), false, 2.0)?,
            MatrixNorm::Singular(op) => reduce_magnitudes(&self.svd(Vectors::None)?[0], op)?,
            MatrixNorm::Sums(axis, op) => reduce_magnitudes(&self.vector_norm(Some(&[axis]), false, 1.0)?, op)?,
        };
        if keepdims { norms.expand_dims(&[-2, -1]) } else { Ok(norms) }
    }

    /// Raises square matrices to a power, by repeated squaring.
    pub fn matrix_power(self: &Rc<Self>, exponent: i64) -> Result<Rc<Self>> {
        let n = self.square_size()?;
        let dtype = if dtype::is_short_integer(self.dtype) { Scalar::Long } else { self.dtype };
        let mut square = if exponent < 0 { self.inverse()? } else { self.astype(dtype)? };
        let mut power: Option<Rc<Self>> = None;
        let mut bits = exponent.unsigned_abs();
        while bits > 0 {
            square.evaluate()?;
            if bits & 1 == 1 {
                power = Some(match power {
                    None => square.clone(),
                    Some(power) => {
                        power.evaluate()?;
                        power.matmul_plain(&square)?
                    }
                });
            }
            square = square.matmul_plain(&square)?;
            bits >>= 1;
        }
        match power {
            Some(power) => Ok(power),
            None => self.create_options(dtype).eye(n, n, 0)?.broadcast_to(&self.shape),
        }
    }

    pub fn trace(self: &Rc<Self>, offset: i64, dtype: Option<Scalar>) -> Result<Rc<Self>> {
        self.diagonal(offset)?.sum(ReduceOptions { dtype, ..ReduceOptions::along(&[-1]) })
    }

    pub fn outer(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        for vector in [self, other] {
            if vector.shape.len() != 1 {
                let message = format!("both arrays must have one axis, but a shape is {}", describe(&vector.shape));
                return Err(Error::value("", message));
            }
        }
        let dtype = self.dot_type(other, 1);
        self.with_axis(1)?.astype(dtype)?.times(&other.astype(dtype)?)
    }

    pub fn cross(self: &Rc<Self>, other: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let dtype = self.dot_type(other, 2);
        let a = coordinates(self, axis, dtype)?;
        let b = coordinates(other, axis, dtype)?;
        let mut result = Vec::new();
        for [i, j] in [[1, 2], [2, 0], [0, 1]] {
            result.push(a[i].times(&b[j])?.minus(&a[j].times(&b[i])?)?);
        }
        Self::stack(&result, axis)
    }
}

/// Reduces the last axis of values that are not negative.
fn reduce_magnitudes(values: &Rc<Array>, op: ReduceOp) -> Result<Rc<Array>> {
    let last_axis = ReduceOptions::along(&[-1]);
    match op {
        ReduceOp::Min => values.min(last_axis),
        ReduceOp::Max => values.max_or_zero(last_axis),
        _ => values.sum(last_axis),
    }
}

/// The three coordinates of the vectors along an axis, for a cross product of `dtype`.
fn coordinates(vectors: &Rc<Array>, axis: i64, dtype: Scalar) -> Result<Vec<Rc<Array>>> {
    let length = vectors.shape[vectors.axis(axis)?];
    if dtype == Scalar::Bool {
        return Err(dtype::unsupported("cross()", dtype, ""));
    }
    if length != 3 {
        return Err(Error::value("", format!("the vectors must have 3 coordinates, but have {length}")));
    }
    vectors.astype(dtype)?.unstack(axis)
}
