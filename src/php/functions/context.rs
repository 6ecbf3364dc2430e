//! Contexts.

use crate::cl::{self, Context, Device, Info, Platform, sys::*};
use crate::php::bridge::{Array, Callback, Out, Result, Val, Watched};
use crate::php::convert::{self, Devices, Handle, created};
use crate::types::{Input, Invalid};
use std::rc::Rc;

fn create(
    devices: impl FnOnce(Option<&Rc<Platform>>) -> cl::Result<Vec<Rc<Device>>>,
    properties: Option<Array>,
    callback: Option<Callback>,
    user_data: Val,
    errcode: Out,
) -> Result<Rc<Context>> {
    let (mut platform, mut user_sync) = (None, None);
    for (name, value) in convert::properties(properties.unwrap_or_default())? {
        let blame = |invalid: Invalid| invalid.within(format_args!("[{name}]")).of("properties");
        if name == CL_CONTEXT_PLATFORM as i64 {
            platform = Some(Platform::expect(value).map_err(|failure| failure.map_invalid(blame))?);
        } else if name == CL_CONTEXT_INTEROP_USER_SYNC as i64 {
            user_sync = Some(value.number().ok_or_else(|| value.not_a("bool").map_invalid(blame))?.as_f64() != 0.0);
        } else {
            // The others take pointers, which a script cannot have.
            let detail = format!("{name:#x} is neither CL_CONTEXT_PLATFORM nor CL_CONTEXT_INTEROP_USER_SYNC");
            return created(errcode, Err(cl::Error::failed("clCreateContext", CL_INVALID_PROPERTY, detail)));
        }
    }
    let made = devices(platform.as_ref()).and_then(|all| Context::new(all, platform, user_sync, callback.is_some()));
    let context = created(errcode, made)?;
    if let Some(callback) = callback {
        callback.on_reports(&context, user_data);
    }
    Ok(context)
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_context(
        device: Devices, properties: Option<Array> = null, callback: Option<Callback> = null, user_data: Val = null,
        errcode: Out = null,
    ) -> Rc<Context> {
        create(|_| Ok(device.0), properties, callback, user_data, errcode)
    }

    fn cl_create_context_from_type(
        device_type: u64 = CL_DEVICE_TYPE_DEFAULT, properties: Option<Array> = null, callback: Option<Callback> = null,
        user_data: Val = null, errcode: Out = null,
    ) -> Rc<Context> {
        create(|platform| Device::of_type(platform, device_type), properties, callback, user_data, errcode)
    }

    fn cl_get_context_info(context: Rc<Context>, name: Option<i64> = null) -> Info {
        Ok(context.info(name)?)
    }

    fn cl_set_context_destructor_callback(context: Watched<Context>, callback: Callback, user_data: Val = null) -> bool {
        callback.on_drop(context, user_data);
        Ok(true)
    }
}
