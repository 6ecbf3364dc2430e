//! Files behind PHP's stream wrappers, through PHP's own functions.

use super::engine::*;
use super::value::counted;
use super::{Failure, IntoValue, Result, Val, Value};
use crate::types::{Input, Number};
use std::ffi::OsStr;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;

fn call(function: &str, arguments: &[Value]) -> Result<Value> {
    function.into_value()?.call(arguments)
}

fn is_true(result: Result<Value>) -> bool {
    result.is_ok_and(|value| value.as_val().number() == Some(Number::Bool(true)))
}

/// Runs `work` as if behind `@`.
fn silenced<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the globals exist throughout a request.
    unsafe {
        let globals = ext_php_rs_executor_globals();
        let reporting = (*globals).error_reporting;
        (*globals).error_reporting = reporting & E_FATAL_ERRORS;
        let outcome = work();
        (*globals).error_reporting = reporting;
        outcome
    }
}

/// Runs `work` with warnings silenced, even while an exception is on its way. As in a `finally` block, an exception
/// of its own takes that one's place, but never that of `exit`.
pub fn finally<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the globals exist throughout a request, and we own the earlier exception until it is put back.
    unsafe {
        let globals = ext_php_rs_executor_globals();
        let earlier = (*globals).exception;
        (*globals).exception = null_mut();
        let outcome = silenced(work);
        let later = (*globals).exception;
        let is_exiting = !earlier.is_null() && (zend_is_unwind_exit(earlier) || zend_is_graceful_exit(earlier));
        let (kept, dropped) = if later.is_null() || is_exiting { (earlier, later) } else { (later, earlier) };
        (*globals).exception = kept;
        if !dropped.is_null() {
            drop(Value(counted(IS_OBJECT_EX, dropped)));
        }
        outcome
    }
}

/// Whether the function returned true. It runs as `finally` says.
pub fn attempt(function: &str, paths: &[&[u8]]) -> bool {
    finally(|| {
        let arguments: Result<Vec<_>> = paths.iter().map(|path| path.into_value()).collect();
        is_true(arguments.and_then(|arguments| call(function, &arguments)))
    })
}

/// Runs `work` for what it may find out. Its warnings and exceptions are none of the script's business.
fn optionally<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    if has_raised() {
        return None;
    }
    let outcome = silenced(work);
    // SAFETY: the globals exist throughout a request. `exit` travels as an exception too, and must go on.
    unsafe {
        let exception = (*ext_php_rs_executor_globals()).exception;
        if !exception.is_null() && !zend_is_unwind_exit(exception) && !zend_is_graceful_exit(exception) {
            let _ = guard(|| zend_clear_exception());
        }
    }
    outcome
}

/// The names in a folder, or none if its wrapper cannot list them.
pub fn folder_entries(folder: &[u8]) -> Vec<Vec<u8>> {
    let listed = optionally(|| call("scandir", &[folder.into_value().ok()?]).ok());
    let names = listed.iter().filter_map(|list| list.as_val().array()).flat_map(|list| list.values());
    names.filter_map(Val::bytes).map(Vec::from).collect()
}

/// `None` for a wrapper's URL.
pub fn local_path(path: &[u8]) -> Option<&Path> {
    let scheme = path.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    let is_url = scheme > 1 && (path[scheme..].starts_with(b"://") || path.starts_with(b"data:"));
    path.strip_prefix(b"file://").or((!is_url).then_some(path)).map(|plain| Path::new(OsStr::from_bytes(plain)))
}

pub struct Stream(Value);

impl Stream {
    pub fn open(path: &[u8], mode: &str) -> io::Result<Self> {
        let opened = (|| call("fopen", &[path.into_value()?, mode.into_value()?]))();
        opened
            .ok()
            .filter(|stream| stream.as_val().is_resource())
            .map(Self)
            .ok_or_else(|| io::Error::other("it cannot be opened"))
    }

    /// In memory while it is small, and then in a file that has no name.
    pub fn temporary() -> io::Result<Self> {
        Self::open(b"php://temp", "w+b")
    }

    /// A temporary copy of a file, if there is one to read.
    pub fn copy_of(path: &[u8]) -> Option<Self> {
        optionally(|| {
            let mut file = Self::open(path, "rb").ok()?;
            let mut copy = Self::temporary().ok()?;
            io::copy(&mut file, &mut copy).ok().filter(|size| *size > 0).map(|_| copy)
        })
    }

    fn call(&self, function: &str, arguments: impl IntoIterator<Item = Result<Value>>) -> io::Result<Value> {
        let arguments: Result<Vec<_>> = [Ok(self.0.clone())].into_iter().chain(arguments).collect();
        let result = arguments.and_then(|arguments| call(function, &arguments));
        let succeeded = |value: &Value| value.as_val().number() != Some(Number::Bool(false));
        result.ok().filter(succeeded).ok_or_else(|| io::Error::other(format!("{function}() failed")))
    }

    /// Whether a script's wrapper has that method. PHP's own are taken to have all.
    pub fn wrapper_has(&self, method: &str) -> io::Result<bool> {
        // This warns of a wrapper without `stream_eof()`, which writing does not need.
        let details = silenced(|| self.call("stream_get_meta_data", None))?;
        let wrapper = details.as_val().field("wrapper_data").filter(|data| data.kind() == IS_OBJECT).map(Val::to_value);
        let Some(wrapper) = wrapper else { return Ok(true) };
        let has =
            |name: &str| is_true(name.into_value().and_then(|name| call("method_exists", &[wrapper.clone(), name])));
        Ok(has(method) || has("__call"))
    }

    /// `fclose()` hides a failed flush, so that comes first. A script's wrapper need not have one.
    pub fn close(self) -> io::Result<()> {
        if self.wrapper_has("stream_flush")? {
            self.call("fflush", None)?;
        }
        self.call("fclose", None).map(drop)
    }
}

/// The most that passes through PHP's heap at once.
const PIECE: usize = 1 << 20;

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let piece = self.call("fread", Some(out.len().clamp(1, PIECE).into_value()))?;
        piece.as_val().bytes().unwrap_or_default().read(out)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.call("fwrite", Some(bytes[..bytes.len().min(PIECE)].into_value()))?;
        Ok(written.as_val().int().unwrap_or(0) as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        // The values of PHP's SEEK_SET, SEEK_CUR and SEEK_END.
        let (offset, whence) = match to {
            SeekFrom::Start(offset) => (offset as i64, 0),
            SeekFrom::Current(offset) => (offset, 1),
            SeekFrom::End(offset) => (offset, 2),
        };
        if self.call("fseek", [offset, whence].map(i64::into_value))?.as_val().int() != Some(0) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(self.call("ftell", None)?.as_val().int().unwrap_or(0) as u64)
    }
}

/// A file's error as an exception, unless PHP has thrown its own.
pub fn failure(action: &str, path: &[u8], error: io::Error) -> Failure {
    match has_raised() {
        true => Failure::Raised,
        false => Failure::Exception(format!("Cannot {action} {}: {error}", String::from_utf8_lossy(path))),
    }
}
