//! The functions that create and query contexts.

use crate::cl::{self, Context, Device, Info, Platform, sys::*};
use crate::php::bridge::{Array, Callback, CallbackTarget, Failure, OutParam, Result, ValueRef};
use crate::php::convert::{Devices, Handle, property_list, with_errcode};
use crate::types::Input;
use std::rc::Rc;

/// Creates a context. `find_devices` is given the platform that the properties name, if they name one.
fn create(
    find_devices: impl FnOnce(Option<&Rc<Platform>>) -> cl::Result<Vec<Rc<Device>>>,
    properties: Option<Array>,
    callback: Option<Callback>,
    user_data: ValueRef,
    errcode: OutParam,
) -> Result<Rc<Context>> {
    let mut platform = None;
    let mut user_sync = None;
    for (name, value) in property_list(properties.unwrap_or_default())? {
        let in_property = |failure: Failure| failure.within(format_args!("[{name}]")).for_argument("properties");
        if name == CL_CONTEXT_PLATFORM as i64 {
            platform = Some(Platform::expect(value).map_err(in_property)?);
        } else if name == CL_CONTEXT_INTEROP_USER_SYNC as i64 {
            let Some(number) = value.number() else { return Err(in_property(value.type_error("bool"))) };
            user_sync = Some(number.as_f64() != 0.0);
        } else {
            // The other properties take pointers, which a script cannot have.
            let detail = format!("{name:#x} is neither CL_CONTEXT_PLATFORM nor CL_CONTEXT_INTEROP_USER_SYNC");
            let error = cl::Error::failed("clCreateContext", CL_INVALID_PROPERTY, detail);
            return with_errcode(errcode, Err(error));
        }
    }
    let devices = find_devices(platform.as_ref());
    let context = devices.and_then(|devices| Context::new(devices, platform, user_sync, callback.is_some()));
    let context = with_errcode(errcode, context)?;
    if let Some(callback) = callback {
        callback.on_reports(&context, user_data);
    }
    Ok(context)
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_context(
        device: Devices,
        properties: Option<Array> = null,
        callback: Option<Callback> = null,
        user_data: ValueRef = null,
        errcode: OutParam = null,
    ) -> Rc<Context> {
        create(|_| Ok(device.0), properties, callback, user_data, errcode)
    }

    fn cl_create_context_from_type(
        device_type: u64 = CL_DEVICE_TYPE_DEFAULT,
        properties: Option<Array> = null,
        callback: Option<Callback> = null,
        user_data: ValueRef = null,
        errcode: OutParam = null,
    ) -> Rc<Context> {
        create(|platform| Device::of_type(platform, device_type), properties, callback, user_data, errcode)
    }

    fn cl_get_context_info(context: Rc<Context>, name: Option<i64> = null) -> Info {
        Ok(context.info(name)?)
    }

    fn cl_set_context_destructor_callback(
        context: CallbackTarget<Context>,
        callback: Callback,
        user_data: ValueRef = null,
    ) -> bool {
        callback.on_drop(context, user_data);
        Ok(true)
    }
}
