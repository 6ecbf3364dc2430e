//! `OpenCL\Context`.

use super::NDArray;
use super::buffer::{Buffer, Contents};
use super::image::{Image, Pixels};
use super::program::{Program, Recipe};
use crate::cl::{Device, ImageFormat, Queue, sys::*};
use crate::php::bridge::*;
use crate::php::settings;
use crate::runtime::{Session, Source, choose_device};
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
    Ok(Session::kept(choose_device(&settings::wanted_device())?)?)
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

callables! {
    METHODS, Throw;

    fn __construct[this: Blank<Session>](device: Option<Instance<Device>> = null, profiling: bool = false) -> () {
        let device = device.map_or_else(|| choose_device(&settings::wanted_device()), |device| Ok(device.0))?;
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
        let recipe = Recipe::new(options, defines, types)?;
        let source = Source::of_text(source, &recipe.definitions, &recipe.options.include_folders, &LocalFiles)?;
        recipe.build(this, source)
    }

    fn buildFile[this: Rc<Session>](path: &[u8], options: Array = [], defines: Array = [], types: Array = []) -> New<Program> {
        let (path, recipe) = (check_path(path)?, Recipe::new(options, defines, types)?);
        let source = Source::of_file(path, &recipe.definitions, &recipe.options.include_folders, &LocalFiles)?;
        recipe.build(this, source)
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

    fn remember[this: Rc<Session>](key: &[u8], make: Callback) -> New<NDArray> {
        remember(&this, key, make).map(New)
    }

    fn forget[this: Rc<Session>](key: &[u8]) -> bool {
        Ok(this.forget(key))
    }
}
