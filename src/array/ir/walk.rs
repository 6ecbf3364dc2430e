//! Visiting each array of a graph once, and the questions that take such a walk.

use super::graph::{Array, Node, WalkMark};
use super::op::Op;
use std::cell::Cell;

thread_local! {
    static LATEST_WALK: Cell<u64> = const { Cell::new(0) };
}

/// One pass over a graph, which knows the arrays that it has visited. A later walk ends an earlier one, since each
/// array holds only one mark.
pub struct Walk {
    id: u64,
}

impl Walk {
    pub fn new() -> Self {
        let id = LATEST_WALK.get() + 1;
        LATEST_WALK.set(id);
        Self { id }
    }

    /// Returns the number that this walk has marked the array with, if it has.
    pub fn number_of(&self, array: &Array) -> Option<usize> {
        let mark = array.walk_mark.get();
        (mark.walk == self.id).then_some(mark.number)
    }

    /// Marks the array as visited, and gives it a number.
    pub fn mark(&self, array: &Array, number: usize) {
        array.walk_mark.set(WalkMark { walk: self.id, number });
    }

    /// Calls `visitor` for each array of a graph that this walk has not visited yet.
    pub fn visit(&self, array: &Array, visitor: &mut impl FnMut(&Array, &Node)) {
        if self.number_of(array).is_some() {
            return;
        }
        self.mark(array, 0);
        let node = array.node.borrow();
        visitor(array, &node);
        for operand in node.operands() {
            self.visit(operand, visitor);
        }
    }

    /// As `visit`, but only for the ops that could fuse with `array`. It does not look behind primitives and updates.
    fn visit_fusible(&self, array: &Array, visitor: &mut impl FnMut(&Array, &Op)) {
        if self.number_of(array).is_some() {
            return;
        }
        self.mark(array, 0);
        if let Node::Op(op, operands) = &*array.node.borrow() {
            visitor(array, op);
            for operand in operands {
                self.visit_fusible(operand, visitor);
            }
        }
    }
}

impl Array {
    /// Returns the size of the largest matmul that it still waits for.
    pub(in crate::array) fn pending_matmul_size(&self) -> Option<usize> {
        let mut largest = None;
        Walk::new().visit_fusible(self, &mut |array, op| {
            if matches!(op, Op::Matmul { .. }) {
                largest = largest.max(Some(array.size()));
            }
        });
        largest
    }

    /// Whether it still waits for a reduction, a scan or a matmul.
    pub(in crate::array) fn awaits_reduction(&self) -> bool {
        let mut awaits = false;
        Walk::new().visit_fusible(self, &mut |_, op| {
            awaits |= matches!(op, Op::Reduce { .. } | Op::Scan { .. } | Op::Matmul { .. });
        });
        awaits
    }

    /// Forgets the work that was spent on this array, and on all in its graph that are as large. Work on its parts
    /// would otherwise count towards storing all of it.
    pub(in crate::array) fn forget_work_spent(&self) {
        Walk::new().visit(self, &mut |array, _| {
            if array.size() >= self.size() {
                array.work_spent.set(0);
            }
        });
    }
}
