//! Running sums: each segment's total first, then each segment's scan from the sum of those before it.

use super::reduce::Fold;
use super::units_per_item;
use crate::array::formula::Formula;
use crate::array::launch::{Arguments, GROUP, Style};
use crate::array::{Array, dtype, shape};
use crate::cl::Result;
use std::rc::Rc;

impl Array {
    /// With no axis, over all elements in C order.
    pub fn cumsum(self: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        let (array, axis) = match axis {
            Some(axis) if !self.shape.is_empty() => (self.clone(), shape::axis("axis", axis, self.shape.len())?),
            _ => (self.reshaped(&[self.size()])?, shape::axis("axis", axis.unwrap_or(0), 1)?),
        };
        let [sums] = array.by_rows(axis, |rows| Ok([rows.astype(rows.accumulator())?.scan_rows()?]))?;
        sums.concluded(dtype::total(self.dtype))
    }

    /// The running sums along the rows of a matrix of floats or unsigned integers.
    pub(super) fn scan_rows(&self) -> Result<Rc<Self>> {
        /// A shorter row is not worth a work-group.
        const SHORTEST_SHARED: usize = 128;
        let (style, [rows, length]) = (Style::of(&self.session), [self.shape[0], self.shape[1]]);
        let (sums, out) = Self::allocate(&self.session, self.dtype, &self.shape)?;
        if self.size() == 0 {
            return Ok(sums);
        }
        let values = self.dense()?;
        let segment = style.pick(GROUP * 64 / self.dtype.size(), 4096);
        let segments = length.div_ceil(segment);
        let carried = match segments {
            1 => values.clone(),
            _ => {
                let mut formula = Formula::new(self, &self.shape, None);
                if rows == 1 {
                    formula.remove(0);
                }
                self.fold_rows(Fold::Sum, formula, Some(segment))?.scan_rows()?.dense()?
            }
        };
        let (units, per_item) = (rows * segments, units_per_item(style, length.min(segment)));
        let (name, items) = match style == Style::Gpu && length >= SHORTEST_SHARED {
            true => ("scan_by_group", units * GROUP),
            false => ("scan_by_item", units.div_ceil(per_item)),
        };
        let files = [include_str!("group_scan.cl"), include_str!("scan.cl")];
        let defines = [("TYPE", self.dtype.name()), ("SEGMENT", &segment.to_string())];
        Arguments::counting(self.size())
            .memory(&out)
            .memory(&values)
            .memory(&carried)
            .indexes([units, per_item, segments, length])
            .run_template(&self.session, name, &files, &defines, items)?;
        Ok(sums)
    }
}
