//! What an array is: values in memory, or a step that is still to be taken. Nothing here runs a kernel.

pub mod dtype;
mod layout;
mod limits;
mod node;
mod operation;
mod promotion;
pub mod shape;
mod step;

pub use layout::{Layout, Move, Pick};
pub use node::{Array, Node, Operands, Update, View, Walk, Weight};
pub(crate) use operation::operations;
pub use operation::{Operation, Rule};
pub use shape::{MAX_DIMENSIONS, Shape, Strides};
pub use step::{Axes, Custom, Fold, Function, Step, Summand};
