//! Binary search in a sorted list.

use super::comparison::Comparable;
use super::operand::Operand;
use crate::array::ir::{Array, ArrayType, ElementwiseOp, Primitive, dtype};
use crate::cl::Result;
use crate::types::Number::Int;
use crate::types::Scalar::{Long, ULong};
use std::rc::Rc;

impl Array {
    /// Where each query would go in this sorted list: before its equals, or with `is_right` after them. `sorter` holds
    /// the positions that sort the list, if it is not sorted itself.
    pub fn search_sorted(
        self: &Rc<Self>,
        queries: &Operand,
        is_right: bool,
        sorter: Option<&Rc<Self>>,
    ) -> Result<Rc<Self>> {
        self.need_one_axis()?;
        if let Some(sorter) = sorter {
            sorter.check_shape("sorter", &self.shape)?;
        }
        let length = self.size() as i64;
        let common = match Comparable::of([&Operand::Array(self.clone()), queries]) {
            Comparable::As(common) => common,
            Comparable::AcrossSigns { signed_side } => {
                // A query with its highest bit set does not fit the list's type, and lies beyond one of its ends.
                let is_list_signed = signed_side == 0;
                let list_type = if is_list_signed { Long } else { ULong };
                let end = if is_list_signed { length } else { 0 };
                let bits = queries.typed(&self.session, Long)?;
                let places = self.search_sorted(&Operand::Array(bits.astype(list_type)?), is_right, sorter)?;
                let is_beyond = bits.scalar_op(ElementwiseOp::Less, Int(0))?;
                return is_beyond.select(&places.scalar(Int(end))?, &places);
            }
        };
        if dtype::is_complex(common) {
            return Err(dtype::unsupported("searchsorted()", common, ""));
        }
        let working = dtype::computed_as(common);
        let sorted = match sorter {
            Some(sorter) => self.take(sorter, None)?.astype(working)?,
            None => self.astype(working)?,
        };
        let queries = queries.typed(&self.session, common)?.astype(working)?;
        self.check_same_context(&queries)?;
        if length == 0 {
            return Self::constant(&self.session, Long, &queries.shape, Int(0));
        }
        let result = ArrayType::new(Long, &queries.shape);
        let places = Self::call_one(Primitive::SearchSorted { is_right }, &[&sorted, &queries], result)?;
        Ok(places.with_bounds(Some([0, length])))
    }
}
