//! The kernels, each beside the code that plans its launches.

mod bincount;
mod gather;
mod matmul;
mod reduce;
mod scan;
mod sort;
mod statistics;
mod store;

pub use statistics::Reduction;
pub(super) use store::store;

/// How many units of `cost` elements one CPU work-item takes, to be worth its start.
fn units_per_item(style: super::Style, cost: usize) -> usize {
    style.pick(1, (4096 / cost.max(16)).max(1))
}
