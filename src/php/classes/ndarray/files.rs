//! Arrays' files by their paths: local ones directly, and the others through PHP's stream wrappers.

use super::arguments::maker;
use super::{Made, NDArray};
use crate::array::files::{self, Format, Named, npy};
use crate::os::{MappedFile, random_seed};
use crate::php::bridge::stream::{self, Stream};
use crate::php::bridge::*;
use crate::php::classes::context::check_path;
use crate::runtime::Session;
use crate::types::Invalid;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

type Outcome<T = ()> = std::result::Result<T, files::Error>;
type Writing<'a> = &'a dyn Fn(&mut dyn Write) -> Outcome;

/// `None` for a wrapper's URL.
fn local(path: &[u8]) -> Result<Option<&Path>> {
    let scheme = path.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    let is_url = scheme > 1 && (path[scheme..].starts_with(b"://") || path.starts_with(b"data:"));
    match path.strip_prefix(b"file://") {
        Some(plain) => check_path(plain).map(Some),
        None => check_path(path).map(|plain| (!is_url).then_some(plain)),
    }
}

fn failure(action: &str, path: &[u8], error: files::Error) -> Failure {
    match error {
        files::Error::Device(error) => error.into(),
        files::Error::File(error) => stream::failure(action, path, error),
    }
}

fn load<T>(path: &[u8], map: bool, read: impl FnOnce(files::Source) -> Outcome<T>) -> Result<T> {
    let local = local(path)?;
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
    let local = local(path)?;
    // Whatever can fail on the device does so before a file is touched.
    for array in arrays {
        array.window(0, 0)?;
        array.session.queue.finish()?;
    }
    local
        .map_or_else(|| save_by_wrapper(path, write), |local| save_locally(local, write))
        .map_err(|error| failure("save", path, error))
}

/// Writes beside the old file and then takes its place, so that a failure leaves it whole.
fn save_locally(path: &Path, write: Writing) -> Outcome {
    let given = LocalFiles::resolve(path)?;
    let path = fs::canonicalize(&given).unwrap_or(given);
    let old = match File::options().write(true).open(&path) {
        // A pipe or a device has no contents to keep.
        Ok(mut file) if !file.metadata()?.is_file() => return write(&mut file),
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let draft = path.with_file_name(format!(".{:016x}.npy-draft", random_seed()));
    let file = File::create_new(&draft)?;
    let replace = || {
        old.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        write(&mut &file)?;
        file.sync_data()?;
        Ok(fs::rename(&draft, &path)?)
    };
    replace().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// An old file is touched only once a whole draft has been written. A wrapper that cannot rename then writes again.
fn save_by_wrapper(path: &[u8], write: Writing) -> Outcome {
    let write_to = |path: &[u8]| -> Outcome {
        let mut stream = Stream::open(path, "wb")?;
        write(&mut stream)?;
        Ok(stream.close()?)
    };
    if stream::attempt("file_exists", &[path]) {
        let draft = [path, format!(".{:016x}.npy-draft", random_seed()).as_bytes()].concat();
        let written = write_to(&draft);
        if written.is_ok() && stream::attempt("rename", &[&draft, path]) {
            return Ok(());
        }
        stream::attempt("unlink", &[&draft]);
        written?;
    }
    write_to(path)
}

callables! {
    METHODS, Throw;

    fn load(path: &[u8], context: Option<Instance<Session>> = null, map: bool = false) -> Made {
        let session = maker(None, context)?.session;
        load(path, map, |source| files::load(&session, source)).map(New)
    }

    fn loadAll(path: &[u8], context: Option<Instance<Session>> = null, map: bool = false) -> ArrayValue {
        let session = maker(None, context)?.session;
        let arrays = load(path, map, |source| files::load_all(&session, source, Stream::temporary))?;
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
            let name = match key {
                Key::Int(number) => number.to_string(),
                Key::Text(name) => String::from_utf8(name.into()).map_err(|_| Invalid::value("", "must have a key in UTF-8"))?,
            };
            let array = value.expect_object::<NDArray>()?;
            format.check_holds(&name, array.dtype)?;
            Ok((name, array))
        })?;
        files::check_count(arrays.len()).map_err(|error| failure("save", path, error.into()))?;
        save(path, arrays.iter().map(|(_, array)| array), &|file| format.save(&arrays, file))
    }
}
