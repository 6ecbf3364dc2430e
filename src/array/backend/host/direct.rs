//! A short cut for one op on a few values in memory, where finding a plan would take longer than the op.

use super::functions::{kernel_of, lane_of, reduction_of};
use crate::array::ir::{Array, ArrayInternals, Function, Node, Op, ReduceOp, View, dtype};
use crate::cl::Result;
use crate::runtime::{HostBuffer, Storage};
use host_kernels::reduce::Reducer;
use host_kernels::{CHUNK, Operand};
use smallvec::SmallVec;
use std::ptr::null_mut;
use std::rc::Rc;

const MAX_SIZE: usize = 512;
const MAX_OPERANDS: usize = 3;

/// Computes such an array, and returns where its values are. Returns `None` for any other.
pub fn compute_directly(array: &Array) -> Result<Option<View>> {
    let node = array.node();
    let Node::Op(op, operands) = &*node else { return Ok(None) };
    let has_short_floats = operands.iter().any(|operand| dtype::is_short_float(operand.dtype));
    if has_short_floats || dtype::is_short_float(array.dtype) || op.is_custom() {
        return Ok(None);
    }
    let out = match (op, &operands[..]) {
        (Op::Map(function), _) => map(array, op, function, operands)?,
        (Op::Reduce { op: reduce_op, .. }, [operand]) if array.size() == 1 => {
            reduce_all(array, op, *reduce_op, operand)?
        }
        _ => None,
    };
    Ok(out.map(|out| View::dense(Storage::of_host(out), &array.shape)))
}

/// Returns where an array's values begin, if they are few and lie in C order on the host.
fn start_of(array: &Array) -> Option<*mut u8> {
    let Node::Buffer(view) = &*array.node() else { return None };
    let start =
        view.storage.host_address().filter(|_| array.size() <= MAX_SIZE && view.layout.is_in_order(&array.shape))?;
    let offset = view.layout.offset as usize * array.dtype.size();
    assert!(offset + array.byte_size() <= view.storage.size);
    Some(start.wrapping_add(offset))
}

fn label(op: &Op, largest: &Array) -> String {
    format!("{}: {} {:?}", op.name(), dtype::name(largest.dtype), largest.shape)
}

fn reduce_all(array: &Array, op: &Op, reduce_op: ReduceOp, operand: &Array) -> Result<Option<HostBuffer>> {
    let is_plain = matches!(reduce_op, ReduceOp::Sum | ReduceOp::Product | ReduceOp::Min | ReduceOp::Max);
    let Some(values) = start_of(operand).filter(|_| is_plain && operand.dtype == array.dtype) else { return Ok(None) };
    let reducer = Reducer::of(reduction_of(reduce_op), lane_of(array.dtype)).expect("all types have these");
    let out = Storage::host_buffer(array.byte_size())?;
    let [to, from] = [out.start(), values].map(|state| [state, null_mut(), null_mut()]);
    // SAFETY: the node keeps the operand alive, and these reductions have states of one part.
    array.session.timed(|| label(op, operand), || unsafe { (reducer.reduce_rows)(to, from, operand.size(), 1) });
    Ok(Some(out))
}

fn map(array: &Array, op: &Op, function: &Function, operands: &[Rc<Array>]) -> Result<Option<HostBuffer>> {
    let size = array.size();
    if size > MAX_SIZE || operands.len() > MAX_OPERANDS {
        return Ok(None);
    }
    let mut constants = [[0; CHUNK]; MAX_OPERANDS];
    let mut inputs = SmallVec::<[Operand; MAX_OPERANDS]>::new();
    for (operand, constant) in operands.iter().zip(&mut constants) {
        if let Node::Const(bits) = *operand.node() {
            *constant = [repeated(bits, operand.dtype.size()); CHUNK];
            inputs.push(Operand { start: constant.as_ptr().cast(), is_uniform: true });
            continue;
        }
        let Some(start) = start_of(operand).filter(|_| operand.size() == size) else { return Ok(None) };
        inputs.push(Operand { start, is_uniform: false });
    }

    let kernel = kernel_of(function, operands[operands.len() - 1].dtype, array.dtype);
    let out = Storage::host_buffer(array.byte_size())?;
    // SAFETY: the node keeps the operands alive, and every buffer on the host can be overrun by a chunk.
    array.session.timed(|| label(op, array), || unsafe { kernel(out.start(), &inputs, size) });
    Ok(Some(out))
}

/// Fills 64 bits with copies of a constant that has `size` bytes.
pub fn repeated(bits: u64, size: usize) -> u64 {
    match size {
        1 => bits * 0x0101_0101_0101_0101,
        2 => bits * 0x0001_0001_0001_0001,
        4 => bits * 0x0000_0001_0000_0001,
        _ => bits,
    }
}
