//! The OpenCL backend.

pub mod codegen;
