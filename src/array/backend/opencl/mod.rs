//! The OpenCL backend: it writes the source of fused kernels, has hand-written kernels for the primitives, and launches
//! both.
//!
//! Each kernel has a `KernelDescription`, which gives its source and its cache key. That of a fused kernel is the
//! scheduler's `Kernel`, and that of a hand-written one is a `KernelSpec`. A `KernelLaunch` adds the arguments.

mod codegen;
mod description;
mod fallback;
mod fused;
mod kernels;
mod launch;
mod long_work;
mod spec;
mod support;
mod target;
mod trial;

pub use fused::{fused_key, launch_fused};
pub use kernels::{add_rows, copy_parts, run_primitive, scatter_rows};
pub use support::{supports_graph, supports_primitive};
pub use target::{Style, force_style, target_of};
pub use trial::check_builds;
