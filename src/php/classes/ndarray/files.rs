//! `.npy` files by their paths: local ones directly, and the others through PHP's stream wrappers.

use super::NDArray;
use crate::array::{dtype, npy};
use crate::os::random_seed;
use crate::php::bridge::stream::{self, Stream};
use crate::php::bridge::{Failure, LocalFiles, Result};
use crate::php::classes::context::check_path;
use crate::runtime::Session;
use crate::types::Scalar;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::rc::Rc;

/// `None` for a wrapper's URL.
fn local(path: &[u8]) -> Result<Option<&Path>> {
    let scheme = path.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    let is_url = scheme > 1 && (path[scheme..].starts_with(b"://") || path.starts_with(b"data:"));
    match path.strip_prefix(b"file://") {
        Some(plain) => check_path(plain).map(Some),
        None => check_path(path).map(|plain| (!is_url).then_some(plain)),
    }
}

fn failure(action: &str, path: &[u8], error: npy::Error) -> Failure {
    match error {
        npy::Error::Device(error) => error.into(),
        npy::Error::File(error) => stream::failure(action, path, error),
    }
}

pub fn load(session: Rc<Session>, path: &[u8]) -> Result<Rc<NDArray>> {
    let local = local(path)?;
    let load = || {
        let Some(local) = local else { return npy::load(session, Stream::open(path, "rb")?, None) };
        let file = File::open(LocalFiles::resolve(local)?)?;
        let size = Some(file.metadata()?).filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        npy::load(session, file, size)
    };
    load().map_err(|error| failure("load", path, error))
}

pub fn save(array: &NDArray, path: &[u8]) -> Result<()> {
    let local = local(path)?;
    if array.dtype == Scalar::BFloat {
        return Err(
            dtype::unsupported("the .npy format", array.dtype, "; use astype(DType::Float32), which is exact").into()
        );
    }
    // Whatever can fail on the device does so before a file is touched.
    array.window(0, 0)?;
    array.session.queue.finish()?;
    local
        .map_or_else(|| save_by_wrapper(array, path), |local| save_locally(array, local))
        .map_err(|e| failure("save", path, e))
}

/// Writes beside the old file and then takes its place, so that a failure leaves it whole.
fn save_locally(array: &NDArray, path: &Path) -> std::result::Result<(), npy::Error> {
    let given = LocalFiles::resolve(path)?;
    let path = fs::canonicalize(&given).unwrap_or(given);
    let old = match File::options().write(true).open(&path) {
        // A pipe or a device has no contents to keep.
        Ok(file) if !file.metadata()?.is_file() => return npy::save(array, file),
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let draft = path.with_file_name(format!(".{:016x}.npy-draft", random_seed()));
    let file = File::create_new(&draft)?;
    let replace = || {
        old.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        npy::save(array, &file)?;
        file.sync_data()?;
        Ok(fs::rename(&draft, &path)?)
    };
    replace().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// An old file is touched only once a whole draft has been written. A wrapper that cannot rename then writes again.
fn save_by_wrapper(array: &NDArray, path: &[u8]) -> std::result::Result<(), npy::Error> {
    let write = |path: &[u8]| {
        let mut stream = Stream::open(path, "wb")?;
        npy::save(array, &mut stream)?;
        Ok(stream.close()?)
    };
    if stream::attempt("file_exists", &[path]) {
        let draft = [path, format!(".{:016x}.npy-draft", random_seed()).as_bytes()].concat();
        let written: std::result::Result<(), npy::Error> = write(&draft);
        if written.is_ok() && stream::attempt("rename", &[&draft, path]) {
            return Ok(());
        }
        stream::attempt("unlink", &[&draft]);
        written?;
    }
    write(path)
}
