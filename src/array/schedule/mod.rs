//! The scheduler turns a graph into a `Program`: a list of kernels, each with its arguments. It decides what fuses,
//! what is stored, and how the work is spread over a device. It sees only plain data, and no device.
//!
//! The pipeline is as follows.
//!
//! 1. The input is a `Snapshot` of the graph, and a `Target` that describes the device.
//! 2. `program` tries to compute the last vertex in one kernel. Where that fails, it stores the vertex that is in the
//!    way, and tries again. `keep` chooses further vertices that are worth storing.
//! 3. `fuse` turns all that one stored vertex needs into a `Body`: loops, values and stores, with concrete sizes.
//! 4. `tiling` lays the body's loops over work-groups, work-items and vector lanes. If a reduction is too long for one
//!    group, `split` divides the body in two.
//! 5. `lower` replaces every size, stride and offset by a parameter. The result is a `Kernel`, which therefore serves
//!    many shapes, and the arguments for this shape.
//!
//! Steps 4 and 5 are those of a device, and `launches` takes them. The host has its own, in `backend/host/fused`.
//!
//! For a matmul, the folder `matmul` does steps 4 and 5. Last, `watchdog` limits how many groups are launched at once.

mod affine;
mod body;
mod concat_index;
mod dimension;
mod fuse;
mod keep;
mod kernel;
mod launches;
mod lower;
mod lowering;
mod matmul;
mod program;
mod snapshot;
mod split;
mod target;
#[cfg(test)]
mod tests;
mod tiling;
mod unroll;
mod value;
mod watchdog;

pub use affine::Affine;
pub use body::{Body, Store, in_memory_order};
pub use kernel::{Argument, Form, IndexExpr, Kernel, Launch, Level, Matmul, Output, Parameter};
pub use lowering::Views;
pub use matmul::tile::{Core, Registers, Side, Tile};
pub use program::{Lowered, Lowerer, Program, Stage};
pub use snapshot::{Hold, Kind, Memory, Snapshot, Vertex};
pub use split::Split;
pub use target::{Hardware, Target, needs_wide_index};
pub use unroll::{FEWEST_UNROLLED, SHORT_AXIS};
pub use value::{Access, Boundary, Id, Value};
