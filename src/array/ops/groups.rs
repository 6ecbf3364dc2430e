//! Sums, means and extremes of the rows of each group.

use super::reduce::Reduction;
use crate::array::backend::opencl::target_of;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, ArrayType, Primitive, ReduceOp, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Long, ULong};
use std::rc::Rc;

impl Array {
    /// The sum, the minimum or the maximum of the rows that have each label. The labels must be checked already.
    ///
    /// A sum is of a wide type, and the extreme of no values is the type's opposite one.
    pub(in crate::array) fn fold_groups(
        self: &Rc<Self>,
        labels: &Rc<Self>,
        count: usize,
        op: ReduceOp,
    ) -> Result<Rc<Self>> {
        let shape = self.resized(0, count);
        shape::check("", &shape)?;
        let target = target_of(&self.session);
        let given = if dtype::is_short_float(self.dtype) { Scalar::Float } else { self.dtype };
        let working = match op {
            ReduceOp::Sum if !dtype::is_float(given) => ULong,
            ReduceOp::Sum if !target.is_gpu && target.has_long_loops => self.widest_float(),
            _ if given.size() < 4 => Scalar::Int,
            _ => given,
        };
        let result = if op == ReduceOp::Sum && working == ULong { dtype::total(given) } else { working };
        if self.size() == 0 || count == 0 {
            return Self::constant(&self.session, result, &shape, Int(0));
        }
        let columns = self.size() / self.shape[0];
        let values = self.astype(given)?.reshaped(&[self.shape[0], columns])?;
        let table = ArrayType::new(working, &[count, columns]);
        let reduced = Self::call_one(Primitive::ReduceByGroup { op }, &[&values, labels], table)?;
        reduced.astype(result)?.reshaped(&shape)
    }

    /// A list in which each value of this one stands at its position. `positions` is a permutation.
    pub(in crate::array) fn placed_at(self: &Rc<Self>, positions: &Rc<Self>) -> Result<Rc<Self>> {
        Self::call_one(Primitive::Permute, &[self, positions], ArrayType::new(self.dtype, &self.shape))
    }

    /// How often the most frequent of these labels occurs. It waits for the device, but only the first time.
    pub(in crate::array) fn largest_group(self: &Rc<Self>, count: usize) -> Result<usize> {
        if let Some(known) = self.largest_group.get() {
            return Ok(known);
        }
        let largest = self.count_into(count)?.reduce_axis(ReduceOp::Max, 0)?.only_integer()? as usize;
        self.largest_group.set(Some(largest));
        Ok(largest)
    }

    /// One more than the largest of these integers, none of which may be negative.
    pub(in crate::array) fn count_of_labels(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        if self.size() == 0 {
            return Ok(0);
        }
        // Callers need it dense. Left until then, a second call would find a new layout and compile again.
        self.dense()?;
        // Without its sign a negative value is the largest.
        let unsigned = dtype::unsigned(self.dtype.size());
        let largest = self.astype(unsigned)?.reduce(Reduction::Max, None, false)?.only_integer()?;
        if largest < 0 || dtype::is_signed(self.dtype) && largest >> (8 * unsigned.size() - 1) != 0 {
            let subject = if argument.is_empty() { "the array " } else { "" };
            return Err(Error::value(argument, format!("{subject}must hold no negative value")));
        }
        self.bounds.set(Some([0, largest]));
        Ok(largest as usize + 1)
    }

    /// As `count_of_labels()`, for a result with a place for each. Too many are probably ids.
    pub(in crate::array) fn count_of_places(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        let count = self.count_of_labels(argument)?;
        if count > self.session.device().max_allocation / size_of::<i64>() {
            let subject = if argument.is_empty() { "the array " } else { "" };
            let problem = format!("holds {}, and the result has a place for each number up to that", count - 1);
            return Err(Error::value(argument, format!("{subject}{problem}; number ids from 0 with uniqueInverse()")));
        }
        Ok(count)
    }

    /// As the numbers of groups. A table's column has them as floats, which must be whole and so not NULL.
    pub(in crate::array) fn as_labels(self: &Rc<Self>) -> Result<Rc<Self>> {
        if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a group's number", self.dtype, ""));
        } else if !dtype::is_float(self.dtype) {
            return Ok(self.clone());
        }
        let Some(odd) = self.first_changed_as(Long)? else { return self.astype(Long) };
        let advice = "number other keys with uniqueInverse(equalNan: true)";
        Err(Error::value("groups", format!("must hold whole numbers, {odd} given; {advice}")))
    }

    /// Checks the integer labels of this array's rows, and gives the number of groups.
    pub(in crate::array) fn count_groups(&self, labels: &Rc<Self>, count: Option<usize>) -> Result<usize> {
        self.need_axes(1)?;
        self.check_same_context(labels)?;
        if labels.shape[..] != self.shape[..1] {
            return Err(Error::value(
                "groups",
                format!("must be a list of {} numbers, the shape {} given", self.shape[0], describe(&labels.shape)),
            ));
        }
        let is_known =
            |count: &usize| labels.bounds.get().is_some_and(|[least, most]| least >= 0 && (most as usize) < *count);
        let needed = count.filter(is_known).map_or_else(|| labels.count_of_places("groups"), Ok)?;
        match count {
            Some(count) if count < needed => {
                Err(Error::value("groups", format!("must be less than $count ({count}), {} given", needed - 1)))
            }
            _ => shape::check(if count.is_some() { "count" } else { "" }, &[count.unwrap_or(needed)])
                .map(|()| count.unwrap_or(needed)),
        }
    }

    /// `reduction` is a sum, a mean, a least or a greatest value.
    pub fn reduce_by(
        self: &Rc<Self>,
        labels: &Rc<Self>,
        count: Option<usize>,
        reduction: Reduction,
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        let labels = &labels.as_labels()?;
        let count = self.count_groups(labels, count)?;
        let skips_nan = skips_nan && dtype::is_inexact(self.dtype);
        let filled = |filler: f64| {
            if skips_nan { self.unary_op(IsNan)?.select(&self.scalar(Float(filler))?, self) } else { Ok(self.clone()) }
        };
        let sums = || filled(0.0)?.by_parts(|part| part.fold_groups(labels, count, ReduceOp::Sum));
        let sizes = || match skips_nan {
            true => self.binary_op(Equal, self)?.fold_groups(labels, count, ReduceOp::Sum),
            false => labels.count_into(count)?.expand_dims(&(1..self.shape.len() as i64).collect::<Vec<_>>()),
        };
        match reduction {
            Reduction::Sum => sums()?.astype(dtype::total(self.dtype)),
            Reduction::Mean if dtype::is_inexact(self.dtype) => {
                let sizes = sizes()?;
                let add_up = |values: Rc<Self>| values.fold_groups(labels, count, ReduceOp::Sum);
                let means = filled(0.0)?.by_parts(|part| {
                    let sums = add_up(part.clone())?;
                    // Only a sum that is not finite is worth a second pass.
                    if sums.unary_op(IsInf)?.unary_op(LogicalNot)?.is_all_true()? {
                        sums.over(&sizes.astype(sums.dtype)?)
                    } else {
                        part.inexact()?.means_in_range(&sizes, add_up)
                    }
                });
                means?.astype(self.dtype)
            }
            Reduction::Mean => {
                let sum = |values: &Rc<Self>| values.fold_groups(labels, count, ReduceOp::Sum)?.astype(Long);
                self.mean_of_integers(sum, &sizes()?, self.widest_float())
            }
            _ if dtype::is_complex(self.dtype) => Err(dtype::unsupported("an extreme", self.dtype, "")),
            _ => {
                let (how, far) = if reduction == Reduction::Min {
                    (ReduceOp::Min, f64::INFINITY)
                } else {
                    (ReduceOp::Max, f64::NEG_INFINITY)
                };
                let extremes = filled(far)?.fold_groups(labels, count, how)?;
                if let Some(limits) =
                    dtype::integer_limits(self.dtype).or((self.dtype == Scalar::Bool).then_some([0, 1]))
                {
                    let (bound, toward) =
                        if how == ReduceOp::Min { (limits[1], Minimum) } else { (limits[0], Maximum) };
                    let extremes = if self.size() == 0 {
                        extremes.filled_like(&extremes.shape, Int(bound as i64))?
                    } else {
                        extremes
                    };
                    return extremes.scalar_op(toward, Int(bound as i64))?.astype(self.dtype);
                }
                extremes.evaluate()?;
                if self.size() > 0 && extremes.scalar_op(NotEqual, Float(far))?.is_all_true()? {
                    return extremes.astype(self.dtype);
                }
                sizes()?.astype(Scalar::Bool)?.select(&extremes, &extremes.scalar(Float(f64::NAN))?)?.astype(self.dtype)
            }
        }
    }
}
