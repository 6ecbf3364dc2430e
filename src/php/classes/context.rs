//! `OpenCL\Context`.

use super::NDArray;
use super::buffer::{Buffer, Contents};
use super::image::{Image, Pixels};
use super::program::Program;
use crate::cl::{Device, ImageFormat, KernelTimes, Profile, Queue, sys::*};
use crate::php::bridge::*;
use crate::php::settings;
use crate::runtime::{OneOrSet, Session, Source};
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

/// Sites that `open_basedir` keeps apart have separate keys, even in one worker.
fn confined(key: &[u8]) -> Vec<u8> {
    [&LocalFiles::confinement(), key].concat()
}

fn remember(session: &Rc<Session>, key: &[u8], make: Callback) -> Result<Kept> {
    const MAX_LENGTH: usize = 1024;
    if key.len() > MAX_LENGTH {
        return Err(
            Invalid::value("key", format!("must be at most {MAX_LENGTH} bytes long, {} given", key.len())).into()
        );
    }
    let key = &confined(key);
    if let Some(arrays) = NDArray::recall(session, key) {
        return Ok(Kept(arrays));
    }
    let _claim = session.claim(key, has_timed_out);
    if let Some(arrays) = NDArray::recall(session, key) {
        return Ok(Kept(arrays));
    }
    let made = make.0.call(&[])?;
    let of_this_context = |value: Val| match value.expect_object::<NDArray>()? {
        array if Rc::ptr_eq(&array.session, session) => Ok(array),
        _ => Err(Invalid::value("", "must be an array of this context").into()),
    };
    let name = |key| match key {
        Key::Int(int) => int.to_string().into_bytes(),
        Key::Text(text) => text.to_vec(),
    };
    let arrays = match made.as_val().array() {
        Some(set) => set.convert("", |key, value| Ok((name(key), of_this_context(value)?))).map(OneOrSet::Set),
        None if made.as_val().payload::<NDArray>().is_none() => Err(made.as_val().not_a("OpenCL\\NDArray|array")),
        None => of_this_context(made.as_val()).map(OneOrSet::One),
    };
    let returned = |invalid: Invalid| {
        let lead = if invalid.message.starts_with('[') { "returns an array whose" } else { "returns a value that" };
        invalid.within(lead).of("make")
    };
    let arrays = arrays.map_err(|failure| failure.map_invalid(returned))?;
    NDArray::remember(session, key, &arrays, settings::persistent_memory())?;
    Ok(Kept(arrays))
}

struct Kept(OneOrSet<Rc<NDArray>>);

impl IntoValue for Kept {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY);

    fn into_value(self) -> Result<Value> {
        match self.0 {
            OneOrSet::One(array) => New(array).into_value(),
            OneOrSet::Set(set) => {
                Value::keyed(set.into_iter().map(|(name, array)| (OwnedKey::parse(&name), New(array))))
            }
        }
    }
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

    fn buffer[this: Rc<Session>](data: Contents, r#type: Option<Type> = null) -> New<Buffer> {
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

    fn remember[this: Rc<Session>](key: &[u8], make: Callback) -> Kept {
        remember(&this, key, make)
    }

    fn forget[this: Rc<Session>](key: &[u8]) -> bool {
        Ok(this.forget(&confined(key)))
    }
}
