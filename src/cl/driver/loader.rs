//! Calls into the OpenCL loader, which is opened on first use.

use super::error::{Error, Result};
use super::host::refuse_after_fork;
use super::remote;
use super::stats::FAULTS;
use super::sys::*;
use std::ptr::null_mut;

/// Any of OpenCL's handles, such as a `cl_mem` or a `cl_event`.
pub type Raw = *mut std::ffi::c_void;

/// Returns the loader's function table, unless the process can no longer call a driver. `call` names the caller in
/// errors.
///
/// # Safety
/// The table's methods are declared safe but pass raw pointers to C: each call must meet OpenCL's contract.
#[inline]
pub unsafe fn table(call: &'static str) -> Result<&'static cl3::OpenClRuntime> {
    refuse_after_fork(call)?;
    if remote::is_in_use() {
        remote::refuse_after_loss(call)?;
    }
    cl3::load_library().as_ref().map_err(|_| {
        let advice = "the OpenCL loader (libOpenCL.so.1) was not found; install it (Debian and Ubuntu: \
            ocl-icd-libopencl1) and a driver for your device, or pocl-opencl-icd to run on the CPU";
        Error::failed(call, DLOPEN_RUNTIME_LOAD_FAILED, advice)
    })
}

/// Turns a call's status into a result. The status is `None` if the loader lacks the function.
#[inline]
pub fn status(call: &'static str, code: Option<i32>) -> Result<()> {
    match code {
        Some(CL_SUCCESS) => Ok(()),
        Some(code) => Err(failure(call, code)),
        None => Err(Error::failed(call, DLOPEN_FUNCTION_NOT_AVAILABLE, "the installed OpenCL loader is too old")),
    }
}

/// Creates the error for a failed call, and counts it in `FAULTS` if a lost device could be the cause.
#[cold]
fn failure(call: &'static str, code: i32) -> Error {
    // The codes from -1000 down belong to extensions and vendors.
    let may_be_fault = matches!(
        code,
        CL_DEVICE_NOT_AVAILABLE
            | CL_OUT_OF_RESOURCES
            | CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
            | CL_INVALID_CONTEXT
            | CL_INVALID_COMMAND_QUEUE
            | ..=-1000
    );
    if may_be_fault {
        FAULTS.add(1);
    }
    Error::failed(call, code, "")
}

/// Calls an entry point that returns a status.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::cl::driver::loader::table(stringify!($name))
            .and_then(|table| $crate::cl::driver::loader::status(stringify!($name), table.$name($($argument),*)))
    };
}

/// Calls an entry point that returns a pointer and ends with `errcode_ret`.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::cl::driver::loader::table(stringify!($name)).and_then(|table| {
            let mut code = 0;
            let raw = table.$name($($argument,)* &mut code);
            if code == CL_SUCCESS && raw.is_some_and(|raw| raw.is_null()) {
                code = CL_OUT_OF_RESOURCES;
            }
            $crate::cl::driver::loader::status(stringify!($name), raw.map(|_| code))?;
            Ok(raw.unwrap_or_default())
        })
    };
}

/// Calls a `clEnqueue*` entry point, taking the queue, wait list and event from an `EnqueueArgs`.
macro_rules! enqueue {
    ($args:expr, $name:ident($($argument:expr),* $(,)?)) => {
        call!($name($args.queue, $($argument,)* $args.wait_count, $args.wait_list, $args.event))
    };
}

/// Binds a `clGet*Info` entry point to its handles, and gives an `info::Getter`. The handles must outlive it.
macro_rules! info_getter {
    ($name:ident($($handle:expr),*)) => {
        &|id: u32, value: &mut [u8]| {
            let mut size = 0;
            let pointer = if value.is_empty() { std::ptr::null_mut() } else { value.as_mut_ptr().cast() };
            // SAFETY: the handles are live, and the driver writes at most `value.len()` bytes.
            unsafe { call!($name($($handle,)* id, value.len(), pointer, &mut size)) }?;
            Ok(size)
        }
    };
}

/// Lists handles in two calls of `get`: the first counts them, and the second fills the list. Some drivers leave the
/// count unwritten when they fail.
pub(in crate::cl) fn list_handles(get: impl Fn(u32, *mut Raw, *mut u32) -> Result<()>) -> Result<Vec<Raw>> {
    let mut count = 0;
    get(0, null_mut(), &mut count)?;
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 {
        get(count, handles.as_mut_ptr(), null_mut())?;
    }
    Ok(handles)
}
