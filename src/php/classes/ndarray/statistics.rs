//! Reductions and statistics.

use super::arguments::{ArrayLike, OneOrMore, listed};
use super::{DType, Made, NDArray, list};
use crate::array::{ReduceOptions, Reduction};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number};
use std::rc::Rc;

type Axes = Option<OneOrMore>;

macro_rules! reductions {
    (
        totals { $($total:ident => $of_total:ident),* }
        spreads { $($spread:ident => $of_spread:ident),* }
        extremes { $($extreme:ident => $of_extreme:ident),* }
        tests { $($test:ident => $of_test:ident),* }
        groups { $($by:ident => $of_group:ident),* }
    ) => {
        callables! {
            REDUCTIONS, Throw;
            $(fn $total[this: Rc<NDArray>](
                axis: Axes = null, keepdims: bool = false, dtype: Option<DType> = null, skipNan: bool = false,
            ) -> Made {
                let (axes, dtype) = (listed(&axis), dtype.map(|case| case.0));
                let how = ReduceOptions { axes, keepdims, dtype, skips_nan: skipNan, ddof: 0.0 };
                Ok(New(this.reduced(Reduction::$of_total, how)?))
            })*
            $(fn $spread[this: Rc<NDArray>](
                axis: Axes = null, keepdims: bool = false, dtype: Option<DType> = null, skipNan: bool = false,
                ddof: f64 = 0.0,
            ) -> Made {
                let (axes, dtype) = (listed(&axis), dtype.map(|case| case.0));
                Ok(New(this.reduced(Reduction::$of_spread, ReduceOptions { axes, keepdims, dtype, skips_nan: skipNan, ddof })?))
            })*
            $(fn $extreme[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false, skipNan: bool = false) -> Made {
                let how = ReduceOptions { axes: listed(&axis), keepdims, skips_nan: skipNan, ..Default::default() };
                Ok(New(this.reduced(Reduction::$of_extreme, how)?))
            })*
            $(fn $by[this: Rc<NDArray>](groups: ArrayLike, count: Option<usize> = null, skipNan: bool = false) -> Made {
                Ok(New(this.reduce_by(&groups.array(&this, "groups")?, count, Reduction::$of_group, skipNan)?))
            })*
            $(fn $test[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false) -> Made {
                Ok(New(this.reduced(Reduction::$of_test, ReduceOptions { axes: listed(&axis), keepdims, ..Default::default() })?))
            })*
        }
    };
}

reductions! {
    totals { sum => Sum, prod => Product, mean => Mean }
    spreads { var => Variance, std => Deviation }
    extremes { min => Min, max => Max, argmin => ArgMin, argmax => ArgMax }
    tests { any => Any, all => All, countNonzero => Count }
    groups { sumBy => Sum, meanBy => Mean, minBy => Min, maxBy => Max }
}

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
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(OneOrMore::TYPE);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let is_list = arg.val().number().is_none() && ArrayLike::accepts(arg.val());
        if is_list { Ok(Self::Edges(ArrayLike(arg.val()))) } else { usize::from_arg(arg).map(Self::Count) }
    }
}

fn floats(list: Array, argument: &'static str) -> Result<Vec<f64>> {
    list.convert(argument, |_, value| value.number().map(Number::as_f64).ok_or_else(|| value.not_a("float")))
}

/// The fractions, and the shape that they come in.
fn fractions(given: &ArrayLike) -> Result<(Vec<f64>, Vec<usize>)> {
    match (given.0.number(), given.0.array()) {
        (Some(one), _) => Ok((vec![one.as_f64()], Vec::new())),
        (_, Some(list)) => Ok((floats(list, "q")?, vec![list.len()])),
        _ => {
            let array = given.alone("q")?;
            Ok((floats(super::lists::to(&*array.flatten()?)?.as_val().expect_array()?, "q")?, array.shape.to_vec()))
        }
    }
}

/// The first axis of `quantiles` runs over the fractions, and gets the shape that they came in.
fn shaped_like_fractions(quantiles: &Rc<NDArray>, shape: &[usize]) -> Result<Made> {
    let lengths: Vec<_> = shape.iter().chain(&quantiles.shape[1..]).map(|length| *length as i64).collect();
    Ok(New(quantiles.reshape(&lengths)?))
}

fn optional(given: Option<ArrayLike>, beside: &NDArray, argument: &'static str) -> Result<Option<Rc<NDArray>>> {
    given.map(|given| given.values(beside, argument)).transpose()
}

callables! {
    METHODS, Throw;

    fn median[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false, skipNan: bool = false) -> Made {
        Ok(New(this.quantiles(&[0.5], listed(&axis), keepdims, skipNan)?.squeeze(Some(&[0]))?))
    }

    fn quantile[this: Rc<NDArray>](q: ArrayLike, axis: Axes = null, keepdims: bool = false, skipNan: bool = false) -> Made {
        let (fractions, shape) = fractions(&q)?;
        shaped_like_fractions(&this.quantiles(&fractions, listed(&axis), keepdims, skipNan)?, &shape)
    }

    fn medianBy[this: Rc<NDArray>](groups: ArrayLike, count: Option<usize> = null, skipNan: bool = false) -> Made {
        let groups = groups.array(&this, "groups")?;
        Ok(New(this.quantiles_by(&groups, count, &[0.5], skipNan)?.squeeze(Some(&[0]))?))
    }

    fn quantileBy[this: Rc<NDArray>](
        groups: ArrayLike, q: ArrayLike, count: Option<usize> = null, skipNan: bool = false,
    ) -> Made {
        let (groups, (fractions, shape)) = (groups.array(&this, "groups")?, fractions(&q)?);
        shaped_like_fractions(&this.quantiles_by(&groups, count, &fractions, skipNan)?, &shape)
    }

    fn histogram[this: Rc<NDArray>](bins: Bins = {10}, range: Option<Array> = null) -> Vec<Made> {
        let refuse = |_| Invalid::value("range", "must hold the least and the greatest value");
        let range = range.map(|range| floats(range, "range")).transpose()?.map(<[f64; 2]>::try_from).transpose().map_err(refuse)?;
        Ok(list(match bins {
            Bins::Count(count) => this.histogram(count, range),
            Bins::Edges(edges) => this.histogram_between(&edges.values(&this, "bins")?),
        }?))
    }

    fn bincount[this: Rc<NDArray>](minlength: usize = 0, weights: Option<ArrayLike> = null) -> Made {
        Ok(New(this.bincount(minlength, optional(weights, &this, "weights")?.as_ref())?))
    }

    fn cov[this: Rc<NDArray>](other: Option<ArrayLike> = null, rowvar: bool = true, ddof: f64 = 1.0) -> Made {
        Ok(New(this.covariance(optional(other, &this, "other")?.as_ref(), rowvar, Some(ddof))?))
    }

    fn corrcoef[this: Rc<NDArray>](other: Option<ArrayLike> = null, rowvar: bool = true) -> Made {
        Ok(New(this.covariance(optional(other, &this, "other")?.as_ref(), rowvar, None)?))
    }

    fn cumsum[this: Rc<NDArray>](axis: Option<i64> = null, dtype: Option<DType> = null, includeInitial: bool = false) -> Made {
        Ok(New(this.cumsum(axis, dtype.map(|case| case.0), includeInitial)?))
    }

    fn cumprod[this: Rc<NDArray>](axis: Option<i64> = null, dtype: Option<DType> = null, includeInitial: bool = false) -> Made {
        Ok(New(this.cumprod(axis, dtype.map(|case| case.0), includeInitial)?))
    }

    fn diff[this: Rc<NDArray>](
        axis: i64 = (-1), n: usize = 1, prepend: Option<ArrayLike> = null, append: Option<ArrayLike> = null,
    ) -> Made {
        let end = |given: Option<ArrayLike>, name| given.map(|given| given.operand(&this, name)).transpose();
        Ok(New(this.diff(axis, n, [end(prepend, "prepend")?, end(append, "append")?])?))
    }

    fn reduceWith[this: Rc<NDArray>](expression: &[u8], initial: Option<Number> = null, axis: Option<i64> = null) -> Made {
        Ok(New(this.fold_with(expression, initial, axis, false)?))
    }

    fn scanWith[this: Rc<NDArray>](expression: &[u8], initial: Option<Number> = null, axis: Option<i64> = null) -> Made {
        Ok(New(this.fold_with(expression, initial, axis, true)?))
    }
}
