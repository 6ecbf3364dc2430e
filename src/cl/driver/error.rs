//! The core's error type.

use super::sys::*;
use crate::types::Invalid;
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. Both variants are boxed, which keeps a `Result` small.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller passed an argument that no device could accept.
    #[error(transparent)]
    Invalid(Box<Invalid>),
    /// The driver refused the call, or would have had to.
    #[error(transparent)]
    Failed(Box<Failure>),
}

/// A failed OpenCL call.
#[derive(Debug, thiserror::Error)]
pub struct Failure {
    /// The name of the C function, such as `clCreateBuffer`.
    pub call: &'static str,
    /// The `CL_*` error code.
    pub code: i32,
    /// An explanation for the user, which may be empty.
    pub detail: String,
    /// The compiler's log. The message shows it instead of `detail`.
    pub build_log: Option<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}() failed [{}]", self.call, error_name(self.code))?;
        let detail = self.build_log.as_deref().unwrap_or(&self.detail).trim_end();
        if detail.is_empty() { Ok(()) } else { write!(f, ": {detail}") }
    }
}

impl Error {
    /// Creates the error for a call that failed, or that we refuse in the driver's place.
    #[cold]
    pub fn failed(call: &'static str, code: i32, detail: impl Into<String>) -> Self {
        Self::Failed(Box::new(Failure { call, code, detail: detail.into(), build_log: None }))
    }

    /// Creates the error for an invalid value of the PHP parameter `argument`.
    #[cold]
    pub fn value(argument: &'static str, message: impl Into<String>) -> Self {
        Invalid::value(argument, message).into()
    }

    /// Applies `change` to a driver's failure, and leaves an invalid argument as it is.
    pub fn map_failure(mut self, change: impl FnOnce(&mut Failure)) -> Self {
        if let Self::Failed(failure) = &mut self {
            change(failure);
        }
        self
    }

    /// Applies `change` to an invalid argument, and leaves a driver's failure as it is.
    pub fn map_invalid(self, change: impl FnOnce(Invalid) -> Invalid) -> Self {
        match self {
            Self::Invalid(invalid) => change(*invalid).into(),
            failed => failed,
        }
    }

    /// Returns whether freeing other memory could let the call succeed.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self.code(), CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY)
    }

    /// Returns the `CL_*` error code.
    pub fn code(&self) -> i32 {
        match self {
            Self::Invalid(_) => CL_INVALID_VALUE,
            Self::Failed(failure) => failure.code,
        }
    }
}

impl From<Invalid> for Error {
    #[cold]
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(Box::new(invalid))
    }
}

/// Returns the name of an error code's constant without `CL_`, or `UNKNOWN`.
pub fn error_name(code: i32) -> &'static str {
    match code {
        DLOPEN_RUNTIME_LOAD_FAILED => "LOADER_NOT_FOUND",
        DLOPEN_FUNCTION_NOT_AVAILABLE => "FUNCTION_NOT_AVAILABLE",
        _ => error_text(code).strip_prefix("CL_").unwrap_or("UNKNOWN"),
    }
}
