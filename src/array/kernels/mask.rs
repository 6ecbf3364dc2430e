//! The positions of a mask's true values, and picking and placing by masks and by lists of positions.

use crate::array::backend::opencl::{Arguments, GROUP, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::ReduceOp;
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::{Index, Operand};
use crate::array::schedule::needs_wide_index;
use crate::cl::{Error, Result};
use crate::types::Number::Int;
use crate::types::Scalar::{self, Bool, Long};
use std::rc::Rc;

/// So few rows are each written in place. More take one pass over the whole array.
const FEW_ROWS: usize = 8;

impl Array {
    /// In C order, as the narrowest index type.
    pub(super) fn true_positions(self: &Rc<Self>) -> Result<Rc<Self>> {
        let (mask, size, session) = (self.astype(Bool)?, self.size(), &self.session);
        let index = if needs_wide_index(size) { Long } else { Scalar::Int };
        if size == 0 {
            return Self::constant(session, index, &[0], Int(0));
        }
        let bytes = mask.dense()?;
        Self::with_retry(session, || {
            let target = target_of(session);
            let tile = target.pick(16 * GROUP, 16 << 10);
            let (tiles, tile) = (size.div_ceil(tile), tile.to_string());
            let run = |arguments: &Arguments, name| {
                let files = [include_str!("../backend/opencl/kernels/group_scan.cl"), include_str!("nonzero.cl")];
                arguments.run(&mask, name, &files, &[("TILE", &tile)], tiles * target.pick(GROUP, 1))
            };
            let (counts, counted) = Self::allocate(session, Scalar::UInt, &[tiles])?;
            run(Arguments::counting(size).memory(&counted).memory(&bytes).index(size), "count_true")?;
            let ends = counts.running_sum(0, Long)?.dense()?;
            let total =
                Self::of_storage(session, Long, &[tiles], ends.clone()).sliced(0, tiles - 1..tiles)?.only_integer()?;
            let (positions, out) = Self::allocate(session, index, &[total as usize])?;
            run(Arguments::counting(size).memory(&out).memory(&bytes).memory(&ends).index(size), "list_true")?;
            Ok(positions.within(Some([0, size as i64 - 1])))
        })
    }

    /// For each axis, the indexes of the values that are not 0.
    pub fn nonzero(self: &Rc<Self>) -> Result<Vec<Rc<Self>>> {
        self.need_axes(1)?;
        let positions = self.true_positions()?;
        let index = |(axis, (&length, &stride)): (usize, (&usize, &isize))| {
            let outer =
                if stride > 1 { positions.scalar_op(FloorDivide, Int(stride as i64))? } else { positions.clone() };
            let own = if axis > 0 { outer.scalar_op(Mod, Int(length as i64))? } else { outer };
            Ok(own.astype(Long)?.within(Some([0, length as i64 - 1])))
        };
        self.shape.iter().zip(&shape::contiguous(&self.shape)).enumerate().map(index).collect()
    }

    /// With the axes that the mask covers as one.
    fn under(self: &Rc<Self>, mask: &Self) -> Result<Rc<Self>> {
        self.check_same_context(mask)?;
        let Some(rest) = self.shape.strip_prefix(&mask.shape[..]) else {
            let (own, given) = (describe(&self.shape), describe(&mask.shape));
            return Err(Error::value("", format!("a mask of shape {given} does not fit the first axes of {own}")));
        };
        let shape = [&[mask.size()], rest].concat();
        shape::check("", &shape).and_then(|()| self.reshaped(&shape))
    }

    /// An empty list in the shape of this array's first axes is a mask.
    fn as_index(&self, chosen: &Rc<Self>) -> Result<Rc<Self>> {
        if chosen.is_empty_list() && self.shape.starts_with(&chosen.shape) {
            chosen.astype(Bool)
        } else {
            Ok(chosen.clone())
        }
    }

    /// The rows that a mask or a list of positions picks.
    pub fn pick(self: &Rc<Self>, chosen: &Rc<Self>) -> Result<Rc<Self>> {
        let chosen = &self.as_index(chosen)?;
        match chosen.dtype {
            Bool => self.under(chosen)?.take(&chosen.true_positions()?, Some(0)),
            _ => self.take(chosen, Some(0)),
        }
    }

    /// A copy in which those rows hold `value`. Of two values for one row the last counts.
    pub fn with_picked(self: &Rc<Self>, chosen: &Rc<Self>, value: &Operand) -> Result<Rc<Self>> {
        let chosen = &self.as_index(chosen)?;
        let value = value.written_as(&self.session, self.dtype, "value")?;
        self.check_same_context(&value)?;
        let (rows, covered) =
            if chosen.dtype == Bool { (self.under(chosen)?, chosen.shape.len()) } else { (self.clone(), 1) };
        self.need_axes(covered)?;
        let rest = &self.shape[covered..];
        let column = |list: &Rc<Self>| {
            list.reshaped(&list.shape.iter().copied().chain(rest.iter().map(|_| 1)).collect::<Shape>())
        };
        if chosen.dtype == Bool && value.size() == value.shape.iter().rev().take(rest.len()).product::<usize>() {
            return column(chosen)?.select(&value.fitted(rest)?, self);
        }
        let (is_changed, source) = if chosen.dtype == Bool {
            let ends = chosen.flatten()?.cumsum(None, None, true)?;
            let count = ends.sliced(0, chosen.size()..chosen.size() + 1)?.only_integer()? as usize;
            let value = value.fitted(&[&[count], rest].concat())?;
            if count == 0 {
                return Ok(self.clone());
            }
            (chosen.flatten()?, value.gathered(0, &ends.sliced(0, 0..chosen.size())?)?)
        } else {
            let (positions, value) = self.rows_to_write(chosen, &value)?;
            if positions.size() <= FEW_ROWS {
                let mut places = positions.integers()?.into_iter().zip(0..);
                return places.try_fold(self.clone(), |array, (place, row)| {
                    array.with(&Index::at(place), &Operand::Array(value.index(&Index::at(row))?))
                });
            }
            let order = positions.counting(positions.size());
            let order = order.astype(if needs_wide_index(order.size()) { Long } else { Scalar::Int })?;
            let last = order.fold_groups(&positions, self.shape[0], ReduceOp::Max)?;
            (last.scalar_op(GreaterOrEqual, Int(0))?, value.gathered(0, &last.scalar_op(Maximum, Int(0))?)?)
        };
        column(&is_changed)?.select(&source, &rows)?.reshaped(&self.shape)
    }

    /// A copy with `values` added to those rows, as often as each is named.
    pub fn add_at(self: &Rc<Self>, positions: &Rc<Self>, values: &Operand) -> Result<Rc<Self>> {
        self.need_axes(1)?;
        let common = Operand::common_type(&self.session, &[&Operand::Array(self.clone()), values]);
        if self.dtype == Bool && common != Bool || dtype::is_complex(common) && !dtype::is_complex(self.dtype) {
            let addition = format!("adding {} values", dtype::name(common));
            return Err(dtype::unsupported(&addition, self.dtype, "; use astype() first"));
        }
        let values = match values {
            // Integers are added as 64 bits, and wrap in the array's type as any of its sums do.
            Operand::Array(array) if dtype::is_integer(self.dtype) && !dtype::is_inexact(array.dtype) => array.clone(),
            _ if dtype::is_integer(self.dtype) => values.written_as(&self.session, Long, "values")?,
            _ => values.typed(&self.session, common)?,
        };
        let (positions, values) = self.rows_to_write(positions, &values)?;
        let sums = values.by_parts(|part| part.fold_groups(&positions, self.shape[0], ReduceOp::Sum))?;
        self.astype(sums.dtype)?.plus(&sums)?.astype(self.dtype)
    }

    /// The positions as a checked list with none negative, and a row of values for each.
    fn rows_to_write(&self, positions: &Rc<Self>, values: &Rc<Self>) -> Result<(Rc<Self>, Rc<Self>)> {
        self.check_same_context(positions)?;
        self.check_same_context(values)?;
        positions.check_positions(self.shape[0], 0)?;
        let (rest, mut list) = (&self.shape[1..], positions.flatten()?);
        let values = values.fitted(&[&positions.shape, rest].concat())?.reshaped(&[&[list.size()], rest].concat())?;
        if positions.bounds.get().is_none_or(|[least, _]| least < 0) {
            list = list.astype(Long)?.scalar_op(Mod, Int(self.shape[0] as i64))?;
        }
        Ok((list, values))
    }

    /// Each element as often as its count says.
    pub fn repeat(self: &Rc<Self>, counts: &Rc<Self>, axis: Option<i64>) -> Result<Rc<Self>> {
        self.check_same_context(counts)?;
        let (array, axis) = self.along_or_flat(axis)?;
        let length = array.shape[axis];
        if counts.size() > 0 && dtype::is_inexact(counts.dtype) {
            return Err(dtype::unsupported("a count", counts.dtype, "; the repeats must be integers"));
        } else if counts.shape.len() > 1 || counts.size() != 1 && counts.size() != length {
            return Err(Error::value(
                "repeats",
                format!("must be one count or {length}, the shape {} given", describe(&counts.shape)),
            ));
        }
        let counts = counts.flatten()?;
        let most = counts.count_of_labels("repeats")?.saturating_sub(1);
        if counts.size() <= 1 {
            return array.repeated(axis, most, false);
        }
        // The total could wrap.
        if most.checked_mul(length).is_none_or(|bound| bound > 1 << 62) {
            return Err(Error::value("repeats", format!("must not be as large as {most}")));
        }
        let ends = counts.cumsum(None, Some(Long), false)?;
        let total = ends.sliced(0, length - 1..length)?.only_integer()? as usize;
        shape::check("", &array.resized(axis, total))?;
        array.gathered(axis, &ends.search_sorted(&Operand::Array(self.counting(total)), true, None)?)
    }
}
