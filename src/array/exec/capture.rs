//! Taking a pending graph apart into the plain data that is planned, and the buffers and constants that are bound.

use crate::array::ir::{Array, Node, View, Walk};
use crate::array::schedule::{Hold, Kind, Memory, Snapshot, Vertex, needs_wide_index};
use crate::runtime::Storage;
use crate::types::Scalar;
use smallvec::SmallVec;
use std::rc::{Rc, Weak};

pub(super) struct CapturedGraph {
    pub snapshot: Snapshot,
    /// Each vertex but the last. They are not kept, so that each goes as soon as its users are computed.
    pub arrays: Vec<Weak<Array>>,
}

/// An update or a primitive that has to run by itself first.
pub(super) struct Blocked(pub Rc<Array>);

pub(super) fn describe(View { storage, layout }: &View, dtype: Scalar, shape: &[usize]) -> Memory {
    let end = layout.reach(shape)[1] as usize + 1;
    Memory {
        strides: layout.strides.clone(),
        misalignment: (layout.offset % 16) as u8,
        has_slack: end * dtype.size() + Storage::SLACK <= storage.mem.size,
        is_wide: needs_wide_index(end),
    }
}

impl CapturedGraph {
    /// `root` is no update.
    pub fn of(root: &Array, destination: Option<&View>) -> Result<Self, Blocked> {
        let (nodes, destination) =
            (root.graph_size().nodes, destination.map(|view| describe(view, root.dtype, &root.shape)));
        let snapshot = Snapshot { vertices: Vec::with_capacity(nodes), destination };
        let mut taken = Self { snapshot, arrays: Vec::with_capacity(nodes) };
        taken.add(root, &Walk::new())?;
        let mut uses: SmallVec<[usize; 32]> = SmallVec::from_elem(0, taken.arrays.len());
        for operand in taken.snapshot.vertices.iter().flat_map(|vertex| &vertex.operands) {
            uses[usize::from(*operand)] += 1;
        }
        let device = root.session.device();
        let most = device.max_allocation.min(device.global_memory / 8);
        for ((vertex, array), uses) in taken.snapshot.vertices.iter_mut().zip(&taken.arrays).zip(uses) {
            let is_held = array.strong_count() > uses;
            let Some(array) = array.upgrade().filter(|array| array.is_pending() && array.byte_size() <= most) else {
                continue;
            };
            vertex.hold = match (is_held, array.spent.get()) {
                (false, 0) => Hold::None,
                (false, _) => Hold::Dropped,
                (true, 0) => Hold::Held,
                (true, spent) if spent < array.size() => Hold::Repeated,
                (true, _) => Hold::Overdue,
            };
        }
        Ok(taken)
    }

    fn add(&mut self, array: &Array, walk: &Walk) -> Result<usize, Blocked> {
        let (node, mut operands) = (array.node.borrow(), SmallVec::new());
        for operand in node.operands() {
            let number = match walk.number_of(operand) {
                Some(number) => number,
                None if operand.runs_alone() => return Err(Blocked(operand.clone())),
                None => {
                    operand.settle();
                    let number = self.add(operand, walk)?;
                    self.arrays.push(Rc::downgrade(operand));
                    walk.note(operand, number);
                    number
                }
            };
            operands.push(number as u8);
        }
        let kind = match &*node {
            Node::Buffer(view) => Kind::Input(describe(view, array.dtype, &array.shape)),
            Node::Const(_) => Kind::Const,
            Node::Iota(layout) => Kind::Iota(layout.clone()),
            Node::Op(step, _) => Kind::Op(step.clone()),
            Node::Update(..) | Node::Call(..) => unreachable!("updates and primitives have run"),
            Node::Complex(_) => unreachable!("only its parts are operands"),
        };
        let vertices = &mut self.snapshot.vertices;
        vertices.push(Vertex { dtype: array.dtype, shape: array.shape.clone(), kind, operands, hold: Hold::None });
        Ok(vertices.len() - 1)
    }
}
