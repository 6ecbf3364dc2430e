//! Adding an op to a graph, which is kept small enough to compile and to hold in memory.

use super::tape::{Step, is_recording};
use crate::array::ir::{
    Array, ArrayInternals, Function, GraphSize, Node, Op, Operands, Shape, Walk, bounds_of, dtype, shape,
};
use crate::cl::Result;
use crate::types::Scalar;
use std::cell::Cell;
use std::rc::Rc;

const MAX_NODES: usize = 96;
/// Past this many buffers a graph is likely a running total, which must not keep every input in memory.
const FEW_BUFFERS: usize = 8;

thread_local! {
static IS_FUSION_ON: Cell<bool> = const { Cell::new(true) };
}

/// Turns fusion on or off. Without it each op is computed as it is recorded.
pub fn set_fusion(is_on: bool) {
    IS_FUSION_ON.set(is_on);
}

impl Array {
    /// Returns the array that results from an op, with the given type and shape. It is usually pending.
    pub(in crate::array) fn record(op: Op, dtype: Scalar, shape: Shape, operands: Operands) -> Result<Rc<Self>> {
        let first = &operands[0];
        if dtype::is_complex(first.dtype) {
            return Self::record_complex(op, shape, operands);
        }
        if is_recording() {
            let record = || Self::record(op.clone(), dtype, shape, operands.clone());
            return Self::as_step(|| Step::Op(op.clone()), &operands.iter().collect::<Vec<_>>(), record);
        }
        if shape.contains(&0) {
            return Ok(Self::new(&first.session, dtype, shape, Node::Const(0)));
        }
        let keeps_values = op.is_view() || matches!(op, Op::Gather { .. } | Op::Roll { .. });
        let bounds = if keeps_values { first.bounds.get() } else { None };

        first.fold_views();
        if let Some(node) = Node::folded_view(first, &op, &shape) {
            return Ok(Self::new(&first.session, dtype, shape, node).with_bounds(bounds));
        }
        let may_outweigh_inputs = matches!(op, Op::Reduce { .. } | Op::Matmul { .. } | Op::Gather { .. });
        let node = merge_views(op, operands);
        let array = Self::pending(dtype, shape, node)?.with_bounds(bounds);
        if may_outweigh_inputs {
            array.track_pending_reduction();
        }
        Ok(array)
    }

    /// Makes an array that waits for `node`.
    pub(super) fn pending(dtype: Scalar, shape: Shape, node: Node) -> Result<Rc<Self>> {
        let session = node.session().clone();
        let graph_size = node.limit_graph_size()?;
        let array = Self::new(&session, dtype, shape, node);
        array.set_graph_size(graph_size);
        array.evaluate_if_fusion_is_off()?;
        Ok(array)
    }

    pub(super) fn evaluate_if_fusion_is_off(&self) -> Result<()> {
        if IS_FUSION_ON.get() { Ok(()) } else { self.evaluate() }
    }

    /// Records an element-wise function with a result of `dtype`. The operands are broadcast to one shape.
    pub(in crate::array) fn apply(function: Function, dtype: Scalar, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let first = operands[0];
        if dtype::is_complex(dtype) || operands.iter().any(|operand| dtype::is_complex(operand.dtype)) {
            return Self::apply_complex(function, dtype, operands);
        }
        if is_recording() {
            let apply = || Self::apply(function.clone(), dtype, operands);
            return Self::as_step(|| Step::Op(Op::Map(function.clone())), operands, apply);
        }
        let mut shape = first.shape.clone();
        for operand in &operands[1..] {
            first.check_same_context(operand)?;
            if operand.shape != shape && !operand.shape.is_empty() {
                shape = shape::broadcast(&shape, &operand.shape)?;
            }
        }
        // A reshape that comes last costs no index arithmetic.
        if let Some(sources) = operands_before_reshape(operands) {
            let sources: Vec<_> = sources.iter().collect();
            return Self::apply(function, dtype, &sources)?.reshaped(&shape);
        }
        let bounds = match function {
            Function::Table(op) => bounds_of(op, dtype, operands),
            _ => None,
        };
        let result = Self::record(Op::Map(function), dtype, shape, clone_all(operands))?;
        Ok(result.with_bounds(bounds))
    }
}

/// Returns the node for an op. Two view maps in a row become one, and so do two reshapes.
fn merge_views(op: Op, operands: Operands) -> Node {
    match (&op, &*operands[0].node()) {
        (Op::View(map), Node::Op(Op::View(earlier), sources)) => {
            return Node::Op(Op::View(earlier.then(map)), sources.clone());
        }
        (Op::Reshape, Node::Op(Op::Reshape, sources)) => return Node::Op(Op::Reshape, sources.clone()),
        _ => {}
    }
    Node::Op(op, operands)
}

/// If one operand is a pending reshape and the others have no axes, returns the operands with that reshape undone.
fn operands_before_reshape(operands: &[&Rc<Array>]) -> Option<Operands> {
    let position = operands.iter().position(|operand| !operand.shape.is_empty())?;
    if operands[position + 1..].iter().any(|operand| !operand.shape.is_empty()) {
        return None;
    }
    let Node::Op(Op::Reshape, reshaped) = &*operands[position].node() else { return None };
    let mut sources = clone_all(operands);
    sources[position] = reshaped[0].clone();
    Some(sources)
}

fn clone_all(operands: &[&Rc<Array>]) -> Operands {
    operands.iter().map(|operand| Rc::clone(operand)).collect()
}

impl Node {
    /// Returns the size of the graph that ends in this new node. If that would be too large, enough of it is computed
    /// first.
    pub(super) fn limit_graph_size(&self) -> Result<GraphSize> {
        let operands = self.operands();
        let max_bytes = operands[0].session.memory_size() / 8;
        // This quick sum counts a shared operand twice, and one that has been computed since at its old size.
        let mut estimate = self.size_alone();
        for operand in operands {
            estimate = estimate + operand.graph_size();
        }
        if is_within_limits(estimate, max_bytes) {
            return Ok(estimate);
        }
        loop {
            let size = self.exact_graph_size();
            if is_within_limits(size, max_bytes) {
                return Ok(size);
            }
            let pending = operands.iter().filter(|operand| operand.is_pending());
            let Some(largest) = pending.max_by_key(|operand| operand.graph_size()) else { return Ok(size) };
            largest.evaluate_first_half()?;
        }
    }

    fn exact_graph_size(&self) -> GraphSize {
        let walk = Walk::new();
        let mut size = self.size_alone();
        for operand in self.operands() {
            walk.visit(operand, &mut |_, node| size = size + node.size_alone());
        }
        size
    }
}

fn is_within_limits(size: GraphSize, max_bytes: usize) -> bool {
    size.nodes <= MAX_NODES && (size.buffers <= FEW_BUFFERS || size.bytes <= max_bytes)
}
