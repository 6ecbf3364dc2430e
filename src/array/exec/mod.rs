//! Recording ops, and running them on a device when their values are needed.
//!
//! `record` adds an op to an array's graph. When the values are needed, `evaluate` has `capture` turn the graph into
//! plain data, and `run` finds the program for that and launches its kernels. Primitives (`call`) and updates
//! (`update`) do not fuse, so they run first. `read` copies values to the host.

mod call;
mod capture;
mod complex;
mod concat;
mod evaluate;
mod pending;
mod read;
mod record;
mod run;
mod shorthands;
mod update;

pub use record::set_fusion;
