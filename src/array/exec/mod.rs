//! Recording ops, and running them on a device when their values are needed.

mod call;
mod capture;
mod complex;
mod concat;
mod evaluate;
mod record;
mod run;

pub use record::set_fusion;
