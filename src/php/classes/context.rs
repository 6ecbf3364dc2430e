//! The class `OpenCL\Context`: the host, and a device with its context and queue. Its payload is the runtime's `Session`.

use super::buffer::{Buffer, Contents};
use super::default_context::{default_device, default_session};
use super::image::{Image, Pixels};
use super::program::{BuildArguments, Program};
use super::remember::{self, Remembered};
use crate::cl::{Device, ImageFormat, KernelTimes, Queue, sys::*};
use crate::php::bridge::*;
use crate::php::convert::check_path;
use crate::php::settings;
use crate::runtime::{Session, Source};
use crate::types::Type;
use std::rc::Rc;

impl Class for Session {
    class!("Context", made by "");
    const ONE_OBJECT_PER_VALUE: bool = true;

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![Value::unset(), self.is_profiling().into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.enable_cycle_collection();
        handlers.lazy_property::<Self>();
    }
}

/// `$device` opens the driver, so it is filled in only when a script looks at it.
impl LazyProperty for Session {
    const PROPERTY: &'static str = "device";

    fn lazy_value(&self) -> Result<Value> {
        match self.try_open()? {
            Some(session) => Object(session.device().clone()).into_value(),
            None => ().into_value(),
        }
    }
}

pub fn register(startup: &Startup) {
    let properties = &[("device", PhpType::class(Device::NAME).or(PhpType::NULL)), ("profiling", PhpType::BOOL)];
    startup.class::<Session>(&[METHODS], properties, &[]);
}

/// This is one row of the result of `Context::profile()`.
impl IntoValue for KernelTimes {
    const TYPE: PhpType = PhpType::ARRAY;

    fn into_value(self) -> Result<Value> {
        Value::map([
            ("name", self.name.into_value()?),
            ("backend", self.backend.into_value()?),
            ("launches", self.launches.into_value()?),
            ("seconds", self.seconds.into_value()?),
            ("compile_seconds", self.compile_seconds.into_value()?),
            ("source", self.source[..].into_value()?),
        ])
    }
}

callables! {
    METHODS, Throw;

    fn __construct[this: Uninitialized<Session>](
        device: Option<Instance<Device>> = null,
        profiling: bool = false,
    ) -> () {
        let device = match device {
            Some(device) => device.payload,
            None => default_device()?,
        };
        let session = Session::new(device, profiling)?;
        this.initialize(session)
    }

    fn default() -> Object<Session> {
        let session = default_session();
        // A device that the settings name must be there, and this is the place to learn that it is not.
        if !settings::wanted_device().is_empty() {
            session.try_open()?;
        }
        Ok(Object(session))
    }

    fn queue[this: Rc<Session>]() -> Rc<Queue> {
        Ok(this.open()?.queue.clone())
    }

    fn finish[this: Rc<Session>]() -> () {
        Ok(this.finish()?)
    }

    fn build[this: Rc<Session>](
        source: &[u8],
        options: Array = [],
        defines: Array = [],
        types: Array = [],
    ) -> Object<Program> {
        let arguments = BuildArguments { options, defines, types };
        let program = Program::build(this.open()?.clone(), arguments, |options| Source::of_text(source, options, &LocalFiles))?;
        Ok(Object::of(program))
    }

    fn buildFile[this: Rc<Session>](
        path: &[u8],
        options: Array = [],
        defines: Array = [],
        types: Array = [],
    ) -> Object<Program> {
        let path = check_path(path)?;
        let arguments = BuildArguments { options, defines, types };
        let program = Program::build(this.open()?.clone(), arguments, |options| Source::of_file(path, options, &LocalFiles))?;
        Ok(Object::of(program))
    }

    fn buffer[this: Rc<Session>](data: Contents, r#type: Option<Type> = null) -> Object<Buffer> {
        Buffer::new(this, data, r#type).map(Object::of)
    }

    fn image[this: Rc<Session>](
        data: Option<Pixels> = null,
        width: Option<usize> = null,
        height: Option<usize> = null,
        channelOrder: i64 = {CL_RGBA},
        channelType: i64 = {CL_UNORM_INT8},
    ) -> Object<Image> {
        // A value that is out of range becomes 0, which names no format.
        let order = u32::try_from(channelOrder).unwrap_or(0);
        let data_type = u32::try_from(channelType).unwrap_or(0);
        let image = Image::new(this.open()?.clone(), data, width, height, ImageFormat { order, data_type })?;
        Ok(Object::of(image))
    }

    fn profile[this: Rc<Session>](work: Callback) -> Vec<KernelTimes> {
        let profile = this.start_profile()?;
        work.0.call(&[])?;
        this.finish()?;
        Ok(profile.take_rows())
    }

    fn remember[this: Rc<Session>](key: &[u8], make: Callback) -> Remembered {
        remember::remember(&this, key, make)
    }

    fn forget[this: Rc<Session>](key: &[u8]) -> bool {
        Ok(remember::forget(&this, key))
    }
}
