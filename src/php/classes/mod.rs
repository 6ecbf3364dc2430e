//! The `OpenCL\` classes: thin adapters over the core that the functions use.

/// Starts a `Class` implementation.
macro_rules! class {
    ($name:literal, made by $made_by:literal) => {
        const NAME: &'static str = concat!("OpenCL\\", $name);
        const MADE_BY: &'static str = $made_by;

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
mod device;
mod event;
mod host_memory;
mod image;
mod kernel;
mod local_memory;
mod ndarray;
mod program;

pub use buffer::Buffer;
pub use image::Image;
pub use kernel::Kernel;
pub use local_memory::LocalMemory;
pub use ndarray::NDArray;
pub use program::Program;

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
}
