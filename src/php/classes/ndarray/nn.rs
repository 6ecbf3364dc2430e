//! `OpenCL\NN`: the layers of neural networks.

use super::arguments::ArrayLike;
use super::{Made, NDArray};
use crate::array::{Padding, Pool, Sliding};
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

callables! {
    METHODS, Throw;

    fn conv2d(
        x: Instance<NDArray>, weight: ArrayLike, bias: Option<ArrayLike> = null, stride: Pair<1> = {1},
        padding: Padding = {0}, dilation: Pair<1> = {1}, groups: usize = 1,
    ) -> Made {
        let (x, sliding) = (x.0, Sliding { stride: stride.0, padding, dilation: dilation.0 });
        let (weight, bias) = (weight.array(&x, "weight")?, bias.map(|bias| bias.array(&x, "bias")).transpose()?);
        Ok(New(x.conv2d(&weight, bias.as_ref(), &sliding, groups)?))
    }

    fn maxPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Max, size, stride, padding)
    }

    fn avgPool2d(x: Instance<NDArray>, size: Pair<1>, stride: Option<Pair<1>> = null, padding: Pair<0> = {0}) -> Made {
        pool(&x.0, Pool::Average, size, stride, padding)
    }
}
