//! Recording a primitive as nodes of the graph, and running it when one of its results is needed.

use crate::array::backend::opencl::run_primitive;
use crate::array::ir::{Array, ArrayType, Call, Node, Operands, Primitive, Walk, dtype};
use crate::cl::Result;
use std::cell::RefCell;
use std::rc::Rc;

/// An array's real and imaginary parts, or the array itself if it is real.
fn real_parts(array: &Rc<Array>) -> Operands {
    match array.parts() {
        Some(parts) => parts.into_iter().collect(),
        None => [array.clone()].into_iter().collect(),
    }
}

impl Array {
    /// Records a primitive, and gives its results. Nothing runs until one of them is needed.
    pub(in crate::array) fn call<const N: usize>(
        primitive: Primitive,
        operands: &[&Rc<Self>],
        result_types: [ArrayType; N],
    ) -> Result<[Rc<Self>; N]> {
        let session = &operands[0].session;
        let call = Rc::new(Call {
            primitive,
            is_complex: operands.iter().map(|operand| dtype::is_complex(operand.dtype)).collect(),
            result_types: result_types.to_vec(),
            results: RefCell::default(),
        });
        let node = Node::Call(call.clone(), operands.iter().flat_map(|operand| real_parts(operand)).collect());
        let graph_size = node.limit_graph_size()?;
        let new_part = |result: &ArrayType| {
            let node = if result.shape.contains(&0) { Node::Const(0) } else { node.clone() };
            let part = Self::new(session, dtype::part_of(result.dtype), result.shape.clone(), node);
            part.graph_size.set(graph_size);
            call.results.borrow_mut().push(Rc::downgrade(&part));
            part
        };
        let results = result_types.map(|result| match dtype::is_complex(result.dtype) {
            true => Self::paired([new_part(&result), new_part(&result)]),
            false => new_part(&result),
        });
        drop(node);
        for part in results.iter().flat_map(real_parts) {
            part.evaluate_unless_lazy()?;
            part.track_pending_reduction();
        }
        Ok(results)
    }

    /// `call` for a primitive with one result.
    pub(in crate::array) fn call_one(
        primitive: Primitive,
        operands: &[&Rc<Self>],
        result: ArrayType,
    ) -> Result<Rc<Self>> {
        let [result] = Self::call(primitive, operands, [result])?;
        Ok(result)
    }

    /// Takes the node of an array that a backend has made, which has this one's type and shape.
    fn adopt(&self, computed: &Self) -> Result<()> {
        assert!(computed.dtype == self.dtype && computed.shape == self.shape, "a primitive gave another type");
        computed.run_unfused()?;
        let mut nodes = 0;
        Walk::new().visit(computed, &mut |_, node| nodes += node.own_graph_size().nodes);
        if nodes > Call::NODES {
            computed.evaluate()?;
        }
        self.graph_size.set(computed.graph_size());
        self.node.replace(computed.node.borrow().clone());
        Ok(())
    }
}

impl Call {
    /// Runs the primitive on the operands of its nodes, and hands each result to the array that waits for it.
    pub(super) fn run(&self, parts: &[Rc<Array>]) -> Result<()> {
        let mut parts = parts.iter().cloned();
        let mut next_part = || parts.next().expect("each operand has its parts");
        let mut operands = Operands::new();
        for is_complex in &self.is_complex {
            operands.push(if *is_complex { Array::paired([next_part(), next_part()]) } else { next_part() });
        }
        let computed = run_primitive(&self.primitive, &operands, &self.result_types)?;
        let waiting = self.results.borrow().clone();
        for (result, computed) in waiting.iter().zip(computed.iter().flat_map(real_parts)) {
            if let Some(result) = result.upgrade().filter(|result| result.runs_alone()) {
                result.adopt(&computed)?;
            }
        }
        Ok(())
    }
}
