//! Sorting, searching and sets.

use super::arguments::{ArrayLike, Word};
use super::{Made, NDArray, list};
use crate::array::{ElementwiseOp, UniqueParts};
use crate::php::bridge::*;
use std::rc::Rc;

callables! {
    METHODS, Throw;

    fn sort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false, stable: bool = true) -> Made {
        let _ = stable;
        Ok(New(this.sort(axis, descending)?))
    }

    fn argsort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false, stable: bool = true) -> Made {
        let _ = stable;
        Ok(New(this.argsort(axis, descending)?))
    }

    fn topk[this: Rc<NDArray>](k: usize, axis: i64 = (-1), largest: bool = true, skipNan: bool = false) -> Vec<Made> {
        Ok(list(match (largest, skipNan) {
            (true, false) => this.topk(k, axis),
            (true, true) => this.topk_of_numbers(k, axis),
            (false, _) => this.bottomk(k, axis),
        }?))
    }

    fn searchsorted[this: Rc<NDArray>](x2: ArrayLike, side: Word = {"left"}, sorter: Option<ArrayLike> = null) -> Made {
        let is_right = side.among("side", [("left", false), ("right", true)])?;
        let sorter = sorter.map(|sorter| sorter.array(&this, "sorter")).transpose()?;
        Ok(New(this.search_sorted(&x2.operand(&this, "x2")?, is_right, sorter.as_ref())?))
    }

    fn isin[this: Rc<NDArray>](x2: ArrayLike, invert: bool = false) -> Made {
        let is_in = this.is_in(&x2.operand(&this, "x2")?)?;
        Ok(New(if invert { is_in.unary(ElementwiseOp::LogicalNot)? } else { is_in }))
    }

    fn uniqueValues[this: Rc<NDArray>](equalNan: bool = false) -> Made {
        Ok(New(this.unique(UniqueParts::default(), equalNan)?.remove(0)))
    }

    fn uniqueCounts[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { counts: true, ..Default::default() }, equalNan)?))
    }

    fn uniqueInverse[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { inverse: true, ..Default::default() }, equalNan)?))
    }

    fn uniqueAll[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { indices: true, inverse: true, counts: true }, equalNan)?))
    }
}
