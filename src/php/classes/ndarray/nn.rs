//! The class `OpenCL\NN`, whose static methods are the layers of neural networks, after `torch.nn.functional`.

use super::arguments::{IntOrList, Keyword};
use super::array_like::{ArrayLike, optional_array};
use super::class::NDArray;
use crate::array::{Activation, Affine, AttentionOptions, Interpolation, Padding, Pool, Sliding};
use crate::php::bridge::*;
use crate::types::{Invalid, excerpt};
use std::rc::Rc;

/// The marker of the class, which has no instances.
pub struct Nn;

impl Class for Nn {
    class!("NN", made by "its static methods");
}

/// A parameter that takes one size for both the height and the width, or a list of the two. Each is at least `MIN`.
struct Size2d<const MIN: usize>([usize; 2]);

impl<const MIN: usize> From<usize> for Size2d<MIN> {
    fn from(both: usize) -> Self {
        Self([both; 2])
    }
}

impl<const MIN: usize> FromArg<'_> for Size2d<MIN> {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        let sizes: Vec<i64> = match arg.value().array() {
            Some(list) if list.len() == 2 => list.convert("", |_, value| value.expect_int())?,
            Some(list) => {
                let message = format!("must hold a height and a width, {} values given", list.len());
                return Err(Invalid::value("", message).into());
            }
            None => vec![i64::from_arg(arg)?; 2],
        };
        for &size in &sizes {
            if size < MIN as i64 {
                let message = format!("must be greater than or equal to {MIN}, {size} given");
                return Err(Invalid::value("", message).into());
            }
        }
        Ok(Self([sizes[0] as usize, sizes[1] as usize]))
    }
}

impl From<usize> for Padding {
    fn from(both: usize) -> Self {
        Self::EachSide([both; 2])
    }
}

/// The `$padding` of `conv2d()` is a size, a pair of sizes, `"same"` or `"valid"`.
impl FromArg<'_> for Padding {
    const TYPE: PhpType = Size2d::<0>::TYPE.or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.value().bytes() {
            Some(b"same") => Ok(Self::Same),
            Some(b"valid") => Ok(0.into()),
            Some(other) => {
                let message = format!("must be sizes, \"same\" or \"valid\", {} given", excerpt(other));
                Err(Invalid::value("", message).into())
            }
            None => Size2d::<0>::from_arg(arg).map(|each| Self::EachSide(each.0)),
        }
    }
}

/// Implements `maxPool2d()` and `avgPool2d()`. The stride defaults to the size of the window.
fn pool(
    x: &Rc<NDArray>,
    pool: Pool,
    size: Size2d<1>,
    stride: Option<Size2d<1>>,
    padding: Size2d<0>,
) -> Result<Object<NDArray>> {
    let stride = stride.map_or(size.0, |stride| stride.0);
    let sliding = Sliding { stride, padding: Padding::EachSide(padding.0), dilation: [1; 2] };
    Ok(Object(x.pool2d(pool, size.0, &sliding)?))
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

    fn conv2d(
        x: Instance<NDArray>,
        weight: ArrayLike,
        bias: Option<ArrayLike> = null,
        stride: Size2d<1> = {1},
        padding: Padding = {0},
        dilation: Size2d<1> = {1},
        groups: usize = 1,
    ) -> Object<NDArray> {
        let weight = weight.to_array_like(&x, "weight")?;
        let bias = optional_array(bias, &x, "bias")?;
        let sliding = Sliding { stride: stride.0, padding, dilation: dilation.0 };
        Ok(Object(x.conv2d(&weight, bias.as_ref(), &sliding, groups)?))
    }

    fn maxPool2d(
        x: Instance<NDArray>,
        size: Size2d<1>,
        stride: Option<Size2d<1>> = null,
        padding: Size2d<0> = {0},
    ) -> Object<NDArray> {
        pool(&x, Pool::Max, size, stride, padding)
    }

    fn avgPool2d(
        x: Instance<NDArray>,
        size: Size2d<1>,
        stride: Option<Size2d<1>> = null,
        padding: Size2d<0> = {0},
    ) -> Object<NDArray> {
        pool(&x, Pool::Average, size, stride, padding)
    }
}
