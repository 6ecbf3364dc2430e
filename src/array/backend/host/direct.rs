//! A short cut for one element-wise op on a few values in memory, where planning would take longer than the op.

use super::functions::kernel_of;
use crate::array::ir::{Array, ArrayInternals, Function, Node, Op, View, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use host_kernels::{CHUNK, Operand};
use smallvec::SmallVec;

const MAX_SIZE: usize = 2048;
const MAX_OPERANDS: usize = 3;

/// Computes such an array, and returns where its values are. Returns `None` for any other.
pub fn compute_directly(array: &Array) -> Result<Option<View>> {
    let node = array.node();
    let Node::Op(op @ Op::Map(function), operands) = &*node else { return Ok(None) };
    let size = array.size();
    let has_short_floats = operands.iter().any(|operand| dtype::is_short_float(operand.dtype));
    let is_plain = !matches!(function, Function::Custom(_)) && !has_short_floats && !dtype::is_short_float(array.dtype);
    if size > MAX_SIZE || operands.len() > MAX_OPERANDS || !is_plain {
        return Ok(None);
    }

    let mut constants = [[0; CHUNK]; MAX_OPERANDS];
    let mut inputs = SmallVec::<[Operand; MAX_OPERANDS]>::new();
    for (operand, constant) in operands.iter().zip(&mut constants) {
        let input = match &*operand.node() {
            Node::Const(bits) => {
                *constant = [repeated(*bits, operand.dtype.size()); CHUNK];
                Operand { start: constant.as_ptr().cast(), is_uniform: true }
            }
            Node::Buffer(view) if operand.size() == size && view.layout.is_in_order(&operand.shape) => {
                let Some(start) = view.storage.host_address() else { return Ok(None) };
                let offset = view.layout.offset as usize * operand.dtype.size();
                assert!(offset + operand.byte_size() <= view.storage.size);
                Operand { start: start.wrapping_add(offset), is_uniform: false }
            }
            _ => return Ok(None),
        };
        inputs.push(input);
    }

    let kernel = kernel_of(function, operands[operands.len() - 1].dtype, array.dtype);
    let out = Storage::host_buffer(array.byte_size())?;
    let label = || format!("{}: {} {:?}", op.name(), dtype::name(array.dtype), array.shape);
    // SAFETY: the node keeps the operands alive, and every buffer on the host can be overrun by a chunk.
    array.session.timed(label, || unsafe { kernel(out.start(), &inputs, size) });
    Ok(Some(View::dense(Storage::of_host(out), &array.shape)))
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
