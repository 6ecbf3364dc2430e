//! A scheduled kernel as OpenCL C.

mod custom;
mod declarations;
mod expression;
mod frame;
mod library;
mod lone_item;
mod loops;
mod matmul;
mod reduction;
mod scan;
mod writer;

pub use custom::custom_function;
pub use declarations::declarations;
pub use library::PRELUDE;
pub use lone_item::without_barriers;

/// The kernel is named `fused`.
pub fn source(kernel: &crate::array::schedule::Kernel) -> String {
    kernel.matmul.as_ref().map_or_else(|| loops::source(kernel), |product| matmul::source(kernel, product))
}
