//! Tiling lays a body's loops over a device: it chooses the loops that vectors run along, and the share of each group.
//!
//! All loops are sorted into the three dimensions `x`, `y` and `z` of a `Tiling`, which `grid` defines. `choose` picks
//! the vector's width, and leaves the rest to `elementwise` or `reduce`. The latter decides between a row reduction and
//! a column reduction, and `cpu_reduce` or `gpu_reduce` then sizes the tiles. `runs` finds the loops that are contiguous
//! in memory.

mod choose;
mod cpu_reduce;
mod elementwise;
mod gpu_reduce;
mod grid;
mod reduce;
mod runs;

pub use grid::Tiling;
