//! Schedules a body that has a matmul, which multiplies A, of M by K, with B, of K by N.
//!
//! 1. `classify` sorts the body's loops into M, N, K and the batch, and decides which operand is A.
//! 2. `gpu_blocking` or `cpu_blocking` chooses the block of results that each group computes, and whether K is split.
//!    The result is a `Blocking`. A GPU's candidates are in the table of `tuning`, and `tile` describes their geometry.
//! 3. `lower` makes a kernel of the epilogue and the two operands.
//!
//! If step 1 or 2 finds that blocks do not suit the matmul, it is scheduled as an ordinary reduction.

mod blocking;
mod classify;
mod cpu_blocking;
mod gpu_blocking;
mod lower;
pub mod tile;
mod tuning;

pub use blocking::Blocking;
pub use lower::lower_matmul;
