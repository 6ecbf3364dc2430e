//! Immutable n-dimensional arrays on a device, and the small compiler that computes them.
//!
//! Imports run one way: `io` → `kernels` → `api` → `engine` → `codegen` → `schedule` → `graph`.

mod api;
mod codegen;
mod engine;
mod graph;
mod io;
mod kernels;
mod schedule;

pub use api::{Index, Maker, Operand, Reducing, Reduction};
pub use engine::{Style, force_style, set_fusion};
pub(crate) use graph::operations;
pub use graph::{Array, MAX_DIMENSIONS, Operation, Shape, dtype};
pub use io::files;
pub use kernels::{Mode, Padding, Pool, Sliding};
