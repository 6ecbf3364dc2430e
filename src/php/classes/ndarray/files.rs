//! The methods that load and save arrays.
//!
//! Local files are opened directly, and all others through PHP's stream wrappers.

use super::arguments::{ContextArg, create_options};
use super::class::NDArray;
use super::saving::{self, Outcome, WriteFn};
use crate::array::files::{self, Format, Named, Wanted, npy};
use crate::os::MappedFile;
use crate::php::bridge::stream::{self, Stream};
use crate::php::bridge::*;
use crate::php::convert::check_path;
use crate::types::Invalid;
use indexmap::IndexSet;
use std::fs::File;
use std::rc::Rc;
use std::sync::Arc;

/// Converts the error of loading or saving a file. `action` is the verb for the message.
fn failure(action: &str, path: &[u8], error: files::Error) -> Failure {
    match error {
        files::Error::Device(error) => error.into(),
        files::Error::File(error) => stream::failure(action, path, error),
    }
}

/// Opens a file in the fastest way that it allows, and passes it to `read`. A regular local file is mapped if `map`.
fn open_and_read<T>(path: &[u8], map: bool, read: impl FnOnce(files::Source) -> Outcome<T>) -> Outcome<T> {
    let Some(local) = stream::local_path(path) else {
        let mut stream = Stream::open(path, "rb")?;
        return read(files::Source::Stream(&mut stream));
    };
    let mut file = File::open(LocalFiles::resolve(local)?)?;
    if !file.metadata()?.is_file() {
        return read(files::Source::Stream(&mut file));
    }
    if map {
        let mapped = MappedFile::new(file, local.into())?;
        return read(files::Source::Mapped(Arc::new(mapped)));
    }
    read(files::Source::File(file))
}

/// Checks a path, and loads its file with `read`.
fn load<T>(path: &[u8], map: bool, read: impl FnOnce(files::Source) -> Outcome<T>) -> Result<T> {
    check_path(path)?;
    open_and_read(path, map, read).map_err(|error| failure("load", path, error))
}

/// Checks a path, computes the arrays, and saves what `write` writes of them.
fn save<'a>(path: &[u8], arrays: impl IntoIterator<Item = &'a Rc<NDArray>>, write: WriteFn) -> Result<()> {
    check_path(path)?;
    // Whatever can fail on the device does so before a file is touched.
    for array in arrays {
        array.refuse_gradient("saving to a file")?;
        array.read_into(0, &mut [])?;
        array.session.finish()?;
    }
    saving::save(path, write).map_err(|error| failure("save", path, error))
}

/// Converts a key to the name of an array in a file.
fn name_of(key: Key) -> Result<String> {
    match key {
        Key::Int(number) => Ok(number.to_string()),
        Key::Text(name) => {
            String::from_utf8(name.into()).map_err(|_| Invalid::value("", "must have a key in UTF-8").into())
        }
    }
}

/// Reads one element of `loadAll()`'s `$names`.
fn wanted_name(value: ValueRef) -> Result<String> {
    let key = value.to_key().ok_or_else(|| value.type_error("string|int"))?;
    name_of(key.as_key())
}

callables! {
    METHODS, Throw;

    fn load(path: &[u8], context: ContextArg = null, map: bool = false) -> Object<NDArray> {
        let session = create_options(None, context)?.session;
        load(path, map, |source| files::load(&session, source)).map(Object)
    }

    fn loadAll(path: &[u8], context: ContextArg = null, map: bool = false, names: Option<Array> = null) -> ArrayValue {
        let names: Option<IndexSet<String>> = match names {
            Some(names) => Some(names.convert("names", |_, name| wanted_name(name))?),
            None => None,
        };
        let session = create_options(None, context)?.session;
        let wanted = Wanted(names.as_ref());
        let arrays = load(path, map, |source| files::load_all(&session, source, wanted, Stream::temporary))?;
        let entries = arrays.into_iter().map(|(name, array)| (OwnedKey::parse(name.as_bytes()), Object(array)));
        Value::keyed(entries).map(ArrayValue)
    }

    fn save[this: Rc<NDArray>](path: &[u8]) -> () {
        npy::check_holds(this.dtype)?;
        save(path, [&this], &|file| npy::save(&this, file))
    }

    fn saveAll(path: &[u8], arrays: Array) -> () {
        check_path(path)?;
        let format = Format::of_path(path)?;
        let arrays: Vec<Named> = arrays.convert("arrays", |key, value| {
            let name = name_of(key)?;
            let array = value.expect_object::<NDArray>()?;
            format.check_holds(&name, array.dtype)?;
            Ok((name, array))
        })?;
        files::check_count(arrays.len()).map_err(|error| failure("save", path, error.into()))?;
        let unnamed = arrays.iter().map(|(_, array)| array);
        save(path, unnamed, &|file| format.save(&arrays, file))
    }
}
