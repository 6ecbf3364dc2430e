//! NumPy's and PyTorch's rules: checks, result types and shapes, and each function as nodes of the graph.
//!
//! Nothing here launches a kernel. A function that needs values, to check them or to know a shape, asks `exec` to
//! compute and read them. What it needs to know of the device it asks the `Target` that `target_of()` gives.
//!
//! The scheduler may store any pending array that a variable still holds, in case the script wants it again. So a
//! function lets go of its intermediate arrays before it evaluates or reads anything.

mod arrange;
mod bincount;
mod blockwise;
mod checks;
mod comparison;
mod covariance;
mod create;
mod custom;
mod diff;
mod distance;
mod einsum;
mod elementwise;
mod exact;
mod expression;
pub mod fft;
mod forest;
mod formulas;
mod gather;
mod gradient;
mod groups;
mod histogram;
mod index;
mod join;
mod labels;
pub mod linalg;
mod mask;
mod matmul;
mod mean;
pub mod nn;
mod norms;
mod operand;
mod pad;
mod power;
mod quantile;
mod random;
mod reduce;
mod reduced_axes;
mod repeat;
mod reshape;
mod result_types;
mod rounding;
mod scaled_sums;
mod scan;
mod scatter;
mod search;
mod sets;
mod sort;
mod subscripts;
mod topk;
mod unique;
mod variance;

pub use create::CreateOptions;
pub use distance::Metric;
pub use forest::Forest;
pub(super) use gather::READ_WHOLE;
pub use index::Index;
pub use operand::Operand;
pub use pad::Margin;
pub use reduce::ReduceOptions;
pub use unique::UniqueParts;
