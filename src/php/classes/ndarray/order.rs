//! Sorting, searching and sets.

use super::arguments::{ArrayLike, Word};
use super::{Made, NDArray, list};
use crate::array::{Operation, UniqueParts};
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

    fn topk[this: Rc<NDArray>](k: usize, axis: i64 = (-1), largest: bool = true) -> Vec<Made> {
        Ok(list(if largest { this.topk(k, axis) } else { this.bottomk(k, axis) }?))
    }

    fn searchsorted[this: Rc<NDArray>](x2: ArrayLike, side: Word = {"left"}, sorter: Option<ArrayLike> = null) -> Made {
        let is_right = side.among("side", [("left", false), ("right", true)])?;
        let sorter = sorter.map(|sorter| sorter.array(&this, "sorter")).transpose()?;
        Ok(New(this.search_sorted(&x2.operand(&this, "x2")?, is_right, sorter.as_ref())?))
    }

    fn isin[this: Rc<NDArray>](x2: ArrayLike, invert: bool = false) -> Made {
        let is_in = this.is_in(&x2.operand(&this, "x2")?)?;
        Ok(New(if invert { is_in.unary(Operation::LogicalNot)? } else { is_in }))
    }

    fn uniqueValues[this: Rc<NDArray>]() -> Made {
        Ok(New(this.unique(UniqueParts::default())?.remove(0)))
    }

    fn uniqueCounts[this: Rc<NDArray>]() -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { counts: true, ..Default::default() })?))
    }

    fn uniqueInverse[this: Rc<NDArray>]() -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { inverse: true, ..Default::default() })?))
    }

    fn uniqueAll[this: Rc<NDArray>]() -> Vec<Made> {
        Ok(list(this.unique(UniqueParts { indices: true, inverse: true, counts: true })?))
    }
}
