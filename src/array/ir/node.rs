//! The array itself. Its values never change, but its node does: a step becomes a buffer once it is computed.

use super::dtype;
use super::layout::{Layout, ViewMap};
use super::op::Op;
use super::primitive::Primitive;
use super::shape::{self, Shape};
use crate::cl::{Error, Result};
use crate::runtime::{Session, Storage};
use crate::types::{Number, Scalar};
use smallvec::{SmallVec, smallvec};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

pub struct Array {
    pub session: Rc<Session>,
    pub dtype: Scalar,
    pub shape: Shape,
    pub(in crate::array) node: RefCell<Node>,
    /// An upper bound, while it is pending.
    pub(in crate::array) graph_size: Cell<GraphSize>,
    /// The elements' worth of work that kernels have spent on it without storing it.
    pub(in crate::array) spent: Cell<usize>,
    /// For integers: two numbers that all values are known to lie between.
    pub(in crate::array) bounds: Cell<Option<[i64; 2]>>,
    /// The axis that it was concatenated along, and so may grow along again.
    pub(in crate::array) joined_along: Cell<Option<u8>>,
    /// Its values in the other float type that a script's kernel last took them as.
    pub(in crate::array) converted: Cell<Option<Rc<Array>>>,
    /// Whether it is a list with no values whose type nobody named, and which so has no say in a concatenation's.
    pub is_untyped: Cell<bool>,
    /// For labels of groups: how often the most frequent one occurs, once that has been counted.
    pub(in crate::array) largest_group: Cell<Option<usize>>,
    /// The last walk that met it, and its number there.
    met: Cell<(u64, usize)>,
}

pub type Operands = SmallVec<[Rc<Array>; 3]>;

#[derive(Clone)]
pub enum Node {
    Buffer(View),
    /// One value everywhere. See `dtype::constant_bits`.
    Const(u64),
    /// Each element is its own place, as a `long`.
    Iota(Layout),
    Op(Op, Operands),
    /// The first operand, with the second in the place of a part.
    Update(Rc<Update>, Operands),
    /// One of the results of a primitive on these operands.
    Call(Rc<Call>, Operands),
    /// The real and the imaginary parts. No step has such an array for an operand.
    Complex([Rc<Array>; 2]),
}

/// A type and a shape: all that is known of an array before it is computed.
#[derive(Clone)]
pub struct ArrayType {
    pub dtype: Scalar,
    pub shape: Shape,
}

impl ArrayType {
    pub fn new(dtype: Scalar, shape: &[usize]) -> Self {
        Self { dtype, shape: shape.into() }
    }
}

/// One use of a primitive, which the nodes of all its results share. A complex array counts there as its two parts.
pub struct Call {
    pub primitive: Primitive,
    /// For each operand of the primitive, whether it is complex.
    pub is_complex: SmallVec<[bool; 4]>,
    pub result_types: Vec<ArrayType>,
    /// The arrays that wait for the results.
    pub results: RefCell<Vec<Weak<Array>>>,
}

impl Call {
    /// A backend may leave the last ops of a result pending, so that they fuse with its users. A call counts as this
    /// many nodes, so that the graph does not grow when they take its place.
    pub const NODES: usize = 8;
}

/// What an update replaces in its first operand.
#[derive(Clone)]
pub enum Update {
    /// The part that a view shows, by the second operand, which broadcasts to `shape`.
    Part { part: ViewMap, shape: Shape },
    /// The rows at the positions in the third operand, by those of the second. Rows for one position are equal.
    Rows,
    /// The same rows, by their sums with those of the second. The positions are few, and may repeat.
    AddedRows,
}

#[derive(Clone)]
pub struct View {
    pub storage: Rc<Storage>,
    pub layout: Layout,
}

/// The size of the graph that would compute an array, and of the memory that waits on it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphSize {
    pub nodes: usize,
    pub buffers: usize,
    pub bytes: usize,
}

impl std::ops::Add for GraphSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let bytes = self.bytes.saturating_add(other.bytes);
        Self { nodes: self.nodes + other.nodes, buffers: self.buffers + other.buffers, bytes }
    }
}

/// Tells which arrays one pass over a graph has met. A later walk ends an earlier one.
pub struct Walk(u64);

impl Walk {
    pub fn new() -> Self {
        thread_local!(static WALKS: Cell<u64> = const { Cell::new(0) });
        WALKS.set(WALKS.get() + 1);
        Self(WALKS.get())
    }

    pub fn number_of(&self, array: &Array) -> Option<usize> {
        Some(array.met.get()).filter(|(walk, _)| *walk == self.0).map(|(_, number)| number)
    }

    pub fn note(&self, array: &Array, number: usize) {
        array.met.set((self.0, number));
    }

    /// Shows each array of a graph that this walk has not met.
    pub fn visit(&self, array: &Array, see: &mut impl FnMut(&Array, &Node)) {
        if self.number_of(array).is_none() {
            self.note(array, 0);
            let node = array.node.borrow();
            see(array, &node);
            node.operands().iter().for_each(|operand| self.visit(operand, see));
        }
    }

    /// As `visit`, but only for the ops that could fuse with `array`. It does not look behind primitives and updates.
    pub fn visit_fusible(&self, array: &Array, see: &mut impl FnMut(&Array, &Op)) {
        if self.number_of(array).is_some() {
            return;
        }
        self.note(array, 0);
        if let Node::Op(op, operands) = &*array.node.borrow() {
            see(array, op);
            operands.iter().for_each(|operand| self.visit_fusible(operand, see));
        }
    }
}

impl Node {
    pub fn operands(&self) -> &[Rc<Array>] {
        if let Self::Op(_, operands) | Self::Update(_, operands) | Self::Call(_, operands) = self {
            operands
        } else {
            &[]
        }
    }

    /// The array that this only shows in another arrangement.
    pub fn viewed(&self) -> Option<&Rc<Array>> {
        self.operands().first().filter(|_| matches!(self, Self::Op(step, _) if step.is_view()))
    }

    /// The memory of a node that is computed.
    pub fn storage(&self) -> Option<&Rc<Storage>> {
        if let Self::Buffer(view) = self { Some(&view.storage) } else { None }
    }

    /// Without its operands.
    pub fn own_graph_size(&self) -> GraphSize {
        match self {
            Self::Buffer(view) => GraphSize { nodes: 1, buffers: 1, bytes: view.storage.mem.size },
            Self::Call(..) => GraphSize { nodes: Call::NODES, buffers: 0, bytes: 0 },
            _ => GraphSize { nodes: 1, buffers: 0, bytes: 0 },
        }
    }

    /// Complex values in C order, from the part numbered `start` on.
    pub fn interleaved(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
        storage: &Rc<Storage>,
        start: usize,
    ) -> Self {
        Self::Complex([start, start + 1].map(|offset| {
            let layout = Layout {
                offset: offset as isize,
                strides: shape::contiguous(shape).iter().map(|stride| 2 * stride).collect(),
            };
            Array::new(
                session,
                dtype::part_of(dtype),
                shape.into(),
                Self::Buffer(View { storage: storage.clone(), layout }),
            )
        }))
    }

    /// The start of `storage`, in C order.
    pub fn dense(session: &Rc<Session>, dtype: Scalar, shape: &[usize], storage: Rc<Storage>) -> Self {
        match dtype::is_complex(dtype) {
            true => Self::interleaved(session, dtype, shape, &storage, 0),
            false => Self::Buffer(View::dense(storage, shape)),
        }
    }

    /// The node that needs no step to be a view of `source`, if there is one.
    pub fn viewing(source: &Array, step: &Op, shape: &[usize]) -> Option<Self> {
        let rearranged = |layout: &Layout| match step {
            Op::View(picks) => Some(layout.moved(picks, shape.len())),
            Op::Window { axis, stride, dilation } => Some(layout.windowed(*axis, *stride, *dilation)),
            _ => Some(Layout { strides: shape::restride(&source.shape, &layout.strides, shape)?, ..*layout }),
        };
        match (&*source.node.borrow(), step) {
            _ if !step.is_view() => None,
            (Self::Buffer(View { storage, layout }), _) => {
                Some(Self::Buffer(View { storage: storage.clone(), layout: rearranged(layout)? }))
            }
            (Self::Iota(layout), _) => rearranged(layout).map(Self::Iota),
            (Self::Const(bits), _) => Some(Self::Const(*bits)),
            _ => None,
        }
    }
}

impl View {
    pub fn dense(storage: Rc<Storage>, shape: &[usize]) -> Self {
        Self { storage, layout: Layout::dense(shape) }
    }
}

impl Array {
    pub(in crate::array) fn new(session: &Rc<Session>, dtype: Scalar, shape: Shape, node: Node) -> Rc<Self> {
        Rc::new(Self {
            session: session.clone(),
            dtype,
            shape,
            node: RefCell::new(node),
            graph_size: Cell::default(),
            spent: Cell::new(0),
            bounds: Cell::new(None),
            joined_along: Cell::new(None),
            converted: Cell::new(None),
            largest_group: Cell::new(None),
            is_untyped: Cell::new(false),
            met: Cell::default(),
        })
    }

    /// The start of `storage`, in C order.
    pub fn of_storage(session: &Rc<Session>, dtype: Scalar, shape: &[usize], storage: Rc<Storage>) -> Rc<Self> {
        Self::new(session, dtype, shape.into(), Node::dense(session, dtype, shape, storage))
    }

    /// The parts have one shape and one type.
    pub(in crate::array) fn paired(parts: [Rc<Self>; 2]) -> Rc<Self> {
        let Self { session, dtype, shape, .. } = &*parts[0].clone();
        Self::new(session, dtype::complex(*dtype), shape.clone(), Node::Complex(parts))
    }

    pub(in crate::array) fn constant(
        session: &Rc<Session>,
        dtype: Scalar,
        shape: &[usize],
        value: Number,
    ) -> Result<Rc<Self>> {
        if dtype::is_complex(dtype) {
            let [re, im] =
                [value, Number::Int(0)].map(|part| Self::constant(session, dtype::part_of(dtype), shape, part));
            return Ok(Self::paired([re?, im?]));
        }
        let bits = dtype::constant_bits(dtype, value).ok_or_else(|| dtype::out_of_range(dtype, value))?;
        Ok(Self::new(session, dtype, shape.into(), Node::Const(bits)))
    }

    /// A scalar of this array's type, on its device.
    pub(in crate::array) fn scalar(&self, value: Number) -> Result<Rc<Self>> {
        Self::constant(&self.session, self.dtype, &[], value)
    }

    /// Each element is the sum of its indexes times `strides`.
    pub(in crate::array) fn iota(session: &Rc<Session>, shape: &[usize], strides: &[isize]) -> Rc<Self> {
        Self::new(session, Scalar::Long, shape.into(), Node::Iota(Layout { offset: 0, strides: strides.into() }))
    }

    /// Notes that all values lie between two numbers, both included.
    pub(in crate::array) fn within(self: Rc<Self>, bounds: Option<[i64; 2]>) -> Rc<Self> {
        self.bounds.set(bounds);
        self
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn byte_size(&self) -> usize {
        self.size() * self.dtype.size()
    }

    pub(in crate::array) fn is_pending(&self) -> bool {
        !self.node.borrow().operands().is_empty()
    }

    /// Whether it waits for an update or a primitive, which must run before a fused kernel can read it.
    pub(in crate::array) fn runs_alone(&self) -> bool {
        matches!(*self.node.borrow(), Node::Update(..) | Node::Call(..))
    }

    /// Whether it waits to be gathered straight from `source`.
    pub(in crate::array) fn is_gather_of(&self, source: &Self) -> bool {
        matches!(&*self.node.borrow(), Node::Op(Op::Gather { .. }, operands) if std::ptr::eq(&*operands[0], source))
    }

    /// The size of the largest product that it still waits for.
    pub(in crate::array) fn pending_matmul_size(&self) -> Option<usize> {
        let mut largest = None;
        Walk::new().visit_fusible(self, &mut |array, op| {
            largest = largest.max(matches!(op, Op::Matmul { .. }).then(|| array.size()));
        });
        largest
    }

    /// Whether it still waits for a reduction or a product.
    pub(in crate::array) fn awaits_reduction(&self) -> bool {
        let mut awaits = false;
        Walk::new().visit_fusible(self, &mut |_, op| {
            awaits |= matches!(op, Op::Reduce { .. } | Op::Scan { .. } | Op::Matmul { .. });
        });
        awaits
    }

    /// Repeated to fill `shape`. It adds one node to a graph, whatever its size.
    pub(in crate::array) fn broadcast(self: &Rc<Self>, shape: &[usize]) -> Rc<Self> {
        if *self.shape == *shape {
            return self.clone();
        }
        if let Node::Complex(parts) = &*self.node.borrow() {
            return Self::paired(parts.each_ref().map(|part| part.broadcast(shape)));
        }
        let step = Op::View(ViewMap::broadcast(&self.shape, shape.len()));
        let node = Node::Op(step, smallvec![self.clone()]);
        let graph_size = self.graph_size() + node.own_graph_size();
        let array = Self::new(&self.session, self.dtype, shape.into(), node);
        array.graph_size.set(graph_size);
        array
    }

    pub(in crate::array) fn graph_size(&self) -> GraphSize {
        if self.is_pending() { self.graph_size.get() } else { self.node.borrow().own_graph_size() }
    }

    /// The pending array whose elements this one shows in the same order, or else this one.
    pub(in crate::array) fn viewed_in_order(self: &Rc<Self>) -> Rc<Self> {
        match &*self.node.borrow() {
            Node::Op(Op::Reshape, source) => source[0].viewed_in_order(),
            Node::Op(Op::View(map), source)
                if ViewMap::between(&source[0].shape, &self.shape).as_ref() == Some(map) =>
            {
                source[0].viewed_in_order()
            }
            _ => self.clone(),
        }
    }

    /// Turns a move of an array that has been computed since into a view.
    pub(in crate::array) fn settle(&self) {
        let view = match &*self.node.borrow() {
            Node::Op(step, operands) if step.is_view() => {
                operands[0].settle();
                Node::viewing(&operands[0], step, &self.shape)
            }
            _ => None,
        };
        if let Some(view) = view {
            self.node.replace(view);
        }
    }

    /// Where the values are, if they are in memory.
    pub(in crate::array) fn stored(&self) -> Option<View> {
        self.settle();
        if let Node::Buffer(view) = &*self.node.borrow() { Some(view.clone()) } else { None }
    }

    pub(in crate::array) fn check_same_context(&self, other: &Self) -> Result<()> {
        if Rc::ptr_eq(&self.session, &other.session) {
            return Ok(());
        }
        Err(Error::value("", "the arrays belong to different contexts; copy one over with to()"))
    }
}
