//! The operations that have kernels of their own, each beside the code that plans its launches.

mod bincount;
mod scan;
mod sort;
mod topk;
