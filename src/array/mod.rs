//! Immutable n-dimensional arrays on a device, with element-wise work fused into whatever uses it.

mod codegen;
mod create;
mod custom;
mod display;
pub mod dtype;
mod elementwise;
mod formula;
mod index;
mod launch;
mod node;
pub mod npy;
mod op;
mod ops;
mod shape;
mod transfer;
mod view;

pub use create::Maker;
pub use elementwise::{Binary, Operand, Unary};
pub use index::Index;
pub use launch::{Style, force_style};
pub use node::Array;
pub use ops::Reduction;
pub use shape::{MAX_DIMENSIONS, Shape};
