//! Counting each value's occurrences.

use crate::array::backend::opencl::{Arguments, GROUP, target_of};
use crate::array::ir::dtype::{self, unsupported};
use crate::array::ir::{Array, ElementwiseOp, shape};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    pub fn bincount(self: &Rc<Self>, least_length: usize, weights: Option<&Rc<Self>>) -> Result<Rc<Self>> {
        if dtype::is_inexact(self.dtype) && self.size() > 0 {
            return Err(unsupported("bincount()", self.dtype, "; use astype() first"));
        }
        if self.shape.len() != 1 {
            return Err(Error::value(
                "",
                format!("the array must have one axis, but its shape is {}", shape::describe(&self.shape)),
            ));
        }
        shape::check("minlength", &[least_length])?;
        let bins = least_length.max(self.count_of_places("")?);
        shape::check("", &[bins])?;
        match weights {
            Some(weights) if weights.shape != self.shape => {
                let (own, given) = (shape::describe(&self.shape), shape::describe(&weights.shape));
                Err(Error::value("weights", format!("must have the shape {own}, {given} given")))
            }
            Some(weights) => weights.sum_by(self, Some(bins), false)?.astype(weights.statistic_type()),
            None => self.count_into(bins),
        }
    }

    /// For a list whose values are known to lie below `bins`.
    pub(in crate::array) fn count_into(self: &Rc<Self>, bins: usize) -> Result<Rc<Self>> {
        match self.size() {
            0 => Self::constant(&self.session, Scalar::Long, &[bins], Number::Int(0)),
            _ => Self::with_retry(&self.session, || self.count_some(bins)),
        }
    }

    fn count_some(self: &Rc<Self>, bins: usize) -> Result<Rc<Self>> {
        /// Atomic counters have 32 bits.
        const MOST_AT_ONCE: usize = 1 << 30;
        let size = self.size();
        if size > MOST_AT_ONCE {
            let half = |range| self.sliced(0, range)?.count_into(bins);
            return half(0..size / 2)?.binary_op(ElementwiseOp::Add, &half(size / 2..size)?);
        }
        let (session, values) = (&self.session, self.dense()?);
        let target = target_of(session);
        // A CPU's work-items each count into a row of their own where that is no larger than their share.
        let few = (2 * target.compute_units).min(size.div_ceil(bins.max(1 << 15)));
        let has_rows = !target.is_gpu && target.has_long_loops;
        // A GPU's group takes enough values to pay for adding its bins to the total, unless the device would stand idle.
        let worthwhile = (16 * bins).min(size / (4 * target.compute_units)).clamp(GROUP * 64, GROUP * 512);
        let per_group = if has_rows { size.div_ceil(few) } else { target.pick(worthwhile, 32 << 10) };
        let groups = size.div_ceil(per_group);
        let shape = [if has_rows { groups } else { 1 }, bins];
        let counts = Self::constant(session, Scalar::UInt, &shape, Number::Int(0))?.copy()?;
        let defines = [("TYPE", dtype::computed_as(self.dtype).name())];
        let name = if has_rows { "count_apart" } else { "bincount" };
        let mut arguments = Arguments::counting(shape[0] * bins);
        arguments.memory(&counts).memory(&values).indexes([size, per_group, bins]);
        arguments.run(self, name, &[include_str!("bincount.cl")], &defines, groups * target.pick(GROUP, 1))?;
        drop(arguments);
        Self::of_storage(session, Scalar::UInt, &shape, counts).sum_as(0, Scalar::Long)
    }
}
