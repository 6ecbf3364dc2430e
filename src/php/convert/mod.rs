//! The argument and result types that the functions and the classes share.

mod commands;
mod data_types;
mod handles;
mod info;
mod property_list;
mod sizes;
mod strings;

pub use commands::{WaitList, enqueue, order, set_event, with_errcode};
pub use data_types::{StatedType, check_whole_values, expect_type, pack};
pub use handles::{Devices, Handle};
pub use property_list::property_list;
pub use sizes::{Origin, Region, Sizes, WorkSizes, nd_range, whole_size};
pub use strings::{StringList, check_path};
