//! Keeping sums in their type's range wherever the answer that is made from them fits it.
//!
//! A sum is taken two or three times in one pass over memory: plainly, and of values that are scaled down or up. The
//! plain one counts unless it has overflowed or vanished. The scales are in `codegen/range.cl`.

use super::reduce::{Reducing, Reduction};
use crate::array::graph::Operation::{self, *};
use crate::array::graph::{Array, Function, dtype::FloatLimits};
use crate::cl::Result;
use crate::types::Number::{self, Float, Int};
use std::rc::Rc;

/// A sum of squares, of values that were divided by `unit`.
pub(super) struct ScaledSquares {
    pub sum: Rc<Array>,
    pub unit: Rc<Array>,
}

/// An operation of the table on arrays of one type.
fn apply(operation: Operation, operands: &[&Rc<Array>]) -> Result<Rc<Array>> {
    Array::apply(Function::Table(operation), operands[0].dtype, operands)
}

impl ScaledSquares {
    /// `add_up` gives the sum of the squares of some floats, each after it has gone through a given function.
    pub fn of(add_up: impl Fn(&dyn Fn(&Rc<Array>) -> Result<Rc<Array>>) -> Result<Rc<Array>>) -> Result<Self> {
        let plain = add_up(&|values| Ok(values.clone()))?;
        let shrunk = add_up(&|values| values.applied(Shrink))?;
        let grown = add_up(&|values| values.applied(Grow))?;
        Ok(Self { sum: apply(SquaresInRange, &[&plain, &shrunk, &grown])?, unit: plain.applied(UnitOfSquares)? })
    }
}

impl Array {
    /// The mean of floats, where `add_up` gives the sum of `count` of them.
    pub(in crate::array) fn mean_in_range(
        self: &Rc<Self>,
        count: &Rc<Self>,
        add_up: impl Fn(Rc<Self>) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        let plain = add_up(self.clone())?;
        let shrunk = add_up(self.applied(ShrinkSummand)?)?;
        apply(MeanInRange, &[&plain, &shrunk, &count.astype(plain.dtype)?])
    }

    /// `1 / sqrt(mean(x²) + eps)` of floats, where each mean is of `count` values.
    pub(in crate::array) fn inverse_root_mean_square(
        self: &Rc<Self>,
        how: Reducing,
        count: usize,
        eps: Number,
    ) -> Result<Rc<Self>> {
        let add_up = |values: &Rc<Self>| values.applied(Square)?.reduced(Reduction::Sum, how);
        let (plain, shrunk) = (add_up(self)?, add_up(&self.applied(Shrink)?)?);
        apply(InverseRootMeanSquare, &[&plain, &shrunk, &self.scalar(Int(count as i64))?, &self.scalar(eps)?])
    }

    /// For a few plain sums of squares: whether none has overflowed or may have vanished. It waits for the device.
    pub(super) fn are_squares_in_range(&self) -> Result<bool> {
        let least = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal / limits.epsilon.powi(2));
        Ok(self.numbers()?.into_iter().all(|sum| (least..f64::INFINITY).contains(&sum.as_f64())))
    }

    /// The largest finite magnitude of floats along some axes, rounded down to a normal power of two.
    pub(in crate::array) fn magnitude(self: &Rc<Self>, how: Reducing) -> Result<Rc<Self>> {
        let powers = self.applied(PowerOfTwoBelow)?;
        let largest = powers.reduced(if self.size() == 0 { Reduction::Sum } else { Reduction::Max }, how)?;
        let least = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal);
        largest.step_by(Maximum, Float(least))
    }
}
