//! Transfers, maps and launches, each checked and then submitted to its queue. It may use all the rest of `cl`.

mod buffer;
mod image;
mod launch;
mod mapping;
mod profile;
mod range;
mod staging;
mod svm;
mod transfer;
mod window;

pub use mapping::Mapping;
pub use profile::{KernelTimes, Profile, end_profiles};
pub use range::NdRange;
pub use staging::Staging;
pub use window::TransferRegion;
