//! The class `OpenCL\OnnxModel`.

mod class;
mod files;
mod values;

pub use class::register;
pub use files::forget_models;
