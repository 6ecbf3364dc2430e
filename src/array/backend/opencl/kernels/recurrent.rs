//! Small recurrent layers, with all their steps in one launch.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType, Operands};
use crate::array::schedule::Target;
use crate::cl::Result;
use std::rc::Rc;

/// One group reads all weights in each step. Past this size a matmul, which shares them among groups, is quicker.
const MAX_HIDDEN: usize = 320;
/// The bytes of weights that a work-item keeps in registers, and those that it fetches at once.
const KEPT_BYTES: usize = 640;
const FETCHED_BYTES: usize = 128;
/// The most multiplications of one launch, which no time limit can end.
const MAX_WORK: usize = 1 << 34;
const MAX_TIMES: usize = 4096;

impl Target {
    /// Whether the kernel suits a `Primitive::Recurrent` with these shares of its gates.
    pub fn supports_recurrent(&self, shares: &Array, hidden: usize) -> bool {
        let is_small = hidden <= MAX_HIDDEN && shares.shape[0] <= MAX_TIMES && shares.size() * hidden <= MAX_WORK;
        self.is_gpu && self.has_large_groups() && self.has_long_loops && is_small
    }
}

/// See `Primitive::Recurrent`.
pub fn run(operands: &[Rc<Array>], results: &[ArrayType]) -> Result<Operands> {
    let shares = &operands[0];
    let [times, batch, directions, width] = shares.dims();
    let size = operands[1].shape[1];
    let inputs = operands.iter().map(|operand| operand.dense()).collect::<Result<Vec<_>>>()?;
    let outputs = results.iter().map(|result| Array::allocate(&shares.session, result.dtype, &result.shape));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;

    let target = target_of(&shares.session);
    let mut spec = KernelSpec::new("run_recurrent", WorkGroup::large(&target), shares.size().max(operands[1].size()));
    spec.define_type("TYPE", shares.dtype);
    spec.define_number("SIZE", size);
    spec.define_number("GATES", width / size);
    let columns = width.div_ceil(target.group);
    let row_bytes = columns * shares.dtype.size();
    spec.define_number("COLUMNS", columns);
    spec.define_number("KEPT", size.min(KEPT_BYTES / row_bytes));
    spec.define_number("AHEAD", (FETCHED_BYTES / row_bytes).max(1));
    spec.add_file(include_str!("recurrent.cl"));
    KernelLaunch::new(&spec)
        .buffer("all_hidden", &outputs[0].1)
        .buffer("last_hidden", &outputs[1].1)
        .buffer("last_memory", &outputs[2].1)
        .buffer("shares", &inputs[0])
        .buffer("weights", &inputs[1])
        .buffer("biases", &inputs[2])
        .buffer("first_hidden", &inputs[3])
        .buffer("first_memory", &inputs[4])
        .buffer("lengths", &inputs[5])
        .index("times", times)
        .index("batch", batch)
        .index("directions", directions)
        .run(shares, directions * batch * target.group)?;
    Ok(outputs.into_iter().map(|(array, _)| array).collect())
}
