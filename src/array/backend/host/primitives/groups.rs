//! Reductions by group, counts, and the positions of a mask's true values.

use crate::array::backend::host::functions::{lane_of, reduction_of};
use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, ReduceOp, dtype};
use crate::cl::Result;
use crate::types::Scalar;
use host_kernels::groups::{self, Grouped, Labels};
use host_kernels::mask;
use std::rc::Rc;

/// Rows are divided among at most this many tables, each of which takes at least so many values.
const MAX_TABLES: usize = 8;
const MIN_VALUES_PER_TABLE: usize = 1 << 16;

/// A list of integers, in one of the two types that the loops take.
pub struct LabelList {
    input: Input,
    is_narrow: bool,
}

impl LabelList {
    pub fn of(labels: &Rc<Array>) -> Result<Self> {
        let is_narrow = labels.dtype.size() < 4 || labels.dtype == Scalar::Int;
        let labels = labels.astype(if is_narrow { Scalar::Int } else { Scalar::Long })?;
        Ok(Self { input: Input::of(&labels)?, is_narrow })
    }

    pub fn labels(&self) -> Labels<'_> {
        if self.is_narrow { Labels::Narrow(self.input.values()) } else { Labels::Wide(self.input.values()) }
    }
}

/// Returns how many tables to use for so many values. Each must be much smaller than its share of them.
fn table_count(values: usize, table_size: usize) -> usize {
    (values / MIN_VALUES_PER_TABLE.max(4 * table_size)).clamp(1, MAX_TABLES)
}

/// Merges the tables along the first axis.
fn merged(tables: &Rc<Array>, op: ReduceOp) -> Result<Rc<Array>> {
    if tables.shape[0] == 1 { tables.reshaped(&tables.shape[1..]) } else { tables.reduce_axis(op, 0) }
}

/// See `Primitive::ReduceByGroup`.
pub fn reduce(values: &Rc<Array>, labels: &Rc<Array>, op: ReduceOp, result: &ArrayType) -> Result<Rc<Array>> {
    let [count, columns] = result.shape[..] else { unreachable!("the result is a matrix") };
    let is_float_sum = op == ReduceOp::Sum && dtype::is_float(values.dtype);
    // The bits of an `Int64` are added as they are.
    let keeps_type = is_float_sum || (op == ReduceOp::Sum && values.dtype == Scalar::Long);
    let values = if keeps_type { values.clone() } else { values.astype(result.dtype)? };
    let lane = lane_of(if is_float_sum { values.dtype } else { result.dtype });
    let input = Input::of(&values)?;
    let labels = LabelList::of(labels)?;

    let parts = table_count(values.size(), count * columns);
    let tables = ArrayType::new(if is_float_sum { Scalar::Double } else { result.dtype }, &[parts, count, columns]);
    let mut out = Output::new(&tables)?;
    let rows = Grouped { values: input.values(), lane, columns, labels: labels.labels() };
    groups::reduce(rows, reduction_of(op), out.values(), parts)?;
    merged(&out.into_array(&values.session, &tables), op)?.astype(result.dtype)
}

/// See `Primitive::Bincount`.
pub fn bincount(values: &Rc<Array>, result: &ArrayType) -> Result<Rc<Array>> {
    let labels = LabelList::of(values)?;
    let parts = table_count(values.size(), result.shape[0]);
    let tables = ArrayType::new(Scalar::Long, &[parts, result.shape[0]]);
    let mut out = Output::new(&tables)?;
    groups::count(labels.labels(), out.values(), parts)?;
    merged(&out.into_array(&values.session, &tables), ReduceOp::Sum)
}

/// See `Primitive::Permute`.
pub fn permute(list: &Array, positions: &Rc<Array>, result: &ArrayType) -> Result<Rc<Array>> {
    let input = Input::of(list)?;
    let positions = LabelList::of(positions)?;
    let mut out = Output::new(result)?;
    groups::scatter_rows(input.values(), positions.labels(), out.values());
    Ok(out.into_array(&list.session, result))
}

/// See `Primitive::CountTrue`.
pub fn count_true(mask: &Array, block: usize, result: &ArrayType) -> Result<Rc<Array>> {
    let input = Input::of(mask)?;
    let mut out = Output::new(result)?;
    mask::count_true(input.values(), block, out.values());
    Ok(out.into_array(&mask.session, result))
}

/// See `Primitive::ListTrue`.
pub fn list_true(mask: &Array, ends: &Array, block: usize, result: &ArrayType) -> Result<Rc<Array>> {
    let input = Input::of(mask)?;
    let ends = Input::of(ends)?;
    let mut out = Output::new(result)?;
    mask::list_true(input.values(), block, ends.values(), result.dtype.size(), out.values())?;
    Ok(out.into_array(&mask.session, result))
}
