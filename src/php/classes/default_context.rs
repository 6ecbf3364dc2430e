//! The device and the context that are used where a script names none.

use crate::cl::Device;
use crate::php::bridge::Result;
use crate::php::settings;
use crate::runtime::Session;
use std::rc::Rc;

/// Returns the device that the settings ask for, or else the best one.
pub fn default_device() -> Result<Rc<Device>> {
    Ok(Device::choose(&settings::wanted_device())?)
}

/// Returns the context of `Context::default()`, which the worker keeps between requests.
pub fn default_session() -> Result<Rc<Session>> {
    let device = default_device()?;
    Ok(Session::default_for(device, settings::profiling())?)
}
