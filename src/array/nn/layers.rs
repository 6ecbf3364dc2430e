//! Linear layers, activations and norms. Short floats are computed as floats, and rounded once.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Activation {
    Silu,
    Gelu,
    TanhGelu,
}

/// What a norm does besides normalizing.
pub struct Affine {
    pub weight: Option<Rc<Array>>,
    pub bias: Option<Rc<Array>>,
    /// By default, the distance from 1 to the next value of the type that the norm is computed in.
    pub eps: Option<f64>,
}

impl Affine {
    fn parameters(&self) -> impl Iterator<Item = (&'static str, &Rc<Array>)> + Clone {
        [("weight", &self.weight), ("bias", &self.bias)]
            .into_iter()
            .filter_map(|(name, own)| Some((name, own.as_ref()?)))
    }

    fn eps_for(&self, working: Scalar) -> Result<Number> {
        let limits = dtype::FloatLimits::of(working).ok_or_else(|| dtype::unsupported("a norm", working, ""))?;
        Ok(Float(self.eps.unwrap_or(limits.epsilon)))
    }

    fn check(&self, shape: &[usize]) -> Result<()> {
        if let Some(eps) = self.eps.filter(|eps| !(*eps >= 0.0 && eps.is_finite())) {
            return Err(Error::value("eps", format!("must be finite and not negative, {eps:?} given")));
        }
        self.parameters().try_for_each(|(name, parameter)| parameter.check_shape(name, shape))
    }
}

impl Array {
    fn check_shape(&self, argument: &'static str, shape: &[usize]) -> Result<()> {
        if *self.shape == *shape {
            return Ok(());
        }
        Err(Error::value(argument, format!("must have the shape {}, {} given", describe(shape), describe(&self.shape))))
    }

    /// The type of a layer's result, and this array in the type to compute it in. `weight` decides, if it has floats.
    pub(super) fn widened(self: &Rc<Self>, layer: &str, weight: Option<&Rc<Self>>) -> Result<(Scalar, Rc<Self>)> {
        if let Some(complex) = weight.into_iter().chain([self]).find(|array| dtype::is_complex(array.dtype)) {
            return Err(dtype::unsupported(layer, complex.dtype, ""));
        }
        let decisive = weight.filter(|weight| dtype::is_float(weight.dtype)).unwrap_or(self);
        let result = self.session.supported(dtype::elementwise_float(&[decisive.dtype]));
        // A wider input keeps its digits until the end, since a norm may subtract most of them.
        let own = self.session.supported(dtype::elementwise_float(&[self.dtype]));
        Ok((result, self.astype(dtype::computed_as(dtype::promote(own, result)))?))
    }

    /// `weight` is `[outputs, inputs]`.
    pub fn linear(self: &Rc<Self>, weight: &Rc<Self>, bias: Option<&Rc<Self>>) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        self.check_same_context(weight)?;
        let last = self.shape.len() - 1;
        if weight.shape.len() != 2 || weight.shape[1] != self.shape[last] {
            let (inputs, own, given) = (self.shape[last], describe(&self.shape), describe(&weight.shape));
            let message = format!("must have the shape [outputs, {inputs}] for an input of {own}, {given} given");
            return Err(Error::value("weight", message));
        }
        bias.map_or(Ok(()), |bias| bias.check_shape("bias", &weight.shape[..1]))?;
        shape::check("", &[&self.shape[..last], &weight.shape].concat())?;
        let dtype = self.weighted_type(weight, bias, self.shape[last]);
        let sums = self.with_axis(last)?.dot(weight, 1, self.factor_type(dtype), false)?;
        bias.map_or(Ok(sums.clone()), |bias| sums.plus(&bias.astype(sums.dtype)?))?.astype(dtype)
    }

    pub fn relu(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.widened("relu()", None).and_then(|_| self.scalar_op(Maximum, Int(0)))
    }

    pub fn activated(self: &Rc<Self>, activation: Activation) -> Result<Rc<Self>> {
        let (result, x) = self.widened("an activation", None)?;
        let gate = match activation {
            Activation::Silu => x.unary_op(Sigmoid)?,
            Activation::Gelu => {
                let signed = x.scalar_op(Multiply, Float(FRAC_1_SQRT_2))?.unary_op(Erf)?;
                signed.scalar_op(Multiply, Float(0.5))?.scalar_op(Add, Float(0.5))?
            }
            // (1 + tanh(u)) / 2 is the sigmoid of 2u.
            Activation::TanhGelu => {
                let slope = 2.0 * FRAC_2_PI.sqrt();
                let factor = x.times(&x)?.scalar_op(Multiply, Float(0.044715 * slope))?.scalar_op(Add, Float(slope))?;
                x.times(&factor)?.unary_op(Sigmoid)?
            }
        };
        x.times(&gate)?.astype(result)
    }

    pub fn softmax(self: &Rc<Self>, axis: i64, is_logarithm: bool) -> Result<Rc<Self>> {
        let (result, x) = self.widened("a softmax", None)?;
        shape::axis("axis", axis, self.shape.len().max(1))?;
        if self.size() == 0 {
            return x.astype(result);
        }
        let shifted = x.minus(&x.max(ReduceOptions::along(&[axis]).keepdims())?)?;
        let powers = shifted.unary_op(Exp)?;
        let total = powers.sum(ReduceOptions::along(&[axis]).keepdims())?;
        if is_logarithm { shifted.minus(&total.unary_op(Log)?)? } else { powers.over(&total)? }.astype(result)
    }

    /// Over as many of the last axes as the parameters have. Without `is_centred` it is the root mean square's norm.
    pub fn layer_norm(self: &Rc<Self>, affine: &Affine, is_centred: bool) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let rank = self.shape.len();
        let count = affine.parameters().next().map_or(1, |(_, first)| first.shape.len().clamp(1, rank));
        affine.check(&self.shape[rank - count..])?;
        let (result, mut x) = self.widened("a norm", affine.weight.as_ref().or(affine.bias.as_ref()))?;
        let axes: Vec<_> = (-(count as i64)..0).collect();
        let how = ReduceOptions { axes: Some(&axes), keepdims: true, ..ReduceOptions::ALL_AXES };
        if is_centred {
            x = x.minus(&x.mean(how)?)?;
        }
        x = x.times(&x.inverse_root_mean_square(how, affine.eps_for(dtype::computed_as(result))?)?)?;
        for (operation, parameter) in [(Multiply, &affine.weight), (Add, &affine.bias)] {
            x = parameter
                .as_ref()
                .map_or(Ok(x.clone()), |parameter| x.binary_op(operation, &parameter.astype(x.dtype)?))?;
        }
        x.astype(result)
    }

    /// With the statistics of each channel, which is the second axis.
    pub fn batch_norm(self: &Rc<Self>, mean: &Rc<Self>, variance: &Rc<Self>, affine: &Affine) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let channels = &self.shape[1..2];
        mean.check_shape("mean", channels).and(variance.check_shape("var", channels)).and(affine.check(channels))?;
        let (result, x) = self.widened("a norm", Some(affine.weight.as_ref().unwrap_or(mean)))?;
        let shape = [channels, &vec![1; self.shape.len() - 2]].concat();
        let along = |list: &Rc<Self>| list.reshaped(&shape)?.astype(x.dtype);
        let weight = affine.weight.as_ref().map_or_else(|| x.scalar(Int(1)), along)?;
        let scale = weight
            .over(&along(variance)?.scalar_op(Add, affine.eps_for(dtype::computed_as(result))?)?.unary_op(Sqrt)?)?;
        let scaled = x.minus(&along(mean)?)?.times(&scale)?;
        affine.bias.as_ref().map_or(Ok(scaled.clone()), |bias| scaled.plus(&along(bias)?))?.astype(result)
    }
}
