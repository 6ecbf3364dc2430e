//! The parts of linear algebra that are plain arithmetic.

use crate::array::ir::shape::describe;
use crate::array::ir::{Array, ReduceOp, dtype};
use crate::array::ops::{CreateOptions, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use host_linalg::Vectors;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum MatrixNorm {
    Frobenius,
    /// A reduction of the singular values.
    Singular(ReduceOp),
    /// The extreme among the sums of magnitudes along an axis.
    Sums(i64, ReduceOp),
}

impl Array {
    pub fn matrix_norm(self: &Rc<Self>, norm: MatrixNorm, keepdims: bool) -> Result<Rc<Self>> {
        self.matrix_size()?;
        let of_last = |values: Rc<Self>, reduction| {
            let is_empty = values.shape.last() == Some(&0);
            match reduction {
                ReduceOp::Min => values.min(ReduceOptions::along(&[-1])),
                ReduceOp::Max if !is_empty => values.max(ReduceOptions::along(&[-1])),
                _ => values.sum(ReduceOptions::along(&[-1])),
            }
        };
        let norms = match norm {
            MatrixNorm::Frobenius => self.vector_norm(Some(&[-2, -1]), false, 2.0)?,
            MatrixNorm::Singular(reduction) => of_last(self.svd(Vectors::None)?.remove(0), reduction)?,
            MatrixNorm::Sums(axis, reduction) => of_last(self.vector_norm(Some(&[axis]), false, 1.0)?, reduction)?,
        };
        if keepdims { norms.expand_dims(&[-2, -1]) } else { Ok(norms) }
    }

    pub fn matrix_power(self: &Rc<Self>, exponent: i64) -> Result<Rc<Self>> {
        let n = self.square_size()?;
        let dtype = if dtype::is_short_integer(self.dtype) { Scalar::Long } else { self.dtype };
        let mut square = if exponent < 0 { self.inverse()? } else { self.astype(dtype)? };
        let mut power: Option<Rc<Self>> = None;
        let mut bits = exponent.unsigned_abs();
        while bits > 0 {
            square.evaluate()?;
            if bits & 1 == 1 {
                power =
                    Some(power.map_or(Ok(square.clone()), |power| power.evaluate().and_then(|()| power.by(&square)))?);
            }
            (square, bits) = (square.by(&square)?, bits >> 1);
        }
        power.map_or_else(
            || {
                CreateOptions { session: self.session.clone(), dtype: Some(dtype) }
                    .eye(n, n, 0)?
                    .broadcast_to(&self.shape)
            },
            Ok,
        )
    }

    pub fn trace(self: &Rc<Self>, offset: i64, dtype: Option<Scalar>) -> Result<Rc<Self>> {
        self.diagonal(offset)?.sum(ReduceOptions { axes: Some(&[-1]), dtype, ..ReduceOptions::ALL_AXES })
    }

    pub fn outer(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        if let Some(array) = [self, other].into_iter().find(|array| array.shape.len() != 1) {
            return Err(Error::value(
                "",
                format!("both arrays must have one axis, but a shape is {}", describe(&array.shape)),
            ));
        }
        let dtype = self.product_type(other, 1);
        self.with_axis(1)?.astype(dtype)?.times(&other.astype(dtype)?)
    }

    pub fn cross(self: &Rc<Self>, other: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let common = self.product_type(other, 2);
        let coordinates = |array: &Rc<Self>| match array.shape[array.axis(axis)?] {
            _ if common == Scalar::Bool => Err(dtype::unsupported("cross()", common, "")),
            3 => array.astype(common)?.unstack(axis),
            length => Err(Error::value("", format!("the vectors must have 3 coordinates, but have {length}"))),
        };
        let (a, b) = (coordinates(self)?, coordinates(other)?);
        let coordinate = |[i, j]: [usize; 2]| a[i].times(&b[j])?.minus(&a[j].times(&b[i])?);
        Self::stack(&[[1, 2], [2, 0], [0, 1]].into_iter().map(coordinate).collect::<Result<Vec<_>>>()?, axis)
    }
}
