//! What an array is: values in memory, or a node of the graph that will compute them. Nothing here runs a kernel.

mod array;
mod bounds;
mod composite;
pub mod dtype;
mod elementwise;
mod graph;
mod internals;
mod layout;
mod limits;
mod matrices;
mod node;
mod op;
mod primitive;
mod promotion;
pub mod shape;
mod view;
mod walk;
mod windows;

pub use bounds::bounds_of;
pub use composite::Composite;
pub(crate) use elementwise::operations;
pub use elementwise::{ElementwiseOp, Rule};
pub use graph::{Array, ArrayType, Call, GraphSize, Node, Operands, Update};
pub use host_kernels::trees::TreeNode;
pub use internals::ArrayInternals;
pub use layout::{AxisMap, Layout, ViewMap};
pub use matrices::{Vectors, matrix_error, pivot_tolerance};
pub use op::{Axes, Custom, Function, Op, ReduceOp, Summand};
pub use primitive::Primitive;
pub use shape::{MAX_DIMENSIONS, Shape, Strides};
pub use view::View;
pub use walk::Walk;
pub use windows::{Pool, Windows};
