//! A pending graph as plain data. It has no buffer, offset or constant, so that one plan serves a repeated graph.

use crate::array::ir::{Layout, Op, Shape, Strides};
use crate::types::Scalar;
use smallvec::SmallVec;

#[derive(Debug, Hash)]
pub struct Snapshot {
    /// At most 128, each after its operands. The last is the one to compute.
    pub vertices: Vec<Vertex>,
    /// Where to put it; or else the plan chooses a layout in new memory.
    pub destination: Option<Memory>,
}

#[derive(Debug, Hash)]
pub struct Vertex {
    pub dtype: Scalar,
    pub shape: Shape,
    pub kind: Kind,
    pub operands: SmallVec<[u8; 8]>,
    pub hold: Hold,
}

#[derive(Debug, Hash)]
pub enum Kind {
    Input(Memory),
    Const,
    Iota(Layout),
    Op(Op),
}

#[derive(Clone, Debug, Hash)]
pub struct Memory {
    pub strides: Strides,
    /// The offset, modulo the widest vector.
    pub misalignment: u8,
    /// Whether a vector may be read from the last element on.
    pub has_slack: bool,
    pub is_wide: bool,
}

/// Whether a pending array may be wanted again.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Hold {
    /// Only this graph has it.
    None,
    /// Only this graph has it, but a script did when it was last computed.
    Dropped,
    /// A script or another graph has it too.
    Held,
    /// Held, and computed before.
    Repeated,
    /// Held, and as much work has gone into parts of it as all of it would take.
    Overdue,
}

/// Vertices, by their numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Set(u128);

impl Set {
    pub fn has(self, vertex: usize) -> bool {
        self.0 >> vertex & 1 == 1
    }

    pub fn with(self, vertex: usize) -> Self {
        Self(self.0 | 1 << vertex)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..128 - self.0.leading_zeros() as usize).filter(move |vertex| self.has(*vertex))
    }
}

/// The work for each element of a vertex, where an addition is 1.
pub(super) struct Cost {
    pub arithmetic: usize,
    pub traffic: usize,
    pub reductions: usize,
}

impl Cost {
    /// The additions that take as long as reading or writing a byte.
    pub const BYTE: usize = 4;
}

impl Vertex {
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = usize> + Clone {
        self.operands.iter().map(|operand| usize::from(*operand))
    }

    pub(super) fn is_op(&self) -> bool {
        matches!(self.kind, Kind::Op(_))
    }
}

impl Snapshot {
    /// All that a kernel for `root` would visit, if `leaves` were in memory.
    pub(super) fn reach(&self, root: usize, leaves: Set) -> Set {
        let open = |vertex| vertex == root || !leaves.has(vertex);
        (0..=root).rev().fold(Set::default().with(root), |set, vertex| match set.has(vertex) && open(vertex) {
            true => self.vertices[vertex].operands().fold(set, Set::with),
            false => set,
        })
    }

    /// The vertex whose elements `vertex` shows in another arrangement, or else `vertex` itself.
    pub(super) fn behind_views(&self, mut vertex: usize, leaves: Set) -> usize {
        while !leaves.has(vertex) && matches!(&self.vertices[vertex].kind, Kind::Op(op) if op.is_view()) {
            vertex = usize::from(self.vertices[vertex].operands[0]);
        }
        vertex
    }

    /// Whether `root` is an array after two rounds of reductions over it, as in a norm or a softmax, `first` among them.
    pub(super) fn is_norm(&self, root: usize, first: usize, leaves: Set) -> bool {
        let reduces_it = |vertex: &Vertex| {
            matches!(vertex.kind, Kind::Op(Op::Reduce { .. }))
                && self.vertices[usize::from(vertex.operands[0])].shape == self.vertices[root].shape
        };
        let is_second = |later: usize| {
            later > first
                && !leaves.has(later)
                && reduces_it(&self.vertices[later])
                && self.vertices[later].shape == self.vertices[first].shape
                && self.reach(later, leaves).has(first)
        };
        reduces_it(&self.vertices[first]) && self.reach(root, leaves).iter().any(is_second)
    }

    /// A vertex that is used twice counts once, and one that is broadcast or small by its share.
    pub(super) fn cost(&self, root: usize, leaves: Set) -> Cost {
        let (reach, size) = (self.reach(root, leaves), self.vertices[root].size() as f64);
        let step = |vertex: usize| match &self.vertices[vertex].kind {
            Kind::Op(step) if vertex == root || !leaves.has(vertex) => Some(step),
            _ => None,
        };
        let reductions =
            reach.iter().filter(|vertex| matches!(step(*vertex), Some(Op::Reduce { .. } | Op::Matmul { .. }))).count();
        let (mut arithmetic, mut traffic) = (0.0, 0.0);
        for number in reach.iter() {
            let vertex = &self.vertices[number];
            let share = (vertex.size() as f64 / size).min(if reductions > 0 { 1e6 } else { 1.0 });
            match (step(number), &vertex.kind) {
                (Some(step), _) => arithmetic += share * step.cost() as f64,
                (None, Kind::Const | Kind::Iota(_)) => {}
                (None, _) => traffic += share * (vertex.dtype.size() * Cost::BYTE) as f64,
            }
        }
        Cost { arithmetic: arithmetic as usize, traffic: traffic as usize, reductions }
    }
}
