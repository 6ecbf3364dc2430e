//! Stable sorting along an axis. NaN counts as the largest value.

use crate::array::ir::{Array, ArrayType, Primitive, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    pub fn sort(self: &Rc<Self>, axis: i64, is_descending: bool) -> Result<Rc<Self>> {
        if dtype::is_complex(self.dtype) {
            let order = self.argsort(axis, is_descending)?;
            return self.gathered_along(self.axis(axis)?, &order);
        }
        let [sorted] = self.by_rows(self.sorted_axis(axis)?, |rows| {
            Self::call(Primitive::Sort { is_descending }, &[&rows], [ArrayType::new(rows.dtype, &rows.shape)])
        })?;
        Ok(sorted)
    }

    pub fn argsort(self: &Rc<Self>, axis: i64, is_descending: bool) -> Result<Rc<Self>> {
        if let Some([re, im]) = self.parts() {
            // Complex values go by their real parts, and equal ones by their imaginary parts.
            let along = self.axis(axis)?;
            let by_im = im.argsort(axis, is_descending)?;
            let by_re = re.gathered_along(along, &by_im)?.argsort(axis, is_descending)?;
            return by_im.gathered_along(along, &by_re);
        }
        let [order] = self.by_rows(self.sorted_axis(axis)?, |rows| {
            let positions = ArrayType::new(Scalar::Long, &rows.shape);
            let order = Self::call_one(Primitive::ArgSort { is_descending }, &[&rows], positions)?;
            Ok([order.with_bounds(Some([0, rows.shape[1] as i64 - 1]))])
        })?;
        Ok(order)
    }

    /// Does as much of a sort of a matrix's rows as a few quantiles need. See `Primitive::Partition`.
    pub(super) fn partitioned(self: &Rc<Self>, positions: &Rc<Self>) -> Result<Rc<Self>> {
        if self.is_traced() {
            // Only a sort tells where each value came from.
            return self.sort(1, false);
        }
        self.sorted_axis(1)?;
        Self::call_one(Primitive::Partition, &[self, positions], ArrayType::new(self.dtype, &self.shape))
    }

    /// Checks that the values along an axis can be ordered by the primitives, and gives that axis.
    pub(super) fn sorted_axis(&self, axis: i64) -> Result<usize> {
        let axis = self.axis(axis)?;
        if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("topk()", self.dtype, "; use abs()"));
        }
        let length = self.shape[axis];
        if length > i32::MAX as usize {
            return Err(Error::value("axis", format!("must be at most {} long, but is {length}", i32::MAX)));
        }
        Ok(axis)
    }
}
