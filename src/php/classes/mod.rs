//! The classes of the `OpenCL` namespace. They are thin adapters over the same core that the functions use.

/// Supplies the required items of a `Class` implementation.
///
/// `made by` says what a script should use in place of `new`, and is empty for a class with a constructor.
macro_rules! class {
    ($name:literal, made by $made_by:literal) => {
        const NAME: &'static str = concat!("OpenCL\\", $name);
        const FACTORY: &'static str = $made_by;

        #[inline]
        fn slot() -> &'static $crate::php::bridge::ClassSlot {
            static SLOT: $crate::php::bridge::ClassSlot = $crate::php::bridge::ClassSlot::new();
            &SLOT
        }
    };
}

mod buffer;
mod context;
mod data_type;
mod default_context;
mod device;
mod event;
#[cfg(any(feature = "onnx", feature = "tokenizer"))]
mod file_version;
pub mod gradient;
mod handles;
mod host_memory;
mod image;
mod kernel;
pub mod kernel_arguments;
mod local_memory;
mod ndarray;
#[cfg(feature = "onnx")]
mod onnx;
mod program;
mod remember;
#[cfg(feature = "tokenizer")]
mod tokenizer;
#[cfg(feature = "tokenizer")]
mod tokenizer_files;

#[cfg(feature = "onnx")]
pub use onnx::forget_models;

/// Registers all classes.
pub fn register(startup: &super::bridge::Startup) {
    data_type::register(startup);
    host_memory::register(startup);
    device::register(startup);
    context::register(startup);
    program::register(startup);
    kernel::register(startup);
    local_memory::register(startup);
    buffer::register(startup);
    image::register(startup);
    event::register(startup);
    ndarray::register(startup);
    gradient::register(startup);
    #[cfg(feature = "tokenizer")]
    tokenizer::register(startup);
    #[cfg(feature = "onnx")]
    onnx::register(startup);
}
