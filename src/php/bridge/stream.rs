//! Files behind PHP's stream wrappers, through PHP's own functions.

use super::engine::*;
use super::value::counted;
use super::{Failure, IntoValue, Result, Val, Value};
use crate::types::{Input, Number};
use std::io::{self, Read, Seek, SeekFrom, Write};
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

/// Whether the function returned true, with its warnings silenced. It runs even while an exception is on its way,
/// as a `finally` block does, and one of its own takes that one's place.
pub fn attempt(function: &str, paths: &[&[u8]]) -> bool {
    // SAFETY: the globals exist throughout a request, and we own the earlier exception until it is put back.
    unsafe {
        let globals = ext_php_rs_executor_globals();
        let earlier = (*globals).exception;
        (*globals).exception = null_mut();
        let arguments: Result<Vec<_>> = paths.iter().map(|path| path.into_value()).collect();
        let succeeded = is_true(arguments.and_then(|arguments| silenced(|| call(function, &arguments))));
        if (*globals).exception.is_null() {
            (*globals).exception = earlier;
        } else if !earlier.is_null() {
            drop(Value(counted(IS_OBJECT_EX, earlier)));
        }
        succeeded
    }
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

    fn call(&self, function: &str, arguments: impl IntoIterator<Item = Result<Value>>) -> io::Result<Value> {
        let arguments: Result<Vec<_>> = [Ok(self.0.clone())].into_iter().chain(arguments).collect();
        let result = arguments.and_then(|arguments| call(function, &arguments));
        let succeeded = |value: &Value| value.as_val().number() != Some(Number::Bool(false));
        result.ok().filter(succeeded).ok_or_else(|| io::Error::other(format!("{function}() failed")))
    }

    /// `fclose()` hides a failed flush, so that comes first. A script's wrapper need not have one.
    pub fn close(self) -> io::Result<()> {
        // This warns of a wrapper without `stream_eof()`, which writing does not need.
        let details = silenced(|| self.call("stream_get_meta_data", None))?;
        let wrapper = details.as_val().field("wrapper_data").filter(|data| data.kind() == IS_OBJECT).map(Val::to_value);
        let has_flush =
            |wrapper| is_true("stream_flush".into_value().and_then(|name| call("method_exists", &[wrapper, name])));
        if wrapper.is_none_or(has_flush) {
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
