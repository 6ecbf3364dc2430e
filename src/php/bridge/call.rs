//! What happens around every call from PHP: parsing the arguments, reporting a failure, and running due callbacks.

use super::engine::*;
use super::failure::LAST_ERROR;
use super::string::bytes_of;
use super::{Arg, Failure, FromArg, OnFailure, PhpType, Result, This, Value, ValueRef, callbacks};
use crate::types::{Input, Invalid};
use std::ffi::CStr;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The engine's `ZEND_CALL_FRAME_SLOT`: the size of a frame's header, in zvals.
const FRAME_SLOTS: usize = size_of::<zend_execute_data>().div_ceil(size_of::<zval>());
/// A flag of a call's frame.
const ZEND_CALL_HAS_EXTRA_NAMED_PARAMS: u32 = 1 << 27;

/// A last parameter that takes all remaining arguments, as `mixed ...$name` does. Its default must be `[]`.
#[derive(Default)]
pub struct Variadic(pub Vec<Value>);

impl FromArg<'_> for Variadic {
    const TYPE: PhpType = PhpType::MIXED.or(PhpType::VARIADIC);

    fn from_arg(arg: Arg) -> Result<Self> {
        // SAFETY: an argument belongs to the running call, and an internal function's arguments follow its frame.
        unsafe {
            let frame = (*ext_php_rs_executor_globals()).current_execute_data;
            let slots = frame.cast::<zval>().add(FRAME_SLOTS);
            let positions = arg.position()..(*frame).This.u2.num_args as usize;
            Ok(Self(positions.map(|position| ValueRef::new(slots.add(position)).to_value()).collect()))
        }
    }
}

/// A running call of a function or method, whose arguments are parsed one by one.
pub struct CallFrame<'a> {
    frame: *mut zend_execute_data,
    /// The number of arguments that the script passed.
    given: u32,
    /// The number of arguments that have been parsed.
    parsed: u32,
    arguments: PhantomData<&'a zval>,
}

impl<'a> CallFrame<'a> {
    /// Returns the object on which a method is called.
    #[inline]
    pub fn this<T: This<'a>>(&self) -> Result<T> {
        // SAFETY: a method's frame holds its object.
        let object = unsafe { ValueRef::new(&raw const (*self.frame).This) };
        T::from_object(object)
    }

    /// Returns whether the script passed an argument that is not yet parsed.
    #[inline]
    pub fn has_more(&self) -> bool {
        self.parsed < self.given
    }

    /// Parses the next argument.
    #[inline]
    pub fn parse<T: FromArg<'a>>(&mut self) -> Result<T> {
        assert!(self.has_more());
        let slot = self.frame.cast::<zval>().wrapping_add(FRAME_SLOTS + self.parsed as usize);
        self.parsed += 1;
        // SAFETY: the arguments follow the frame, and live as long as the call.
        let arg = unsafe { Arg::new(slot, self.parsed) };
        T::from_arg(arg).map_err(|failure| self.name_argument(failure, arg, T::TYPE))
    }

    /// Completes the failure of the argument that was parsed last with its name, and with its types if they mismatch.
    #[cold]
    fn name_argument(&self, failure: Failure, arg: Arg, expected: PhpType) -> Failure {
        let name = self.parameter_names().nth(self.parsed as usize - 1).unwrap_or_default();
        match failure {
            Failure::TypeMismatch => Invalid::wrong_type(name, &expected.to_string(), &arg.value().type_name()).into(),
            other => other.for_argument(name),
        }
    }

    /// Returns the engine's description of the running function.
    fn function(&self) -> &'static zend_internal_function {
        // SAFETY: the frame runs one of our functions, whose names and arginfo are never freed.
        unsafe { &(*(*self.frame).func).internal_function }
    }

    /// Returns the names of the running function's parameters.
    fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        let function = self.function();
        (0..function.num_args as usize).map(|index| {
            // SAFETY: there is an entry with a C string for each parameter.
            let name = unsafe { CStr::from_ptr((*function.arg_info.add(index)).name) };
            name.to_str().unwrap_or_default()
        })
    }

    /// Returns the position of the parameter with this name, counted from 1.
    fn argument_number(&self, name: &str) -> Option<u32> {
        let index = self.parameter_names().position(|known| known == name)?;
        Some(index as u32 + 1)
    }

    /// Returns the running function's name, as `Class::method` for a method.
    fn function_name(&self) -> String {
        let function = self.function();
        // SAFETY: a function has a name. Its scope is null or a class, which has a name too.
        unsafe {
            let name = String::from_utf8_lossy(bytes_of(function.function_name));
            let Some(class) = function.scope.as_ref() else { return name.into_owned() };
            let class_name = String::from_utf8_lossy(bytes_of(class.name));
            format!("{class_name}::{name}")
        }
    }

    /// Reports a failure to the script, and returns the value that the function should return.
    #[cold]
    fn report(&self, failure: Failure, mode: OnFailure) -> Value {
        failure.report(mode, &self.function_name(), |name| self.argument_number(name))
    }

    /// Checks the number of arguments, and then runs the function's body.
    #[inline]
    fn run(&mut self, body: fn(&mut CallFrame) -> Result<Value>) -> Result<Value> {
        let min_args = self.function().required_num_args;
        let mut max_args = self.function().num_args;
        if self.function().fn_flags & ZEND_ACC_VARIADIC != 0 {
            // SAFETY: the frame is that of this call.
            if unsafe { (*self.frame).This.u1.type_info } & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS != 0 {
                return Err(Failure::PlainError(format!("{}() does not take named arguments", self.function_name())));
            }
            max_args = u32::MAX;
        }
        if !(min_args..=max_args).contains(&self.given) {
            // SAFETY: this function only throws an exception.
            guard(|| unsafe { zend_wrong_parameters_count_error(min_args, max_args) })?;
            return Err(Failure::Pending);
        }
        body(self)
    }
}

/// Runs `work`, and turns a panic into an `Error` for the script.
#[inline]
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(panic) => Err(internal_error(&*panic)),
    }
}

/// Makes the `Error` that reports a panic, with the panic's message.
#[cold]
fn internal_error(panic: &(dyn std::any::Any + Send)) -> Failure {
    let message = match panic.downcast_ref::<String>() {
        Some(formatted) => formatted.as_str(),
        None => panic.downcast_ref::<&str>().copied().unwrap_or("unknown"),
    };
    Failure::PlainError(format!("Internal error in the opencl extension: {message}"))
}

/// Runs the body of a function or method, and stores its result in `out`. Every handler is a call of this.
///
/// # Safety
/// `frame` and `out` are what the engine passed to the handler.
#[inline]
pub unsafe fn invoke(
    frame: *mut zend_execute_data,
    out: *mut zval,
    mode: OnFailure,
    body: fn(&mut CallFrame) -> Result<Value>,
) {
    // SAFETY: the caller's promise.
    let given = unsafe { (*frame).This.u2.num_args };
    let mut call = CallFrame { frame, given, parsed: 0, arguments: PhantomData };
    let outcome = catch_panic(|| call.run(body));
    if mode == OnFailure::Warn {
        LAST_ERROR.set(0);
    }
    let result = match outcome {
        Ok(value) => value.into_raw(),
        Err(failure) => call.report(failure, mode).into_raw(),
    };
    // SAFETY: the slot is ours to fill, except for `u2`, which belongs to the engine.
    unsafe {
        (*out).value = result.value;
        (*out).u1 = result.u1;
    }
    if crate::cl::take_progress()
        && let Err(failure) = catch_panic(callbacks::run_due)
    {
        drop(call.report(failure, mode));
    }
    // SAFETY: nothing here is left to drop.
    unsafe { resume_bailout() }
}

/// Returns whether the script uses the running call's result, as php-src's `USED_RET()` does.
#[inline]
pub fn result_is_used() -> bool {
    // SAFETY: a call is running; a script's frame has an opline, which the engine saved for the call.
    unsafe {
        let current = (*ext_php_rs_executor_globals()).current_execute_data;
        let caller = (*current).prev_execute_data;
        if caller.is_null() {
            return true;
        }
        let function = (*caller).func;
        if function.is_null() || (*function).type_ == ZEND_INTERNAL_FUNCTION as u8 {
            return true;
        }
        let opline = (*caller).opline;
        let is_call = [ZEND_DO_FCALL, ZEND_DO_ICALL, ZEND_DO_FCALL_BY_NAME].contains(&(*opline).opcode);
        let is_unused = (*opline).result_type == 0;
        !(is_call && is_unused)
    }
}
