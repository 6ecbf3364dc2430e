//! Products, distances and convolution.

use super::arguments::{ArrayLike, OneOrMore, Word, arrays_of};
use super::{DType, Made, NDArray};
use crate::array::{MAX_DIMENSIONS, Metric, Mode};
use crate::php::bridge::*;
use crate::types::Invalid;
use std::rc::Rc;

/// The axes of each of two arrays that are summed over. A count means the last of the one and the first of the other.
pub struct Contracted(pub [Vec<i64>; 2]);

impl From<i64> for Contracted {
    fn from(count: i64) -> Self {
        Self([(-count..0).collect(), (0..count).collect()])
    }
}

impl FromArg<'_> for Contracted {
    const TYPE: PhpType = OneOrMore::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let refuse =
            || Invalid::value("", format!("must be a count from 0 to {MAX_DIMENSIONS}, or two lists of axes")).into();
        match arg.val().array() {
            Some(pair) if pair.len() == 2 => {
                let lists: Vec<_> = pair.convert("", |_, axes| OneOrMore::of(axes).map(|axes| axes.0))?;
                lists.try_into().map(Self).map_err(|_| refuse())
            }
            Some(_) => Err(refuse()),
            None => Some(i64::from_arg(arg)?)
                .filter(|count| (0..=MAX_DIMENSIONS as i64).contains(count))
                .map(Self::from)
                .ok_or_else(refuse),
        }
    }
}

callables! {
    METHODS, Throw;

    fn matmul[this: Rc<NDArray>](other: ArrayLike, dtype: Option<DType> = null, fast: bool = false) -> Made {
        Ok(New(this.matmul(&other.values(&this, "other")?, dtype.map(|case| case.0), fast)?))
    }

    fn tensordot[this: Rc<NDArray>](x2: ArrayLike, axes: Contracted = {2}) -> Made {
        Ok(New(this.tensordot(&x2.values(&this, "x2")?, [&axes.0[0], &axes.0[1]])?))
    }

    fn vecdot[this: Rc<NDArray>](x2: ArrayLike, axis: i64 = (-1)) -> Made {
        Ok(New(this.vecdot(&x2.values(&this, "x2")?, axis)?))
    }

    fn einsum(subscripts: &[u8], arrays: Array) -> Made {
        Ok(New(NDArray::einsum(subscripts, &arrays_of(arrays)?)?))
    }

    fn normalize[this: Rc<NDArray>](axis: i64 = (-1)) -> Made {
        Ok(New(this.normalize(axis)?))
    }

    fn cdist[this: Rc<NDArray>](other: ArrayLike, metric: Word = {"euclidean"}) -> Made {
        let metrics = [("euclidean", Metric::Euclidean), ("cosine", Metric::Cosine), ("manhattan", Metric::Manhattan)];
        Ok(New(this.cdist(&other.values(&this, "other")?, metric.among("metric", metrics)?)?))
    }

    fn convolve[this: Rc<NDArray>](filter: ArrayLike, mode: Word = {"full"}) -> Made {
        let mode = mode.among("mode", [("full", Mode::Full), ("same", Mode::Same), ("valid", Mode::Valid)])?;
        Ok(New(this.convolve(&filter.values(&this, "filter")?, mode)?))
    }
}
