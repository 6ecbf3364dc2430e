//! The host backend, which needs no driver and compiles nothing.
//!
//! `fused` interprets the scheduler's bodies over tiles that fit the first cache. `primitives` has all that does not
//! fuse. The loops themselves are in the crates of the folder `host/`, beside `src/`.

mod direct;
mod functions;
mod fused;
mod memory;
mod primitives;

pub use direct::compute_directly;
pub use fused::{HostCode, HostLowerer};
pub use primitives::{add_rows, copy_parts, run_primitive, scatter_rows};
