//! The functions `OpenCL\grad()`, `value_and_grad()` and `vjp()`.

mod functions;
mod tree;

pub use functions::{FUNCTIONS, register};
