//! The checked core: owned OpenCL handles, and every check between a caller and a driver.

#[macro_use]
mod driver;

mod binary;
mod building;
mod constants;
mod context;
mod device;
mod error;
mod event;
mod extent;
mod handle;
mod held;
mod image;
mod image_commands;
mod info;
mod kernel;
mod launch;
mod mapping;
mod memory;
mod options;
mod parameterless;
mod platform;
pub mod preprocessor;
pub mod process;
mod program;
mod queue;
mod sampler;
mod signature;
mod staging;
pub mod stats;
mod svm;
mod transfer;

pub use constants::CONSTANTS;
pub use context::Context;
pub use device::Device;
pub use error::{Error, Result, error_name};
pub use event::Event;
pub use extent::{Pitches, Rect, Triple};
pub use image::{ImageDescription, ImageFormat};
pub use info::Info;
pub use kernel::{Argument, Kernel};
pub use launch::Range;
pub use mapping::{HostAccess, Mapping};
pub use memory::Mem;
pub use opencl_sys as sys;
pub use options::Options;
pub use platform::Platform;
pub use program::Program;
pub use queue::{Order, Queue, Submitted, drain_all, has_lost_a_queue, note_progress, take_progress};
pub use sampler::Sampler;
pub use signature::{Parameter, Role};
pub use staging::Staging;
pub use svm::Svm;
pub use transfer::{HostMemory, Window};
