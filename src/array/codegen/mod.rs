//! A scheduled kernel as OpenCL C.

mod custom;
mod declarations;
mod expression;
mod fold;
mod library;
mod loops;
mod writer;

pub use custom::custom_function;
pub use declarations::declarations;
pub use library::PRELUDE;
pub use loops::source;
