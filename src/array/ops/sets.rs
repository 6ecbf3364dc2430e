//! Membership in a set of values.

use super::bincount::NarrowRange;
use super::comparison::Comparable;
use super::operand::Operand;
use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::Number::{Bool, Int};
use crate::types::Scalar::{self, Long};
use std::rc::Rc;

/// Up to this many members are each compared with all values.
const FEW_MEMBERS: usize = 8;

impl Array {
    /// For each value, whether it equals any of the members.
    pub fn is_in(self: &Rc<Self>, members: &Operand) -> Result<Rc<Self>> {
        let common = match Comparable::of([&Operand::Array(self.clone()), members]) {
            Comparable::As(common) => common,
            Comparable::AcrossSigns { .. } => {
                // Equal bits are equal values where the highest bit is clear, and nowhere else.
                let bits = self.astype(Long)?;
                let has_equal_bits = bits.is_in(&Operand::Array(members.typed(&self.session, Long)?))?;
                return has_equal_bits.binary_op(LogicalAnd, &bits.scalar_op(GreaterOrEqual, Int(0))?);
            }
        };
        let values = self.astype(common)?;
        let members = members.typed(&self.session, common)?.flatten()?;
        self.check_same_context(&members)?;
        if members.size() <= FEW_MEMBERS {
            return is_in_few(&values, &members);
        }
        if dtype::is_complex(common) {
            let all_pairs = values.expand_dims(&[-1])?.binary_op(Equal, &members)?;
            return all_pairs.any(ReduceOptions::along(&[-1]));
        }
        match NarrowRange::of(&members, values.size() + members.size())? {
            Some(range) => is_in_by_table(&values, &members, &range),
            None => is_in_by_search(&values, &members),
        }
    }
}

fn is_in_few(values: &Rc<Array>, members: &Rc<Array>) -> Result<Rc<Array>> {
    let mut is_found = Array::constant(&values.session, Scalar::Bool, &values.shape, Bool(false))?;
    for member in members.unstack(0)? {
        is_found = is_found.binary_op(LogicalOr, &values.binary_op(Equal, &member)?)?;
    }
    Ok(is_found)
}

fn is_in_by_table(values: &Rc<Array>, members: &Rc<Array>, range: &NarrowRange) -> Result<Rc<Array>> {
    let table = range.offsets(members)?.count_into(range.length)?.astype(Scalar::Bool)?;
    table.evaluate()?;
    let offsets = range.offsets(values)?;
    let is_above_start = values.binary_op(GreaterOrEqual, &range.least)?;
    let is_below_end = offsets.scalar_op(LessOrEqual, Int(range.length as i64 - 1))?;
    let is_inside = is_above_start.binary_op(LogicalAnd, &is_below_end)?;
    is_inside.binary_op(LogicalAnd, &table.gathered(0, &offsets)?)
}

fn is_in_by_search(values: &Rc<Array>, members: &Rc<Array>) -> Result<Rc<Array>> {
    let sorted = members.sort(0, false)?;
    let places = sorted.search_sorted(&Operand::Array(values.clone()), false, None)?;
    sorted.gathered(0, &places)?.binary_op(Equal, values)
}
