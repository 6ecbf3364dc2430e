//! A scheduled kernel as OpenCL C.

mod expression;
mod fold;
mod library;
mod loops;
mod writer;

pub use expression::custom_function;
pub use library::FP64;
pub use loops::source;
