//! The graph's data. An array has a node, and a node has arrays for its operands, so the two are declared together.
//!
//! Their methods are in `array.rs` and `node.rs`, and `walk.rs` visits a whole graph.

use super::layout::{Layout, ViewMap};
use super::op::Op;
use super::primitive::Primitive;
use super::shape::Shape;
use super::view::View;
use crate::runtime::Session;
use crate::types::Scalar;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// An n-dimensional array. Its values never change, but its node does: an op becomes a buffer once it is computed.
/// Until then the array is pending.
pub struct Array {
    pub session: Rc<Session>,
    pub dtype: Scalar,
    pub shape: Shape,
    pub(super) node: RefCell<Node>,
    /// An upper bound on the size of its graph, while it is pending.
    pub(super) graph_size: Cell<GraphSize>,
    /// The work, counted in elements, that kernels have spent on it without storing it.
    pub(super) work_spent: Cell<usize>,
    /// The axis that it was concatenated along, and so may grow along again.
    pub(super) concat_axis: Cell<Option<u8>>,
    /// The last walk that visited it.
    pub(super) walk_mark: Cell<WalkMark>,
    /// For integers, two numbers that all values are known to lie between.
    pub(in crate::array) bounds: Cell<Option<[i64; 2]>>,
    /// Its values in the other float type that a script's kernel last took them as.
    pub(in crate::array) converted: Cell<Option<Rc<Array>>>,
    /// For labels of groups, how often the most frequent one occurs, once that has been counted.
    pub(in crate::array) largest_group: Cell<Option<usize>>,
    /// Whether it is an empty list whose type nobody named. A concatenation ignores the type of such a part.
    pub is_untyped: Cell<bool>,
}

pub type Operands = SmallVec<[Rc<Array>; 3]>;

/// Where an array's values are, or how to compute them.
#[derive(Clone)]
pub enum Node {
    /// The values are in memory: the host's, the device's, or both.
    Buffer(View),
    /// Every element has the value with these bits. See `dtype::constant_bits`.
    Const(u64),
    /// Each element is its place in this layout, as a `long`.
    Iota(Layout),
    /// The result of an op, which can fuse with its neighbours.
    Op(Op, Operands),
    /// The first operand, with a part of it replaced by the second.
    Update(Rc<Update>, Operands),
    /// One of the results of a primitive on these operands.
    Call(Rc<Call>, Operands),
    /// The real and the imaginary parts. No op has such an array for an operand.
    Complex([Rc<Array>; 2]),
}

/// What an update replaces in its first operand.
#[derive(Clone)]
pub enum Update {
    /// The part that a view map shows is replaced by the second operand, which broadcasts to `shape`.
    Part { part: ViewMap, shape: Shape },
    /// The rows at the positions in the third operand are replaced by the second's. The positions are distinct, but for
    /// -1, which leaves a row out.
    Rows,
    /// The second operand's rows are added to those rows instead. The positions are few, and may repeat.
    AddedRows,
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
    /// The number of nodes that a call counts as. A backend may leave the last ops of a result pending, so that they
    /// fuse with its users, and the graph must not grow when they take the call's place.
    pub const NODES: usize = 8;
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

/// The size of the graph that would compute an array, and of the memory that the graph keeps alive.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphSize {
    pub nodes: usize,
    pub buffers: usize,
    pub bytes: usize,
}

impl std::ops::Add for GraphSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            buffers: self.buffers + other.buffers,
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}

/// What a walk leaves on each array that it visits, so that it needs no set of its own.
#[derive(Clone, Copy, Default)]
pub(super) struct WalkMark {
    pub walk: u64,
    /// The number that the walk gave to the array.
    pub number: usize,
}
