//! The hand-written kernels, each beside the code that plans its launches.
//!
//! That code may prepare and finish the work with ordinary ops, such as a cast before a kernel or a sum after it.

mod concat;
mod groups;
mod scan;

pub use concat::PartInRuns;

use crate::array::ir::{Array, ArrayType, Operands, Primitive};
use crate::cl::Result;
use smallvec::smallvec;
use std::rc::Rc;

/// Launches a primitive's kernels, and gives arrays of the `results`' types. At least one of those is not empty.
pub fn run_primitive(primitive: &Primitive, operands: &[Rc<Array>], results: &[ArrayType]) -> Result<Operands> {
    Ok(match primitive {
        Primitive::Scan { combine } => smallvec![scan::scan(&operands[0], combine, results[0].dtype)?],
        Primitive::ReduceInOrder { combine } => smallvec![scan::reduce_in_order(&operands[0], combine)?],
        Primitive::ReduceByGroup { op } => smallvec![groups::reduce(&operands[0], &operands[1], *op, &results[0])?],
        Primitive::Permute => smallvec![groups::permute(&operands[0], &operands[1])?],
    })
}
