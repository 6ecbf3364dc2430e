//! Recording ops, and running them when their values are needed.
//!
//! `record` adds an op to an array's graph. When the values are needed, `evaluate` has `capture` turn the graph into
//! plain data, and `run` finds the program for that and launches its kernels. Primitives (`call`) and updates
//! (`update`) do not fuse, so they run first. `placement` chooses the host or the device for each,
//! by an `estimate` of its work. `read` copies values out. While a gradient is taken, `tape` notes each step.

mod call;
mod capture;
mod complex;
mod concat;
mod estimate;
mod evaluate;
mod pending;
mod placement;
mod programs;
mod read;
mod record;
mod run;
mod shorthands;
pub(super) mod tape;
mod update;

pub(super) use placement::is_host_forced;
pub use placement::on_host;
pub use record::set_fusion;
pub(super) use run::MAX_LONE_EXPRESSION;
