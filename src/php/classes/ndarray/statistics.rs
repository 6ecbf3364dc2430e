//! The methods for reductions, scans and statistics.

use super::arguments::{IntOrList, axis_list};
use super::array_like::{ArrayLike, optional_array};
use super::class::{DType, NDArray, object_list};
use super::lists;
use crate::array::ReduceOptions;
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number};
use std::rc::Rc;

/// The parameter `$axis` of a reduction. Null stands for all axes.
type Axes = Option<IntOrList>;

/// Declares the reductions in the table below. Those of one group have the same parameters.
macro_rules! reductions {
    (
        totals { $($total:ident),* }
        spreads { $($spread:ident),* }
        extremes { $($extreme:ident),* }
        tests { $($test:ident => $of_test:ident),* }
        groups { $($by:ident => $of_group:ident),* }
    ) => {
        callables! {
            REDUCTIONS, Throw;

            $(fn $total[this: Rc<NDArray>](
                axis: Axes = null,
                keepdims: bool = false,
                dtype: Option<DType> = null,
                skipNan: bool = false,
            ) -> Object<NDArray> {
                let axes = axis_list(&axis);
                let dtype = dtype.map(|case| case.0);
                let options = ReduceOptions { axes, keepdims, dtype, skips_nan: skipNan, ddof: 0.0 };
                Ok(Object(this.$total(options)?))
            })*

            $(fn $spread[this: Rc<NDArray>](
                axis: Axes = null,
                keepdims: bool = false,
                dtype: Option<DType> = null,
                skipNan: bool = false,
                ddof: f64 = 0.0,
            ) -> Object<NDArray> {
                let axes = axis_list(&axis);
                let dtype = dtype.map(|case| case.0);
                let options = ReduceOptions { axes, keepdims, dtype, skips_nan: skipNan, ddof };
                Ok(Object(this.$spread(options)?))
            })*

            $(fn $extreme[this: Rc<NDArray>](
                axis: Axes = null,
                keepdims: bool = false,
                skipNan: bool = false,
            ) -> Object<NDArray> {
                let axes = axis_list(&axis);
                let options = ReduceOptions { axes, keepdims, skips_nan: skipNan, ..ReduceOptions::ALL_AXES };
                Ok(Object(this.$extreme(options)?))
            })*

            $(fn $by[this: Rc<NDArray>](
                groups: ArrayLike,
                count: Option<usize> = null,
                skipNan: bool = false,
            ) -> Object<NDArray> {
                let groups = groups.to_array_on(&this, "groups")?;
                Ok(Object(this.$of_group(&groups, count, skipNan)?))
            })*

            $(fn $test[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false) -> Object<NDArray> {
                let axes = axis_list(&axis);
                let options = ReduceOptions { axes, keepdims, ..ReduceOptions::ALL_AXES };
                Ok(Object(this.$of_test(options)?))
            })*
        }
    };
}

reductions! {
    totals { sum, prod, mean }
    spreads { var, std }
    extremes { min, max, argmin, argmax }
    tests { any => any, all => all, countNonzero => count_nonzero }
    groups { sumBy => sum_by, meanBy => mean_by, minBy => min_by, maxBy => max_by }
}

/// The `$bins` of `histogram()`: a number of equal bins, or their edges.
enum Bins<'a> {
    Count(usize),
    Edges(ArrayLike<'a>),
}

impl From<usize> for Bins<'_> {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl<'a> FromArg<'a> for Bins<'a> {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(IntOrList::TYPE);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if ArrayLike::is_array(arg.value()) {
            return Ok(Self::Edges(ArrayLike(arg.value())));
        }
        usize::from_arg(arg).map(Self::Count)
    }
}

/// Reads a list of numbers as floats. `argument` names the parameter, for error messages.
fn floats(list: Array, argument: &'static str) -> Result<Vec<f64>> {
    list.convert(argument, |_, value| match value.number() {
        Some(number) => Ok(number.as_f64()),
        None => Err(value.type_error("float")),
    })
}

/// Reads the `$range` of `histogram()`.
fn histogram_range(range: Array) -> Result<[f64; 2]> {
    match floats(range, "range")?[..] {
        [min, max] => Ok([min, max]),
        _ => Err(Invalid::value("range", "must hold the least and the greatest value").into()),
    }
}

/// The `$q` of a quantile: the probabilities, and the shape that they came in.
struct Probabilities {
    values: Vec<f64>,
    shape: Vec<usize>,
}

impl Probabilities {
    /// Reads a number, a list of numbers, or an `NDArray`, which is downloaded.
    fn of(q: &ArrayLike) -> Result<Self> {
        if let Some(number) = q.0.number() {
            return Ok(Self { values: vec![number.as_f64()], shape: Vec::new() });
        }
        if let Some(list) = q.0.array() {
            return Ok(Self { values: floats(list, "q")?, shape: vec![list.len()] });
        }
        let array = q.to_array("q")?;
        array.refuse_gradient("the fraction of a quantile")?;
        let list = lists::to_lists(&*array.flatten()?)?;
        let values = floats(list.as_value_ref().expect_array()?, "q")?;
        Ok(Self { values, shape: array.shape.to_vec() })
    }

    /// Gives the first axis of `quantiles`, which runs over the probabilities, the shape that they came in.
    fn reshape(&self, quantiles: &Rc<NDArray>) -> Result<Object<NDArray>> {
        let shape = self.shape.iter().chain(&quantiles.shape[1..]);
        let lengths: Vec<_> = shape.map(|length| *length as i64).collect();
        Ok(Object(quantiles.reshape(&lengths)?))
    }
}

callables! {
    METHODS, Throw;

    fn median[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false, skipNan: bool = false) -> Object<NDArray> {
        let quantiles = this.quantiles(&[0.5], axis_list(&axis), keepdims, skipNan)?;
        Ok(Object(quantiles.squeeze(Some(&[0]))?))
    }

    fn quantile[this: Rc<NDArray>](
        q: ArrayLike,
        axis: Axes = null,
        keepdims: bool = false,
        skipNan: bool = false,
    ) -> Object<NDArray> {
        let probabilities = Probabilities::of(&q)?;
        let quantiles = this.quantiles(&probabilities.values, axis_list(&axis), keepdims, skipNan)?;
        probabilities.reshape(&quantiles)
    }

    fn medianBy[this: Rc<NDArray>](
        groups: ArrayLike,
        count: Option<usize> = null,
        skipNan: bool = false,
    ) -> Object<NDArray> {
        let groups = groups.to_array_on(&this, "groups")?;
        let quantiles = this.quantiles_by(&groups, count, &[0.5], skipNan)?;
        Ok(Object(quantiles.squeeze(Some(&[0]))?))
    }

    fn quantileBy[this: Rc<NDArray>](
        groups: ArrayLike,
        q: ArrayLike,
        count: Option<usize> = null,
        skipNan: bool = false,
    ) -> Object<NDArray> {
        let groups = groups.to_array_on(&this, "groups")?;
        let probabilities = Probabilities::of(&q)?;
        let quantiles = this.quantiles_by(&groups, count, &probabilities.values, skipNan)?;
        probabilities.reshape(&quantiles)
    }

    fn histogram[this: Rc<NDArray>](bins: Bins = {10}, range: Option<Array> = null) -> Vec<Object<NDArray>> {
        let range = range.map(histogram_range).transpose()?;
        let counts_and_edges = match bins {
            Bins::Count(count) => this.histogram(count, range)?,
            Bins::Edges(edges) => {
                let edges = edges.to_array_like(&this, "bins")?;
                this.histogram_between(&edges)?
            }
        };
        Ok(object_list(counts_and_edges))
    }

    fn bincount[this: Rc<NDArray>](minlength: usize = 0, weights: Option<ArrayLike> = null) -> Object<NDArray> {
        let weights = optional_array(weights, &this, "weights")?;
        Ok(Object(this.bincount(minlength, weights.as_ref())?))
    }

    fn cov[this: Rc<NDArray>](
        other: Option<ArrayLike> = null,
        rowvar: bool = true,
        ddof: f64 = 1.0,
    ) -> Object<NDArray> {
        let other = optional_array(other, &this, "other")?;
        Ok(Object(this.covariance(other.as_ref(), rowvar, Some(ddof))?))
    }

    fn corrcoef[this: Rc<NDArray>](other: Option<ArrayLike> = null, rowvar: bool = true) -> Object<NDArray> {
        let other = optional_array(other, &this, "other")?;
        Ok(Object(this.covariance(other.as_ref(), rowvar, None)?))
    }

    fn cumsum[this: Rc<NDArray>](
        axis: Option<i64> = null,
        dtype: Option<DType> = null,
        includeInitial: bool = false,
    ) -> Object<NDArray> {
        let dtype = dtype.map(|case| case.0);
        Ok(Object(this.cumsum(axis, dtype, includeInitial)?))
    }

    fn cumprod[this: Rc<NDArray>](
        axis: Option<i64> = null,
        dtype: Option<DType> = null,
        includeInitial: bool = false,
    ) -> Object<NDArray> {
        let dtype = dtype.map(|case| case.0);
        Ok(Object(this.cumprod(axis, dtype, includeInitial)?))
    }

    fn diff[this: Rc<NDArray>](
        axis: i64 = (-1),
        n: usize = 1,
        prepend: Option<ArrayLike> = null,
        append: Option<ArrayLike> = null,
    ) -> Object<NDArray> {
        let prepend = prepend.map(|values| values.to_operand(&this, "prepend")).transpose()?;
        let append = append.map(|values| values.to_operand(&this, "append")).transpose()?;
        Ok(Object(this.diff(axis, n, [prepend, append])?))
    }

    fn reduceWith[this: Rc<NDArray>](
        expression: &[u8],
        initial: Option<Number> = null,
        axis: Option<i64> = null,
    ) -> Object<NDArray> {
        let is_scan = false;
        Ok(Object(this.fold_with(expression, initial, axis, is_scan)?))
    }

    fn scanWith[this: Rc<NDArray>](
        expression: &[u8],
        initial: Option<Number> = null,
        axis: Option<i64> = null,
    ) -> Object<NDArray> {
        let is_scan = true;
        Ok(Object(this.fold_with(expression, initial, axis, is_scan)?))
    }
}
