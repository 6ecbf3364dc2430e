//! Layer, root mean square, group and batch normalization.

use crate::array::ir::ElementwiseOp::{Add, Sqrt};
use crate::array::ir::{Array, Composite, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// The parameters of a norm: the weight and the bias that follow it, and what it adds to the variance.
pub struct Affine {
    pub weight: Option<Rc<Array>>,
    pub bias: Option<Rc<Array>>,
    /// By default, the distance from 1 to the next value of the type that the norm is computed in.
    pub eps: Option<f64>,
}

impl Affine {
    /// Checks `eps`, and that the weight and the bias have this shape.
    fn check(&self, shape: &[usize]) -> Result<()> {
        if let Some(eps) = self.eps
            && !(eps >= 0.0 && eps.is_finite())
        {
            return Err(Error::value("eps", format!("must be finite and not negative, {eps:?} given")));
        }
        if let Some(weight) = &self.weight {
            weight.check_shape("weight", shape)?;
        }
        if let Some(bias) = &self.bias {
            bias.check_shape("bias", shape)?;
        }
        Ok(())
    }

    /// Multiplies by the weight and adds the bias. They broadcast over as many `later_axes`.
    fn apply(&self, mut x: Rc<Array>, later_axes: usize) -> Result<Rc<Array>> {
        if let Some(weight) = &self.weight {
            x = x.times(&weight.with_trailing_axes(later_axes)?.astype(x.dtype)?)?;
        }
        if let Some(bias) = &self.bias {
            x = x.plus(&bias.with_trailing_axes(later_axes)?.astype(x.dtype)?)?;
        }
        Ok(x)
    }

    fn eps_for(&self, result: Scalar) -> Result<Number> {
        let working = dtype::computed_as(result);
        let limits = dtype::FloatLimits::of(working).ok_or_else(|| dtype::unsupported("a norm", working, ""))?;
        Ok(Float(self.eps.unwrap_or(limits.epsilon)))
    }
}

impl Array {
    /// Normalizes over as many of the last axes as the parameters have. Without `is_centred` the mean is not
    /// subtracted, which makes it the root mean square norm.
    pub fn layer_norm(self: &Rc<Self>, affine: &Affine, is_centred: bool) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let rank = self.shape.len();
        let parameter = affine.weight.as_ref().or(affine.bias.as_ref());
        let axis_count = parameter.map_or(1, |parameter| parameter.shape.len().clamp(1, rank));
        affine.check(&self.shape[rank - axis_count..])?;
        let (result, x) = self.layer_input("a norm", parameter)?;
        let standard = x.standardized(rank - axis_count, affine.eps_for(result)?, is_centred)?;
        affine.apply(standard, 0)?.astype(result)
    }

    /// Normalizes each group of channels, with all later axes. The channels lie along the second axis.
    pub fn group_norm(self: &Rc<Self>, groups: usize, affine: &Affine) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let channels = self.shape[1];
        if groups == 0 || !channels.is_multiple_of(groups) {
            return Err(Error::value("groups", format!("must divide the {channels} channels, {groups} given")));
        }
        affine.check(&[channels])?;
        let (result, x) = self.layer_input("a norm", affine.weight.as_ref().or(affine.bias.as_ref()))?;
        let grouped = x.reshape_to(&[&[self.shape[0], groups, channels / groups], &self.shape[2..]].concat())?;
        let standard = grouped.standardized(2, affine.eps_for(result)?, true)?.reshaped(&self.shape)?;
        affine.apply(standard, self.shape.len() - 2)?.astype(result)
    }

    /// Divides floats by their root mean square over the axes from `first_axis` on, after subtracting their mean if
    /// `is_centred`.
    pub fn standardized(self: &Rc<Self>, first_axis: usize, eps: Number, is_centred: bool) -> Result<Rc<Self>> {
        let axes: Vec<i64> = (first_axis as i64..self.shape.len() as i64).collect();
        let options = ReduceOptions::along(&axes).keepdims();
        Self::composite(Composite::Standardize { first_axis, eps, is_centred }, &[self], || {
            let x = if is_centred { self.minus(&self.mean(options)?)? } else { self.clone() };
            x.times(&x.inverse_root_mean_square(options, eps)?)
        })
    }

    /// Normalizes with the given statistics of each channel. The channels lie along the second axis.
    pub fn batch_norm(self: &Rc<Self>, mean: &Rc<Self>, variance: &Rc<Self>, affine: &Affine) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let channels = [self.shape[1]];
        mean.check_shape("mean", &channels)?;
        variance.check_shape("var", &channels)?;
        affine.check(&channels)?;

        let (result, x) = self.layer_input("a norm", Some(affine.weight.as_ref().unwrap_or(mean)))?;
        let per_channel = |list: &Rc<Self>| list.with_trailing_axes(self.shape.len() - 2)?.astype(x.dtype);
        let weight = match &affine.weight {
            Some(weight) => per_channel(weight)?,
            None => x.scalar(Int(1))?,
        };
        let deviation = per_channel(variance)?.scalar_op(Add, affine.eps_for(result)?)?.unary_op(Sqrt)?;
        let scale = weight.divided_by(&deviation)?;
        let mut normalized = x.minus(&per_channel(mean)?)?.times(&scale)?;
        if let Some(bias) = &affine.bias {
            normalized = normalized.plus(&per_channel(bias)?)?;
        }
        normalized.astype(result)
    }
}
