//! Short ways to record the common ops. They promote no types, and leave the checks of axes to their callers.

use crate::array::ir::{Array, ElementwiseOp, Function, Op, Shape, ViewMap, dtype, shape};
use crate::cl::Result;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::ops::Range;
use std::rc::Rc;

/// Element-wise ops.
impl Array {
    /// Records an op between this array and one of its type.
    pub(in crate::array) fn binary_op(self: &Rc<Self>, op: ElementwiseOp, other: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Function::Table(op), op.gives(self.dtype), &[self, other])
    }

    /// Records an op between this array and a number, which takes the array's type.
    pub(in crate::array) fn scalar_op(self: &Rc<Self>, op: ElementwiseOp, number: Number) -> Result<Rc<Self>> {
        self.binary_op(op, &self.scalar(number)?)
    }

    /// Records a function of one value, in this array's type.
    pub(in crate::array) fn unary_op(self: &Rc<Self>, op: ElementwiseOp) -> Result<Rc<Self>> {
        Self::apply(Function::Table(op), op.gives(self.dtype), &[self])
    }

    pub(in crate::array) fn plus(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Add, other)
    }

    pub(in crate::array) fn minus(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Subtract, other)
    }

    pub(in crate::array) fn times(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Multiply, other)
    }

    pub(in crate::array) fn divided_by(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Divide, other)
    }

    /// Takes `then` where this array of bools is true, and `otherwise` elsewhere.
    pub(in crate::array) fn select(self: &Rc<Self>, then: &Rc<Self>, otherwise: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Function::Table(ElementwiseOp::Where), then.dtype, &[self, then, otherwise])
    }

    pub fn astype(self: &Rc<Self>, dtype: Scalar) -> Result<Rc<Self>> {
        if dtype == self.dtype {
            return Ok(self.clone());
        }
        let bounds = self.bounds_after_cast(dtype);
        Ok(Self::apply(Function::Cast, dtype, &[self])?.with_bounds(bounds))
    }

    /// Returns this array's bounds if they still hold after a cast to `Int32` or `Int64`, since no value changes.
    fn bounds_after_cast(&self, dtype: Scalar) -> Option<[i64; 2]> {
        if !matches!(dtype, Scalar::Long | Scalar::Int) {
            return None;
        }
        let [least, greatest] = self.known_range()?;
        let [min, max] = dtype::integer_limits(dtype)?;
        let fits = min <= least && greatest <= max;
        fits.then_some([least as i64, greatest as i64])
    }
}

/// Views and gathers.
impl Array {
    /// Returns the view of this array that `map` describes, which has `shape`.
    pub(in crate::array) fn viewed_through(self: &Rc<Self>, map: ViewMap, shape: Shape) -> Result<Rc<Self>> {
        if shape == self.shape && map.changes_nothing(&shape) {
            return Ok(self.clone());
        }
        Self::record(Op::View(map), self.dtype, shape, smallvec![self.clone()])
    }

    /// Returns the same elements in C order with another shape, which has this array's size.
    pub(in crate::array) fn reshaped(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        match ViewMap::between(&self.shape, shape) {
            Some(map) => self.viewed_through(map, shape.into()),
            None => Self::record(Op::Reshape, self.dtype, shape.into(), smallvec![self.clone()]),
        }
    }

    /// Returns a view whose axes are this array's, in that order.
    pub(in crate::array) fn permuted(self: &Rc<Self>, order: &[usize]) -> Result<Rc<Self>> {
        let shape = order.iter().map(|axis| self.shape[*axis]).collect();
        self.viewed_through(ViewMap::permutation(order), shape)
    }

    /// Returns a view with two axes exchanged.
    pub(in crate::array) fn swapped(self: &Rc<Self>, a: usize, b: usize) -> Result<Rc<Self>> {
        let mut order: Shape = (0..self.shape.len()).collect();
        order.swap(a, b);
        self.permuted(&order)
    }

    /// Returns a view of a range of one axis.
    pub(in crate::array) fn sliced(self: &Rc<Self>, axis: usize, range: Range<usize>) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape[axis] = range.len();
        let map = ViewMap::from(shape.len(), axis, range.start);
        self.viewed_through(map, shape)
    }

    /// Gathers as NumPy's `take` does: the positions' axes take the place of `axis`. A position out of range counts as
    /// the nearest end.
    pub(in crate::array) fn gathered(self: &Rc<Self>, axis: usize, positions: &Rc<Self>) -> Result<Rc<Self>> {
        let shape: Shape = [&self.shape[..axis], &positions.shape, &self.shape[axis + 1..]].concat().into();
        shape::check("", &shape)?;
        let operands = smallvec![self.clone(), positions.clone()];
        Self::record(Op::Gather { axis, is_along: false }, self.dtype, shape, operands)
    }

    /// Gathers as NumPy's `take_along_axis` does: the result has the shape of the positions, and its indexes on the
    /// other axes are this array's too. The positions must be valid.
    pub(in crate::array) fn gathered_along(self: &Rc<Self>, axis: usize, positions: &Rc<Self>) -> Result<Rc<Self>> {
        let operands = smallvec![self.clone(), positions.clone()];
        Self::record(Op::Gather { axis, is_along: true }, self.dtype, positions.shape.clone(), operands)
    }
}
