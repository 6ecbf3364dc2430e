//! `OpenCL\Device`.

use crate::cl::{Device, Info};
use crate::php::bridge::*;
use std::rc::Rc;

impl Class for Device {
    class!("Device", made by "OpenCL\\Device::all() or best()");
    const SHARED: bool = true;

    fn properties(&self) -> Result<Vec<Value>> {
        [&self.name, self.kind_name(), &self.platform.name].into_iter().map(IntoValue::into_value).collect()
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Device>(&[METHODS], &["name", "kind", "platformName"].map(|name| (name, PhpType::STRING)), &[]);
}

callables! {
    METHODS, Throw;

    fn all() -> Vec<New<Device>> {
        Ok(Device::all()?.into_iter().map(New).collect())
    }

    fn best() -> New<Device> {
        Ok(New(Device::choose(b"")?))
    }

    fn info[this: Rc<Device>](name: Option<i64> = null) -> Info {
        Ok(this.info(name)?)
    }

    fn supports[this: Rc<Device>](extension: &[u8]) -> bool {
        Ok(this.supports(extension))
    }
}
