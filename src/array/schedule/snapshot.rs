//! The scheduler's input: a pending graph as plain data. It holds no buffer, offset or constant, so that one program
//! serves every repetition of the graph.

use crate::array::ir::{Layout, Op, Shape, Strides};
use crate::types::Scalar;
use smallvec::SmallVec;

#[derive(Debug, Hash)]
pub struct Snapshot {
    /// There are at most 128 vertices, each after its operands. The last is the one to compute.
    pub vertices: Vec<Vertex>,
    /// The memory that the result must go to. Without one, the scheduler chooses a layout in new memory.
    pub destination: Option<Memory>,
}

/// One array of the graph. Its number is its position in `Snapshot::vertices`.
#[derive(Debug, Hash)]
pub struct Vertex {
    pub dtype: Scalar,
    pub shape: Shape,
    pub kind: Kind,
    /// The numbers of an op's operands.
    pub operands: SmallVec<[u8; 8]>,
    pub hold: Hold,
}

/// Where a vertex's elements come from.
#[derive(Debug, Hash)]
pub enum Kind {
    /// They are in memory already.
    Input(Memory),
    /// All have one value, which is passed as an argument.
    Const,
    /// Each is its own address in this layout.
    Iota(Layout),
    /// They are computed from the operands.
    Op(Op),
}

/// What the scheduler knows of an array in memory.
#[derive(Clone, Debug, Hash)]
pub struct Memory {
    pub strides: Strides,
    /// The offset of the first element, modulo the width of the widest vector.
    pub misalignment: u8,
    /// Whether the buffer is long enough for a whole vector to be read from the last element on.
    pub has_slack: bool,
    /// Whether its addresses need 64 bits.
    pub is_wide: bool,
}

/// Who else refers to a pending array, which tells whether it may be wanted again.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Hold {
    /// Only this graph refers to it.
    None,
    /// Only this graph refers to it, but a script did when it was last computed.
    Dropped,
    /// A script or another graph refers to it too.
    Held,
    /// It is held, and has been computed before.
    Repeated,
    /// It is held, and as much work has gone into parts of it as all of it would take.
    Overdue,
}

/// A set of vertex numbers, with a bit for each.
#[derive(Clone, Copy, Default)]
pub struct VertexSet(u128);

impl VertexSet {
    pub fn contains(self, number: usize) -> bool {
        (self.0 >> number) & 1 == 1
    }

    pub fn insert(&mut self, number: usize) {
        self.0 |= 1 << number;
    }

    /// Returns a copy that also has this vertex.
    pub fn with(mut self, number: usize) -> Self {
        self.insert(number);
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns the numbers in rising order, so operands come before their users.
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let end = (u128::BITS - self.0.leading_zeros()) as usize;
        (0..end).filter(move |number| self.contains(*number))
    }
}

/// The work that it takes to compute one element of a vertex. The unit is the time of an addition.
pub struct Cost {
    pub arithmetic: usize,
    /// The work of reading memory.
    pub traffic: usize,
    /// The number of reductions and matmuls that are involved.
    pub reductions: usize,
}

impl Cost {
    /// Reading or writing a byte takes as long as this many additions.
    pub const BYTE: usize = 4;
    /// The most elements of another vertex that are charged to one element of a reduction's result.
    const MAX_REDUCED_ELEMENTS: f64 = 1e6;
}

impl Vertex {
    /// Returns the number of elements.
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn operand(&self, position: usize) -> usize {
        usize::from(self.operands[position])
    }

    pub fn operands(&self) -> impl Iterator<Item = usize> + Clone {
        self.operands.iter().map(|operand| usize::from(*operand))
    }

    pub fn op(&self) -> Option<&Op> {
        match &self.kind {
            Kind::Op(op) => Some(op),
            _ => None,
        }
    }
}

/// In these methods, `stored` holds the vertices that are taken to be in memory.
impl Snapshot {
    /// Returns the number of the vertex to compute.
    pub(super) fn last(&self) -> usize {
        self.vertices.len() - 1
    }

    /// Returns the op of a vertex that still has to be computed.
    pub(super) fn pending_op(&self, number: usize, stored: VertexSet) -> Option<&Op> {
        if stored.contains(number) { None } else { self.vertices[number].op() }
    }

    pub(super) fn is_pending(&self, number: usize, stored: VertexSet) -> bool {
        self.pending_op(number, stored).is_some()
    }

    pub(super) fn first_operand(&self, number: usize) -> &Vertex {
        &self.vertices[self.vertices[number].operand(0)]
    }

    /// Returns all vertices that a kernel for `root` would compute or load, `root` included.
    pub(super) fn reachable(&self, root: usize, stored: VertexSet) -> VertexSet {
        let mut reachable = VertexSet::default().with(root);
        for number in (0..=root).rev() {
            let is_computed = number == root || !stored.contains(number);
            if reachable.contains(number) && is_computed {
                for operand in self.vertices[number].operands() {
                    reachable.insert(operand);
                }
            }
        }
        reachable
    }

    /// Returns the vertex that `number` is a view of, or else `number` itself.
    pub(super) fn behind_views(&self, mut number: usize, stored: VertexSet) -> usize {
        while self.pending_op(number, stored).is_some_and(Op::is_view) {
            number = self.vertices[number].operand(0);
        }
        number
    }

    /// Whether `root` is like a norm or a softmax: it needs two reductions over arrays of its own shape, of which one
    /// is `first`, and the other needs `first`.
    pub(super) fn is_norm(&self, root: usize, first: usize, stored: VertexSet) -> bool {
        let root_shape = &self.vertices[root].shape;
        if !self.is_reduction_over(first, root_shape) {
            return false;
        }
        self.reachable(root, stored).iter().any(|second| {
            second > first
                && !stored.contains(second)
                && self.is_reduction_over(second, root_shape)
                && self.vertices[second].shape == self.vertices[first].shape
                && self.reachable(second, stored).contains(first)
        })
    }

    fn is_reduction_over(&self, number: usize, shape: &Shape) -> bool {
        let is_reduction = matches!(self.vertices[number].op(), Some(Op::Reduce { .. }));
        is_reduction && self.first_operand(number).shape == *shape
    }

    /// Estimates the work for one element of `root`. A vertex that is used twice counts once, and one that is broadcast
    /// or small counts in proportion to its size.
    pub(super) fn cost(&self, root: usize, stored: VertexSet) -> Cost {
        let reachable = self.reachable(root, stored);
        let computed_op = |number: usize| {
            if number == root { self.vertices[root].op() } else { self.pending_op(number, stored) }
        };
        let ops = reachable.iter().filter_map(computed_op);
        let reductions = ops.filter(|op| matches!(op, Op::Reduce { .. } | Op::Matmul { .. })).count();

        // Without a reduction, one result takes at most one element of each vertex.
        let max_elements = if reductions > 0 { Cost::MAX_REDUCED_ELEMENTS } else { 1.0 };
        let root_size = self.vertices[root].size() as f64;
        let mut arithmetic = 0.0;
        let mut traffic = 0.0;
        for number in reachable.iter() {
            let vertex = &self.vertices[number];
            let elements = (vertex.size() as f64 / root_size).min(max_elements);
            if let Some(op) = computed_op(number) {
                arithmetic += elements * op.cost() as f64;
            } else if !matches!(vertex.kind, Kind::Const | Kind::Iota(_)) {
                traffic += elements * (vertex.dtype.size() * Cost::BYTE) as f64;
            }
        }
        Cost { arithmetic: arithmetic as usize, traffic: traffic as usize, reductions }
    }
}
