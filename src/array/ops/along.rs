//! Folds along a set of axes.

use crate::array::ir::shape::{self, Shape, Strides};
use crate::array::ir::{Array, Axes, ElementwiseOp, Op, Operands, ReduceOp};
use crate::array::schedule::needs_wide_index;
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

pub(super) struct Along {
    pub axes: Axes,
    /// That of the result.
    pub shape: Shape,
    /// How many elements go into each result.
    pub count: usize,
}

impl Along {
    pub fn new(array: &Array, axes: Axes, keepdims: bool) -> Self {
        let lengths = || array.shape.iter().copied().enumerate();
        let shape =
            lengths().filter_map(|(axis, length)| if axes.has(axis) { keepdims.then_some(1) } else { Some(length) });
        let count = lengths().filter(|(axis, _)| axes.has(*axis)).map(|(_, length)| length).product();
        Self { axes, shape: shape.collect(), count }
    }

    /// Along the axes that a script names, or all. As in NumPy, an array without axes has a first and a last.
    pub fn given(array: &Array, axes: Option<&[i64]>, keepdims: bool) -> Result<Self> {
        let axes = axes.filter(|axes| !array.shape.is_empty() || !matches!(axes, [0 | -1]));
        let axes = axes.map(|axes| shape::axes("axis", axes, array.shape.len())).transpose()?;
        Ok(Self::new(array, axes.as_deref().map_or(Axes::ALL, Axes::of), keepdims))
    }

    pub fn fold(&self, fold: ReduceOp, state: Operands) -> Result<Rc<Array>> {
        let (first, dtype) = (&state[0], state[state.len() - 1].dtype);
        if first.size() == 0 {
            let identity = Number::Int(matches!(fold, ReduceOp::Product | ReduceOp::Min).into());
            return Array::constant(&first.session, dtype, &self.shape, identity);
        }
        Array::record(Op::Reduce { fold, axes: self.axes }, dtype, self.shape.clone(), state)
    }

    pub fn total(&self, array: &Rc<Array>, fold: ReduceOp, dtype: Scalar) -> Result<Rc<Array>> {
        let working = match dtype {
            Scalar::Half | Scalar::BFloat => Scalar::Float,
            Scalar::Bool => Scalar::ULong,
            other => other,
        };
        self.fold(fold, smallvec![array.astype(working)?])?.astype(dtype)
    }

    /// The first position that holds the extreme value, or a NaN.
    pub fn position(&self, array: &Rc<Array>, fold: ReduceOp) -> Result<Rc<Array>> {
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

    pub fn keeping_axes(&self, array: &Array) -> Self {
        Self::new(array, self.axes, true)
    }

    /// The extreme among the values that are not NaN, or its position. `filled` has the other extreme for NaN.
    pub fn extreme_of_numbers(
        &self,
        array: &Rc<Array>,
        filled: &Rc<Array>,
        fold: ReduceOp,
        is_position: bool,
    ) -> Result<Rc<Array>> {
        let is_empty = self.fold(ReduceOp::Min, smallvec![array.unary(ElementwiseOp::IsNan)?])?;
        if !is_position {
            return is_empty
                .select(&array.scalar(Number::Float(f64::NAN))?, &self.fold(fold, smallvec![filled.clone()])?);
        }
        if !is_empty.unary(ElementwiseOp::LogicalNot)?.is_all_true()? {
            return Err(Error::value("", "there is no position to pick where all values are NaN"));
        }
        let extreme = self.keeping_axes(array).fold(fold, smallvec![filled.clone()])?;
        self.position(&array.binary_op(ElementwiseOp::Equal, &extreme)?, ReduceOp::ArgMax)
    }
}
