//! The reductions that scripts call, built from folds.

use super::along::Along;
use super::blockwise::Blocks;
use crate::array::ir::shape;
use crate::array::ir::{Array, Axes, ElementwiseOp, ReduceOp, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Sum,
    Product,
    Mean,
    Variance,
    Deviation,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Any,
    All,
    /// Of the values that are not 0.
    Count,
}

#[derive(Clone, Copy, Default)]
pub struct ReduceOptions<'a> {
    /// `None` for all.
    pub axes: Option<&'a [i64]>,
    pub keepdims: bool,
    pub dtype: Option<Scalar>,
    pub skips_nan: bool,
    /// A variance divides by this much less than the count.
    pub ddof: f64,
}

impl Array {
    pub(in crate::array) fn reduce(
        self: &Rc<Self>,
        reduction: Reduction,
        axis: Option<i64>,
        keepdims: bool,
    ) -> Result<Rc<Self>> {
        let axes = axis.as_ref().map(std::slice::from_ref);
        self.reduced(reduction, ReduceOptions { axes, keepdims, ..Default::default() })
    }

    pub fn reduced(self: &Rc<Self>, reduction: Reduction, how: ReduceOptions) -> Result<Rc<Self>> {
        use Reduction::*;
        let along = Along::given(self, how.axes, how.keepdims)?;
        let is_one_axis = how.axes.is_some_and(|axes| axes.len() == 1);
        let axis = (0..self.shape.len()).find(|axis| is_one_axis && along.axes.has(*axis));
        let skips_nan = how.skips_nan && dtype::is_inexact(self.dtype);
        if along.count == 0 && matches!(reduction, Min | Max | ArgMin | ArgMax) {
            let shape = shape::describe(&self.shape);
            return Err(Error::value("", format!("there is no element to pick along an empty axis of shape {shape}")));
        }
        if let Some(axis) = axis.filter(|_| matches!(reduction, Min | Max | ArgMin | ArgMax) && !skips_nan)
            && let Some(blocks) = Blocks::of(self)
        {
            let along_axis = |part: &Rc<Self>, reduction| part.reduce(reduction, Some(axis as i64), true);
            let result = match reduction {
                ArgMin | ArgMax if blocks.axis == axis => {
                    let extreme = if reduction == ArgMin { Min } else { Max };
                    blocks.best(axis, |part| Ok([along_axis(part, extreme)?, along_axis(part, reduction)?]))?[1].clone()
                }
                _ => {
                    let [joined] = blocks.each(axis, |block, _| Ok([along_axis(block, reduction)?]))?;
                    if blocks.axis == axis { along_axis(&joined, reduction)? } else { joined }
                }
            };
            return result.reshaped(&along.shape);
        }
        let without_nan = |filler: f64| {
            if skips_nan {
                self.unary(ElementwiseOp::IsNan)?.select(&self.scalar(Number::Float(filler))?, self)
            } else {
                Ok(self.clone())
            }
        };
        match reduction {
            Sum | Product => {
                let (fold, filler) = if reduction == Sum { (ReduceOp::Sum, 0.0) } else { (ReduceOp::Product, 1.0) };
                let dtype = how.dtype.unwrap_or(dtype::total(self.dtype));
                let values = without_nan(filler)?.astype(dtype)?;
                if reduction == Product && dtype::is_complex(dtype) {
                    let axes: Vec<_> = (0..self.shape.len()).filter(|axis| along.axes.has(*axis)).collect();
                    return values.rows_over(&axes)?.0.product_by_pairs()?.reshaped(&along.shape);
                }
                along.total(&values, fold, dtype)
            }
            Mean | Variance | Deviation
                if dtype::is_complex(how.dtype.unwrap_or(self.dtype)) || dtype::is_complex(self.dtype) =>
            {
                let how = ReduceOptions { skips_nan, dtype: how.dtype.map(dtype::part_of), ..how };
                let of_part = |part: usize, reduction| {
                    let own = self.part(part)?;
                    let own = if skips_nan {
                        self.unary(ElementwiseOp::IsNan)?.select(&own.scalar(Number::Float(f64::NAN))?, &own)?
                    } else {
                        own
                    };
                    along.statistic(&own, reduction, how)
                };
                match reduction {
                    Mean => Self::of_parts(|part| of_part(part, Mean)),
                    Variance => of_part(0, Variance)?.plus(&of_part(1, Variance)?),
                    _ => of_part(0, Deviation)?.binary_op(ElementwiseOp::Hypot, &of_part(1, Deviation)?),
                }
            }
            Mean | Variance | Deviation => along.statistic(self, reduction, ReduceOptions { skips_nan, ..how }),
            Min | Max | ArgMin | ArgMax if skips_nan => {
                let (extreme, filler) = if matches!(reduction, Min | ArgMin) {
                    (ReduceOp::Min, f64::INFINITY)
                } else {
                    (ReduceOp::Max, f64::NEG_INFINITY)
                };
                along.extreme_of_numbers(self, &without_nan(filler)?, extreme, matches!(reduction, ArgMin | ArgMax))
            }
            Count => along.total(&self.astype(Scalar::Bool)?, ReduceOp::Sum, Scalar::Long),
            Min => along.fold(ReduceOp::Min, smallvec![self.clone()]),
            Max => along.fold(ReduceOp::Max, smallvec![self.clone()]),
            ArgMin => along.position(self, ReduceOp::ArgMin),
            ArgMax => along.position(self, ReduceOp::ArgMax),
            Any => along.fold(ReduceOp::Max, smallvec![self.astype(Scalar::Bool)?]),
            All => along.fold(ReduceOp::Min, smallvec![self.astype(Scalar::Bool)?]),
        }
    }

    /// The least and the greatest value, from one pass over memory.
    pub(in crate::array) fn extremes(self: &Rc<Self>) -> Result<[Number; 2]> {
        self.evaluate()?;
        let [least, greatest] = [Reduction::Min, Reduction::Max].map(|extreme| self.reduce(extreme, None, false));
        let (least, greatest) = (least?, greatest?);
        // The kernel for a step on both stores each of them too.
        least.binary_op(ElementwiseOp::Less, &greatest)?.evaluate()?;
        Ok([least.item()?, greatest.item()?])
    }

    /// Of each row of a complex matrix, which no fold can hold.
    fn product_by_pairs(self: &Rc<Self>) -> Result<Rc<Self>> {
        let (rows, length) = (self.shape[0], self.shape[1]);
        if length <= 1 {
            return if length == 1 { Ok(self.clone()) } else { self.filled_like(&[rows, 1], Number::Int(1)) };
        }
        let half = length / 2;
        let pairs = self.sliced(1, 0..half)?.times(&self.sliced(1, half..2 * half)?)?;
        let shorter = Self::concat(&[pairs, self.sliced(1, 2 * half..length)?], 1)?;
        shorter.evaluate().and_then(|()| shorter.product_by_pairs())
    }

    /// The sum along an axis, as `dtype`.
    pub(in crate::array) fn sum_as(self: &Rc<Self>, axis: usize, dtype: Scalar) -> Result<Rc<Self>> {
        Along::new(self, Axes::one(axis), false).total(self, ReduceOp::Sum, dtype)
    }

    /// One op of the graph along an axis, in this array's own type.
    pub(in crate::array) fn reduce_axis(self: &Rc<Self>, op: ReduceOp, axis: usize) -> Result<Rc<Self>> {
        Along::new(self, Axes::one(axis), false).fold(op, smallvec![self.clone()])
    }

    /// Over all axes from `axis` on.
    pub(in crate::array) fn fold_from(self: &Rc<Self>, axis: usize, fold: ReduceOp) -> Result<Rc<Self>> {
        Along::new(self, Axes::from(axis), false).fold(fold, smallvec![self.clone()])
    }
}
