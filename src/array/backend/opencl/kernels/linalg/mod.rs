//! The factorizations of a stack of matrices.
//!
//! Real matrices are factored on the device, in panels between matmuls. Iterations, and complex matrices, are left to
//! the host. Each gives its factors in the type that `Array::factorization_type()` names.

mod blocked_lu;
mod cholesky;
mod elimination;
mod householder;
mod panels;
mod svd;

pub use cholesky::cholesky;
pub use elimination::{is_small_system, pivots, solve};
pub use householder::qr;
pub use svd::svd;
