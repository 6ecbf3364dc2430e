//! Recording a primitive as nodes of the graph, and running it when one of its results is needed.

use super::estimate::Estimate;
use super::placement::{Memory, Missing, Side, Work, choose_side, on_device_or_else_host, on_side, required_side};
use super::tape::{self, Step};
use crate::array::backend::{Key, host, opencl};
use crate::array::ir::{Array, ArrayInternals, ArrayType, Call, GraphSize, Node, Operands, Primitive, Walk, dtype};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::runtime::{DeviceSession, Session};
use smallvec::smallvec;
use std::cell::RefCell;
use std::rc::Rc;

/// Returns an array's real and imaginary parts, or the array itself if it is real.
fn real_parts(array: &Rc<Array>) -> Operands {
    match array.parts() {
        Some(parts) => parts.into_iter().collect(),
        None => smallvec![array.clone()],
    }
}

impl Array {
    /// Records a primitive, and gives its results. Nothing runs until one of them is needed.
    pub(in crate::array) fn call<const N: usize>(
        primitive: Primitive,
        operands: &[&Rc<Self>],
        result_types: [ArrayType; N],
    ) -> Result<[Rc<Self>; N]> {
        let call = Rc::new(Call {
            primitive,
            is_complex: operands.iter().map(|operand| dtype::is_complex(operand.dtype)).collect(),
            result_types: result_types.to_vec(),
            results: RefCell::default(),
        });
        let operand_parts = operands.iter().copied().flat_map(real_parts).collect();
        let node = Node::Call(call.clone(), operand_parts);
        let graph_size = node.limit_graph_size()?;
        let results = result_types.map(|result_type| call.add_result(node.session(), &result_type, &node, graph_size));
        if tape::is_recording() {
            let parts: Operands = results.iter().flat_map(real_parts).collect();
            tape::note(&Step::Primitive(call.primitive.clone()), node.operands(), &parts);
        }
        // The node's references to the operands would make them look held.
        drop(node);
        for part in results.iter().flat_map(real_parts) {
            part.evaluate_if_fusion_is_off()?;
            part.track_pending_reduction();
        }
        Ok(results)
    }

    /// As `call`, for a primitive with one result.
    pub(in crate::array) fn call_one(
        primitive: Primitive,
        operands: &[&Rc<Self>],
        result: ArrayType,
    ) -> Result<Rc<Self>> {
        let [result] = Self::call(primitive, operands, [result])?;
        Ok(result)
    }

    /// Computes an operand now unless only light ops wait for it. Those are left to the primitive, which may fuse them,
    /// but heavier work must find its own side.
    fn run_heavy_work(&self) -> Result<()> {
        let mut is_heavy = false;
        Walk::new().visit(self, &mut |array, node| {
            is_heavy |= array.is_unfusible() || matches!(node, Node::Op(op, _) if op.is_custom());
        });
        if !is_heavy && !self.awaits_reduction() {
            return Ok(());
        }
        // Operands are often views of one matmul, which must be computed only once.
        match self.pending_view_source() {
            Some(whole) => whole.try_evaluate(),
            None => self.try_evaluate(),
        }
    }

    /// Takes the node of an array that a backend has made, which has this one's type and shape.
    fn take_node_of(&self, computed: &Self) -> Result<()> {
        assert!(computed.dtype == self.dtype && computed.shape == self.shape, "a primitive gave another type");
        computed.try_run_unfusible()?;
        let mut nodes = 0;
        Walk::new().visit(computed, &mut |_, node| nodes += node.size_alone().nodes);
        if nodes > Call::NODES {
            computed.evaluate()?;
        }
        self.set_graph_size(computed.graph_size());
        self.set_node(computed.node().clone());
        Ok(())
    }
}

impl Call {
    /// Makes the array that waits for the next result. `node` is this call's, and ends a graph of `graph_size`.
    fn add_result(&self, session: &Rc<Session>, result: &ArrayType, node: &Node, graph_size: GraphSize) -> Rc<Array> {
        if dtype::is_complex(result.dtype) {
            let part_type = ArrayType::new(dtype::part_of(result.dtype), &result.shape);
            let real = self.add_result(session, &part_type, node, graph_size);
            let imaginary = self.add_result(session, &part_type, node, graph_size);
            return Array::complex_of([real, imaginary]);
        }
        let node = if result.shape.contains(&0) { Node::Const(0) } else { node.clone() };
        let array = Array::new(session, result.dtype, result.shape.clone(), node);
        array.set_graph_size(graph_size);
        self.results.borrow_mut().push(Rc::downgrade(&array));
        array
    }

    /// Runs the primitive on the operands of its nodes, and hands each result to the array that waits for it.
    pub(super) fn run(&self, session: &Session, parts: &[Rc<Array>]) -> Result<()> {
        if required_side(session)? != Some(Side::Device) {
            parts.iter().try_for_each(|part| part.run_heavy_work())?;
        }
        let operands = self.operands_of(parts);
        let on_device = || {
            on_side(Side::Device, || {
                self.hand_out(opencl::run_primitive(&self.primitive, &operands, &self.result_types)?)
            })
        };
        let on_host = || {
            let label =
                || format!("{}: {} {:?}", self.primitive.name(), dtype::name(operands[0].dtype), operands[0].shape);
            self.hand_out(session.timed(label, || host::run_primitive(&self.primitive, &operands, &self.result_types))?)
        };
        if self.primitive.is_custom() {
            session.open_for_expression()?;
            return on_device();
        }
        match choose_side(session, &PrimitiveWork { call: self, parts, operands: &operands })? {
            Side::Host => on_host(),
            Side::Device => on_device_or_else_host(session, on_device, on_host),
        }
    }

    fn hand_out(&self, computed: Operands) -> Result<()> {
        let computed_parts = computed.iter().flat_map(real_parts);
        let waiting = self.results.borrow().clone();
        for (result, computed) in waiting.iter().zip(computed_parts) {
            if let Some(result) = result.upgrade()
                && result.is_unfusible()
            {
                result.take_node_of(&computed)?;
            }
        }
        Ok(())
    }

    /// Returns the primitive's operands, with each complex one put together from its two parts.
    fn operands_of(&self, parts: &[Rc<Array>]) -> Operands {
        let mut parts = parts.iter().cloned();
        let mut next_part = || parts.next().expect("each operand has its parts");
        let mut operands = Operands::new();
        for is_complex in &self.is_complex {
            let operand = if *is_complex { Array::complex_of([next_part(), next_part()]) } else { next_part() };
            operands.push(operand);
        }
        operands
    }
}

/// A primitive that is about to run.
struct PrimitiveWork<'a> {
    call: &'a Call,
    parts: &'a [Rc<Array>],
    operands: &'a [Rc<Array>],
}

impl Work for PrimitiveWork<'_> {
    fn estimate(&self) -> Estimate {
        Estimate::of_primitive(&self.call.primitive, self.operands, &self.call.result_types)
    }

    fn memory(&self) -> Memory {
        let mut memory = Memory::default();
        let walk = Walk::new();
        for part in self.parts {
            walk.visit(part, &mut |_, node| memory.inputs.extend(node.storage().cloned()));
        }
        memory
    }

    fn is_supported_by(&self, target: &Target) -> bool {
        opencl::supports_primitive(target, &self.call.primitive, self.operands, &self.call.result_types)
    }

    fn largest_array(&self) -> usize {
        let bytes_of = |result: &ArrayType| result.shape.iter().product::<usize>() * result.dtype.size();
        let results = self.call.result_types.iter().map(bytes_of);
        results.chain(self.operands.iter().map(|operand| operand.byte_size())).max().unwrap_or(0)
    }

    /// A primitive's kernels are known only as it runs, so it pays for a few, once for each type and rough size.
    fn missing_kernels(&self, _: &DeviceSession) -> Option<Missing> {
        const TYPICAL_KERNELS: usize = 3;
        let first = &self.operands[0];
        let key = Key::of((self.call.primitive.name(), first.dtype, first.size().max(1).ilog(8)));
        Some(Missing { key, kernels: TYPICAL_KERNELS })
    }
}
