//! Linear algebra on the last two axes, as `numpy.linalg` defines it.
//!
//! The factorizations are primitives on a stack of matrices, which has exactly one axis before theirs. One that can
//! fail for its values runs at once, so that the call that causes an error is the one to throw it.

mod basics;
mod determinant;
mod factorizations;
mod least_squares;
mod solve;
mod stacks;
mod svd;

pub use basics::MatrixNorm;
