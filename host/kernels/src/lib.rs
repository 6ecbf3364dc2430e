//! The loops that arrays run on the host. They know no graph: the extension's `backend/host` strings them together.
//!
//! This is a crate of its own so that they are optimised once, and not with each build of the extension. Most are
//! plain Rust that the compiler vectorises, once for every CPU and once more for those with AVX2.

#[macro_use]
mod lane;
#[macro_use]
mod map;

mod arithmetic;
pub mod cells;
pub mod complex;
pub mod convert;
pub mod convolution;
pub mod distances;
pub mod filter;
mod float;
mod folds;
pub mod groups;
pub mod index;
mod keys;
pub mod mask;
mod math;
pub mod moves;
pub mod operations;
mod phases;
pub mod pooling;
mod radix;
mod random;
mod range;
pub mod reduce;
pub mod scan;
pub mod search;
pub mod select;
pub mod short_product;
mod simd;
pub mod softmax;
pub mod sort;
mod taps;
#[cfg(test)]
mod tests;
pub mod trees;
mod vectors;

pub use keys::Encoding;
pub use lane::Lane;
pub use map::{CHUNK, Kernel, Operand};
pub use phases::Geometry;
