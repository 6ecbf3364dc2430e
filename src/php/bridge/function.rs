//! Declaring functions and methods, and building their arginfo.

use super::engine::*;
use super::{OnFailure, PhpType};
use std::ptr::null;

/// Declares a table of PHP functions or methods.
///
/// ```ignore
/// callables! {
///     METHODS, Throw;
///
///     fn toBytes[this: Rc<Buffer>](offset: usize = 0, length: Option<usize> = null) -> ZendString { ... }
/// }
/// ```
///
/// - The first line names the table, and says how its functions report a driver's error: see `OnFailure`.
/// - A method names its object in square brackets. Without them it is static.
/// - Each parameter's Rust type gives both its PHP type and its conversion: see `FromArg`. The return type does the
///   same through `IntoValue`, and the body returns a `Result` of it.
/// - A default is `null`, `[]`, a literal or a constant. A negative number goes in parentheses, as `(-1)`, and a
///   default that needs `into()` goes in braces, as `{"full"}`.
macro_rules! callables {
    (
        $table:ident, $on_failure:ident;
        $(fn $name:ident $([$this:ident: $class:ty])? ($($param:ident: $ty:ty $(= $default:tt)?),* $(,)?)
            -> $returns:ty $body:block)*
    ) => {
        pub static $table: &[$crate::php::bridge::FunctionDef] = &[$({
            use $crate::php::bridge::{CallFrame, FunctionDef, IntoValue, OnFailure, Result, Value};
            #[allow(unused_parens, non_snake_case)]
            fn run(_call: &mut CallFrame) -> Result<Value> {
                $(let $this: $class = _call.this()?;)?
                $(
                    let $param: $ty = if _call.has_more() { _call.parse()? } else { callables!(@value $($default)?) };
                )*
                // The body is a closure, so that it can return early.
                #[allow(clippy::redundant_closure_call)]
                let result: Result<$returns> = (|| $body)();
                result?.into_value()
            }
            unsafe extern "C" fn handler(
                frame: *mut ext_php_rs::ffi::zend_execute_data,
                out: *mut ext_php_rs::ffi::zval,
            ) {
                // SAFETY: the engine passes this call's frame and its return slot.
                unsafe { $crate::php::bridge::invoke(frame, out, OnFailure::$on_failure, run) }
            }
            FunctionDef {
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
    // These rules give the value of an argument that was left out.
    (@value) => { unreachable!("the count was checked") };
    (@value null) => { Default::default() };
    (@value []) => { Default::default() };
    (@value {$converted:expr}) => { $converted.into() };
    (@value $other:tt) => { $other };
}

/// A function or method as `callables!` declares it, from which the engine's `zend_function_entry` is built.
pub struct FunctionDef {
    pub name: &'static str,
    pub params: &'static [Param],
    pub returns: PhpType,
    pub on_failure: OnFailure,
    /// Whether it is a method that is not static.
    pub takes_this: bool,
    pub handler: unsafe extern "C" fn(*mut zend_execute_data, *mut zval),
}

/// A parameter of a function or method.
pub struct Param {
    pub name: &'static str,
    pub ty: PhpType,
    /// The default as the declaration writes it. It is empty for a required parameter.
    pub default: &'static str,
}

/// Builds the engine's table of functions, or of methods if `in_class`. The table is built once and never freed.
pub(super) fn entries<'a>(
    functions: impl Iterator<Item = &'a FunctionDef>,
    in_class: bool,
) -> *const zend_function_entry {
    let mut table = Vec::new();
    for function in functions {
        table.push(function.entry(in_class));
    }
    table.push(zend_function_entry::end());
    table.leak().as_ptr()
}

impl FunctionDef {
    /// Builds this function's entry in the engine's table.
    fn entry(&self, in_class: bool) -> zend_function_entry {
        let mut entry = zend_function_entry::end();
        // Only the original functions are in the global namespace.
        let is_global = in_class || self.name.starts_with("cl_");
        entry.fname = if is_global { php_name(self.name) } else { leak_c_string(&format!("OpenCL\\{}", self.name)) };
        entry.handler = Some(self.handler);
        entry.arg_info = self.arginfo().leak().as_ptr();
        entry.num_args = self.params.len() as u32;
        entry.flags = 0;
        if in_class {
            entry.flags |= ZEND_ACC_PUBLIC;
            if !self.takes_this {
                entry.flags |= ZEND_ACC_STATIC;
            }
        }
        entry
    }

    /// Returns the arginfo: one entry for the return value, and then one for each parameter.
    fn arginfo(&self) -> Vec<zend_internal_arg_info> {
        let required = self.params.iter().filter(|param| param.default.is_empty()).count();
        let return_info = zend_internal_arg_info {
            // The engine expects the number of required parameters in the place of the name.
            name: std::ptr::without_provenance(required),
            type_: self.return_type().for_arginfo(),
            default_value: null(),
        };
        let mut arginfo = vec![return_info];
        arginfo.extend(self.params.iter().map(Param::arginfo));
        arginfo
    }

    /// Returns the declared return type, which includes `false` for a function that warns.
    fn return_type(&self) -> PhpType {
        if self.name == "__construct" {
            return PhpType::UNDECLARED;
        }
        match self.on_failure {
            OnFailure::Warn => self.returns.or(PhpType::FALSE),
            OnFailure::Throw => self.returns,
        }
    }
}

impl Param {
    fn arginfo(&self) -> zend_internal_arg_info {
        // The brackets around a default belong to the syntax of `callables!`.
        let default = self.default.trim_matches(['(', ')', '{', '}', ' ']);
        let is_variadic = self.ty.mask & PhpType::VARIADIC.mask != 0;
        let default_value = if default.is_empty() || is_variadic { null() } else { leak_c_string(default) };
        zend_internal_arg_info { name: php_name(self.name), type_: self.ty.for_arginfo(), default_value }
    }
}

/// Returns a Rust identifier as a name for PHP, without the `r#` that a Rust keyword needs.
fn php_name(identifier: &str) -> *const std::ffi::c_char {
    leak_c_string(identifier.strip_prefix("r#").unwrap_or(identifier))
}
