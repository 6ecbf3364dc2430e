//! `OpenCL\NN`: the layers of neural networks.

use super::arguments::{ArrayLike, Word};
use super::{Made, NDArray};
use crate::array::{Activation, Affine, Attending, Interpolation, Padding, Pool, Sliding};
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

fn optional(given: Option<ArrayLike>, beside: &NDArray, argument: &'static str) -> Result<Option<Rc<NDArray>>> {
    given.map(|given| given.array(beside, argument)).transpose()
}

fn affine(x: &NDArray, weight: Option<ArrayLike>, bias: Option<ArrayLike>, eps: f64) -> Result<Affine> {
    Ok(Affine { weight: optional(weight, x, "weight")?, bias: optional(bias, x, "bias")?, eps })
}

callables! {
    METHODS, Throw;

    fn linear(x: ArrayLike, weight: ArrayLike, bias: Option<ArrayLike> = null) -> Made {
        let x = x.alone("x")?;
        Ok(New(x.linear(&weight.array(&x, "weight")?, optional(bias, &x, "bias")?.as_ref())?))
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
        let x = x.alone("x")?;
        Ok(New(x.layer_norm(&affine(&x, weight, bias, eps)?, true)?))
    }

    fn rmsNorm(x: ArrayLike, weight: Option<ArrayLike> = null, eps: f64 = 1e-6) -> Made {
        let x = x.alone("x")?;
        Ok(New(x.layer_norm(&affine(&x, weight, None, eps)?, false)?))
    }

    fn batchNorm(
        x: ArrayLike, mean: ArrayLike, var: ArrayLike, weight: Option<ArrayLike> = null,
        bias: Option<ArrayLike> = null, eps: f64 = 1e-5,
    ) -> Made {
        let x = x.alone("x")?;
        Ok(New(x.batch_norm(&mean.array(&x, "mean")?, &var.array(&x, "var")?, &affine(&x, weight, bias, eps)?)?))
    }

    fn attention(
        q: ArrayLike, k: ArrayLike, v: ArrayLike, mask: Option<ArrayLike> = null, causal: bool = false,
        scale: Option<f64> = null,
    ) -> Made {
        let q = q.alone("q")?;
        let how = Attending { mask: optional(mask, &q, "mask")?, is_causal: causal, scale };
        Ok(New(q.attention(&k.array(&q, "k")?, &v.array(&q, "v")?, how)?))
    }

    fn interpolate(x: ArrayLike, size: Pair<1>, mode: Word = {"bilinear"}, antialias: bool = false) -> Made {
        use Interpolation::*;
        let how = mode.among("mode", [("nearest", Nearest), ("bilinear", Linear), ("bicubic", Cubic)])?;
        Ok(New(x.alone("x")?.interpolate(size.0, how, antialias)?))
    }

    fn conv2d(
        x: Instance<NDArray>, weight: ArrayLike, bias: Option<ArrayLike> = null, stride: Pair<1> = {1},
        padding: Padding = {0}, dilation: Pair<1> = {1}, groups: usize = 1,
    ) -> Made {
        let (x, sliding) = (x.0, Sliding { stride: stride.0, padding, dilation: dilation.0 });
        let (weight, bias) = (weight.array(&x, "weight")?, optional(bias, &x, "bias")?);
        Ok(New(x.conv2d(&weight, bias.as_ref(), &sliding, groups)?))
    }

    fn maxPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Max, size, stride, padding)
    }

    fn avgPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Average, size, stride, padding)
    }
}
