//! Keeping sums in their type's range wherever the answer that is made from them fits it.
//!
//! A sum is taken two or three times in one pass over memory: plainly, and of values that are scaled down or up. The
//! plain one counts unless it has overflowed or vanished. The scales are in `codegen/range.cl`.

use super::along::Along;
use super::reduce::{ReduceOptions, Reduction};
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::{Array, Function, Operands, ReduceOp, dtype::FloatLimits};
use crate::cl::Result;
use crate::types::Number::{self, Float, Int};
use std::rc::Rc;

/// An operation of the table on arrays of one type.
fn apply(operation: ElementwiseOp, operands: &[Rc<Array>]) -> Result<Rc<Array>> {
    Array::apply(Function::Table(operation), operands[0].dtype, &operands.iter().collect::<Vec<_>>())
}

impl Along {
    /// One step that adds up each of the summands, and gives `finish` of those sums and then the numbers.
    fn sums(&self, summands: &[Rc<Array>], finish: ElementwiseOp, numbers: &[Number]) -> Result<Rc<Array>> {
        let (first, count) = (&summands[0], summands.len());
        let mut operands = Operands::from(summands);
        for number in numbers {
            operands.push(first.scalar(*number)?);
        }
        if first.size() == 0 {
            operands[..count].fill(first.filled_like(&self.shape, Int(0))?);
            return apply(finish, &operands);
        }
        self.fold(ReduceOp::Sums { count, finish }, operands)
    }

    /// Of floats.
    pub fn mean(&self, values: &Rc<Array>) -> Result<Rc<Array>> {
        self.sums(&[values.clone(), values.unary_op(ShrinkSummand)?], MeanInRange, &[Int(self.count as i64)])
    }

    /// Of floats or complex values. `finish` is `Length` or `Divisor`.
    pub fn root_of_squares(&self, values: &Rc<Array>, finish: ElementwiseOp) -> Result<Rc<Array>> {
        let squares = |scaling: Option<ElementwiseOp>| {
            let square =
                |part: &Rc<Array>| scaling.map_or(Ok(part.clone()), |scaling| part.unary_op(scaling))?.unary_op(Square);
            match values.parts() {
                Some([re, im]) => square(&re)?.plus(&square(&im)?),
                None => square(values),
            }
        };
        self.sums(&[squares(None)?, squares(Some(Shrink))?, squares(Some(Grow))?], finish, &[])
    }
}

impl Array {
    /// Means of floats that differ in their `count`. `add_up` gives the sums.
    pub(in crate::array) fn means_in_range(
        self: &Rc<Self>,
        count: &Rc<Self>,
        add_up: impl Fn(Rc<Self>) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        let plain = add_up(self.clone())?;
        let shrunk = add_up(self.unary_op(ShrinkSummand)?)?;
        let count = count.astype(plain.dtype)?;
        apply(MeanInRange, &[plain, shrunk, count])
    }

    /// `1 / sqrt(mean(x²) + eps)` of floats.
    pub(in crate::array) fn inverse_root_mean_square(
        self: &Rc<Self>,
        how: ReduceOptions,
        eps: Number,
    ) -> Result<Rc<Self>> {
        let along = Along::given(self, how.axes, how.keepdims)?;
        let squares = [self.unary_op(Square)?, self.unary_op(Shrink)?.unary_op(Square)?];
        along.sums(&squares, InverseRootMeanSquare, &[Int(along.count as i64), eps])
    }

    /// For a few plain sums of squares: whether none has overflowed or may have vanished. It waits for the device.
    pub(super) fn are_squares_in_range(&self) -> Result<bool> {
        let least = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal / limits.epsilon.powi(2));
        Ok(self.numbers()?.into_iter().all(|sum| (least..f64::INFINITY).contains(&sum.as_f64())))
    }

    /// The largest finite magnitude of floats along some axes, rounded down to a normal power of two.
    pub(in crate::array) fn magnitude(self: &Rc<Self>, how: ReduceOptions) -> Result<Rc<Self>> {
        let powers = self.unary_op(PowerOfTwoBelow)?;
        let largest = powers.reduced(if self.size() == 0 { Reduction::Sum } else { Reduction::Max }, how)?;
        let least = FloatLimits::of(self.dtype).map_or(0.0, |limits| limits.smallest_normal);
        largest.scalar_op(Maximum, Float(least))
    }
}
