//! The C API's constants and types, as opencl3 gives them; the extensions' come from its `cl3` layer.

pub use cl3::ext::*;
pub use opencl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED, error_text};
pub use opencl3::event::command_type_text;
pub use opencl3::types::{cl_bool, cl_buffer_region, cl_device_partition_property, cl_image_desc, cl_name_version};
