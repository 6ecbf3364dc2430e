//! The methods of `OpenCL\NN` that slide windows over signals and images.

use super::array_like::{ArrayLike, optional_array};
use super::class::NDArray;
use crate::array::{AxisSliding, Padding, Pool, Sliding};
use crate::php::bridge::*;
use crate::types::{Invalid, excerpt};
use std::rc::Rc;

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

/// Checks the arguments of a layer over signals.
fn sliding_along(stride: usize, dilation: usize, padding: [usize; 2]) -> Result<AxisSliding> {
    for (argument, value) in [("stride", stride), ("dilation", dilation)] {
        if value == 0 {
            return Err(Invalid::value(argument, "must be greater than or equal to 1, 0 given").into());
        }
    }
    Ok(AxisSliding { stride, dilation, padding })
}

/// Runs a layer over `axes` axes on a batch. A single sample lacks the batch's axis, and so does its result.
fn on_batch(
    x: &Rc<NDArray>,
    axes: usize,
    layer: impl FnOnce(&Rc<NDArray>) -> Result<Rc<NDArray>>,
) -> Result<Object<NDArray>> {
    let is_one_sample = x.shape.len() == axes + 1;
    Ok(Object(if is_one_sample { layer(&x.expand_dims(&[0])?)?.at(0, 0)? } else { layer(x)? }))
}

fn conv_transpose(
    x: &Rc<NDArray>,
    (weight, bias): (ArrayLike, Option<ArrayLike>),
    axes: &[AxisSliding],
    extra: &[usize],
    groups: usize,
) -> Result<Object<NDArray>> {
    let weight = weight.to_array_like(x, "weight")?;
    let bias = optional_array(bias, x, "bias")?;
    on_batch(x, axes.len(), |x| {
        let lengths = x.transposed_lengths(&weight, axes, extra)?;
        Ok(x.conv_transpose(&weight, bias.as_ref(), axes, &lengths, groups)?)
    })
}

callables! {
    METHODS, Throw;

    fn conv1d(
        x: Instance<NDArray>,
        weight: ArrayLike,
        bias: Option<ArrayLike> = null,
        stride: usize = 1,
        padding: Padding = {0},
        dilation: usize = 1,
        groups: usize = 1,
    ) -> Object<NDArray> {
        let weight = weight.to_array_like(&x, "weight")?;
        let bias = optional_array(bias, &x, "bias")?;
        let sliding = Sliding { stride: [stride; 2], padding, dilation: [dilation; 2] };
        // A pair of sizes is what goes before and after the signal.
        let padding = match padding {
            Padding::EachSide(before_and_after) => before_and_after,
            _ => sliding.padding_for([weight.shape.last().copied().unwrap_or(1); 2])?[0],
        };
        let axes = [sliding_along(stride, dilation, padding)?];
        on_batch(&x, 1, |x| Ok(x.conv(&weight, bias.as_ref(), &axes, groups)?))
    }

    fn convTranspose1d(
        x: Instance<NDArray>,
        weight: ArrayLike,
        bias: Option<ArrayLike> = null,
        stride: usize = 1,
        padding: usize = 0,
        outputPadding: usize = 0,
        groups: usize = 1,
        dilation: usize = 1,
    ) -> Object<NDArray> {
        let axes = [sliding_along(stride, dilation, [padding; 2])?];
        conv_transpose(&x, (weight, bias), &axes, &[outputPadding], groups)
    }

    fn convTranspose2d(
        x: Instance<NDArray>,
        weight: ArrayLike,
        bias: Option<ArrayLike> = null,
        stride: Size2d<1> = {1},
        padding: Size2d<0> = {0},
        outputPadding: Size2d<0> = {0},
        groups: usize = 1,
        dilation: Size2d<1> = {1},
    ) -> Object<NDArray> {
        let axis = |side: usize| sliding_along(stride.0[side], dilation.0[side], [padding.0[side]; 2]);
        conv_transpose(&x, (weight, bias), &[axis(0)?, axis(1)?], &outputPadding.0, groups)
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
