//! The reductions that scripts call, built from folds.

use super::reduce::Fold;
use crate::array::node::Source;
use crate::array::op::Op;
use crate::array::shape::{self, Shape, Strides};
use crate::array::{Array, Unary, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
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
        let count = axis.map_or(self.size(), |axis| self.shape[axis]);
        if count == 0 && matches!(reduction, Min | Max | ArgMin | ArgMax) {
            let shape = shape::describe(&self.shape);
            return Err(Error::value("", format!("there is no element to pick along an empty axis of shape {shape}")));
        }
        let along = Along { axis, keepdims, count };
        match reduction {
            Sum => along.total(self, Fold::Sum, dtype::total(self.dtype)),
            Product => along.total(self, Fold::Product, dtype::total(self.dtype)),
            Mean => along.mean(self)?.astype(dtype::quotient(self.dtype)),
            Variance | Deviation => {
                let mean = Along { keepdims: true, ..along }.mean(self)?;
                let deviations = self.astype(mean.dtype)?.step(Op::Arithmetic("-"), &mean)?;
                let variance = along.mean(&deviations.unary(Unary::Square)?)?;
                let result = if reduction == Deviation { variance.unary(Unary::Math("sqrt"))? } else { variance };
                result.astype(dtype::quotient(self.dtype))
            }
            Min => along.extreme(self, Fold::Min),
            Max => along.extreme(self, Fold::Max),
            ArgMin => along.position(self, Fold::Min),
            ArgMax => along.position(self, Fold::Max),
            Any => along.fold(&self.astype(Scalar::Bool)?, Fold::Max),
            All => along.fold(&self.astype(Scalar::Bool)?, Fold::Min),
        }
    }

    /// The sum along the last axis, in this array's own type.
    pub(super) fn sum_last(self: &Rc<Self>) -> Result<Rc<Self>> {
        let axis = self.shape.len() - 1;
        let along = Along { axis: Some(axis), keepdims: false, count: self.shape[axis] };
        along.total(self, Fold::Sum, self.dtype)
    }

    /// A result that was accumulated as `accumulator()`, as `dtype`. `long` and `ulong` share their bits.
    pub(super) fn concluded(self: &Rc<Self>, dtype: Scalar) -> Result<Rc<Self>> {
        match self.view()? {
            view if (self.dtype, dtype) == (Scalar::ULong, Scalar::Long)
                && matches!(view.source, Source::Memory(_)) =>
            {
                Ok(Self::of_view(&self.session, dtype, self.shape.clone(), view))
            }
            _ => self.astype(dtype),
        }
    }
}

#[derive(Clone, Copy)]
struct Along {
    axis: Option<usize>,
    keepdims: bool,
    /// How many elements go into each result.
    count: usize,
}

impl Along {
    fn fold(self, array: &Rc<Array>, fold: Fold) -> Result<Rc<Array>> {
        let is_kept = |axis| self.axis.is_some_and(|folded| folded != axis);
        let length = |axis| if is_kept(axis) { Some(array.shape[axis]) } else { self.keepdims.then_some(1) };
        let shape: Shape = (0..array.shape.len()).filter_map(length).collect();
        if array.size() == 0 {
            let identity = Number::Int(matches!(fold, Fold::Product | Fold::Min).into());
            return Array::constant(&array.session, array.dtype, &shape, identity);
        }
        array.fold(fold, self.axis)?.reshaped(&shape)
    }

    fn total(self, array: &Rc<Array>, fold: Fold, dtype: Scalar) -> Result<Rc<Array>> {
        self.fold(&array.astype(array.accumulator())?, fold)?.concluded(dtype)
    }

    /// In the type that it was computed in.
    fn mean(self, array: &Rc<Array>) -> Result<Rc<Array>> {
        let sum = self.fold(&array.astype(dtype::computed_as(dtype::quotient(array.dtype)))?, Fold::Sum)?;
        sum.step_by(Op::Infix("/"), Number::Int(self.count as i64))
    }

    fn extreme(self, array: &Rc<Array>, fold: Fold) -> Result<Rc<Array>> {
        let widened = if array.dtype == Scalar::Half { array.astype(Scalar::Float)? } else { array.clone() };
        self.fold(&widened, fold)?.astype(array.dtype)
    }

    /// The first position that holds the extreme value, or a NaN.
    fn position(self, array: &Rc<Array>, fold: Fold) -> Result<Rc<Array>> {
        // Both passes must see the very same values.
        array.view()?;
        let extreme = Self { keepdims: true, ..self }.extreme(array, fold)?;
        let strides = match self.axis {
            Some(folded) => (0..array.shape.len()).map(|axis| isize::from(axis == folded)).collect::<Strides>(),
            None => shape::contiguous(&array.shape),
        };
        let positions = Array::offsets(&array.session, &array.shape, strides);
        let found = array.compare("==", &extreme)?.step(Op::Infix("|"), &array.compare("!=", array)?)?;
        self.fold(&found.select(&positions, &positions.scalar(Number::Int(i64::MAX))?)?, Fold::Min)
    }
}
