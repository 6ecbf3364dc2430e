//! The interpreter of fused bodies.
//!
//! 1. `tiling` lays a body's loops over tiles: rows of a matrix that together fit the first cache.
//! 2. `planner` turns the body's values into a `Plan`, a list of `steps` that each work on a whole tile. `addresses`
//!    and `reductions` are parts of it, and `registers` then finds room for the values.
//! 3. A `Machine` runs the steps for one tile after another, and each thread has a machine of its own.
//!
//! `matmul` has faer multiply blocks, and uses plans to pack its operands and to finish its results. `code` is the way
//! in for all of this.

mod addresses;
mod code;
mod indexes;
mod machine;
mod matmul;
mod matmul_plan;
mod matmul_type;
mod planner;
mod reductions;
mod registers;
mod slots;
mod steps;
mod tasks;
mod tiling;

pub use code::{HostCode, HostLowerer};
