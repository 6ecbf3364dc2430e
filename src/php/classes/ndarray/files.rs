//! Arrays' files by their paths: local ones directly, and the others through PHP's stream wrappers.

use super::arguments::creation;
use super::saving::{self, Outcome, Writing};
use super::{Made, NDArray};
use crate::array::files::{self, Format, Named, Wanted, npy};
use crate::os::MappedFile;
use crate::php::bridge::stream::{self, Stream};
use crate::php::bridge::*;
use crate::php::classes::context::check_path;
use crate::runtime::Session;
use crate::types::Invalid;
use indexmap::IndexSet;
use std::fs::File;
use std::rc::Rc;
use std::sync::Arc;

fn failure(action: &str, path: &[u8], error: files::Error) -> Failure {
    match error {
        files::Error::Device(error) => error.into(),
        files::Error::File(error) => stream::failure(action, path, error),
    }
}

fn load<T>(path: &[u8], map: bool, read: impl FnOnce(files::Source) -> Outcome<T>) -> Result<T> {
    check_path(path)?;
    let local = stream::local_path(path);
    let load = || {
        let Some(local) = local else { return read(files::Source::Stream(&mut Stream::open(path, "rb")?)) };
        let mut file = File::open(LocalFiles::resolve(local)?)?;
        read(match file.metadata()?.is_file() {
            true if map => files::Source::Mapped(Arc::new(MappedFile::new(file, local.into())?)),
            true => files::Source::File(file),
            false => files::Source::Stream(&mut file),
        })
    };
    load().map_err(|error| failure("load", path, error))
}

fn save<'a>(path: &[u8], arrays: impl IntoIterator<Item = &'a Rc<NDArray>>, write: Writing) -> Result<()> {
    check_path(path)?;
    // Whatever can fail on the device does so before a file is touched.
    for array in arrays {
        array.window(0, 0)?;
        array.session.queue.finish()?;
    }
    saving::save(path, write).map_err(|error| failure("save", path, error))
}

/// That of an array in a file.
fn name_of(key: Key) -> Result<String> {
    match key {
        Key::Int(number) => Ok(number.to_string()),
        Key::Text(name) => {
            String::from_utf8(name.into()).map_err(|_| Invalid::value("", "must have a key in UTF-8").into())
        }
    }
}

callables! {
    METHODS, Throw;

    fn load(path: &[u8], context: Option<Instance<Session>> = null, map: bool = false) -> Made {
        let session = creation(None, context)?.session;
        load(path, map, |source| files::load(&session, source)).map(New)
    }

    fn loadAll(
        path: &[u8], context: Option<Instance<Session>> = null, map: bool = false, names: Option<Array> = null,
    ) -> ArrayValue {
        let name = |_, name: Val| name_of(name.to_key().ok_or_else(|| name.not_a("string|int"))?.as_key());
        let names: Option<IndexSet<String>> = names.map(|names| names.convert("names", name)).transpose()?;
        let (session, wanted) = (creation(None, context)?.session, Wanted(names.as_ref()));
        let arrays = load(path, map, |source| files::load_all(&session, source, wanted, Stream::temporary))?;
        let entry = |(name, array): Named| (OwnedKey::parse(name.as_bytes()), New(array));
        Value::keyed(arrays.into_iter().map(entry)).map(ArrayValue)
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
        save(path, arrays.iter().map(|(_, array)| array), &|file| format.save(&arrays, file))
    }
}
