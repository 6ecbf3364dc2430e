//! Running sums: each segment's total first, then each segment's scan from the sum of those before it.

use crate::array::engine::{Arguments, GROUP, target_of};
use crate::array::graph::{Array, dtype, shape};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// With fewer columns than this, turning them into rows is quicker than to go down them.
const FEW_COLUMNS: usize = 8;

impl Array {
    /// With no axis, over all elements in C order.
    pub fn cumsum(self: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        if self.dtype == Scalar::BFloat {
            return self.astype(Scalar::Float)?.cumsum(axis)?.astype(self.dtype);
        }
        let (array, axis) = match axis {
            Some(axis) if !self.shape.is_empty() => (self.clone(), shape::axis("axis", axis, self.shape.len())?),
            _ => (self.reshaped(&[self.size()])?, shape::axis("axis", axis.unwrap_or(0), 1)?),
        };
        // The axes are taken as they lie in memory, so that a transposed array need not be turned.
        let mut order: Vec<_> = (0..array.shape.len()).collect();
        let strides = array.view()?.layout.strides;
        order.sort_by_key(|axis| std::cmp::Reverse(strides[*axis].unsigned_abs()));
        let place = |axis| order.iter().position(|other| *other == axis).expect("all axes are there");
        let sums = array.permuted(&order)?.scan(place(axis), dtype::total(self.dtype))?;
        sums.permuted(&(0..order.len()).map(place).collect::<Vec<_>>())
    }

    pub(super) fn scan(self: &Rc<Self>, axis: usize, dtype: Scalar) -> Result<Rc<Self>> {
        let [outer, length, inner] =
            [&self.shape[..axis], &self.shape[axis..=axis], &self.shape[axis + 1..]].map(|axes| axes.iter().product());
        if self.size() == 0 {
            return Self::allocate(&self.session, dtype, &self.shape).map(|(empty, _)| empty);
        }
        if target_of(&self.session).is_gpu && (2..FEW_COLUMNS).contains(&inner) && length > 64 {
            let [sums] = self.by_rows(axis, |rows| Ok([rows.scan(1, dtype)?]))?;
            return Ok(sums);
        }
        let values = Self::of_storage(&self.session, self.dtype, &[outer, length, inner], self.dense()?);
        Self::adapting(&self.session, || values.scan_middle(dtype))?.reshaped(&self.shape)
    }

    /// Along the second of three dense axes.
    fn scan_middle(self: &Rc<Self>, dtype: Scalar) -> Result<Rc<Self>> {
        /// A shorter row is not worth a work-group.
        const SHORTEST_SHARED: usize = 128;
        let (target, [outer, length, inner]) =
            (target_of(&self.session), [self.shape[0], self.shape[1], self.shape[2]]);
        let working = if dtype == Scalar::Half { Scalar::Float } else { dtype };
        let (row_segment, strip) = (target.pick(GROUP * 64 / working.size(), 4096), target.pick(1, 256).min(inner));
        let strips = inner.div_ceil(strip);
        let (name, segment) = match inner {
            1 if target.has_large_groups() && length >= SHORTEST_SHARED => ("scan_by_group", row_segment),
            1 => ("scan_by_item", row_segment),
            _ if target.has_large_groups() => ("scan_columns", if outer * inner >= 1 << 17 { 1024 } else { 64 }),
            _ => ("scan_columns", if target.has_long_loops { 1024 } else { 16384 / strip }),
        };
        let (values, segments) = (self.dense()?, length.div_ceil(segment));
        let carried = match segments - 1 {
            0 => values.clone(),
            whole => {
                let parts = self.sliced(1, 0..whole * segment)?.reshaped(&[outer, whole, segment, inner])?;
                parts.sum_as(2, working)?.scan(1, working)?.dense()?
            }
        };
        let (units, cost) = (outer * segments * strips, length.min(segment) * strip);
        let per_item = target.pick(1, (4096 / cost.max(16)).max(1));
        let items = if name == "scan_by_group" { units * GROUP } else { units.div_ceil(per_item) };
        // Unsigned sums wrap where signed ones would be undefined.
        let summed = if dtype::is_float(working) { working } else { dtype::unsigned(working.size()) };
        let (is_half, row_segment) = (if dtype == Scalar::Half { "1" } else { "0" }, row_segment.to_string());
        let given = if self.dtype == Scalar::Bool { Scalar::UChar } else { self.dtype };
        let defines =
            [("TYPE", summed.name()), ("GIVEN", given.name()), ("IS_HALF", is_half), ("SEGMENT", &row_segment)];
        let (sums, out) = Self::allocate(&self.session, dtype, &self.shape)?;
        let mut arguments = Arguments::counting(self.size());
        arguments.memory(&out).memory(&values).memory(&carried).indexes([units, per_item, segments, length]);
        if inner > 1 {
            arguments.indexes([segment, inner, strips]);
        }
        arguments.run(self, name, &[include_str!("group_scan.cl"), include_str!("scan.cl")], &defines, items)?;
        Ok(sums)
    }
}
