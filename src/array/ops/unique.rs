//! The distinct values of an array. Integers that lie close together are counted in a table, and all else is sorted.

use super::bincount::NarrowRange;
use super::operand::Operand;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, ReduceOp, dtype};
use crate::cl::Result;
use crate::types::Number::{Bool, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// The results that are wanted besides the distinct values.
#[derive(Clone, Copy, Default)]
pub struct UniqueParts {
    /// Where each distinct value first occurs.
    pub indices: bool,
    /// For each element, the number of its distinct value.
    pub inverse: bool,
    /// How often each distinct value occurs.
    pub counts: bool,
}

impl Array {
    /// The distinct values in rising order, and then the wanted parts. NaNs come last.
    pub fn unique(self: &Rc<Self>, wanted: UniqueParts, nan_is_equal: bool) -> Result<Vec<Rc<Self>>> {
        let list = self.flatten()?;
        match NarrowRange::of(&list, list.size())? {
            Some(range) => unique_by_table(&list, &self.shape, &range, wanted),
            None => unique_by_sort(&list, &self.shape, wanted, nan_is_equal),
        }
    }
}

/// `shape` is that of the inverse.
fn unique_by_table(
    list: &Rc<Array>,
    shape: &[usize],
    range: &NarrowRange,
    wanted: UniqueParts,
) -> Result<Vec<Rc<Array>>> {
    let offsets = range.offsets(list)?;
    let counts = offsets.count_into(range.length)?;
    counts.evaluate()?;
    let present = counts.true_positions()?;

    let least = range.least.astype(offsets.dtype)?;
    let mut results = vec![present.astype(offsets.dtype)?.plus(&least)?.astype(list.dtype)?];
    if wanted.indices {
        let first_positions = list.arange_like(list.size()).fold_groups(&offsets, range.length, ReduceOp::Min)?;
        results.push(first_positions.gathered(0, &present)?);
    }
    if wanted.inverse {
        let numbers = number_true_values(&counts.astype(Scalar::Bool)?)?;
        results.push(numbers.gathered(0, &offsets)?.reshaped(shape)?);
    }
    if wanted.counts {
        results.push(counts.gathered(0, &present)?);
    }
    Ok(results)
}

/// `shape` is that of the inverse.
fn unique_by_sort(
    list: &Rc<Array>,
    shape: &[usize],
    wanted: UniqueParts,
    nan_is_equal: bool,
) -> Result<Vec<Rc<Array>>> {
    // Complex values with a NaN in either part must all sort to the end.
    let list = list.replace_nan_if(nan_is_equal && dtype::is_complex(list.dtype), f64::NAN)?;
    let order = if wanted.indices || wanted.inverse { Some(list.argsort(0, false)?) } else { None };
    let sorted = match &order {
        Some(order) => list.gathered(0, order)?,
        None => list.sort(0, false)?,
    };
    sorted.evaluate()?;
    let starts_run = run_starts(&sorted, nan_is_equal)?;
    let starts = starts_run.true_positions()?;

    let mut results = vec![sorted.gathered(0, &starts)?];
    if let Some(order) = &order {
        if wanted.indices {
            results.push(order.gathered(0, &starts)?);
        }
        if wanted.inverse {
            results.push(number_true_values(&starts_run)?.placed_at(order)?.reshaped(shape)?);
        }
    }
    if wanted.counts {
        let end = Operand::Number(Int(list.size() as i64));
        results.push(starts.astype(Scalar::Long)?.diff(0, 1, [None, Some(end)])?);
    }
    Ok(results)
}

/// A mask of the values in a sorted list that differ from the one before them.
fn run_starts(sorted: &Rc<Array>, nan_is_equal: bool) -> Result<Rc<Array>> {
    let size = sorted.size();
    let earlier = sorted.sliced(0, 0..size.saturating_sub(1))?;
    let later = sorted.sliced(0, size.min(1)..size)?;
    let mut differs = later.binary_op(NotEqual, &earlier)?;
    if nan_is_equal {
        // Only NaN follows a NaN.
        let follows_number = earlier.binary_op(Equal, &earlier)?;
        differs = differs.binary_op(LogicalAnd, &follows_number)?;
    }
    let first = differs.filled_like(&[size.min(1)], Bool(true))?;
    Array::concat(&[first, differs], 0)
}

/// Numbers the true values of a list from 0. A false one gets the number of the true one before it.
fn number_true_values(mask: &Rc<Array>) -> Result<Rc<Array>> {
    mask.cumsum(None, None, false)?.scalar_op(Subtract, Int(1))
}
