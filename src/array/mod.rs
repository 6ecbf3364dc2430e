//! Immutable n-dimensional arrays on a device, and the small compiler that computes them.
//!
//! Imports run one way: `io` → `nn`, `linalg` and `fft` → `kernels` → `api` → `engine` → `codegen` → `schedule` → `graph`.

mod api;
mod codegen;
mod engine;
mod fft;
mod graph;
mod io;
mod kernels;
mod linalg;
mod nn;
mod schedule;

pub use api::{Index, Maker, Margin, Metric, Operand, Reducing, Reduction};
pub use engine::{Style, force_style, set_fusion};
pub use fft::{Norm, RealSide, Transform};
pub(crate) use graph::operations;
pub use graph::shape::broadcast as broadcast_shapes;
pub use graph::{Array, MAX_DIMENSIONS, Operation, Shape, dtype};
pub use io::files;
pub use kernels::{Merge, Mode, Padding, Pool, Sliding, UniqueParts};
pub use linalg::{MatrixNorm, Vectors};
pub use nn::{Activation, Affine, Attending, Interpolation};
