//! The OpenCL backend: it writes the source of fused kernels, has kernels of its own for the primitives, and launches
//! both.

pub mod codegen;
mod fallback;
mod fused;
mod kernels;
mod launch;
mod long_work;
mod target;

pub use fused::{Binding, launch_fused};
pub use kernels::{PartInRuns, add_rows, run_primitive, scatter_rows};
pub use launch::{Key, build_trial};
pub use long_work::set_time_limit_check;
pub use target::{Style, force_style, target_of};
