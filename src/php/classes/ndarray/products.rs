//! The methods for products, distances and convolution.

use super::arguments::{IntOrList, Keyword, arrays_of};
use super::array_like::ArrayLike;
use super::class::{DType, NDArray};
use crate::array::{MAX_DIMENSIONS, Metric, Mode};
use crate::php::bridge::*;
use crate::types::Invalid;
use std::rc::Rc;

/// The `$axes` of `tensordot()`: the axes of each of the two arrays that are summed over.
///
/// A count stands for that many last axes of the first array, and first axes of the second.
pub struct ContractedAxes(pub [Vec<i64>; 2]);

impl From<i64> for ContractedAxes {
    fn from(count: i64) -> Self {
        let last_axes = (-count..0).collect();
        let first_axes = (0..count).collect();
        Self([last_axes, first_axes])
    }
}

impl FromArg<'_> for ContractedAxes {
    const TYPE: PhpType = IntOrList::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let invalid = || {
            let message = format!("must be a count from 0 to {MAX_DIMENSIONS}, or two lists of axes");
            Failure::from(Invalid::value("", message))
        };
        let Some(pair) = arg.value().array() else {
            let count = i64::from_arg(arg)?;
            if !(0..=MAX_DIMENSIONS as i64).contains(&count) {
                return Err(invalid());
            }
            return Ok(Self::from(count));
        };
        if pair.len() != 2 {
            return Err(invalid());
        }
        let lists: Vec<_> = pair.convert("", |_, axes| Ok(IntOrList::of(axes)?.0))?;
        lists.try_into().map(Self).map_err(|_| invalid())
    }
}

impl ContractedAxes {
    pub fn as_slices(&self) -> [&[i64]; 2] {
        [&self.0[0], &self.0[1]]
    }
}

callables! {
    METHODS, Throw;

    fn matmul[this: Rc<NDArray>](other: ArrayLike, dtype: Option<DType> = null, fast: bool = false) -> Object<NDArray> {
        let other = other.to_array_like(&this, "other")?;
        let dtype = dtype.map(|case| case.0);
        Ok(Object(this.matmul(&other, dtype, fast)?))
    }

    fn tensordot[this: Rc<NDArray>](x2: ArrayLike, axes: ContractedAxes = {2}) -> Object<NDArray> {
        let x2 = x2.to_array_like(&this, "x2")?;
        Ok(Object(this.tensordot(&x2, axes.as_slices())?))
    }

    fn vecdot[this: Rc<NDArray>](x2: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let x2 = x2.to_array_like(&this, "x2")?;
        Ok(Object(this.vecdot(&x2, axis)?))
    }

    fn einsum(subscripts: &[u8], arrays: Array) -> Object<NDArray> {
        let arrays = arrays_of(arrays)?;
        Ok(Object(NDArray::einsum(subscripts, &arrays)?))
    }

    fn normalize[this: Rc<NDArray>](axis: i64 = (-1)) -> Object<NDArray> {
        Ok(Object(this.normalize(axis)?))
    }

    fn cdist[this: Rc<NDArray>](other: ArrayLike, metric: Keyword = {"euclidean"}) -> Object<NDArray> {
        let other = other.to_array_like(&this, "other")?;
        let metrics = [("euclidean", Metric::Euclidean), ("cosine", Metric::Cosine), ("manhattan", Metric::Manhattan)];
        let metric = metric.choose("metric", metrics)?;
        Ok(Object(this.cdist(&other, metric)?))
    }

    fn convolve[this: Rc<NDArray>](filter: ArrayLike, mode: Keyword = {"full"}) -> Object<NDArray> {
        let mode = mode.choose("mode", [("full", Mode::Full), ("same", Mode::Same), ("valid", Mode::Valid)])?;
        let filter = filter.to_array_like(&this, "filter")?;
        Ok(Object(this.convolve(&filter, mode)?))
    }
}
