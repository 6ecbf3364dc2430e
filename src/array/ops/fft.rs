//! Discrete Fourier transforms, as `numpy.fft` defines them. All of them come down to the forward complex one.

use super::create::CreateOptions;
use crate::array::ir::ElementwiseOp::{Less, Multiply, Subtract};
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, ArrayType, Primitive, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// The direction that divides by the length. With `Ortho`, both divide by its root.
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

impl Transform {
    /// The factor of the results of a transform of this length.
    fn scale(&self, length: usize) -> f64 {
        match (self.norm, self.is_inverse) {
            (Norm::Ortho, _) => (length as f64).sqrt().recip(),
            (Norm::Backward, true) | (Norm::Forward, false) => (length as f64).recip(),
            _ => 1.0,
        }
    }
}

impl Array {
    /// Transforms along one axis, which is first cut or padded to suit the transform's length.
    pub fn fft(self: &Rc<Self>, transform: Transform, length: Option<usize>, axis: i64) -> Result<Rc<Self>> {
        let axis = self.axis(axis)?;
        let has_real_output = transform.real == RealSide::Output;
        let given_length = self.shape[axis];
        let length = length.unwrap_or(if has_real_output { 2 * given_length.saturating_sub(1) } else { given_length });
        if length == 0 {
            return Err(Error::value("", "a transform must have a length of 1 or more"));
        }
        if transform.real == RealSide::Input && dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a transform of real values", self.dtype, "; use real()"));
        }
        let real_type = dtype::part_of(dtype::complex(self.statistic_type()));
        let fits = self.create_options(real_type).check_fits(&self.resized(axis, length));
        fits.map_err(|error| error.map_invalid(|invalid| invalid.of("transform")))?;

        // The spectrum of real values is symmetric, and only this much of it is given or kept.
        let half = length / 2 + 1;
        let input_length = if has_real_output { half } else { length };
        let output_length = if transform.real == RealSide::Input { half } else { length };
        let mut values = self.by_parts(|part| part.astype(real_type))?;
        values = values.sliced(axis, 0..given_length.min(input_length))?;
        values = values.pad_with_zeros(axis, [0, input_length.saturating_sub(given_length)])?;
        if has_real_output {
            let other_half = values.sliced(axis, 1..length + 1 - half)?.flip(Some(&[axis as i64]))?.conj()?;
            values = Self::concat(&[values, other_half], axis as i64)?;
        }

        let scale = transform.scale(length);
        let result = if !transform.is_inverse {
            values.forward_fft(axis, output_length, scale)?
        } else if dtype::is_complex(values.dtype) {
            values.with_parts_swapped()?.forward_fft(axis, output_length, scale)?.with_parts_swapped()?
        } else {
            values.forward_fft(axis, output_length, scale)?.conj()?
        };
        if has_real_output { result.part(0) } else { Ok(result) }
    }

    /// Transforms along several axes, of which the last is the real side's. A length of -1 is the axis's own.
    pub fn fftn(
        self: &Rc<Self>,
        transform: Transform,
        lengths: Option<&[i64]>,
        axes: Option<&[i64]>,
    ) -> Result<Rc<Self>> {
        let default_count = lengths.map_or(self.shape.len(), |lengths| lengths.len());
        let last_axes: Vec<i64> = (-(default_count as i64)..0).collect();
        let axes = axes.unwrap_or(&last_axes);
        for axis in axes {
            shape::axis("axes", *axis, self.shape.len())?;
        }
        if let Some(lengths) = lengths
            && (lengths.len() != axes.len() || lengths.iter().any(|length| *length < -1))
        {
            let message = format!("must hold a length for each of {} axes, {} given", axes.len(), describe(lengths));
            return Err(Error::value("s", message));
        }
        if axes.is_empty() && transform.real != RealSide::Neither {
            return Err(Error::value("axes", "must name an axis"));
        }
        // Real values are transformed first, or are made last.
        let mut order: Vec<usize> = (0..axes.len()).collect();
        if transform.real != RealSide::Output {
            order.reverse();
        }
        let mut result = self.clone();
        for place in order {
            let real = if place + 1 == axes.len() { transform.real } else { RealSide::Neither };
            let given_length = self.shape[self.axis(axes[place])?];
            let length = lengths.map(|lengths| usize::try_from(lengths[place]).unwrap_or(given_length));
            result = result.fft(Transform { real, ..transform }, length, axes[place])?;
        }
        Ok(result)
    }

    /// Moves frequency 0 to the middle, or back.
    pub fn shift_frequencies(self: &Rc<Self>, axes: Option<&[i64]>, is_inverse: bool) -> Result<Rc<Self>> {
        let mut shifted = self.clone();
        for axis in self.axes("axes", axes)? {
            let half = (self.shape[axis] / 2) as i64;
            let shift = if is_inverse { -half } else { half };
            shifted = shifted.roll(&[shift], Some(&[axis as i64]))?;
        }
        Ok(shifted)
    }

    /// Exchanges the real and the imaginary parts. Done before and after a transform, that makes it the inverse one.
    pub(in crate::array) fn with_parts_swapped(self: &Rc<Self>) -> Result<Rc<Self>> {
        Ok(Self::complex_of([self.part(1)?, self.part(0)?]))
    }

    /// The first `keep` values of the forward transform along an axis, times `scale`.
    fn forward_fft(self: &Rc<Self>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Self>> {
        let complex = dtype::complex(self.dtype);
        if self.shape[axis] == 1 {
            return self.astype(complex)?.by_parts(|part| part.scalar_op(Multiply, Float(scale)));
        }
        Self::call_one(Primitive::Fft { axis, scale }, &[self], ArrayType::new(complex, &self.resized(axis, keep)))
    }
}

impl CreateOptions {
    /// The frequencies of a transform of `length` samples that are `spacing` apart. With `is_half`, only those that a
    /// transform of real values keeps.
    pub fn frequencies(&self, length: usize, spacing: f64, is_half: bool) -> Result<Rc<Array>> {
        let dtype = self.check(&[length], Scalar::Double)?;
        if length == 0 {
            return Err(Error::value("n", "must be greater than 0"));
        }
        if !dtype::is_float(dtype) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(dtype))));
        }
        let count = if is_half { length / 2 + 1 } else { length };
        let first_negative = if is_half { length + 1 } else { length.div_ceil(2) };
        let positions = self.flat_positions(&[count]);
        let is_positive = positions.scalar_op(Less, Int(first_negative as i64))?;
        let cycles = is_positive.select(&positions, &positions.scalar_op(Subtract, Int(length as i64))?)?;
        let duration = length as f64 * spacing;
        cycles.astype(Scalar::Double)?.scalar_op(Multiply, Float(duration.recip()))?.astype(dtype)
    }
}
