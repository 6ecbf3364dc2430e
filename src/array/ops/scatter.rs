//! Writing to the rows that a mask or a list of positions picks, and adding to them.

use super::index::Index;
use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::{Equal, GreaterOrEqual, Maximum, Mod};
use crate::array::ir::{Array, ReduceOp, Update, dtype};
use crate::array::schedule::needs_wide_index;
use crate::cl::Result;
use crate::types::Number::Int;
use crate::types::Scalar::{self, Bool, Long};
use std::rc::Rc;

/// Up to this many rows are each written by a launch of their own.
const FEW_ROWS: usize = 8;
/// Up to this many positions are each compared with all, to find the repeated ones. More are sorted.
const FEW_POSITIONS: usize = 512;

/// A checked list of positions, none of them negative, and a row of values for each.
struct Updates {
    positions: Rc<Array>,
    rows: Rc<Array>,
}

impl Array {
    /// A copy in which the rows that a mask or a list of positions picks hold `value`. Of two values for one row the
    /// last counts.
    pub fn with_picked(self: &Rc<Self>, index: &Rc<Self>, value: &Operand) -> Result<Rc<Self>> {
        let index = self.mask_or_positions(index)?;
        let value = value.written_as(&self.session, self.dtype, "value")?;
        self.check_same_context(&value)?;
        if index.dtype == Bool { self.scatter_by_mask(&index, &value) } else { self.scatter(&index, &value) }
    }

    /// A copy with `values` added to the rows at `positions`, as often as each is named.
    pub fn add_at(self: &Rc<Self>, positions: &Rc<Self>, values: &Operand) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let common = Operand::common_type(&[&Operand::Array(self.clone()), values]);
        let adds_numbers_to_bools = self.dtype == Bool && common != Bool;
        let adds_complex_to_real = dtype::is_complex(common) && !dtype::is_complex(self.dtype);
        if adds_numbers_to_bools || adds_complex_to_real {
            let addition = format!("adding {} values", dtype::name(common));
            return Err(dtype::unsupported(&addition, self.dtype, "; use astype() first"));
        }
        let values = match values {
            // Integers are added as 64 bits, and wrap in the array's type as any of its sums do.
            Operand::Array(array) if dtype::is_integer(self.dtype) && !dtype::is_inexact(array.dtype) => array.clone(),
            _ if dtype::is_integer(self.dtype) => values.written_as(&self.session, Long, "values")?,
            _ => values.typed(&self.session, common)?,
        };
        let Updates { positions, rows } = self.check_updates(positions, &values)?;
        let add_up = |labels: &Rc<Self>, count| rows.by_parts(|part| part.fold_groups(labels, count, ReduceOp::Sum));
        if !self.is_sparse_update(positions.size()) {
            let sums = add_up(&positions, self.shape[0])?;
            return self.astype(sums.dtype)?.plus(&sums)?.astype(self.dtype);
        }
        let is_plain =
            dtype::is_integer(self.dtype) || matches!(common, Scalar::Float | Scalar::Double) && common == self.dtype;
        if is_plain && positions.size() <= FEW_POSITIONS {
            return self.with_rows(Update::AddedRows, &positions, &rows.astype(self.dtype)?);
        }
        // All updates of one row get the same sum, and the last of them writes it.
        let labels = positions.label_repeats()?;
        let sums = add_up(&labels, positions.size())?.gathered(0, &labels)?;
        let new_rows = self.gathered(0, &positions)?.astype(sums.dtype)?.plus(&sums)?;
        self.with_rows(Update::Rows, &positions.only_last_repeats(&labels)?, &new_rows.astype(self.dtype)?)
    }

    /// Whether it is quicker to update only so many rows in place than to pass over the whole array.
    fn is_sparse_update(&self, count: usize) -> bool {
        /// Finding the repeats of a position costs as much as a pass over this many elements.
        const POSITION_COST: usize = 64;
        /// A smaller array takes less time than the further launches.
        const SMALLEST: usize = 1 << 15;
        self.size() >= SMALLEST
            && count > 0
            && count.saturating_mul(4 * self.size() / self.shape[0] + POSITION_COST) <= self.size()
    }

    /// For a list of positions, labels that are less than its length, and are equal just where the positions are.
    fn label_repeats(self: &Rc<Self>) -> Result<Rc<Self>> {
        if self.size() <= FEW_POSITIONS {
            return self.with_axis(1)?.binary_op(Equal, self)?.argmax(ReduceOptions::along(&[1]));
        }
        self.sort(0, false)?.search_sorted(&Operand::Array(self.clone()), false, None)
    }

    /// This list of positions with -1 for each that comes again later. `labels` are those of `label_repeats()`.
    fn only_last_repeats(self: &Rc<Self>, labels: &Rc<Self>) -> Result<Rc<Self>> {
        let numbers = self.entry_numbers()?;
        let last = numbers.fold_groups(labels, self.size(), ReduceOp::Max)?.gathered(0, labels)?;
        let positions = self.astype(Long)?;
        last.binary_op(Equal, &numbers)?.select(&positions, &positions.scalar(Int(-1))?)
    }

    /// 0, 1, 2 and so on for the entries of this list, in the narrowest index type.
    fn entry_numbers(&self) -> Result<Rc<Self>> {
        let index_type = if needs_wide_index(self.size()) { Long } else { Scalar::Int };
        self.arange_like(self.size()).astype(index_type)
    }

    /// `value` is one row for all true places of the mask, or has a row for each.
    fn scatter_by_mask(self: &Rc<Self>, mask: &Rc<Self>, value: &Rc<Self>) -> Result<Rc<Self>> {
        let rows = self.rows_under_mask(mask)?;
        let row_shape = &rows.shape[1..];
        let value_row_size: usize = value.shape.iter().rev().take(row_shape.len()).product();
        if value.size() == value_row_size {
            return mask.with_trailing_axes(row_shape.len())?.select(&value.fitted(row_shape)?, self);
        }
        // The number of true values before a place is the row of `value` that goes there.
        let true_before = mask.flatten()?.cumsum(None, None, true)?;
        let count = true_before.read_last_integer()? as usize;
        let value = value.fitted(&rows.resized(0, count))?;
        if count == 0 {
            return Ok(self.clone());
        }
        let new_rows = value.gathered(0, &true_before.sliced(0, 0..mask.size())?)?;
        let is_written = mask.flatten()?.with_trailing_axes(row_shape.len())?;
        is_written.select(&new_rows, &rows)?.reshaped(&self.shape)
    }

    fn scatter(self: &Rc<Self>, positions: &Rc<Self>, value: &Rc<Self>) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let Updates { positions, rows } = self.check_updates(positions, value)?;
        let count = positions.size();
        if count <= FEW_ROWS {
            let mut written = self.clone();
            for (number, position) in positions.integers()?.into_iter().enumerate() {
                let row = rows.index(&Index::at(number as i64))?;
                written = written.with(&Index::at(position), &Operand::Array(row))?;
            }
            return Ok(written);
        }
        if self.is_sparse_update(count) {
            let writing = positions.only_last_repeats(&positions.label_repeats()?)?;
            return self.with_rows(Update::Rows, &writing, &rows);
        }
        // Each row of the result finds the last update that names it. One that none names gets a negative number.
        let last_update = positions.entry_numbers()?.fold_groups(&positions, self.shape[0], ReduceOp::Max)?;
        let is_written = last_update.scalar_op(GreaterOrEqual, Int(0))?.with_trailing_axes(self.shape.len() - 1)?;
        let new_rows = rows.gathered(0, &last_update.scalar_op(Maximum, Int(0))?)?;
        is_written.select(&new_rows, self)
    }

    /// Checks positions of any shape along this array's first axis, and broadcasts the values to a row for each.
    fn check_updates(&self, positions: &Rc<Self>, values: &Rc<Self>) -> Result<Updates> {
        self.check_same_context(positions)?;
        self.check_same_context(values)?;
        let length = self.shape[0];
        positions.check_positions(length, 0)?;
        let values = values.fitted(&[&positions.shape, &self.shape[1..]].concat())?;
        let rows = values.reshaped(&self.resized(0, positions.size()))?;
        let mut list = positions.flatten()?;
        let may_be_negative = positions.known_range().is_none_or(|[least, _]| least < 0);
        if may_be_negative {
            list = list.astype(Long)?.scalar_op(Mod, Int(length as i64))?;
        }
        Ok(Updates { positions: list, rows })
    }
}
