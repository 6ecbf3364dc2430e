//! Files behind PHP's stream wrappers, through PHP's own functions.

use super::engine::*;
use super::failure::EXCEPTION;
use super::{Failure, IntoValue, Result, Value};
use crate::types::{Input, Number};
use std::io::{self, Read, Write};
use std::ptr::null_mut;

/// Calls a PHP function, whose warnings become an `OpenCL\Exception` with PHP's own words.
fn call(function: &str, arguments: &[Value]) -> Result<Value> {
    let function = function.into_value()?;
    // SAFETY: the globals exist throughout a request. This is what zend_replace_error_handling() does.
    unsafe {
        let globals = ext_php_rs_executor_globals();
        let before = ((*globals).error_handling, (*globals).exception_class);
        ((*globals).error_handling, (*globals).exception_class) = (EH_THROW as _, EXCEPTION.entry());
        let result = function.call(arguments);
        ((*globals).error_handling, (*globals).exception_class) = before;
        result
    }
}

/// Whether the function returned true. Its exception is dropped, and one from before is kept.
pub fn attempt(function: &str, paths: &[&[u8]]) -> bool {
    // SAFETY: the globals exist throughout a request, and the earlier exception is put back.
    let earlier = unsafe { std::ptr::replace(&raw mut (*ext_php_rs_executor_globals()).exception, null_mut()) };
    let arguments: Result<Vec<_>> = paths.iter().map(|path| path.into_value()).collect();
    let result = arguments.and_then(|arguments| call(function, &arguments));
    // SAFETY: as above.
    let _ = guard(|| unsafe {
        zend_clear_exception();
        (*ext_php_rs_executor_globals()).exception = earlier;
    });
    result.is_ok_and(|value| value.as_val().number() == Some(Number::Bool(true)))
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

    fn call(&self, function: &str, argument: Option<Result<Value>>) -> io::Result<Value> {
        let arguments: Result<Vec<_>> = [Ok(self.0.clone())].into_iter().chain(argument).collect();
        let result = arguments.and_then(|arguments| function.into_value()?.call(&arguments));
        let succeeded = |value: &Value| value.as_val().number() != Some(Number::Bool(false));
        result.ok().filter(succeeded).ok_or_else(|| io::Error::other(format!("{function}() failed")))
    }

    pub fn close(self) -> io::Result<()> {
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

/// A file's error as an exception, unless PHP has thrown its own.
pub fn failure(action: &str, path: &[u8], error: io::Error) -> Failure {
    match has_raised() {
        true => Failure::Raised,
        false => Failure::Exception(format!("Cannot {action} {}: {error}", String::from_utf8_lossy(path))),
    }
}
