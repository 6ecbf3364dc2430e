//! The PHP surface. Each function converts its arguments, makes one call into the core, and returns.

#[macro_use]
pub mod bridge;

mod classes;
mod convert;
mod functions;
mod kernel_arguments;
pub mod settings;
mod type_constants;

pub use functions::ALL as FUNCTIONS;

pub fn register(startup: &bridge::Startup) {
    crate::cl::constants().for_each(|(name, value)| startup.constant(name, value));
    type_constants::register(startup);
    classes::register(startup);
}
