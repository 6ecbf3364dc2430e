//! Immutable n-dimensional arrays on a device, and the small compiler that computes them.
//!
//! Imports run one way: `io` → `nn`, `linalg` and `fft` → `kernels` → `api` → `engine` → `codegen` → `schedule` → `graph`.

mod backend;
mod exec;
mod fft;
mod io;
mod ir;
mod kernels;
mod linalg;
mod nn;
mod ops;
mod schedule;

pub use backend::opencl::{Style, force_style, set_time_limit_check};
pub use exec::set_fusion;
pub use fft::{Norm, RealSide, Transform};
pub use io::files;
pub(crate) use ir::operations;
pub use ir::shape::broadcast as broadcast_shapes;
pub use ir::{Array, ElementwiseOp, MAX_DIMENSIONS, ReduceOp, Shape, dtype};
pub use kernels::{Mode, Padding, Pool, Sliding, UniqueParts};
pub use linalg::{MatrixNorm, Vectors};
pub use nn::{Activation, Affine, AttentionOptions, Interpolation};
pub use ops::{CreateOptions, Index, Margin, Metric, Operand, ReduceOptions};
