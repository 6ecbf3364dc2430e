//! The ways in which a call can fail, and how each reaches the script: as a warning or as an exception.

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

/// The class `OpenCL\Exception`.
pub static EXCEPTION: ClassSlot = ClassSlot::new();
/// The class `OpenCL\BuildException`.
pub static BUILD_EXCEPTION: ClassSlot = ClassSlot::new();

/// The reason why a call from PHP failed.
#[derive(Debug)]
pub enum Failure {
    /// The core refused an argument, or a driver reported an error.
    Core(cl::Error),
    /// An exception or a fatal error is already pending, so nothing more is reported.
    Pending,
    /// A driver reported this status, and the script has received it in `$errcode` in place of a warning.
    Silenced(i32),
    /// An argument is not of its declared type.
    TypeMismatch,
    /// A resource is closed, or is not of the type with this name.
    WrongResource(&'static str),
    /// The result would not fit in memory.
    TooLarge(String),
    /// The script misused the API in a way that PHP reports with a plain `Error`.
    PlainError(String),
    /// Stored data or a file is not what it should be.
    Exception(String),
}

/// How a function reports a driver's error. An invalid argument always throws.
#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    /// Raise a warning and return false, as most `cl_*` functions do.
    Warn,
    /// Throw an `OpenCL\Exception`, as methods do.
    Throw,
}

thread_local! {
    /// The status that `cl_last_error()` returns.
    pub(super) static LAST_ERROR: Cell<i32> = const { Cell::new(0) };
}

/// Returns the status of the last `cl_*` call that a driver could have failed.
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
    /// Applies `change` if the failure is an invalid argument, and leaves any other failure as it is.
    pub fn map_invalid(self, change: impl FnOnce(Invalid) -> Invalid) -> Self {
        match self {
            Self::Core(error) => Self::Core(error.map_invalid(change)),
            other => other,
        }
    }

    /// Names the parameter at fault, if the failure is an invalid argument.
    pub fn for_argument(self, name: &'static str) -> Self {
        self.map_invalid(|invalid| invalid.of(name))
    }

    /// Says where in the argument the fault lies, such as at `[3]`, if the failure is an invalid argument.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        self.map_invalid(|invalid| invalid.within(place))
    }

    /// Appends advice to the message, if the failure is a result that is too large.
    pub fn with_advice(self, advice: &str) -> Self {
        match self {
            Self::TooLarge(message) => Self::TooLarge(format!("{message}; {advice}")),
            other => other,
        }
    }

    /// Reports the failure to the script, and returns the value that the failed function should return.
    ///
    /// `argument_number` finds a parameter's number, counted from 1, by its name.
    #[cold]
    pub(super) fn report(
        self,
        mode: OnFailure,
        function: &str,
        argument_number: impl Fn(&str) -> Option<u32>,
    ) -> Value {
        // SAFETY: the engine's classes are set before any script runs.
        let (error, type_error) = unsafe { (zend_ce_error, zend_ce_type_error) };
        match self {
            Self::Pending => {}
            // A callback that ran within the call has thrown, which is why the call gave up.
            _ if has_pending_error() => {}
            Self::Silenced(code) => LAST_ERROR.set(code),
            Self::TypeMismatch => {
                throw(type_error, &format!("{function}(): an argument has the wrong type"), 0);
            }
            Self::WrongResource(kind) => {
                throw(type_error, &format!("{function}(): supplied resource is not a valid {kind} resource"), 0);
            }
            Self::PlainError(message) => {
                throw(error, &message, 0);
            }
            Self::Exception(message) => warn_or_throw(mode, CL_INVALID_VALUE, &message, None),
            Self::TooLarge(message) => warn_or_throw(mode, CL_OUT_OF_HOST_MEMORY, &message, None),
            Self::Core(cl::Error::Failed(failure)) => {
                warn_or_throw(mode, failure.code, &failure.to_string(), failure.build_log.as_deref());
            }
            Self::Core(cl::Error::Invalid(invalid)) => {
                let number = argument_number(invalid.argument);
                throw_argument_error(&invalid, function, number);
            }
        }
        match mode {
            OnFailure::Warn => Value(super::value::scalar_zval(IS_FALSE, 0)),
            OnFailure::Throw => Value::NULL,
        }
    }

    /// Throws the failure from an object handler, where there is no function or parameter to name.
    pub(super) fn throw(self) {
        self.report(OnFailure::Throw, "", |_| None);
    }
}

/// Throws a `TypeError` or a `ValueError`, worded as `zend_argument_error()` words them.
fn throw_argument_error(invalid: &Invalid, function: &str, number: Option<u32>) {
    let Invalid { argument, wrong_type, message } = invalid;
    let prefix = if function.is_empty() { String::new() } else { format!("{function}(): ") };
    let subject = match number {
        Some(number) => format!("Argument #{number} (${argument}) "),
        None if argument.is_empty() => String::new(),
        None => format!("the {argument} "),
    };
    // SAFETY: the engine's classes are set before any script runs.
    let class = unsafe { if *wrong_type { zend_ce_type_error } else { zend_ce_value_error } };
    throw(class, &format!("{prefix}{subject}{message}"), 0);
}

/// Throws an exception of `class` and returns it, or returns `None` if making it caused a fatal error.
fn throw(class: *mut zend_class_entry, message: &str, code: i32) -> Option<*mut zend_object> {
    let message = c_string(message);
    // SAFETY: the class is throwable, and the engine copies the C string.
    guard(|| unsafe { zend_throw_exception(class, message.as_ptr(), code.into()) }).ok()
}

/// Reports an error that has an OpenCL status, in the way that `mode` asks for.
fn warn_or_throw(mode: OnFailure, code: i32, message: &str, build_log: Option<&str>) {
    if mode == OnFailure::Warn {
        warn(code, message);
    } else if let Some(Ok(log)) = build_log.map(IntoValue::into_value) {
        throw_build_exception(code, message, &log);
    } else {
        throw(EXCEPTION.entry(), message, code);
    }
}

/// Raises a warning, and records its status for `cl_last_error()`.
fn warn(code: i32, message: &str) {
    LAST_ERROR.set(code);
    let message = c_string(message);
    // SAFETY: the format takes one C string.
    let _ = guard(|| unsafe { php_error_docref(null(), E_WARNING as i32, c"%s".as_ptr(), message.as_ptr()) });
    // The script's error handler may have made calls of its own.
    LAST_ERROR.set(code);
}

/// Throws an `OpenCL\BuildException` with the compiler's output in its `$log`.
fn throw_build_exception(code: i32, message: &str, log: &Value) {
    let class = BUILD_EXCEPTION.entry();
    let Some(exception) = throw(class, message, code) else { return };
    let name = c"log";
    let log = log.as_value_ref().raw();
    // SAFETY: the engine holds the exception, and copies the value.
    let _ = guard(|| unsafe { zend_update_property(class, exception, name.as_ptr(), name.count_bytes(), log) });
}
