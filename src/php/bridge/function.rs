//! Functions and methods: their declaration, their arginfo, and the frame around every call.

use super::engine::*;
use super::failure::LAST_ERROR;
use super::{Arg, Failure, FromArg, OnFailure, Result, Value, callbacks};
use crate::types::{Input, Invalid};
use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null, null_mut};

/// Declares PHP functions or methods. Each parameter's Rust type gives its PHP type, and a method names its object
/// in brackets. A default is `null`, `[]`, a literal, a constant, `(-1)`, or in braces one that needs `into()`.
macro_rules! callables {
    (
        $table:ident, $on_failure:ident;
        $(fn $name:ident $([$this:ident: $class:ty])? ($($param:ident: $ty:ty $(= $default:tt)?),* $(,)?)
            -> $returns:ty $body:block)*
    ) => {
        pub static $table: &[$crate::php::bridge::Callable] = &[$({
            use $crate::php::bridge::{Call, Callable, IntoValue, OnFailure, Result, Value};
            #[allow(unused_parens, non_snake_case)]
            fn run(_call: &mut Call) -> Result<Value> {
                $(let $this: $class = _call.this()?;)?
                $(let $param: $ty = if _call.has_more() { _call.parse()? } else { callables!(@value $($default)?) };)*
                // A closure, so that the body can return early.
                #[allow(clippy::redundant_closure_call)]
                let result: Result<$returns> = (|| $body)();
                result?.into_value()
            }
            unsafe extern "C" fn handler(frame: *mut ext_php_rs::ffi::zend_execute_data, out: *mut ext_php_rs::ffi::zval) {
                // SAFETY: the engine passes this call's frame and its return slot.
                unsafe { $crate::php::bridge::invoke(frame, out, OnFailure::$on_failure, run) }
            }
            Callable {
                name: stringify!($name),
                params: &[$($crate::php::bridge::Param {
                    name: stringify!($param),
                    ty: <$ty as $crate::php::bridge::FromArg>::TYPE,
                    default: concat!($(stringify!($default))?),
                }),*],
                returns: <$returns as IntoValue>::TYPE,
                on_failure: OnFailure::$on_failure,
                takes_this: !concat!($(stringify!($this))?).is_empty(),
                handler,
            }
        }),*];
    };
    (@value) => { unreachable!("the count was checked") };
    (@value null) => { Default::default() };
    (@value []) => { Default::default() };
    (@value {$converted:expr}) => { $converted.into() };
    (@value $other:tt) => { $other };
}

pub struct Callable {
    pub name: &'static str,
    pub params: &'static [Param],
    pub returns: PhpType,
    pub on_failure: OnFailure,
    pub takes_this: bool,
    pub handler: unsafe extern "C" fn(*mut zend_execute_data, *mut zval),
}

pub struct Param {
    pub name: &'static str,
    pub ty: PhpType,
    /// As the declaration writes it; empty for a required parameter.
    pub default: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub struct PhpType {
    pub(super) mask: u32,
    pub(super) class: &'static str,
}

impl PhpType {
    /// A resource. PHP cannot declare one, so this and any union with it have no type in arginfo.
    pub const UNDECLARED: Self = Self::of(1 << IS_RESOURCE);
    pub const REFERENCE: Self = Self::of(1 << _ZEND_SEND_MODE_SHIFT);
    pub const MIXED: Self = Self::of(MAY_BE_ANY);
    pub const VOID: Self = Self::of(1 << IS_VOID);
    pub const NULL: Self = Self::of(1 << IS_NULL);
    pub const BOOL: Self = Self::of(MAY_BE_BOOL);
    pub const INT: Self = Self::of(1 << IS_LONG);
    pub const FLOAT: Self = Self::of(1 << IS_DOUBLE);
    pub const STRING: Self = Self::of(1 << IS_STRING);
    pub const ARRAY: Self = Self::of(1 << IS_ARRAY);
    pub const CALLABLE: Self = Self::of(1 << IS_CALLABLE);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const NUMBER_OR_BOOL: Self = Self::NUMBER.or(Self::BOOL);

    const fn of(mask: u32) -> Self {
        Self { mask, class: "" }
    }

    pub const fn class(class: &'static str) -> Self {
        Self { mask: 0, class }
    }

    pub const fn or(self, other: Self) -> Self {
        Self { mask: self.mask | other.mask, class: if self.class.is_empty() { other.class } else { self.class } }
    }

    fn for_arginfo(self) -> zend_type {
        #[cfg(php83)]
        use _ZEND_TYPE_LITERAL_NAME_BIT as NAMED;
        #[cfg(not(php83))]
        use _ZEND_TYPE_NAME_BIT as NAMED;
        match self.class {
            _ if self.mask & Self::UNDECLARED.mask != 0 && self != Self::MIXED => {
                zend_type { ptr: null_mut(), type_mask: 0 }
            }
            "" => zend_type { ptr: null_mut(), type_mask: self.mask },
            class => zend_type { ptr: leak_text(class).cast_mut().cast(), type_mask: self.mask | NAMED },
        }
    }
}

impl fmt::Display for PhpType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = [
            (Self::UNDECLARED, "resource"),
            (Self::ARRAY, "array"),
            (Self::STRING, "string"),
            (Self::INT, "int"),
            (Self::FLOAT, "float"),
            (Self::BOOL, "bool"),
        ];
        let mut names: Vec<_> =
            named.iter().filter(|(ty, _)| self.mask & ty.mask != 0).map(|(_, name)| *name).collect();
        names.splice(..0, Some(self.class).filter(|class| !class.is_empty()));
        match (&names[..], self.mask & Self::NULL.mask != 0) {
            (["resource"], true) => f.write_str("resource or null"),
            ([only], true) => write!(f, "?{only}"),
            (_, nullable) => write!(f, "{}{}", names.join("|"), if nullable { "|null" } else { "" }),
        }
    }
}

/// The engine's table for these callables. It is made once and never freed.
pub(super) fn entries<'a>(callables: impl Iterator<Item = &'a Callable>, in_class: bool) -> *const zend_function_entry {
    let bare = |name: &str| leak_text(name.strip_prefix("r#").unwrap_or(name));
    let entry = |callable: &Callable| {
        let required = callable.params.iter().filter(|param| param.default.is_empty()).count();
        let returns = match callable.on_failure {
            _ if callable.name == "__construct" => PhpType::UNDECLARED,
            OnFailure::Warn => callable.returns.or(PhpType::of(1 << IS_FALSE)),
            OnFailure::Throw => callable.returns,
        };
        // The first entry describes the return value, and holds the required count where a name would be.
        let name = std::ptr::without_provenance(required);
        let mut info = vec![zend_internal_arg_info { name, type_: returns.for_arginfo(), default_value: null() }];
        info.extend(callable.params.iter().map(|param| zend_internal_arg_info {
            name: bare(param.name),
            type_: param.ty.for_arginfo(),
            default_value: match param.default.trim_matches(['(', ')', '{', '}', ' ']) {
                "" => null(),
                default => leak_text(default),
            },
        }));
        let is_static = if in_class && !callable.takes_this { ZEND_ACC_STATIC } else { 0 };
        let mut entry = zend_function_entry::end();
        (entry.fname, entry.handler) = (bare(callable.name), Some(callable.handler));
        (entry.arg_info, entry.num_args) = (info.leak().as_ptr(), callable.params.len() as u32);
        entry.flags = if in_class { ZEND_ACC_PUBLIC | is_static } else { 0 };
        entry
    };
    callables.map(entry).chain([zend_function_entry::end()]).collect::<Vec<_>>().leak().as_ptr()
}

/// A running call, and how far its arguments have been read.
pub struct Call<'a> {
    pub(super) frame: *mut zend_execute_data,
    given: u32,
    parsed: u32,
    arguments: PhantomData<&'a zval>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn has_more(&self) -> bool {
        self.parsed < self.given
    }

    #[inline]
    pub fn parse<T: FromArg<'a>>(&mut self) -> Result<T> {
        const FRAME_SLOTS: usize = size_of::<zend_execute_data>().div_ceil(size_of::<zval>());
        assert!(self.has_more());
        let slot = self.frame.cast::<zval>().wrapping_add(FRAME_SLOTS + self.parsed as usize);
        self.parsed += 1;
        // SAFETY: the arguments follow the frame, and live as long as the call.
        let arg = unsafe { Arg::new(slot, self.parsed) };
        T::from_arg(arg).map_err(|failure| self.blame(failure, arg, T::TYPE))
    }

    #[cold]
    fn blame(&self, failure: Failure, arg: Arg, expected: PhpType) -> Failure {
        let name = self.parameter_names().nth(self.parsed as usize - 1).unwrap_or_default();
        match failure {
            Failure::Mismatch => Invalid::wrong_type(name, &expected.to_string(), &arg.val().type_name()).into(),
            other => other.map_invalid(|invalid| invalid.of(name)),
        }
    }

    fn function(&self) -> &'static zend_internal_function {
        // SAFETY: the frame runs one of our functions, whose names and arginfo are never freed.
        unsafe { &(*(*self.frame).func).internal_function }
    }

    fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        let function = self.function();
        // SAFETY: there is an entry with a C string for each parameter.
        (0..function.num_args as usize)
            .map(|index| unsafe { CStr::from_ptr((*function.arg_info.add(index)).name) }.to_str().unwrap_or_default())
    }

    fn name(&self) -> String {
        let function = self.function();
        // SAFETY: a function has a name, and so has its class if there is one.
        let text = |name| String::from_utf8_lossy(unsafe { super::string::bytes_of(name) });
        // SAFETY: the scope is null or a class.
        let class = unsafe { function.scope.as_ref() }.map(|class| format!("{}::", text(class.name)));
        format!("{}{}", class.unwrap_or_default(), text(function.function_name))
    }

    #[inline]
    fn run(&mut self, body: fn(&mut Call) -> Result<Value>) -> Result<Value> {
        let (least, most) = (self.function().required_num_args, self.function().num_args);
        if !(least..=most).contains(&self.given) {
            // SAFETY: it only throws.
            guard(|| unsafe { zend_wrong_parameters_count_error(least, most) })?;
            return Err(Failure::Raised);
        }
        body(self)
    }
}

/// Turns a panic into an `Error` for the script.
#[inline]
pub(super) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Misuse(format!("Internal error in the opencl extension: {}", text.unwrap_or("unknown"))))
    })
}

/// The frame around every function and method.
///
/// # Safety
/// `frame` and `out` are what the engine passed to the handler.
#[inline]
pub unsafe fn invoke(
    frame: *mut zend_execute_data,
    out: *mut zval,
    mode: OnFailure,
    body: fn(&mut Call) -> Result<Value>,
) {
    // SAFETY: the caller's promise.
    let mut call = Call { frame, given: unsafe { (*frame).This.u2.num_args }, parsed: 0, arguments: PhantomData };
    let outcome = catching(|| call.run(body));
    if mode == OnFailure::Warn {
        LAST_ERROR.set(0);
    }
    let report = |failure: Failure| {
        failure
            .raise(mode, &call.name(), |name| Some(call.parameter_names().position(|known| known == name)? as u32 + 1))
    };
    let result = outcome.unwrap_or_else(report).into_raw();
    // SAFETY: the slot is ours to fill; its spare word belongs to the engine.
    unsafe { ((*out).value, (*out).u1) = (result.value, result.u1) };
    if crate::cl::take_progress()
        && let Err(failure) = catching(callbacks::run_due)
    {
        drop(report(failure));
    }
    // SAFETY: nothing here is left to drop.
    unsafe { resume_bailout() }
}

/// Whether the running call's result is used, as php-src's `USED_RET()` tells.
#[inline]
pub fn result_is_used() -> bool {
    // SAFETY: a call is running; a script's frame has an opline, which the engine saved for the call.
    unsafe {
        let caller = (*(*ext_php_rs_executor_globals()).current_execute_data).prev_execute_data;
        let in_script =
            !caller.is_null() && !(*caller).func.is_null() && (*(*caller).func).type_ != ZEND_INTERNAL_FUNCTION as u8;
        let calls = [ZEND_DO_FCALL, ZEND_DO_ICALL, ZEND_DO_FCALL_BY_NAME];
        !in_script || !calls.contains(&(*(*caller).opline).opcode) || (*(*caller).opline).result_type != 0
    }
}
