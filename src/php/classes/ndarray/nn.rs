//! The class `OpenCL\NN`, whose static methods are the layers of neural networks, after `torch.nn.functional`.

use super::arguments::{IntOrList, Keyword};
use super::array_like::{ArrayLike, optional_array};
use super::class::NDArray;
use crate::array::{Activation, Affine, AttentionOptions, Interpolation};
use crate::php::bridge::*;
use crate::types::Invalid;

/// The marker of the class, which has no instances.
pub struct Nn;

impl Class for Nn {
    class!("NN", made by "its static methods");
}

/// Converts the parameters of a normalization layer. A list takes its context and its dtype from `x`.
fn affine(x: &NDArray, weight: Option<ArrayLike>, bias: Option<ArrayLike>, eps: Option<f64>) -> Result<Affine> {
    let weight = optional_array(weight, x, "weight")?;
    let bias = optional_array(bias, x, "bias")?;
    Ok(Affine { weight, bias, eps })
}

/// Returns the new lengths of the last axes, for `interpolate()`.
///
/// `mode_axes` is the number of axes that the mode's name implies, such as 2 for "bilinear".
fn resized_lengths(x: &NDArray, size: &Size, mode_axes: Option<usize>) -> Result<Vec<usize>> {
    let lengths: Vec<i64> = match size {
        Size::Each(lengths) => lengths.clone(),
        // As in PyTorch, the first two axes are the batch and the channels. A plain matrix is one picture.
        Size::All(length) => {
            let spatial_axes = if x.shape.len() > 2 { x.shape.len() - 2 } else { x.shape.len().max(1) };
            vec![*length; mode_axes.unwrap_or(spatial_axes)]
        }
    };
    let needed = mode_axes.unwrap_or(lengths.len().max(1));
    if lengths.len() != needed {
        let message = format!("must hold a length for each of the mode's {needed} axes, {} given", lengths.len());
        return Err(Invalid::value("size", message).into());
    }
    let mut checked = Vec::new();
    for length in lengths {
        checked.push(unsigned(length).map_err(|invalid| invalid.of("size"))?);
    }
    Ok(checked)
}

/// The `$size` of `interpolate()`: one length for all the axes that are resized, or a list with one for each.
enum Size {
    All(i64),
    Each(Vec<i64>),
}

impl FromArg<'_> for Size {
    const TYPE: PhpType = IntOrList::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let IntOrList(lengths) = IntOrList::from_arg(arg)?;
        let is_list = arg.value().array().is_some();
        if is_list { Ok(Self::Each(lengths)) } else { Ok(Self::All(lengths[0])) }
    }
}

callables! {
    METHODS, Throw;

    fn linear(x: ArrayLike, weight: ArrayLike, bias: Option<ArrayLike> = null) -> Object<NDArray> {
        let x = x.to_array_among([&weight], "x")?;
        let weight = weight.to_array_like(&x, "weight")?;
        let bias = optional_array(bias, &x, "bias")?;
        Ok(Object(x.linear(&weight, bias.as_ref())?))
    }

    fn relu(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.relu()?))
    }

    fn silu(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.activated(Activation::Silu)?))
    }

    fn gelu(x: ArrayLike, approximate: Keyword = {"none"}) -> Object<NDArray> {
        let activations = [("none", Activation::Gelu), ("tanh", Activation::TanhGelu)];
        let activation = approximate.choose("approximate", activations)?;
        let x = x.to_array("x")?;
        Ok(Object(x.activated(activation)?))
    }

    fn softmax(x: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let is_logarithm = false;
        Ok(Object(x.softmax(axis, is_logarithm)?))
    }

    fn logSoftmax(x: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let is_logarithm = true;
        Ok(Object(x.softmax(axis, is_logarithm)?))
    }

    fn layerNorm(
        x: ArrayLike,
        weight: Option<ArrayLike> = null,
        bias: Option<ArrayLike> = null,
        eps: f64 = 1e-5,
    ) -> Object<NDArray> {
        let x = x.to_array_among(weight.iter().chain(&bias), "x")?;
        let affine = affine(&x, weight, bias, Some(eps))?;
        let subtracts_mean = true;
        Ok(Object(x.layer_norm(&affine, subtracts_mean)?))
    }

    fn rmsNorm(x: ArrayLike, weight: Option<ArrayLike> = null, eps: Option<f64> = null) -> Object<NDArray> {
        let x = x.to_array_among(&weight, "x")?;
        let affine = affine(&x, weight, None, eps)?;
        let subtracts_mean = false;
        Ok(Object(x.layer_norm(&affine, subtracts_mean)?))
    }

    fn batchNorm(
        x: ArrayLike,
        mean: ArrayLike,
        var: ArrayLike,
        weight: Option<ArrayLike> = null,
        bias: Option<ArrayLike> = null,
        eps: f64 = 1e-5,
    ) -> Object<NDArray> {
        let x = x.to_array_among(weight.iter().chain([&mean]), "x")?;
        let affine = affine(&x, weight, bias, Some(eps))?;
        let mean = mean.to_array_like(&x, "mean")?;
        let variance = var.to_array_like(&x, "var")?;
        Ok(Object(x.batch_norm(&mean, &variance, &affine)?))
    }

    fn attention(
        q: ArrayLike,
        k: ArrayLike,
        v: ArrayLike,
        mask: Option<ArrayLike> = null,
        causal: bool = false,
        scale: Option<f64> = null,
    ) -> Object<NDArray> {
        let queries = q.to_array_among([&k, &v], "q")?;
        let mask = mask.map(|mask| mask.to_array_on(&queries, "mask")).transpose()?;
        let keys = k.to_array_like(&queries, "k")?;
        let values = v.to_array_like(&queries, "v")?;
        let options = AttentionOptions { mask, is_causal: causal, scale };
        Ok(Object(queries.attention(&keys, &values, options)?))
    }

    fn interpolate(x: ArrayLike, size: Size, mode: Keyword = {"nearest"}, antialias: bool = false) -> Object<NDArray> {
        use Interpolation::*;
        let modes = [
            ("nearest", (Nearest, None)),
            ("linear", (Linear, Some(1))),
            ("bilinear", (Linear, Some(2))),
            ("trilinear", (Linear, Some(3))),
            ("bicubic", (Cubic, Some(2))),
        ];
        let (interpolation, mode_axes) = mode.choose("mode", modes)?;
        let x = x.to_array("x")?;
        let lengths = resized_lengths(&x, &size, mode_axes)?;
        Ok(Object(x.interpolate(&lengths, interpolation, antialias)?))
    }

    fn groupNorm(
        x: ArrayLike,
        groups: usize,
        weight: Option<ArrayLike> = null,
        bias: Option<ArrayLike> = null,
        eps: f64 = 1e-5,
    ) -> Object<NDArray> {
        let x = x.to_array_among(weight.iter().chain(&bias), "x")?;
        let affine = affine(&x, weight, bias, Some(eps))?;
        Ok(Object(x.group_norm(groups, &affine)?))
    }

    fn dropout(x: ArrayLike, p: f64 = 0.5, seed: Option<i64> = null) -> Object<NDArray> {
        Ok(Object(x.to_array("x")?.dropout(p, seed)?))
    }

    fn rope(
        x: Instance<NDArray>,
        offset: usize = 0,
        base: f64 = 10000.0,
        interleaved: bool = false,
        dims: Option<usize> = null,
    ) -> Object<NDArray> {
        Ok(Object(x.rope(offset, base, interleaved, dims)?))
    }
}
