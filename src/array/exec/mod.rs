//! Recording steps, and running them on a device when their values are needed.

mod capture;
mod complex;
mod evaluate;
mod fallback;
mod join;
mod launch;
mod record;
mod run;
mod target;

pub(super) use launch::{Arguments, GROUP, Key, build_trial, flag};
pub use record::set_fusion;
pub(super) use target::target_of;
pub use target::{Style, force_style};
