//! Making arrays that need no kernel, and asking an array about its state.

use super::dtype;
use super::graph::{Array, GraphSize, Node};
use super::layout::{Layout, ViewMap};
use super::op::Op;
use super::shape::{self, Shape, Strides};
use super::view::View;
use crate::cl::{Error, Result};
use crate::runtime::{Session, Storage};
use crate::types::{Lane, Number, Scalar, with_lane};
use smallvec::smallvec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// New arrays.
impl Array {
    pub(in crate::array) fn new(session: &Rc<Session>, dtype: Scalar, shape: Shape, node: Node) -> Rc<Self> {
        Rc::new(Self {
            session: session.clone(),
            dtype,
            shape,
            node: RefCell::new(node),
            graph_size: Cell::default(),
            work_spent: Cell::new(0),
            concat_axis: Cell::new(None),
            walk_mark: Cell::default(),
            bounds: Cell::new(None),
            converted: Cell::new(None),
            largest_group: Cell::new(None),
            is_untyped: Cell::new(false),
        })
    }

    /// Makes an array of the values at the start of `storage`, in C order.
    pub fn of_storage(session: &Rc<Session>, dtype: Scalar, shape: &[usize], storage: Rc<Storage>) -> Rc<Self> {
        Self::new(session, dtype, shape.into(), Node::dense(session, dtype, shape, storage))
    }

    /// Makes a real array of values that are in memory, in any layout.
    pub(in crate::array) fn of_view(session: &Rc<Session>, dtype: Scalar, shape: &[usize], view: View) -> Rc<Self> {
        Self::new(session, dtype, shape.into(), Node::Buffer(view))
    }

    /// Makes a complex array of its real and imaginary parts, which have one shape and one type.
    pub(in crate::array) fn complex_of(parts: [Rc<Self>; 2]) -> Rc<Self> {
        let session = parts[0].session.clone();
        let dtype = dtype::complex(parts[0].dtype);
        let shape = parts[0].shape.clone();
        Self::new(&session, dtype, shape, Node::Complex(parts))
    }

    /// Makes an array with one value everywhere.
    pub(in crate::array) fn constant(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
        value: Number,
    ) -> Result<Rc<Self>> {
        if dtype::is_complex(dtype) {
            let real = Self::constant(session, dtype::part_of(dtype), shape, value)?;
            let imaginary = Self::constant(session, dtype::part_of(dtype), shape, Number::Int(0))?;
            return Ok(Self::complex_of([real, imaginary]));
        }
        let bits = dtype::constant_bits(dtype, value).ok_or_else(|| dtype::out_of_range(dtype, value))?;
        Ok(Self::new(session, dtype, shape.into(), Node::Const(bits)))
    }

    /// Makes a scalar of this array's type, on its device.
    pub(in crate::array) fn scalar(&self, value: Number) -> Result<Rc<Self>> {
        Self::constant(&self.session, self.dtype, &[], value)
    }

    /// Makes an array in which each element is the sum of its indexes times `strides`.
    pub(in crate::array) fn iota(session: &Rc<Session>, shape: &[usize], strides: &[isize]) -> Rc<Self> {
        let layout = Layout { offset: 0, strides: strides.into() };
        Self::new(session, Scalar::Long, shape.into(), Node::Iota(layout))
    }

    /// Repeats this array to fill `shape`. That adds one node to its graph, however large the graph is.
    pub(in crate::array) fn broadcast(self: &Rc<Self>, shape: &[usize]) -> Rc<Self> {
        if *self.shape == *shape {
            return self.clone();
        }
        if let Node::Complex([real, imaginary]) = &*self.node.borrow() {
            return Self::complex_of([real.broadcast(shape), imaginary.broadcast(shape)]);
        }
        let op = Op::View(ViewMap::broadcast(&self.shape, shape.len()));
        let node = Node::Op(op, smallvec![self.clone()]);
        let graph_size = self.graph_size() + node.size_alone();
        let array = Self::new(&self.session, self.dtype, shape.into(), node);
        array.graph_size.set(graph_size);
        array
    }

    /// Notes that all values lie between two numbers, both included, and returns the same array.
    pub(in crate::array) fn with_bounds(self: Rc<Self>, bounds: Option<[i64; 2]>) -> Rc<Self> {
        self.bounds.set(bounds);
        self
    }
}

/// An array's size and state.
impl Array {
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn byte_size(&self) -> usize {
        self.size() * self.dtype.size()
    }

    /// Whether it waits for an op, an update or a primitive.
    pub fn is_pending(&self) -> bool {
        !self.node.borrow().operands().is_empty()
    }

    /// Returns the value of all its elements, if it was made as a constant.
    pub fn constant_value(&self) -> Option<Number> {
        let Node::Const(bits) = *self.node.borrow() else { return None };
        let dtype = if dtype::is_short_float(self.dtype) { Scalar::Float } else { self.dtype };
        Some(with_lane!(dtype, L => L::decode)(&bits.to_le_bytes()[..dtype.size()]))
    }

    /// Whether it waits for an update or a primitive, which must run before a fused kernel can read it.
    pub(in crate::array) fn is_unfusible(&self) -> bool {
        matches!(*self.node.borrow(), Node::Update(..) | Node::Call(..))
    }

    /// Whether it waits to be gathered straight from `source`.
    pub(in crate::array) fn is_gather_of(&self, source: &Self) -> bool {
        match &*self.node.borrow() {
            Node::Op(Op::Gather { .. }, operands) => std::ptr::eq(&*operands[0], source),
            _ => false,
        }
    }

    /// Returns an upper bound on the size of its graph.
    pub(in crate::array) fn graph_size(&self) -> GraphSize {
        if self.is_pending() { self.graph_size.get() } else { self.node.borrow().size_alone() }
    }

    /// Returns the array as it was before any pending reshapes. It has the same elements in the same order.
    pub(in crate::array) fn before_reshapes(self: &Rc<Self>) -> Rc<Self> {
        let Node::Op(op, operands) = &*self.node.borrow() else { return self.clone() };
        let source = &operands[0];
        let is_reshape = match op {
            Op::Reshape => true,
            Op::View(map) => ViewMap::between(&source.shape, &self.shape).as_ref() == Some(map),
            _ => false,
        };
        if is_reshape { source.before_reshapes() } else { self.clone() }
    }

    /// If this is a pending view op whose source has been computed since, makes it a view of that memory.
    pub(in crate::array) fn fold_views(&self) {
        let folded = match &*self.node.borrow() {
            Node::Op(op, operands) if op.is_view() => {
                operands[0].fold_views();
                Node::folded_view(&operands[0], op, &self.shape)
            }
            _ => None,
        };
        if let Some(node) = folded {
            self.node.replace(node);
        }
    }

    /// Returns where the values are, if they are in memory.
    pub(in crate::array) fn stored(&self) -> Option<View> {
        self.fold_views();
        match &*self.node.borrow() {
            Node::Buffer(view) => Some(view.clone()),
            _ => None,
        }
    }

    /// Returns the strides of the values, if they are in memory.
    pub(in crate::array) fn stored_strides(&self) -> Option<Strides> {
        self.stored().map(|view| view.layout.strides)
    }

    /// Returns the session for a result of these arrays, which is pinned if any of theirs is.
    pub(in crate::array) fn session_of(operands: &[Rc<Self>]) -> &Rc<Session> {
        &operands.iter().find(|operand| operand.session.is_pinned()).unwrap_or(&operands[0]).session
    }

    pub(in crate::array) fn check_same_context(&self, other: &Self) -> Result<()> {
        if self.session.is_same(&other.session) {
            return Ok(());
        }
        Err(Error::value("", "the arrays belong to different contexts; copy one over with to()"))
    }
}

/// The nodes of values that are in memory. That of a complex array is two new arrays.
impl Node {
    /// Makes the node for the values at the start of `storage`, in C order.
    pub fn dense(session: &Rc<Session>, dtype: Scalar, shape: &[usize], storage: Rc<Storage>) -> Self {
        if dtype::is_complex(dtype) {
            return Self::interleaved(session, dtype, shape, &storage, 0);
        }
        Self::Buffer(View::dense(storage, shape))
    }

    /// Makes the node for complex values in C order, whose parts alternate in memory. `start` counts parts.
    pub fn interleaved(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
        storage: &Rc<Storage>,
        start: usize,
    ) -> Self {
        let strides: Strides = shape::contiguous(shape).iter().map(|stride| 2 * stride).collect();
        let part_at = |offset: usize| {
            let layout = Layout { offset: offset as isize, strides: strides.clone() };
            let view = View { storage: storage.clone(), layout };
            Array::of_view(session, dtype::part_of(dtype), shape, view)
        };
        Self::Complex([part_at(start), part_at(start + 1)])
    }
}
