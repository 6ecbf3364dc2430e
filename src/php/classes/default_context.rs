//! The device and the context that are used where a script names none.

use crate::cl::Device;
use crate::php::bridge::Result;
use crate::php::settings;
use crate::runtime::{DeviceChoice, Session};
use std::rc::Rc;

/// Returns the device that the settings ask for, or else the best one.
pub fn default_device() -> Result<Rc<Device>> {
    Ok(Device::choose(&settings::wanted_device())?)
}

/// Returns the context of `Context::default()`, which the worker keeps between requests. This opens no driver.
pub fn default_session() -> Rc<Session> {
    Session::default_for(DeviceChoice { selector: settings::wanted_device(), is_profiling: settings::profiling() })
}
