//! The access to an array's node that running a graph needs.

use super::graph::{Array, GraphSize, Node};
use std::cell::{Cell, Ref};

/// The fields of an array that are private to `ir`. They are offered by a trait so that a file must import it to reach
/// them, and `structure.rs` tests that only `exec` and the backends do.
pub trait ArrayInternals {
    fn node(&self) -> Ref<'_, Node>;

    /// Replaces the node by one that has the same values.
    fn set_node(&self, node: Node);

    /// Notes an upper bound on the size of a pending array's graph.
    fn set_graph_size(&self, size: GraphSize);

    /// The work, counted in elements, that kernels have spent on the array without storing it.
    fn work_spent(&self) -> &Cell<usize>;

    /// The axis that the array was concatenated along, and so may grow along again.
    fn concat_axis(&self) -> &Cell<Option<u8>>;
}

impl ArrayInternals for Array {
    fn node(&self) -> Ref<'_, Node> {
        self.node.borrow()
    }

    fn set_node(&self, node: Node) {
        self.node.replace(node);
    }

    fn set_graph_size(&self, size: GraphSize) {
        self.graph_size.set(size);
    }

    fn work_spent(&self) -> &Cell<usize> {
        &self.work_spent
    }

    fn concat_axis(&self) -> &Cell<Option<u8>> {
        &self.concat_axis
    }
}
