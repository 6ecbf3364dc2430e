//! The operations that have kernels of their own, each beside the code that plans its launches.

mod bincount;
mod convolution;
mod filter;
mod histogram;
mod mask;
mod partition;
mod quantile;
mod sets;
mod sort;
mod topk;

pub use convolution::{Mode, Padding, Pool, Sliding};
pub use sets::UniqueParts;
