//! Picking elements by position.

use super::Reduction;
use crate::array::elementwise::unsupported;
use crate::array::launch::{Arguments, Style};
use crate::array::{Array, Shape, dtype, shape};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    /// With no axis, from all elements in C order.
    pub fn take(self: &Rc<Self>, indices: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        self.check_same_context(indices)?;
        if !dtype::is_integer(indices.dtype) && indices.size() > 0 {
            return Err(unsupported("indexing by an array", indices.dtype, "; the indices must be integers"));
        }
        let (array, axis) = match axis {
            Some(axis) => (self.clone(), shape::axis("axis", axis, self.shape.len())?),
            None => (self.reshaped(&[self.size()])?, 0),
        };
        let (before, length, after) = (&array.shape[..axis], array.shape[axis], &array.shape[axis + 1..]);
        let shape: Shape = [before, &indices.shape, after].concat().into();
        shape::check("", &shape)?;
        // The positions that are checked must be the very ones that are used.
        indices.evaluate()?;
        indices.check_positions(length, axis)?;
        let source = array.reshaped(&[before.iter().product(), length, after.iter().product()])?;
        source.gather(&*indices.astype(Scalar::Long)?, indices.size(), false)?.reshaped(&shape)
    }

    fn check_positions(self: &Rc<Self>, length: usize, axis: usize) -> Result<()> {
        /// A few are quicker to read than to reduce.
        const READ_WHOLE: usize = 4096;
        let ends = match self.size() {
            0 => return Ok(()),
            1..=READ_WHOLE => self.clone(),
            _ => {
                Self::stack(&[self.reduce(Reduction::Min, None, false)?, self.reduce(Reduction::Max, None, false)?], 0)?
            }
        };
        let is_outside =
            |given: i64| shape::position(given, length).is_none() || (given < 0 && self.dtype == Scalar::ULong);
        match ends.numbers()?.into_iter().find(|number| matches!(number, Number::Int(given) if is_outside(*given))) {
            Some(given) => {
                Err(Error::value("", format!("index {given} is out of range for axis {axis} of length {length}")))
            }
            None => Ok(()),
        }
    }

    /// From `[outer, length, inner]` to `[outer, count, inner]`. The `long` positions are valid; with
    /// `own_rows` there is a row of them for each of `outer`.
    pub(super) fn gather(&self, positions: &Self, count: usize, own_rows: bool) -> Result<Rc<Self>> {
        let (picked, out) = Self::allocate(&self.session, self.dtype, &[self.shape[0], count, self.shape[2]])?;
        if picked.size() == 0 {
            return Ok(picked);
        }
        let (from, layout) = self.in_memory()?;
        let positions = positions.dense()?;
        let per_item = Style::of(&self.session).pick(1, 4096).max(picked.size().div_ceil(1 << 31));
        let defines = [("TYPE", dtype::unsigned(self.dtype.size()).name())];
        Arguments::counting(picked.size().max(from.mem.size / self.dtype.size()))
            .memory(&out)
            .memory(&from)
            .memory(&positions)
            .indexes([picked.size(), per_item, self.shape[1], count, self.shape[2], usize::from(own_rows) * count])
            .indexes(layout)
            .run_template(
                &self.session,
                "gather",
                &[include_str!("gather.cl")],
                &defines,
                picked.size().div_ceil(per_item),
            )?;
        Ok(picked)
    }
}
