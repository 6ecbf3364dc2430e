//! How a failed call reaches the script: as a warning, or as an exception.

use super::engine::*;
use super::{ClassSlot, IntoValue, Value};
use crate::cl::{
    self,
    sys::{CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY},
};
use crate::types::Invalid;
use std::cell::Cell;
use std::ptr::null;

pub type Result<T> = std::result::Result<T, Failure>;

pub static EXCEPTION: ClassSlot = ClassSlot::new();
pub static BUILD_EXCEPTION: ClassSlot = ClassSlot::new();

#[derive(Debug)]
pub enum Failure {
    Core(cl::Error),
    /// An exception or a fatal error is already on its way.
    Raised,
    /// A driver's error that the script asked to have in `$errcode`.
    Silenced(i32),
    /// An argument is not of its declared type.
    Mismatch,
    /// A resource is closed, or is not of this kind.
    WrongResource(&'static str),
    /// The result would not fit in memory.
    TooLarge(String),
    /// A misuse that PHP reports with a plain `Error`.
    Misuse(String),
    /// Stored data or a file is not what it should be.
    Exception(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    /// Warn and return false.
    Warn,
    Throw,
}

thread_local! {
    pub(super) static LAST_ERROR: Cell<i32> = const { Cell::new(0) };
}

/// The status of the last `cl_*` call that a driver could have failed.
pub fn last_error() -> i32 {
    LAST_ERROR.get()
}

impl From<cl::Error> for Failure {
    fn from(error: cl::Error) -> Self {
        Self::Core(error)
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::Core(invalid.into())
    }
}

impl Failure {
    pub fn map_invalid(self, change: impl FnOnce(Invalid) -> Invalid) -> Self {
        match self {
            Self::Core(error) => Self::Core(error.map_invalid(change)),
            other => other,
        }
    }

    /// Adds advice to a result that is too large.
    pub fn advising(self, advice: &str) -> Self {
        match self {
            Self::TooLarge(message) => Self::TooLarge(format!("{message}; {advice}")),
            other => other,
        }
    }

    /// Reports the failure, and gives the function's return value. `position` finds a parameter by its name.
    #[cold]
    pub(super) fn raise(self, mode: OnFailure, function: &str, position: impl Fn(&str) -> Option<u32>) -> Value {
        // SAFETY: the engine's classes are set before any script runs.
        let (error, type_error, value_error) = unsafe { (zend_ce_error, zend_ce_type_error, zend_ce_value_error) };
        match self {
            Self::Raised => {}
            // A callback that ran within the call has thrown, which is why the call gave up.
            _ if has_raised() => {}
            Self::Silenced(code) => LAST_ERROR.set(code),
            Self::Mismatch => _ = throw(type_error, &format!("{function}(): an argument has the wrong type"), 0),
            Self::WrongResource(kind) => {
                throw(type_error, &format!("{function}(): supplied resource is not a valid {kind} resource"), 0);
            }
            Self::Misuse(message) => _ = throw(error, &message, 0),
            Self::Exception(message) => fail(mode, CL_INVALID_VALUE, &message, None),
            Self::TooLarge(message) => fail(mode, CL_OUT_OF_HOST_MEMORY, &message, None),
            Self::Core(cl::Error::Failed(failure)) => {
                fail(mode, failure.code, &failure.to_string(), failure.build_log.as_deref());
            }
            Self::Core(cl::Error::Invalid(invalid)) => {
                let Invalid { argument, wrong_type, message } = *invalid;
                let place = match position(argument) {
                    Some(number) => format!("Argument #{number} (${argument}) "),
                    None if argument.is_empty() => String::new(),
                    None => format!("the {argument} "),
                };
                let prefix = if function.is_empty() { String::new() } else { format!("{function}(): ") };
                throw(if wrong_type { type_error } else { value_error }, &format!("{prefix}{place}{message}"), 0);
            }
        }
        if mode == OnFailure::Warn { Value(super::value::scalar(IS_FALSE, 0)) } else { Value::NULL }
    }
}

fn throw(class: *mut zend_class_entry, message: &str, code: i32) -> Option<*mut zend_object> {
    let message = c_text(message);
    // SAFETY: a throwable class, and a C string that the engine copies.
    guard(|| unsafe { zend_throw_exception(class, message.as_ptr(), code.into()) }).ok()
}

fn fail(mode: OnFailure, code: i32, message: &str, build_log: Option<&str>) {
    if mode == OnFailure::Warn {
        LAST_ERROR.set(code);
        let message = c_text(message);
        // SAFETY: the format takes one C string.
        let _ = guard(|| unsafe { php_error_docref(null(), E_WARNING as i32, c"%s".as_ptr(), message.as_ptr()) });
        // The script's error handler may have made calls of its own.
        LAST_ERROR.set(code);
    } else if let Some(Ok(log)) = build_log.map(IntoValue::into_value) {
        let class = BUILD_EXCEPTION.entry();
        if let Some(exception) = throw(class, message, code) {
            // SAFETY: the engine holds the exception, and copies the value.
            let _ = guard(|| unsafe { zend_update_property(class, exception, c"log".as_ptr(), 3, log.as_val().raw()) });
        }
    } else {
        throw(EXCEPTION.entry(), message, code);
    }
}
