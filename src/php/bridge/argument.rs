//! Parsing arguments, with the same coercions as PHP's own functions.

use super::engine::*;
use super::value::{RawZval, Z_TYPE_MASK, type_info};
use super::{Array, Failure, IntoValue, PhpType, Result, Value, ValueRef, ZendString};
use crate::types::{Input, Invalid, Number};
use std::marker::PhantomData;
use std::ptr::null_mut;

/// One argument of a running call.
#[derive(Clone, Copy)]
pub struct Arg<'a> {
    /// The argument's zval in the call frame.
    slot: *mut zval,
    /// The argument's position, counted from 1.
    number: u32,
    call: PhantomData<ValueRef<'a>>,
}

impl<'a> Arg<'a> {
    /// Wraps a slot of the call frame.
    ///
    /// # Safety
    /// `slot` is argument `number` of a call that lasts for `'a`.
    #[inline]
    pub(super) unsafe fn new(slot: *mut zval, number: u32) -> Self {
        Self { slot, number, call: PhantomData }
    }

    /// Returns the number of arguments before this one.
    pub(super) fn position(self) -> usize {
        self.number as usize - 1
    }

    #[inline]
    pub fn value(self) -> ValueRef<'a> {
        // SAFETY: the frame keeps the argument.
        unsafe { ValueRef::new(self.slot) }
    }

    /// Coerces the argument with one of the engine's `zend_parse_arg_*_slow()` functions.
    ///
    /// The engine coerces in weak mode only, and may run an error handler or `__toString()` to do so.
    #[cold]
    fn coerce<T>(self, mut out: T, parse: unsafe extern "C" fn(*mut zval, *mut T, u32) -> bool) -> Result<T> {
        // SAFETY: the engine may convert its own slot in place.
        let parsed = guard_script(|| unsafe { parse(self.slot, &mut out, self.number) })?;
        if parsed { Ok(out) } else { Err(Failure::TypeMismatch) }
    }

    /// Leaves the argument as a string in its slot, or fails.
    #[inline]
    pub fn coerce_to_string(self) -> Result<()> {
        if self.value().bytes().is_none() {
            self.coerce(null_mut(), zend_parse_arg_str_slow)?;
        }
        Ok(())
    }

    /// Coerces the argument for a union type with both `string` and `int`.
    ///
    /// Returns the int, or `None` if the argument is now a string.
    pub fn coerce_to_string_or_int(self) -> Result<Option<i64>> {
        let value = self.value();
        if value.bytes().is_some() || value.int().is_some() {
            return Ok(value.int());
        }
        let mut string = null_mut();
        let mut int = 0;
        // SAFETY: the engine may convert its own slot in place.
        let parse = || unsafe { zend_parse_arg_str_or_long_slow(self.slot, &mut string, &mut int, self.number) };
        if !guard_script(parse)? {
            return Err(Failure::TypeMismatch);
        }
        Ok(string.is_null().then_some(int))
    }
}

/// A Rust type that a parameter can have.
///
/// A type that looks inside an array must keep nothing borrowed from it, since parsing a later argument may run a
/// script: see `ValueRef`.
pub trait FromArg<'a>: Sized {
    /// The parameter's type, as arginfo declares it.
    const TYPE: PhpType;

    /// Converts the argument, or fails with `Failure::TypeMismatch` if it has the wrong type.
    fn from_arg(arg: Arg<'a>) -> Result<Self>;

    /// Converts the argument of a nullable parameter. A type overrides this where PHP words the error differently then.
    #[inline]
    fn from_nullable_arg(arg: Arg<'a>) -> Result<Self> {
        Self::from_arg(arg)
    }
}

/// Implements `FromArg` from rows of the form `Rust type: PHP type, |arg| conversion;`.
macro_rules! from_args {
    ($($rust:ty: $php:ident, |$arg:ident| $convert:expr;)*) => {$(
        impl<'a> FromArg<'a> for $rust {
            const TYPE: PhpType = PhpType::$php;

            #[inline]
            fn from_arg($arg: Arg<'a>) -> Result<Self> {
                $convert
            }
        }
    )*};
}

/// A parameter of the type `int|float`.
#[derive(Clone, Copy)]
pub struct IntOrFloat(pub Number);

/// This lets a declaration give an int as the default.
impl From<i64> for IntOrFloat {
    fn from(int: i64) -> Self {
        Self(Number::Int(int))
    }
}

from_args! {
    ValueRef<'a>: MIXED, |arg| Ok(arg.value());
    Array<'a>: ARRAY, |arg| arg.value().array().ok_or(Failure::TypeMismatch);
    i64: INT, |arg| match arg.value().int() {
        Some(int) => Ok(int),
        None => arg.coerce(0, zend_parse_arg_long_slow),
    };
    // A `u64` is a set of flags, so a negative int keeps its bits.
    u64: INT, |arg| Ok(i64::from_arg(arg)? as u64);
    usize: INT, |arg| Ok(unsigned(i64::from_arg(arg)?)?);
    bool: BOOL, |arg| match arg.value().number() {
        Some(Number::Bool(truth)) => Ok(truth),
        _ => arg.coerce(false, zend_parse_arg_bool_slow),
    };
    f64: FLOAT, |arg| match arg.value().number() {
        Some(Number::Float(float)) => Ok(float),
        _ => arg.coerce(0.0, zend_parse_arg_double_slow),
    };
    IntOrFloat: NUMBER, |arg| {
        if !matches!(arg.value().number(), Some(Number::Int(_) | Number::Float(_))) {
            arg.coerce(null_mut(), zend_parse_arg_number_slow)?;
        }
        arg.value().number().map(IntOrFloat).ok_or(Failure::TypeMismatch)
    };
    Number: NUMBER_OR_BOOL, |arg| match arg.value().number() {
        Some(number) => Ok(number),
        None => Ok(IntOrFloat::from_arg(arg)?.0),
    };
    &'a [u8]: STRING, |arg| {
        arg.coerce_to_string()?;
        arg.value().bytes().ok_or(Failure::TypeMismatch)
    };
    ZendString: STRING, |arg| {
        arg.coerce_to_string()?;
        ZendString::of(arg.value()).ok_or(Failure::TypeMismatch)
    };
    OutParam<'a>: REFERENCE, |arg| Ok(OutParam(Some(arg)));
}

/// Converts an int to a size, and refuses a negative one.
#[inline]
pub fn unsigned(int: i64) -> std::result::Result<usize, Invalid> {
    usize::try_from(int).map_err(|_| Invalid::value("", format!("must be greater than or equal to 0, {int} given")))
}

impl<'a, T: FromArg<'a>> FromArg<'a> for Option<T> {
    const TYPE: PhpType = T::TYPE.or(PhpType::NULL);

    #[inline]
    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if arg.value().is_null() { Ok(None) } else { T::from_nullable_arg(arg).map(Some) }
    }
}

/// These read the elements of arrays, which PHP never coerces. Each fails with a `TypeError` for any other type.
impl<'a> ValueRef<'a> {
    pub fn expect_int(self) -> Result<i64> {
        self.int().ok_or_else(|| self.type_error("int"))
    }

    #[inline]
    pub fn expect_size(self) -> Result<usize> {
        Ok(unsigned(self.expect_int()?)?)
    }

    pub fn expect_bytes(self) -> Result<&'a [u8]> {
        self.bytes().ok_or_else(|| self.type_error("string"))
    }

    pub fn expect_array(self) -> Result<Array<'a>> {
        self.array().ok_or_else(|| self.type_error("array"))
    }

    /// Returns the `TypeError` for this value where one of the type `expected` is needed.
    pub fn type_error(self, expected: &str) -> Failure {
        Invalid::wrong_type("", expected, &self.type_name()).into()
    }
}

/// An optional parameter by reference, through which a function returns a further result, such as `$errcode`.
#[derive(Clone, Copy, Default)]
pub struct OutParam<'a>(Option<Arg<'a>>);

impl OutParam<'_> {
    /// Returns whether the script passed a variable.
    #[inline]
    pub fn is_wanted(self) -> bool {
        self.0.is_some()
    }

    /// Assigns to the script's variable, if it passed one, as `ZEND_TRY_ASSIGN_REF_*()` do.
    ///
    /// The old value's destructor may run.
    pub fn set(self, value: impl IntoValue) -> Result<()> {
        let Some(arg) = self.0 else { return Ok(()) };
        let value = value.into_value()?;
        // SAFETY: the slot is live, and is checked to be a reference before it is used as one.
        unsafe {
            if type_info(&*arg.slot) & Z_TYPE_MASK != IS_REFERENCE {
                return Ok(());
            }
            let reference = (*arg.slot).value.ref_;
            let is_typed = !(*reference).sources.ptr.is_null();
            if is_typed {
                // The reference is to a typed property. The engine takes the value over, and frees it if the type
                // refuses it.
                let mut value = value.into_raw();
                guard_script(|| zend_try_assign_typed_ref_zval(reference, &mut *value))?;
                return Ok(());
            }
            let target = (&raw mut (*reference).val).cast::<RawZval>();
            let old_value = Value(target.replace(value.into_raw()));
            drop(old_value);
        }
        check_pending_error()
    }
}
