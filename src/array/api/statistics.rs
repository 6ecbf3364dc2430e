//! The reductions that scripts call, built from folds.

use super::blockwise::Blocks;
use crate::array::graph::shape::{self, Shape, Strides};
use crate::array::graph::{Array, Axes, Fold, Move, Operands, Operation, Pick, Step, dtype};
use crate::array::schedule::needs_wide_index;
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
}

impl Array {
    pub fn reduce(self: &Rc<Self>, reduction: Reduction, axis: Option<i64>, keepdims: bool) -> Result<Rc<Self>> {
        use Reduction::*;
        // As in NumPy, an array without axes may be reduced along its first or last.
        let axis = axis.filter(|axis| !self.shape.is_empty() || !matches!(axis, 0 | -1));
        let axis = axis.map(|axis| shape::axis("axis", axis, self.shape.len())).transpose()?;
        let along = Along::new(self, axis.map_or(Axes::ALL, Axes::one), keepdims);
        if along.count == 0 && matches!(reduction, Min | Max | ArgMin | ArgMax) {
            let shape = shape::describe(&self.shape);
            return Err(Error::value("", format!("there is no element to pick along an empty axis of shape {shape}")));
        }
        if let Some(axis) = axis.filter(|_| matches!(reduction, Min | Max | ArgMin | ArgMax))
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
        let (count, quotient) = (Number::Int(along.count as i64), dtype::quotient(self.dtype));
        let as_floats = || self.astype(dtype::computed_as(quotient));
        match reduction {
            Sum => along.total(self, Fold::Sum, dtype::total(self.dtype)),
            Product => along.total(self, Fold::Product, dtype::total(self.dtype)),
            Mean => along.fold(Fold::Sum, smallvec![as_floats()?])?.step_by(Operation::Divide, count)?.astype(quotient),
            Variance | Deviation => {
                let variance = along.squared_deviations(&as_floats()?)?.step_by(Operation::Divide, count)?;
                if reduction == Deviation { variance.unary(Operation::Sqrt)? } else { variance }.astype(quotient)
            }
            Min => along.fold(Fold::Min, smallvec![self.clone()]),
            Max => along.fold(Fold::Max, smallvec![self.clone()]),
            ArgMin => along.position(self, Fold::ArgMin),
            ArgMax => along.position(self, Fold::ArgMax),
            Any => along.fold(Fold::Max, smallvec![self.astype(Scalar::Bool)?]),
            All => along.fold(Fold::Min, smallvec![self.astype(Scalar::Bool)?]),
        }
    }

    /// The sum along an axis, as `dtype`.
    pub(in crate::array) fn sum_as(self: &Rc<Self>, axis: usize, dtype: Scalar) -> Result<Rc<Self>> {
        Along::new(self, Axes::one(axis), false).total(self, Fold::Sum, dtype)
    }

    /// Over all axes from `axis` on.
    pub(in crate::array) fn fold_from(self: &Rc<Self>, axis: usize, fold: Fold) -> Result<Rc<Self>> {
        Along::new(self, Axes::from(axis), false).fold(fold, smallvec![self.clone()])
    }
}

struct Along {
    axes: Axes,
    /// That of the result.
    shape: Shape,
    /// How many elements go into each result.
    count: usize,
}

impl Along {
    fn new(array: &Array, axes: Axes, keepdims: bool) -> Self {
        let lengths = || array.shape.iter().copied().enumerate();
        let shape =
            lengths().filter_map(|(axis, length)| if axes.has(axis) { keepdims.then_some(1) } else { Some(length) });
        let count = lengths().filter(|(axis, _)| axes.has(*axis)).map(|(_, length)| length).product();
        Self { axes, shape: shape.collect(), count }
    }

    fn fold(&self, fold: Fold, state: Operands) -> Result<Rc<Array>> {
        let (first, dtype) = (&state[0], state[state.len() - 1].dtype);
        if first.size() == 0 {
            let identity = Number::Int(matches!(fold, Fold::Product | Fold::Min).into());
            return Array::constant(&first.session, dtype, &self.shape, identity);
        }
        Array::record(Step::Reduce { fold, axes: self.axes }, dtype, self.shape.clone(), state)
    }

    fn total(&self, array: &Rc<Array>, fold: Fold, dtype: Scalar) -> Result<Rc<Array>> {
        let working = match dtype {
            Scalar::Half | Scalar::BFloat => Scalar::Float,
            Scalar::Bool => Scalar::ULong,
            other => other,
        };
        self.fold(fold, smallvec![array.astype(working)?])?.astype(dtype)
    }

    /// In one pass. The values are measured from the first, so that a large mean costs no digits.
    fn squared_deviations(&self, array: &Rc<Array>) -> Result<Rc<Array>> {
        let mut shifted = array.clone();
        if array.size() > 0 {
            let picks =
                (0..array.shape.len()).map(|axis| if self.axes.has(axis) { Pick::at(0) } else { Pick::all(axis) });
            let first = array.moved(Move(picks.collect()), Self::new(array, self.axes, true).shape)?;
            shifted = array.step(Operation::Subtract, &first)?;
        }
        // One value's own deviation is 0, or NaN if it is not finite.
        let own = shifted.step(Operation::Subtract, &shifted)?;
        self.fold(Fold::Moments, smallvec![shifted, array.scalar(Number::Int(1))?, own])
    }

    /// The first position that holds the extreme value, or a NaN.
    fn position(&self, array: &Rc<Array>, fold: Fold) -> Result<Rc<Array>> {
        let is_folded = |axis: usize| self.axes.has(axis);
        let folded: Shape =
            array.shape.iter().enumerate().map(|(axis, length)| if is_folded(axis) { *length } else { 1 }).collect();
        let strides: Strides = shape::contiguous(&folded);
        let working = if needs_wide_index(self.count) { Scalar::Long } else { Scalar::Int };
        let positions = Array::iota(&array.session, &folded, &strides).astype(working)?;
        self.fold(fold, smallvec![array.clone(), positions])?
            .within(Some([0, self.count as i64 - 1]))
            .astype(Scalar::Long)
    }
}
