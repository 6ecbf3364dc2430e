//! The methods for sorting, searching and sets.

use super::arguments::Keyword;
use super::array_like::ArrayLike;
use super::class::{NDArray, object_list};
use crate::array::{ElementwiseOp, UniqueParts};
use crate::php::bridge::*;
use std::rc::Rc;

callables! {
    METHODS, Throw;

    fn sort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false, stable: bool = true) -> Object<NDArray> {
        // The array API standard has this parameter, but our sorts are always stable.
        let _ = stable;
        Ok(Object(this.sort(axis, descending)?))
    }

    fn argsort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false, stable: bool = true) -> Object<NDArray> {
        let _ = stable;
        Ok(Object(this.argsort(axis, descending)?))
    }

    fn topk[this: Rc<NDArray>](
        k: usize,
        axis: i64 = (-1),
        largest: bool = true,
        skipNan: bool = false,
    ) -> Vec<Object<NDArray>> {
        let values_and_positions = if !largest {
            // NaN counts as the largest value, so here it comes last anyway.
            this.bottomk(k, axis)?
        } else if skipNan {
            this.topk_of_numbers(k, axis)?
        } else {
            this.topk(k, axis)?
        };
        Ok(object_list(values_and_positions))
    }

    fn searchsorted[this: Rc<NDArray>](
        x2: ArrayLike,
        side: Keyword = {"left"},
        sorter: Option<ArrayLike> = null,
    ) -> Object<NDArray> {
        let is_right = side.choose("side", [("left", false), ("right", true)])?;
        let sorter = sorter.map(|sorter| sorter.to_array_on(&this, "sorter")).transpose()?;
        let values = x2.to_operand(&this, "x2")?;
        Ok(Object(this.search_sorted(&values, is_right, sorter.as_ref())?))
    }

    fn isin[this: Rc<NDArray>](x2: ArrayLike, invert: bool = false) -> Object<NDArray> {
        // The operand stays a temporary, so that it is released before the mask is used.
        let is_in = this.is_in(&x2.to_operand(&this, "x2")?)?;
        let mask = if invert { is_in.unary(ElementwiseOp::LogicalNot)? } else { is_in };
        Ok(Object(mask))
    }

    fn uniqueValues[this: Rc<NDArray>](equalNan: bool = false) -> Object<NDArray> {
        let values = this.unique(UniqueParts::default(), equalNan)?.remove(0);
        Ok(Object(values))
    }

    fn uniqueCounts[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Object<NDArray>> {
        let parts = UniqueParts { counts: true, ..Default::default() };
        Ok(object_list(this.unique(parts, equalNan)?))
    }

    fn uniqueInverse[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Object<NDArray>> {
        let parts = UniqueParts { inverse: true, ..Default::default() };
        Ok(object_list(this.unique(parts, equalNan)?))
    }

    fn uniqueAll[this: Rc<NDArray>](equalNan: bool = false) -> Vec<Object<NDArray>> {
        let parts = UniqueParts { indices: true, inverse: true, counts: true };
        Ok(object_list(this.unique(parts, equalNan)?))
    }
}
