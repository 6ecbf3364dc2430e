//! The `cl_*` functions, a file for each kind of OpenCL object.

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

pub static ALL: &[&[super::bridge::Callable]] = &[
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
];
