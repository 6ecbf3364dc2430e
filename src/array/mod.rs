//! Immutable n-dimensional arrays, and the small compiler that computes them.
//!
//! Imports run one way: `io` → `ops` → `exec` → `backend` → `schedule` → `ir`.

mod backend;
mod exec;
mod io;
mod ir;
mod ops;
mod schedule;

pub use backend::opencl::{Style, force_style};
pub use exec::tape::{Tape, close_all_tapes};
pub use exec::{on_host, set_fusion};
pub use io::files;
pub(crate) use ir::operations;
pub use ir::shape::{broadcast as broadcast_shapes, describe as describe_shape};
pub use ir::{Array, ElementwiseOp, MAX_DIMENSIONS, Pool, ReduceOp, Shape, TreeNode, Vectors, dtype};
pub use ops::fft::{Norm, RealSide, Transform};
pub use ops::linalg::MatrixNorm;
pub use ops::nn::{
    Activation, Affine, AttentionOptions, AxisSliding, Filter, Interpolation, Mode, Padding, Recurrence, Reduction,
    Sliding,
};
pub use ops::{CreateOptions, Forest, Index, Margin, Metric, Operand, ReduceOptions, UniqueParts};
