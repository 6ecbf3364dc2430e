//! The factorizations of a stack of matrices.
//!
//! Real matrices are factored on the device, in panels between matmuls. Iterations, and complex matrices, are left to
//! faer on the host. Each gives its factors in the type that `Array::factorization_type()` names.

mod blocked_lu;
mod cholesky;
mod elimination;
mod host;
mod householder;
mod panels;
mod svd;
mod transfer;

pub use cholesky::cholesky;
pub use elimination::{pivots, solve};
pub use host::eigen;
pub use householder::qr;
pub use svd::svd;
