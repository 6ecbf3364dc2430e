//! From a graph to the kernels that compute it: what fuses, what is stored, and how the work is spread over a device.
//! It sees only plain data, and no device.
//!
//! `plan` chooses what to store. For each such array `fuse` makes a body of loops, `tiling` lays its loops over
//! work-items, and `lower` turns all sizes into parameters. For a matrix product `blocking` and `factors` do the
//! last two, with the table in `tuning`.

mod affine;
mod blocking;
mod body;
mod concat_index;
mod fuse;
mod keep;
mod kernel;
mod lower;
mod matmul;
mod program;
mod snapshot;
mod split;
mod target;
#[cfg(test)]
mod tests;
mod tiling;
mod tuning;
mod unroll;
mod watchdog;

pub use body::{Access, Boundary, Id, Value};
pub use kernel::{Argument, Form, Kernel, Level, Line, Matmul, MatmulOperand, Output, Parameter, Sum};
pub use lower::Launch;
pub use program::{Program, Stage};
pub use snapshot::{Hold, Kind, Memory, Snapshot, Vertex};
pub use target::{Hardware, Target, needs_wide_index};
pub use tuning::{Core, Registers, Tile};
pub use unroll::{FEWEST_UNROLLED, SHORT_AXIS};
