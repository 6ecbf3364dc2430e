//! Ordering the rows of a matrix: stable sorts, the largest few of each row, and partitions.

mod bitonic;
mod keys;
mod merge;
mod partition;
mod radix;
mod rows;
mod topk;

pub use partition::partition;
pub use rows::{argsort, sort};
pub use topk::topk;
