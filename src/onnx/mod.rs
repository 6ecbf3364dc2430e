//! Runs ONNX models, by recording their operators as nodes of the arrays' graph. Nothing here knows a model or a device.
//!
//! `builder` turns a file's `proto` messages into a `graph` of steps. Each step is a `function`, which one of the
//! `operators` has made from a `node`'s attributes. `model` checks the inputs, and runs the steps.

mod attention_pattern;
mod builder;
mod decoded_size;
mod function;
mod graph;
mod model;
mod node;
mod operators;
mod order;
mod proto;
mod signature;
mod softmax_axis;
mod tensors;
mod value;

pub use model::Model;
pub use operators::names as operator_names;
pub use signature::{Dimension, Port, ValueType};
pub use tensors::ExternalFiles;
pub use value::{Labels, Text, Value};
