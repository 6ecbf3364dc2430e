//! Recording ops, and running them on a device when their values are needed.

mod call;
mod capture;
mod complex;
mod concat;
mod evaluate;
mod pending;
mod record;
mod run;
mod update;

pub use record::set_fusion;
