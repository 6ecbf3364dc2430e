//! Access to files behind PHP's stream wrappers, by calling PHP's own functions such as `fopen()`.

use super::engine::*;
use super::value::pointer_zval;
use super::{Failure, IntoValue, Result, Value, ValueRef, call_function};
use crate::os::path_from_bytes;
use crate::types::{Input, Number};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::ptr::null_mut;

/// Returns whether a call succeeded and returned `true`.
fn is_true(result: Result<Value>) -> bool {
    result.is_ok_and(|value| value.as_value_ref().number() == Some(Number::Bool(true)))
}

/// Calls a PHP function whose arguments are all strings.
fn call_with_strings(function: &str, strings: &[&[u8]]) -> Result<Value> {
    let mut arguments = Vec::new();
    for string in strings {
        arguments.push(string.into_value()?);
    }
    call_function(function, &arguments)
}

/// Returns whether an exception is the one with which `exit` unwinds the stack.
///
/// # Safety
/// The exception is alive.
unsafe fn is_exit(exception: *const zend_object) -> bool {
    // SAFETY: the caller's promise.
    unsafe { zend_is_unwind_exit(exception) || zend_is_graceful_exit(exception) }
}

/// Runs `work` with warnings silenced, as the `@` operator does.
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

/// Runs `work` as a `finally` block would, even while an exception is pending, and with warnings silenced.
///
/// If it throws, its exception replaces the pending one, unless that is the exception of `exit`.
pub fn finally<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the globals exist throughout a request, and we own the earlier exception until it is put back.
    unsafe {
        let globals = ext_php_rs_executor_globals();
        let earlier = (*globals).exception;
        (*globals).exception = null_mut();
        let outcome = silenced(work);
        let later = (*globals).exception;
        let is_exiting = !earlier.is_null() && is_exit(earlier);
        let (kept, dropped) = if later.is_null() || is_exiting { (earlier, later) } else { (later, earlier) };
        (*globals).exception = kept;
        if !dropped.is_null() {
            drop(Value(pointer_zval(IS_OBJECT_EX, dropped)));
        }
        outcome
    }
}

/// Calls a file function such as `unlink()` under the rules of `finally`, and returns whether it returned `true`.
pub fn try_call(function: &str, paths: &[&[u8]]) -> bool {
    finally(|| is_true(call_with_strings(function, paths)))
}

/// Runs optional `work`, and hides its warnings and exceptions from the script.
fn ignoring_errors<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    if has_pending_error() {
        return None;
    }
    let outcome = silenced(work);
    // SAFETY: the globals exist throughout a request. `exit` travels as an exception too, and must go on.
    unsafe {
        let exception = (*ext_php_rs_executor_globals()).exception;
        if !exception.is_null() && !is_exit(exception) {
            let _ = guard(|| zend_clear_exception());
        }
    }
    outcome
}

/// Returns the names in a folder, or none if its wrapper cannot list them.
pub fn folder_entries(folder: &[u8]) -> Vec<Vec<u8>> {
    let listing = ignoring_errors(|| call_with_strings("scandir", &[folder]).ok());
    let Some(listing) = listing else { return Vec::new() };
    let names = listing.as_value_ref().array().unwrap_or_default();
    names.values().filter_map(ValueRef::bytes).map(Vec::from).collect()
}

/// Returns the local path that a plain path or a `file://` URL names, or `None` for the URL of another wrapper.
pub fn local_path(path: &[u8]) -> Option<&Path> {
    if let Some(plain) = path.strip_prefix(b"file://") {
        return Some(path_from_bytes(plain));
    }
    let is_in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let scheme_length = path.iter().take_while(is_in_scheme).count();
    let has_scheme = scheme_length > 1 && path[scheme_length..].starts_with(b"://");
    if has_scheme || path.starts_with(b"data:") {
        return None;
    }
    Some(path_from_bytes(path))
}

/// An open PHP stream resource, as a Rust reader and writer.
pub struct Stream(Value);

impl Stream {
    /// Opens a path or a URL with `fopen()`.
    pub fn open(path: &[u8], mode: &str) -> io::Result<Self> {
        match call_with_strings("fopen", &[path, mode.as_bytes()]) {
            Ok(stream) if stream.as_value_ref().is_resource() => Ok(Self(stream)),
            _ => Err(io::Error::other("it cannot be opened")),
        }
    }

    /// Opens a temporary stream, which is in memory while it is small, and then in a file that has no name.
    pub fn temporary() -> io::Result<Self> {
        Self::open(b"php://temp", "w+b")
    }

    /// Copies a file to a temporary stream. Returns `None` if the file is empty or cannot be read.
    pub fn copy_of(path: &[u8]) -> Option<Self> {
        ignoring_errors(|| {
            let mut file = Self::open(path, "rb").ok()?;
            let mut copy = Self::temporary().ok()?;
            let size = io::copy(&mut file, &mut copy).ok()?;
            (size > 0).then_some(copy)
        })
    }

    /// Calls a function with the stream as its first argument. A result of `false` is an error.
    fn call(&self, function: &str, more_arguments: impl IntoIterator<Item = Result<Value>>) -> io::Result<Value> {
        let failed = || io::Error::other(format!("{function}() failed"));
        let mut arguments = vec![self.0.clone()];
        for argument in more_arguments {
            arguments.push(argument.map_err(|_| failed())?);
        }
        match call_function(function, &arguments) {
            Ok(result) if result.as_value_ref().number() != Some(Number::Bool(false)) => Ok(result),
            _ => Err(failed()),
        }
    }

    /// Returns whether the stream's wrapper has a method. PHP's own wrappers are taken to have them all.
    pub fn wrapper_has(&self, method: &str) -> io::Result<bool> {
        // This warns of a wrapper without `stream_eof()`, which writing does not need.
        let metadata = silenced(|| self.call("stream_get_meta_data", []))?;
        let wrapper = match metadata.as_value_ref().field("wrapper_data") {
            Some(data) if data.is_object() => data.to_value(),
            _ => return Ok(true),
        };
        Ok(method_exists(&wrapper, method) || method_exists(&wrapper, "__call"))
    }

    /// Flushes and closes the stream.
    ///
    /// `fclose()` hides a failed flush, so the flush comes first. A script's wrapper need not be able to flush.
    pub fn close(self) -> io::Result<()> {
        if self.wrapper_has("stream_flush")? {
            self.call("fflush", [])?;
        }
        self.call("fclose", [])?;
        Ok(())
    }
}

fn method_exists(object: &Value, method: &str) -> bool {
    let Ok(method) = method.into_value() else { return false };
    is_true(call_function("method_exists", &[object.clone(), method]))
}

/// The most bytes that one read or write passes through PHP's heap.
const MAX_CHUNK: usize = 1 << 20;

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = out.len().clamp(1, MAX_CHUNK);
        let chunk = self.call("fread", [length.into_value()])?;
        let mut bytes = chunk.as_value_ref().bytes().unwrap_or_default();
        bytes.read(out)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(MAX_CHUNK)];
        let written = self.call("fwrite", [chunk.into_value()])?;
        Ok(written.as_value_ref().int().unwrap_or(0) as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        const SEEK_SET: i64 = 0;
        const SEEK_CUR: i64 = 1;
        const SEEK_END: i64 = 2;
        let (offset, whence) = match to {
            SeekFrom::Start(offset) => (offset as i64, SEEK_SET),
            SeekFrom::Current(offset) => (offset, SEEK_CUR),
            SeekFrom::End(offset) => (offset, SEEK_END),
        };
        let status = self.call("fseek", [offset.into_value(), whence.into_value()])?;
        if status.as_value_ref().int() != Some(0) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let position = self.call("ftell", [])?;
        Ok(position.as_value_ref().int().unwrap_or(0) as u64)
    }
}

/// Turns a file's error into an exception, unless PHP has already thrown one. `action` is a verb such as "load".
pub fn failure(action: &str, path: &[u8], error: io::Error) -> Failure {
    if has_pending_error() {
        return Failure::Pending;
    }
    let path = String::from_utf8_lossy(path);
    Failure::Exception(format!("Cannot {action} {path}: {error}"))
}
