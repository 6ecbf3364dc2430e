//! OpenCL C's data types: their layout, their source form, and values packed into them. No device, no PHP.

mod declaration;
mod invalid;
mod layout;
mod pack;
mod scalar;
#[cfg(test)]
mod tests;

pub use invalid::{Invalid, excerpt};
pub use layout::{MAX_DEPTH, MAX_MEMBERS, Type, check_identifier};
pub use pack::{Input, Output, pack_all, pack_one, unpack_all};
pub(crate) use scalar::with_lane;
pub use scalar::{Lane, Number, Scalar};
