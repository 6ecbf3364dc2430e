//! Discrete Fourier transforms, as `numpy.fft` defines them.

mod butterfly;
mod plan;

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::{CreateOptions, Margin};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// The direction that divides by the length; or both by its root.
#[derive(Clone, Copy, PartialEq)]
pub enum Norm {
    Backward,
    Ortho,
    Forward,
}

/// Which side of a transform is real, so that the other has only half of its values.
#[derive(Clone, Copy, PartialEq)]
pub enum RealSide {
    Neither,
    Input,
    Output,
}

#[derive(Clone, Copy)]
pub struct Transform {
    pub is_inverse: bool,
    pub real: RealSide,
    pub norm: Norm,
}

impl Array {
    /// Along one axis, which is first cut or padded to a transform's length.
    pub fn fft(self: &Rc<Self>, how: Transform, length: Option<usize>, axis: i64) -> Result<Rc<Self>> {
        let (axis, real) = (self.axis(axis)?, dtype::part_of(dtype::complex(self.statistic_type())));
        let own = self.shape[axis];
        let length = length.unwrap_or(if how.real == RealSide::Output { 2 * own.saturating_sub(1) } else { own });
        if length == 0 {
            return Err(Error::value("", "a transform must have a length of 1 or more"));
        } else if how.real == RealSide::Input && dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a transform of real values", self.dtype, "; use real()"));
        }
        let (creation, half) = (CreateOptions { session: self.session.clone(), dtype: Some(real) }, length / 2 + 1);
        creation
            .check_fits(&self.resized(axis, length))
            .map_err(|error| error.map_invalid(|invalid| invalid.of("transform")))?;
        let (read, keep) = match how.real {
            RealSide::Neither => (length, length),
            RealSide::Input => (length, half),
            RealSide::Output => (half, length),
        };
        let mut margins = vec![[0; 2]; self.shape.len()];
        margins[axis][1] = read.saturating_sub(own);
        let values = self.by_parts(|part| part.astype(real))?.sliced(axis, 0..own.min(read))?;
        let mut values = values.pad(&margins, Margin::Constant(Int(0)))?;
        if how.real == RealSide::Output {
            let rest = values.sliced(axis, 1..length + 1 - half)?.flip(Some(&[axis as i64]))?.conj()?;
            values = Self::concat(&[values, rest], axis as i64)?;
        }
        let scale = match how.norm {
            Norm::Ortho => (length as f64).sqrt().recip(),
            norm if (norm == Norm::Backward) == how.is_inverse => (length as f64).recip(),
            _ => 1.0,
        };
        let results = match (how.is_inverse, dtype::is_complex(values.dtype)) {
            _ if values.size() == 0 => {
                Self::constant(&self.session, dtype::complex(real), &self.resized(axis, keep), Int(0))?
            }
            (false, _) => values.transformed(axis, keep, scale)?,
            (true, true) => values.mirrored()?.transformed(axis, keep, scale)?.mirrored()?,
            (true, false) => values.transformed(axis, keep, scale)?.conj()?,
        };
        if how.real == RealSide::Output { results.part(0) } else { Ok(results) }
    }

    /// The real side is the last of the axes. A length of -1 is the axis's own.
    pub fn fftn(self: &Rc<Self>, how: Transform, lengths: Option<&[i64]>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let last: Vec<i64> = (-(lengths.map_or(self.shape.len(), <[_]>::len) as i64)..0).collect();
        let axes = axes.unwrap_or(&last);
        axes.iter().try_for_each(|axis| shape::axis("axes", *axis, self.shape.len()).map(drop))?;
        if let Some(given) =
            lengths.filter(|given| given.len() != axes.len() || given.iter().any(|length| *length < -1))
        {
            return Err(Error::value(
                "s",
                format!("must hold a length for each of {} axes, {} given", axes.len(), describe(given)),
            ));
        } else if axes.is_empty() && how.real != RealSide::Neither {
            return Err(Error::value("axes", "must name an axis"));
        }
        let mut order: Vec<_> = (0..axes.len()).collect();
        if how.real != RealSide::Output {
            order.reverse();
        }
        order.into_iter().try_fold(self.clone(), |array, at| {
            let real = if at + 1 == axes.len() { how.real } else { RealSide::Neither };
            let own = self.shape[self.axis(axes[at])?];
            array.fft(Transform { real, ..how }, lengths.map(|all| usize::try_from(all[at]).unwrap_or(own)), axes[at])
        })
    }

    /// Moves frequency 0 to the middle, or back.
    pub fn shift_frequencies(self: &Rc<Self>, axes: Option<&[i64]>, is_inverse: bool) -> Result<Rc<Self>> {
        self.axes("axes", axes)?.into_iter().try_fold(self.clone(), |array, axis| {
            array.roll(&[(self.shape[axis] / 2) as i64 * if is_inverse { -1 } else { 1 }], Some(&[axis as i64]))
        })
    }
}

impl CreateOptions {
    /// Those of a transform of `length` samples that are `spacing` apart, or only those that a real one keeps.
    pub fn frequencies(&self, length: usize, spacing: f64, is_half: bool) -> Result<Rc<Array>> {
        let dtype = self.check(&[length], Scalar::Double)?;
        if length == 0 {
            return Err(Error::value("n", "must be greater than 0"));
        } else if !dtype::is_float(dtype) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(dtype))));
        }
        let steps = Array::iota(&self.session, &[if is_half { length / 2 + 1 } else { length }], &[1]);
        let is_positive = steps.scalar_op(Less, Int(if is_half { length + 1 } else { length.div_ceil(2) } as i64))?;
        let steps = is_positive.select(&steps, &steps.scalar_op(Subtract, Int(length as i64))?)?;
        steps.astype(steps.widest_float())?.scalar_op(Multiply, Float((length as f64 * spacing).recip()))?.astype(dtype)
    }
}
