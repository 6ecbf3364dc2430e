//! `OpenCL\Context`.

use super::NDArray;
use super::buffer::{Buffer, Contents};
use super::image::{Image, Pixels};
use super::program::Program;
use crate::cl::{Device, ImageFormat, KernelTimes, Profile, Queue, sys::*};
use crate::php::bridge::*;
use crate::php::settings;
use crate::runtime::{Session, Source};
use crate::types::{Invalid, Type};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

impl Class for Session {
    class!("Context", made by "");
    const SHARED: bool = true;

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![New(self.device().clone()).into_value()?, self.queue.is_profiling().into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.collectable();
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Session>(
        &[METHODS],
        &[("device", PhpType::class(Device::NAME)), ("profiling", PhpType::BOOL)],
        &[],
    );
}

pub fn default_session() -> Result<Rc<Session>> {
    Ok(Session::kept(Device::choose(&settings::wanted_device())?, settings::profiling())?)
}

pub fn check_path(path: &[u8]) -> Result<&Path> {
    match path {
        [] => Err(Invalid::value("path", "must not be empty").into()),
        _ if path.contains(&0) => Err(Invalid::value("path", "must not contain any null bytes").into()),
        _ => Ok(Path::new(OsStr::from_bytes(path))),
    }
}

fn remember(session: &Rc<Session>, key: &[u8], make: Callback) -> Result<Rc<NDArray>> {
    const MAX_LENGTH: usize = 1024;
    if key.len() > MAX_LENGTH {
        return Err(
            Invalid::value("key", format!("must be at most {MAX_LENGTH} bytes long, {} given", key.len())).into()
        );
    }
    if let Some(array) = NDArray::recall(session, key) {
        return Ok(array);
    }
    let returned = |invalid: Invalid| invalid.within("returns a value that").of("make");
    let array = make.0.call(&[])?.as_val().expect_object::<NDArray>().map_err(|f| f.map_invalid(returned))?;
    if !Rc::ptr_eq(&array.session, session) {
        return Err(Invalid::value("make", "must return an array of this context").into());
    }
    array.remember(key, settings::persistent_memory())?;
    Ok(array)
}

impl IntoValue for KernelTimes {
    const TYPE: PhpType = PhpType::ARRAY;

    fn into_value(self) -> Result<Value> {
        Value::map([
            ("name", self.name.into_value()?),
            ("launches", self.launches.into_value()?),
            ("seconds", self.seconds.into_value()?),
            ("compile_seconds", self.compile_seconds.into_value()?),
            ("source", self.source[..].into_value()?),
        ])
    }
}

callables! {
    METHODS, Throw;

    fn __construct[this: Blank<Session>](device: Option<Instance<Device>> = null, profiling: bool = false) -> () {
        let device = device.map_or_else(|| Device::choose(&settings::wanted_device()), |device| Ok(device.0))?;
        this.fill(Session::new(device, profiling)?)
    }

    fn default() -> New<Session> {
        default_session().map(New)
    }

    fn queue[this: Rc<Session>]() -> Rc<Queue> {
        Ok(this.queue.clone())
    }

    fn finish[this: Rc<Session>]() -> () {
        Ok(this.queue.finish()?)
    }

    fn build[this: Rc<Session>](source: &[u8], options: Array = [], defines: Array = [], types: Array = []) -> New<Program> {
        Program::build(this, [options, defines, types], |options| Source::of_text(source, options, &LocalFiles)).map(New::of)
    }

    fn buildFile[this: Rc<Session>](path: &[u8], options: Array = [], defines: Array = [], types: Array = []) -> New<Program> {
        let path = check_path(path)?;
        Program::build(this, [options, defines, types], |options| Source::of_file(path, options, &LocalFiles)).map(New::of)
    }

    fn buffer[this: Rc<Session>](data: Contents, r#type: Type = {"float"}) -> New<Buffer> {
        Buffer::new(this, data, r#type).map(New::of)
    }

    fn image[this: Rc<Session>](
        data: Option<Pixels> = null, width: Option<usize> = null, height: Option<usize> = null,
        channelOrder: i64 = {CL_RGBA}, channelType: i64 = {CL_UNORM_INT8},
    ) -> New<Image> {
        let [order, data_type] = [channelOrder, channelType].map(|constant| u32::try_from(constant).unwrap_or(0));
        Image::new(this, data, [width, height], ImageFormat { order, data_type }).map(New::of)
    }

    fn profile[this: Rc<Session>](work: Callback) -> Vec<KernelTimes> {
        let profile = Profile::start(&this.queue)?;
        work.0.call(&[])?;
        this.queue.finish()?;
        Ok(profile.take_rows())
    }

    fn remember[this: Rc<Session>](key: &[u8], make: Callback) -> New<NDArray> {
        remember(&this, key, make).map(New)
    }

    fn forget[this: Rc<Session>](key: &[u8]) -> bool {
        Ok(this.forget(key))
    }
}
