//! Searching sorted values, membership, and distinct values.

use crate::array::backend::opencl::{Arguments, flag, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::ReduceOp;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, dtype};
use crate::array::ops::{Comparable, Operand, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Number::{Bool, Float, Int};
use crate::types::Scalar::{self, Long, ULong};
use std::rc::Rc;

/// Besides the distinct values.
#[derive(Clone, Copy, Default)]
pub struct UniqueParts {
    pub indices: bool,
    pub inverse: bool,
    pub counts: bool,
}

impl Array {
    /// Where each query would go in this sorted list: before its equals, or after them.
    pub fn search_sorted(
        self: &Rc<Self>,
        queries: &Operand,
        is_right: bool,
        sorter: Option<&Rc<Self>>,
    ) -> Result<Rc<Self>> {
        if self.shape.len() != 1 {
            return Err(Error::value(
                "",
                format!("the array must have one axis, but its shape is {}", describe(&self.shape)),
            ));
        } else if let Some(sorter) = sorter.filter(|sorter| sorter.shape != self.shape) {
            return Err(Error::value(
                "sorter",
                format!("must have the shape {}, {} given", describe(&self.shape), describe(&sorter.shape)),
            ));
        }
        let (session, length) = (&self.session, self.size());
        let common = match Comparable::of(session, [&Operand::Array(self.clone()), queries]) {
            Comparable::As(common) => common,
            Comparable::AcrossSigns { signed_side } => {
                // A query that the list's type cannot hold lies beyond one of its ends.
                let (common, end) = if signed_side == 0 { (Long, length as i64) } else { (ULong, 0) };
                let bits = queries.typed(session, Long)?;
                let places = self.search_sorted(&Operand::Array(bits.astype(common)?), is_right, sorter)?;
                return bits.scalar_op(Less, Int(0))?.select(&places.scalar(Int(end))?, &places);
            }
        };
        if dtype::is_complex(common) {
            return Err(dtype::unsupported("searchsorted()", common, ""));
        }
        let working = dtype::computed_as(common);
        let sorted = sorter.map_or(Ok(self.clone()), |sorter| self.take(sorter, None))?.astype(working)?;
        let queries = queries.typed(session, common)?.astype(working)?;
        self.check_same_context(&queries)?;
        if length == 0 || queries.size() == 0 {
            return Self::constant(session, Long, &queries.shape, Int(0));
        }
        let (list, asked, (places, out)) =
            (sorted.dense()?, queries.dense()?, Self::allocate(session, Long, &queries.shape)?);
        Self::with_retry(session, || {
            let (turns, each) = target_of(session).pick(("1", 1), ("32", 32 * 16));
            let defines = [("TYPE", working.name()), ("IS_RIGHT", flag(is_right)), ("TURNS", turns)];
            let mut arguments = Arguments::counting(length.max(queries.size()));
            arguments.memory(&out).memory(&list).memory(&asked).indexes([length, queries.size()]);
            arguments.run(
                &queries,
                "search_sorted",
                &[include_str!("search.cl")],
                &defines,
                queries.size().div_ceil(each),
            )
        })?;
        Ok(places.within(Some([0, length as i64])))
    }

    pub fn is_in(self: &Rc<Self>, members: &Operand) -> Result<Rc<Self>> {
        /// So few are each compared.
        const FEW: usize = 8;
        let common = match Comparable::of(&self.session, [&Operand::Array(self.clone()), members]) {
            Comparable::As(common) => common,
            Comparable::AcrossSigns { .. } => {
                // Equal bits are equal values where the highest bit is clear, and nowhere else.
                let bits = self.astype(Long)?;
                let has_bits = bits.is_in(&Operand::Array(members.typed(&self.session, Long)?))?;
                return has_bits.binary_op(LogicalAnd, &bits.scalar_op(GreaterOrEqual, Int(0))?);
            }
        };
        let (values, members) = (self.astype(common)?, members.typed(&self.session, common)?.flatten()?);
        self.check_same_context(&members)?;
        if members.size() <= FEW {
            let none = Self::constant(&self.session, Scalar::Bool, &self.shape, Bool(false))?;
            return members
                .unstack(0)?
                .iter()
                .try_fold(none, |found, member| found.binary_op(LogicalOr, &values.binary_op(Equal, member)?));
        } else if dtype::is_complex(common) {
            return values.expand_dims(&[-1])?.binary_op(Equal, &members)?.any(ReduceOptions::along(&[-1]));
        } else if let Some((least, span)) = members.narrow_range(self.size() + members.size())? {
            let is_member = members.offsets_from(&least)?.count_into(span)?.astype(Scalar::Bool)?;
            is_member.evaluate()?;
            let offsets = values.offsets_from(&least)?;
            let is_inside = values
                .binary_op(GreaterOrEqual, &least)?
                .binary_op(LogicalAnd, &offsets.scalar_op(LessOrEqual, Int(span as i64 - 1))?)?;
            return is_inside.binary_op(LogicalAnd, &is_member.gathered(0, &offsets)?);
        }
        let sorted = members.sort(0, false)?;
        sorted
            .gathered(0, &sorted.search_sorted(&Operand::Array(values.clone()), false, None)?)?
            .binary_op(Equal, &values)
    }

    /// For integers that lie close enough together to be counted in a table: the least, and the table's length.
    fn narrow_range(self: &Rc<Self>, most: usize) -> Result<Option<(Rc<Self>, usize)>> {
        if dtype::is_inexact(self.dtype) || self.size() == 0 {
            return Ok(None);
        }
        let [Int(least), Int(greatest)] = self.read_min_max()? else { return Ok(None) };
        let span = (greatest.wrapping_sub(least) as u64 as usize).checked_add(1).filter(|span| *span <= most);
        span.map(|span| Ok((self.scalar(Int(least))?, span))).transpose()
    }

    /// Unsigned, so that none that is at least `least` wraps.
    fn offsets_from(self: &Rc<Self>, least: &Rc<Self>) -> Result<Rc<Self>> {
        let unsigned = dtype::unsigned(self.dtype.size());
        self.astype(unsigned)?.minus(&least.astype(unsigned)?)
    }

    /// The distinct values in rising order, and then the wanted parts. NaNs come last.
    pub fn unique(self: &Rc<Self>, wanted: UniqueParts, nan_is_equal: bool) -> Result<Vec<Rc<Self>>> {
        let (list, size) = (self.flatten()?, self.size());
        let before = |mask: &Rc<Self>| mask.cumsum(None, None, false)?.scalar_op(Subtract, Int(1));
        let mut parts = Vec::new();
        let mut add = |is_wanted: bool, part: &dyn Fn() -> Result<Rc<Self>>| {
            is_wanted.then(part).transpose().map(|part| parts.extend(part))
        };
        if let Some((least, span)) = list.narrow_range(size)? {
            let offsets = list.offsets_from(&least)?;
            let counts = offsets.count_into(span)?;
            counts.evaluate()?;
            let present = counts.true_positions()?;
            add(true, &|| present.astype(offsets.dtype)?.plus(&least.astype(offsets.dtype)?)?.astype(self.dtype))?;
            add(wanted.indices, &|| {
                self.counting(size).fold_groups(&offsets, span, ReduceOp::Min)?.gathered(0, &present)
            })?;
            add(wanted.inverse, &|| {
                before(&counts.astype(Scalar::Bool)?)?.gathered(0, &offsets)?.reshaped(&self.shape)
            })?;
            add(wanted.counts, &|| counts.gathered(0, &present))?;
            return Ok(parts);
        }
        // Complex values with a NaN in either part must all sort to the end.
        let list = match list.parts().filter(|_| nan_is_equal) {
            Some(_) => list.unary_op(IsNan)?.select(&list.scalar(Float(f64::NAN))?, &list)?,
            None => list,
        };
        let order = (wanted.indices || wanted.inverse).then(|| list.argsort(0, false)).transpose()?;
        let sorted = order.as_ref().map_or_else(|| list.sort(0, false), |order| list.gathered(0, order))?;
        sorted.evaluate()?;
        let (earlier, later) = (sorted.sliced(0, 0..size.saturating_sub(1))?, sorted.sliced(0, size.min(1)..size)?);
        let mut differs = later.binary_op(NotEqual, &earlier)?;
        if nan_is_equal {
            differs = differs.binary_op(LogicalAnd, &earlier.binary_op(Equal, &earlier)?)?;
        }
        let is_first = Self::concat(&[differs.filled_like(&[size.min(1)], Bool(true))?, differs], 0)?;
        let starts = is_first.true_positions()?;
        add(true, &|| sorted.gathered(0, &starts))?;
        if let Some(order) = order {
            add(wanted.indices, &|| order.gathered(0, &starts))?;
            add(wanted.inverse, &|| before(&is_first)?.placed_at(&order)?.reshaped(&self.shape))?;
        }
        add(wanted.counts, &|| starts.astype(Long)?.diff(0, 1, [None, Some(Operand::Number(Int(size as i64)))]))?;
        Ok(parts)
    }
}
