//! Creates buffers, images, pipes, samplers and shared virtual memory, and checks ranges within them.
//! It may use `queue` and what lies below that.

mod buffer;
mod extent;
mod host_access;
mod image;
mod image_shape;
mod mapped;
mod object;
mod sampler;
mod svm;

pub use extent::{Pitches, Triple};
pub(super) use extent::{Rect, span};
pub use host_access::HostAccess;
pub(super) use host_access::{check_map_flags, check_writable};
pub use image::ImageDescription;
pub use image_shape::ImageFormat;
pub(super) use image_shape::{IMAGE_TYPES, ImageShape, image_type_name};
pub use mapped::check_unchanged;
pub(super) use object::MemKind;
pub use object::{Mem, SharedMem};
pub use sampler::Sampler;
pub use svm::Svm;
pub(super) use svm::{Allocation, MappedRange};
