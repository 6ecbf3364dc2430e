//! The `cl_*` functions, with a file for each kind of OpenCL object.

mod buffer;
mod context;
mod device;
mod event;
mod image;
mod kernel;
mod memory;
mod program;
mod queue;
mod svm;
mod utility;

/// The tables of all functions, in the order in which they are registered.
pub static ALL: &[&[super::bridge::FunctionDef]] = &[
    device::FUNCTIONS,
    context::FUNCTIONS,
    queue::FUNCTIONS,
    buffer::FUNCTIONS,
    image::FUNCTIONS,
    memory::FUNCTIONS,
    svm::FUNCTIONS,
    program::FUNCTIONS,
    kernel::FUNCTIONS,
    event::FUNCTIONS,
    utility::FUNCTIONS,
    super::classes::gradient::FUNCTIONS,
];
