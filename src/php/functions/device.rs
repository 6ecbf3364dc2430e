//! The functions that list and query platforms and devices.

use crate::cl::{Device, Info, Platform, sys::CL_DEVICE_TYPE_DEFAULT};
use crate::php::bridge::{Array, Key, OutParam};
use crate::php::convert::with_errcode;
use std::rc::Rc;

callables! {
    FUNCTIONS, Warn;

    fn cl_get_platform_ids() -> Vec<Rc<Platform>> {
        Ok(Platform::all()?)
    }

    fn cl_get_platform_info(platform: Rc<Platform>, name: Option<i64> = null) -> Info {
        Ok(platform.info(name)?)
    }

    fn cl_unload_platform_compiler(platform: Rc<Platform>) -> bool {
        platform.unload_compiler()?;
        Ok(true)
    }

    fn cl_get_device_ids(
        platform: Option<Rc<Platform>> = null,
        device_type: u64 = CL_DEVICE_TYPE_DEFAULT,
    ) -> Vec<Rc<Device>> {
        Ok(Device::of_type(platform.as_ref(), device_type)?)
    }

    fn cl_get_device_info(device: Rc<Device>, name: Option<i64> = null) -> Info {
        Ok(device.info(name)?)
    }

    fn cl_create_sub_devices(device: Rc<Device>, properties: Array, errcode: OutParam = null) -> Vec<Rc<Device>> {
        let mut numbers: Vec<i64> = properties.convert("properties", |_, value| value.expect_int())?;
        // C's form is `[$scheme, $number]`. This also accepts `[$scheme => $number]`, as other property lists are
        // written.
        if let Some((Key::Int(scheme @ 1..), _)) = properties.entries().next()
            && properties.len() == 1
        {
            numbers.insert(0, scheme);
        }
        with_errcode(errcode, device.partition(&numbers))
    }

    fn cl_get_host_timer(device: Rc<Device>) -> i64 {
        Ok(device.host_time()? as i64)
    }

    fn cl_get_device_and_host_timer(device: Rc<Device>) -> Vec<i64> {
        let [device_time, host_time] = device.device_and_host_time()?;
        Ok(vec![device_time as i64, host_time as i64])
    }
}
