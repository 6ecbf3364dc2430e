//! Arguments, coerced as PHP's own functions coerce them.

use super::engine::*;
use super::value::{Bare, type_info};
use super::{Array, Failure, IntoValue, PhpType, Result, Str, Val, Value};
use crate::types::{Input, Invalid, Number};
use std::marker::PhantomData;
use std::ptr::null_mut;

#[derive(Clone, Copy)]
pub struct Arg<'a> {
    slot: *mut zval,
    number: u32,
    call: PhantomData<Val<'a>>,
}

impl<'a> Arg<'a> {
    /// # Safety
    /// `slot` is argument `number` of a call that lasts for `'a`.
    #[inline]
    pub(super) unsafe fn new(slot: *mut zval, number: u32) -> Self {
        Self { slot, number, call: PhantomData }
    }

    #[inline]
    pub fn val(self) -> Val<'a> {
        // SAFETY: the frame keeps the argument.
        unsafe { Val::new(self.slot) }
    }

    /// Lets the engine coerce, which it does in weak mode only, and which may run an error handler or `__toString()`.
    #[cold]
    fn coerce<T>(self, mut out: T, parse: unsafe extern "C" fn(*mut zval, *mut T, u32) -> bool) -> Result<T> {
        // SAFETY: the engine may convert its own slot in place.
        let parsed = guard_script(|| unsafe { parse(self.slot, &mut out, self.number) })?;
        if parsed { Ok(out) } else { Err(Failure::Mismatch) }
    }

    /// For a union with both `string` and `int`: leaves the argument as one of them, or gives the int.
    pub fn coerce_to_string_or_int(self) -> Result<Option<i64>> {
        if self.val().bytes().is_some() || self.val().int().is_some() {
            return Ok(self.val().int());
        }
        let (mut text, mut int) = (null_mut(), 0);
        // SAFETY: as in `coerce`.
        match guard_script(|| unsafe { zend_parse_arg_str_or_long_slow(self.slot, &mut text, &mut int, self.number) })?
        {
            true => Ok(text.is_null().then_some(int)),
            false => Err(Failure::Mismatch),
        }
    }
}

/// What a parameter can be. One that looks inside an array keeps nothing borrowed from it: see `Val`.
pub trait FromArg<'a>: Sized {
    const TYPE: PhpType;
    fn from_arg(arg: Arg<'a>) -> Result<Self>;

    /// For a parameter that may also be null, where PHP words the error differently.
    #[inline]
    fn from_nullable_arg(arg: Arg<'a>) -> Result<Self> {
        Self::from_arg(arg)
    }
}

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

/// An int or a float.
#[derive(Clone, Copy)]
pub struct Real(pub Number);

/// For a default in a declaration.
impl From<i64> for Real {
    fn from(int: i64) -> Self {
        Self(Number::Int(int))
    }
}

from_args! {
    Val<'a>: MIXED, |arg| Ok(arg.val());
    Array<'a>: ARRAY, |arg| arg.val().array().ok_or(Failure::Mismatch);
    i64: INT, |arg| arg.val().int().map_or_else(|| arg.coerce(0, zend_parse_arg_long_slow), Ok);
    // A set of flags.
    u64: INT, |arg| i64::from_arg(arg).map(|bits| bits as u64);
    usize: INT, |arg| Ok(unsigned(i64::from_arg(arg)?)?);
    bool: BOOL, |arg| match arg.val().number() {
        Some(Number::Bool(truth)) => Ok(truth),
        _ => arg.coerce(false, zend_parse_arg_bool_slow),
    };
    f64: FLOAT, |arg| match arg.val().number() {
        Some(Number::Float(float)) => Ok(float),
        _ => arg.coerce(0.0, zend_parse_arg_double_slow),
    };
    Real: NUMBER, |arg| {
        if !matches!(arg.val().number(), Some(Number::Int(_) | Number::Float(_))) {
            arg.coerce(null_mut(), zend_parse_arg_number_slow)?;
        }
        arg.val().number().map(Real).ok_or(Failure::Mismatch)
    };
    Number: NUMBER_OR_BOOL, |arg| arg.val().number().map_or_else(|| Real::from_arg(arg).map(|real| real.0), Ok);
    &'a [u8]: STRING, |arg| {
        if arg.val().bytes().is_none() {
            arg.coerce(null_mut(), zend_parse_arg_str_slow)?;
        }
        arg.val().bytes().ok_or(Failure::Mismatch)
    };
    Str: STRING, |arg| <&[u8]>::from_arg(arg).and_then(|_| Str::of(arg.val()).ok_or(Failure::Mismatch));
    Out<'a>: REFERENCE, |arg| Ok(Out(Some(arg)));
}

#[inline]
pub fn unsigned(int: i64) -> std::result::Result<usize, Invalid> {
    usize::try_from(int).map_err(|_| Invalid::value("", format!("must be greater than or equal to 0, {int} given")))
}

impl<'a, T: FromArg<'a>> FromArg<'a> for Option<T> {
    const TYPE: PhpType = T::TYPE.or(PhpType::NULL);

    #[inline]
    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if arg.val().is_null() { Ok(None) } else { T::from_nullable_arg(arg).map(Some) }
    }
}

/// Elements of arrays, which PHP never coerces.
impl<'a> Val<'a> {
    pub fn expect_int(self) -> Result<i64> {
        self.int().ok_or_else(|| self.not_a("int"))
    }

    #[inline]
    pub fn expect_size(self) -> Result<usize> {
        Ok(unsigned(self.expect_int()?)?)
    }

    pub fn expect_bytes(self) -> Result<&'a [u8]> {
        self.bytes().ok_or_else(|| self.not_a("string"))
    }

    pub fn expect_array(self) -> Result<Array<'a>> {
        self.array().ok_or_else(|| self.not_a("array"))
    }

    pub fn not_a(self, expected: &str) -> Failure {
        Invalid::wrong_type("", expected, &self.type_name()).into()
    }
}

/// An optional parameter by reference.
#[derive(Clone, Copy, Default)]
pub struct Out<'a>(Option<Arg<'a>>);

impl Out<'_> {
    #[inline]
    pub fn is_wanted(self) -> bool {
        self.0.is_some()
    }

    /// The old value's destructor may run.
    pub fn set(self, value: impl IntoValue) -> Result<()> {
        let Some(arg) = self.0 else { return Ok(()) };
        let value = value.into_value()?;
        // SAFETY: the slot is live, and is checked to be a reference. A typed property may have a say in it.
        unsafe {
            if type_info(&*arg.slot) & 0xff != IS_REFERENCE {
                return Ok(());
            }
            let reference = (*arg.slot).value.ref_;
            if (*reference).sources.ptr.is_null() {
                drop(Value((&raw mut (*reference).val).cast::<Bare>().replace(value.into_raw())));
                return guard_script(|| ());
            }
            // The engine takes the value over, and frees it if the type refuses it.
            let mut value = value.into_raw();
            guard_script(|| _ = zend_try_assign_typed_ref_zval(reference, &mut *value))
        }
    }
}
