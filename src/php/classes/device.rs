//! The class `OpenCL\Device`.

use crate::cl::{Device, Info};
use crate::php::bridge::*;
use std::rc::Rc;

impl Class for Device {
    class!("Device", made by "OpenCL\\Device::all() or best()");
    const ONE_OBJECT_PER_VALUE: bool = true;

    fn properties(&self) -> Result<Vec<Value>> {
        let name = self.name.as_str().into_value()?;
        let kind = self.kind_name().into_value()?;
        let platform_name = self.platform.name.as_str().into_value()?;
        Ok(vec![name, kind, platform_name])
    }
}

pub fn register(startup: &Startup) {
    let properties = &[("name", PhpType::STRING), ("kind", PhpType::STRING), ("platformName", PhpType::STRING)];
    startup.class::<Device>(&[METHODS], properties, &[]);
}

callables! {
    METHODS, Throw;

    fn all() -> Vec<Object<Device>> {
        Ok(Device::all()?.into_iter().map(Object).collect())
    }

    fn best() -> Object<Device> {
        Ok(Object(Device::choose(b"")?))
    }

    fn info[this: Rc<Device>](name: Option<i64> = null) -> Info {
        Ok(this.info(name)?)
    }

    fn supports[this: Rc<Device>](extension: &[u8]) -> bool {
        Ok(this.supports(extension))
    }
}
