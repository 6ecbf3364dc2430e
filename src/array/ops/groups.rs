//! Sums, means and extremes of the rows of each group. `count` is the number of groups, if the script gives it.

use crate::array::backend::opencl::target_of;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, ArrayType, Primitive, ReduceOp, dtype, shape};
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Long, ULong};
use std::rc::Rc;

/// The checked labels of an array's rows.
struct Groups {
    labels: Rc<Array>,
    count: usize,
}

impl Groups {
    fn of(values: &Array, labels: &Rc<Array>, count: Option<usize>) -> Result<Self> {
        let labels = labels.as_labels()?;
        let count = values.count_groups(&labels, count)?;
        Ok(Self { labels, count })
    }

    fn sum(&self, values: &Rc<Array>) -> Result<Rc<Array>> {
        values.fold_groups(&self.labels, self.count, ReduceOp::Sum)
    }

    /// The number of values that go into each result, in a shape that broadcasts to the results.
    fn sizes(&self, values: &Rc<Array>, skips_nan: bool) -> Result<Rc<Array>> {
        if skips_nan && dtype::is_inexact(values.dtype) {
            let is_number = values.binary_op(Equal, values)?;
            return self.sum(&is_number);
        }
        self.labels.count_into(self.count)?.with_trailing_axes(values.shape.len() - 1)
    }

    /// The means of real floats.
    fn mean(&self, values: &Rc<Array>, sizes: &Rc<Array>) -> Result<Rc<Array>> {
        let sums = self.sum(values)?;
        // Only a sum that is not finite is worth a second pass.
        if sums.unary_op(IsInf)?.unary_op(LogicalNot)?.is_all_true()? {
            return sums.divided_by(&sizes.astype(sums.dtype)?);
        }
        values.inexact()?.scaled_means(sizes, |scaled| self.sum(scaled))
    }

    /// The minimum or the maximum. That of an empty group is NaN, or for integers the type's opposite limit.
    fn extreme(&self, values: &Rc<Array>, op: ReduceOp, skips_nan: bool) -> Result<Rc<Array>> {
        if dtype::is_complex(values.dtype) {
            return Err(dtype::unsupported("an extreme", values.dtype, ""));
        }
        if !dtype::is_float(values.dtype) {
            return self.extreme_of_integers(values, op);
        }
        let identity = if op == ReduceOp::Min { f64::INFINITY } else { f64::NEG_INFINITY };
        let extremes = values.replace_nan_if(skips_nan, identity)?.fold_groups(&self.labels, self.count, op)?;
        extremes.evaluate()?;
        // A group can only be empty where its extreme is still the identity.
        if values.size() > 0 && extremes.scalar_op(NotEqual, Float(identity))?.is_all_true()? {
            return extremes.astype(values.dtype);
        }
        let has_values = self.sizes(values, skips_nan)?.astype(Scalar::Bool)?;
        has_values.select(&extremes, &extremes.scalar(Float(f64::NAN))?)?.astype(values.dtype)
    }

    fn extreme_of_integers(&self, values: &Rc<Array>, op: ReduceOp) -> Result<Rc<Array>> {
        let [least, greatest] = dtype::integer_limits(values.dtype).unwrap_or([0, 1]);
        let limit = Int(if op == ReduceOp::Min { greatest } else { least } as i64);
        let mut extremes = values.fold_groups(&self.labels, self.count, op)?;
        if values.size() == 0 {
            extremes = extremes.filled_like(&extremes.shape, limit)?;
        }
        // Short integers are reduced in a wider type, whose limit an empty group has.
        let clamp = if op == ReduceOp::Min { Minimum } else { Maximum };
        extremes.scalar_op(clamp, limit)?.astype(values.dtype)
    }
}

impl Array {
    pub fn sum_by(self: &Rc<Self>, labels: &Rc<Self>, count: Option<usize>, skips_nan: bool) -> Result<Rc<Self>> {
        let groups = Groups::of(self, labels, count)?;
        let sums = self.replace_nan_if(skips_nan, 0.0)?.by_parts(|part| groups.sum(part))?;
        sums.astype(dtype::total(self.dtype))
    }

    pub fn mean_by(self: &Rc<Self>, labels: &Rc<Self>, count: Option<usize>, skips_nan: bool) -> Result<Rc<Self>> {
        let groups = Groups::of(self, labels, count)?;
        let sizes = groups.sizes(self, skips_nan)?;
        if !dtype::is_inexact(self.dtype) {
            return self.mean_of_integers(|values| groups.sum(values)?.astype(Long), &sizes, Scalar::Double);
        }
        let means = self.replace_nan_if(skips_nan, 0.0)?.by_parts(|part| groups.mean(part, &sizes))?;
        means.astype(self.dtype)
    }

    pub fn min_by(self: &Rc<Self>, labels: &Rc<Self>, count: Option<usize>, skips_nan: bool) -> Result<Rc<Self>> {
        Groups::of(self, labels, count)?.extreme(self, ReduceOp::Min, skips_nan)
    }

    pub fn max_by(self: &Rc<Self>, labels: &Rc<Self>, count: Option<usize>, skips_nan: bool) -> Result<Rc<Self>> {
        Groups::of(self, labels, count)?.extreme(self, ReduceOp::Max, skips_nan)
    }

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
        let value_type = if dtype::is_short_float(self.dtype) { Scalar::Float } else { self.dtype };
        let working = self.group_accumulator_type(value_type, op);
        let is_integer_sum = op == ReduceOp::Sum && working == ULong;
        let result = if is_integer_sum { dtype::total(value_type) } else { working };
        if self.size() == 0 || count == 0 {
            return Self::constant(&self.session, result, &shape, Int(0));
        }
        let columns = self.size() / self.shape[0];
        let values = self.astype(value_type)?.reshaped(&[self.shape[0], columns])?;
        let table = ArrayType::new(working, &[count, columns]);
        let reduced = Self::call_one(Primitive::ReduceByGroup { op }, &[&values, labels], table)?;
        reduced.astype(result)?.reshaped(&shape)
    }

    /// The type that values of `dtype` are reduced in. Integers are added unsigned, which wraps around, and a CPU adds
    /// floats as doubles.
    fn group_accumulator_type(&self, dtype: Scalar, op: ReduceOp) -> Scalar {
        let target = target_of(&self.session);
        match op {
            ReduceOp::Sum if !dtype::is_float(dtype) => ULong,
            ReduceOp::Sum if !target.is_gpu && target.has_long_loops => self.widest_float(),
            _ if dtype.size() < 4 => Scalar::Int,
            _ => dtype,
        }
    }

    /// A list in which each value of this one stands at its position. `positions` is a permutation.
    pub(in crate::array) fn placed_at(self: &Rc<Self>, positions: &Rc<Self>) -> Result<Rc<Self>> {
        Self::call_one(Primitive::Permute, &[self, positions], ArrayType::new(self.dtype, &self.shape))
    }
}
