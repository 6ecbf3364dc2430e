//! The PHP surface. Each function converts its arguments, makes one call into the core, and returns.
//!
//! Imports run one way: `functions`, `classes`, `convert`, and then `bridge`.

#[macro_use]
pub mod bridge;

mod classes;
mod convert;
mod functions;
pub mod settings;
mod type_constants;

#[cfg(feature = "onnx")]
pub use classes::forget_models;
pub use functions::ALL as FUNCTIONS;

/// Registers the extension's constants and classes.
pub fn register(startup: &bridge::Startup) {
    for (name, value) in crate::cl::constants() {
        startup.constant(name, value);
    }
    type_constants::register(startup);
    classes::register(startup);
}
