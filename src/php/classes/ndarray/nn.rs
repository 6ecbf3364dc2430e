//! `OpenCL\NN`: the layers of neural networks.

use super::arguments::{ArrayLike, OneOrMore, Word};
use super::{Made, NDArray};
use crate::array::{Activation, Affine, AttentionOptions, Interpolation, Padding, Pool, Sliding};
use crate::php::bridge::*;
use crate::types::{Invalid, excerpt};
use std::rc::Rc;

pub struct Layers;

impl Class for Layers {
    class!("NN", made by "its static methods");
}

/// One size for both the height and the width, or a list of the two.
struct Pair<const LEAST: usize>([usize; 2]);

impl<const LEAST: usize> From<usize> for Pair<LEAST> {
    fn from(both: usize) -> Self {
        Self([both; 2])
    }
}

impl<const LEAST: usize> FromArg<'_> for Pair<LEAST> {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        let sizes: Vec<i64> = match arg.val().array() {
            Some(list) if list.len() == 2 => list.convert("", |_, value| value.expect_int())?,
            Some(list) => {
                return Err(
                    Invalid::value("", format!("must hold a height and a width, {} values given", list.len())).into()
                );
            }
            None => vec![i64::from_arg(arg)?; 2],
        };
        match sizes.iter().find(|size| **size < LEAST as i64) {
            Some(size) => {
                Err(Invalid::value("", format!("must be greater than or equal to {LEAST}, {size} given")).into())
            }
            None => Ok(Self([sizes[0] as usize, sizes[1] as usize])),
        }
    }
}

impl From<usize> for Padding {
    fn from(both: usize) -> Self {
        Self::EachSide([both; 2])
    }
}

impl FromArg<'_> for Padding {
    const TYPE: PhpType = Pair::<0>::TYPE.or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.val().bytes() {
            Some(b"same") => Ok(Self::Same),
            Some(b"valid") => Ok(0.into()),
            Some(other) => {
                Err(Invalid::value("", format!("must be sizes, \"same\" or \"valid\", {} given", excerpt(other)))
                    .into())
            }
            None => Pair::<0>::from_arg(arg).map(|each| Self::EachSide(each.0)),
        }
    }
}

fn pool(x: &Rc<NDArray>, pool: Pool, size: Pair<1>, stride: Option<Pair<1>>, padding: Pair<0>) -> Result<Made> {
    let (stride, padding) = (stride.map_or(size.0, |stride| stride.0), Padding::EachSide(padding.0));
    Ok(New(x.pool2d(pool, size.0, &Sliding { stride, padding, dilation: [1; 2] })?))
}

/// A list takes the type of the array beside it.
fn optional(given: Option<ArrayLike>, beside: &NDArray, argument: &'static str) -> Result<Option<Rc<NDArray>>> {
    given.map(|given| given.values(beside, argument)).transpose()
}

/// A layer's input. A list goes to the device of the layer's weights, if those are an array.
fn input(x: ArrayLike, weights: &[&Option<ArrayLike>]) -> Result<Rc<NDArray>> {
    x.among(weights.iter().copied().flatten(), "x")
}

fn affine(x: &NDArray, weight: Option<ArrayLike>, bias: Option<ArrayLike>, eps: Option<f64>) -> Result<Affine> {
    Ok(Affine { weight: optional(weight, x, "weight")?, bias: optional(bias, x, "bias")?, eps })
}

/// The new lengths of the last axes. `mode_axes` is how many the mode is named after, if any.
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
    lengths.into_iter().map(|length| Ok(unsigned(length).map_err(|invalid| invalid.of("size"))?)).collect()
}

/// One length for all the axes that are resized, or one for each.
enum Size {
    All(i64),
    Each(Vec<i64>),
}

impl FromArg<'_> for Size {
    const TYPE: PhpType = OneOrMore::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let is_list = arg.val().array().is_some();
        OneOrMore::from_arg(arg).map(|given| if is_list { Self::Each(given.0) } else { Self::All(given.0[0]) })
    }
}

callables! {
    METHODS, Throw;

    fn linear(x: ArrayLike, weight: ArrayLike, bias: Option<ArrayLike> = null) -> Made {
        let x = x.among([&weight], "x")?;
        Ok(New(x.linear(&weight.values(&x, "weight")?, optional(bias, &x, "bias")?.as_ref())?))
    }

    fn relu(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.relu()?))
    }

    fn silu(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.activated(Activation::Silu)?))
    }

    fn gelu(x: ArrayLike, approximate: Word = {"none"}) -> Made {
        let activation = approximate.among("approximate", [("none", Activation::Gelu), ("tanh", Activation::TanhGelu)])?;
        Ok(New(x.alone("x")?.activated(activation)?))
    }

    fn softmax(x: ArrayLike, axis: i64 = (-1)) -> Made {
        Ok(New(x.alone("x")?.softmax(axis, false)?))
    }

    fn logSoftmax(x: ArrayLike, axis: i64 = (-1)) -> Made {
        Ok(New(x.alone("x")?.softmax(axis, true)?))
    }

    fn layerNorm(x: ArrayLike, weight: Option<ArrayLike> = null, bias: Option<ArrayLike> = null, eps: f64 = 1e-5) -> Made {
        let x = input(x, &[&weight, &bias])?;
        Ok(New(x.layer_norm(&affine(&x, weight, bias, Some(eps))?, true)?))
    }

    fn rmsNorm(x: ArrayLike, weight: Option<ArrayLike> = null, eps: Option<f64> = null) -> Made {
        let x = input(x, &[&weight])?;
        Ok(New(x.layer_norm(&affine(&x, weight, None, eps)?, false)?))
    }

    fn batchNorm(
        x: ArrayLike, mean: ArrayLike, var: ArrayLike, weight: Option<ArrayLike> = null,
        bias: Option<ArrayLike> = null, eps: f64 = 1e-5,
    ) -> Made {
        let x = x.among(weight.iter().chain([&mean]), "x")?;
        let affine = affine(&x, weight, bias, Some(eps))?;
        Ok(New(x.batch_norm(&mean.values(&x, "mean")?, &var.values(&x, "var")?, &affine)?))
    }

    fn attention(
        q: ArrayLike, k: ArrayLike, v: ArrayLike, mask: Option<ArrayLike> = null, causal: bool = false,
        scale: Option<f64> = null,
    ) -> Made {
        let q = q.among([&k, &v], "q")?;
        let mask = mask.map(|mask| mask.array(&q, "mask")).transpose()?;
        let how = AttentionOptions { mask, is_causal: causal, scale };
        Ok(New(q.attention(&k.values(&q, "k")?, &v.values(&q, "v")?, how)?))
    }

    fn interpolate(x: ArrayLike, size: Size, mode: Word = {"nearest"}, antialias: bool = false) -> Made {
        use Interpolation::*;
        let modes = [
            ("nearest", (Nearest, None)),
            ("linear", (Linear, Some(1))),
            ("bilinear", (Linear, Some(2))),
            ("trilinear", (Linear, Some(3))),
            ("bicubic", (Cubic, Some(2))),
        ];
        let (how, mode_axes) = mode.among("mode", modes)?;
        let x = x.alone("x")?;
        Ok(New(x.interpolate(&resized_lengths(&x, &size, mode_axes)?, how, antialias)?))
    }

    fn conv2d(
        x: Instance<NDArray>, weight: ArrayLike, bias: Option<ArrayLike> = null, stride: Pair<1> = {1},
        padding: Padding = {0}, dilation: Pair<1> = {1}, groups: usize = 1,
    ) -> Made {
        let (x, sliding) = (x.0, Sliding { stride: stride.0, padding, dilation: dilation.0 });
        let (weight, bias) = (weight.values(&x, "weight")?, optional(bias, &x, "bias")?);
        Ok(New(x.conv2d(&weight, bias.as_ref(), &sliding, groups)?))
    }

    fn maxPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Max, size, stride, padding)
    }

    fn avgPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Average, size, stride, padding)
    }
}
