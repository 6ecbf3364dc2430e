//! The operations that have kernels of their own, each beside the code that plans its launches.

mod bincount;
mod convolution;
mod filter;
mod scan;
mod sort;
mod topk;

pub use convolution::{Mode, Padding, Pool, Sliding};
