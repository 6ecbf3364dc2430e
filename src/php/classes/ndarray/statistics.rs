//! Reductions and statistics.

use super::arguments::{OneOrMore, listed};
use super::{DType, Made, NDArray};
use crate::array::{Reducing, Reduction};
use crate::php::bridge::*;
use std::rc::Rc;

type Axes = Option<OneOrMore>;

macro_rules! reductions {
    (
        totals { $($total:ident => $of_total:ident),* }
        spreads { $($spread:ident => $of_spread:ident),* }
        extremes { $($extreme:ident => $of_extreme:ident),* }
        tests { $($test:ident => $of_test:ident),* }
        $($others:tt)*
    ) => {
        callables! {
            METHODS, Throw;
            $(fn $total[this: Rc<NDArray>](
                axis: Axes = null, keepdims: bool = false, dtype: Option<DType> = null, skipNan: bool = false,
            ) -> Made {
                let (axes, dtype) = (listed(&axis), dtype.map(|case| case.0));
                let how = Reducing { axes, keepdims, dtype, skips_nan: skipNan, ddof: 0.0 };
                Ok(New(this.reduced(Reduction::$of_total, how)?))
            })*
            $(fn $spread[this: Rc<NDArray>](
                axis: Axes = null, keepdims: bool = false, dtype: Option<DType> = null, skipNan: bool = false,
                ddof: f64 = 0.0,
            ) -> Made {
                let (axes, dtype) = (listed(&axis), dtype.map(|case| case.0));
                Ok(New(this.reduced(Reduction::$of_spread, Reducing { axes, keepdims, dtype, skips_nan: skipNan, ddof })?))
            })*
            $(fn $extreme[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false, skipNan: bool = false) -> Made {
                let how = Reducing { axes: listed(&axis), keepdims, skips_nan: skipNan, ..Default::default() };
                Ok(New(this.reduced(Reduction::$of_extreme, how)?))
            })*
            $(fn $test[this: Rc<NDArray>](axis: Axes = null, keepdims: bool = false) -> Made {
                Ok(New(this.reduced(Reduction::$of_test, Reducing { axes: listed(&axis), keepdims, ..Default::default() })?))
            })*
            $($others)*
        }
    };
}

reductions! {
    totals { sum => Sum, prod => Product, mean => Mean }
    spreads { var => Variance, std => Deviation }
    extremes { min => Min, max => Max, argmin => ArgMin, argmax => ArgMax }
    tests { any => Any, all => All, countNonzero => Count }
}
