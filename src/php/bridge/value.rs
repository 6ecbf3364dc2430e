//! PHP values: borrowed (`Val`) and owned (`Value`).

use super::engine::*;
use super::{Array, PhpType, Result, Str};
use crate::types::{Input, Number, excerpt};
use std::ffi::CStr;
use std::mem::ManuallyDrop;

/// A value that the call's arguments keep alive. Do not hold one from inside an array while a script can run:
/// through a reference, the script could replace it.
#[derive(Clone, Copy)]
pub struct Val<'a>(&'a zval);

/// A zval that Rust does not drop. ext-php-rs gives the plain one a destructor, which no guard would cover.
pub(super) type Bare = ManuallyDrop<zval>;

struct Constant(Bare);
// SAFETY: a null holds no pointer, and is never written.
unsafe impl Sync for Constant {}
static NULL: Constant = Constant(scalar(IS_NULL, 0));

#[inline]
pub(super) const fn scalar(type_info: u32, bits: i64) -> Bare {
    // SAFETY: a zval is its 64-bit value, its type, and a spare 32 bits.
    unsafe { std::mem::transmute((bits as u64 as u128 | (type_info as u128) << 64).to_le_bytes()) }
}

#[inline]
pub(super) fn counted<T>(type_info: u32, pointer: *mut T) -> Bare {
    scalar(type_info, pointer.expose_provenance() as i64)
}

#[inline]
pub(super) fn number(number: Number) -> Bare {
    match number {
        Number::Bool(truth) => scalar(if truth { IS_TRUE } else { IS_FALSE }, 0),
        Number::Int(int) => scalar(IS_LONG, int),
        Number::Float(float) => scalar(IS_DOUBLE, float.to_bits() as i64),
    }
}

#[inline]
pub(super) fn type_info(value: &zval) -> u32 {
    // SAFETY: every bit pattern is a `u32`.
    unsafe { value.u1.type_info }
}

#[inline]
pub(super) fn is_counted(value: &zval) -> bool {
    type_info(value) > 0xff
}

impl Default for Val<'_> {
    fn default() -> Self {
        Self(&NULL.0)
    }
}

impl<'a> Val<'a> {
    /// # Safety
    /// `value` is initialized, and stays as it is for `'a`.
    #[inline]
    pub(super) unsafe fn new(value: *const zval) -> Self {
        // SAFETY: the caller's promise, which a reference's target shares.
        unsafe { Self(if type_info(&*value) & 0xff == IS_REFERENCE { &(*(*value).value.ref_).val } else { &*value }) }
    }

    pub(super) fn raw(self) -> *mut zval {
        std::ptr::from_ref(self.0).cast_mut()
    }

    #[inline]
    pub(super) fn kind(self) -> u32 {
        type_info(self.0) & 0xff
    }

    #[inline]
    fn bits(self) -> i64 {
        // SAFETY: every bit pattern is an integer.
        unsafe { self.0.value.lval }
    }

    #[inline]
    pub(super) fn pointer<T>(self, kind: u32) -> Option<*mut T> {
        (self.kind() == kind).then(|| std::ptr::with_exposed_provenance_mut(self.bits() as usize))
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.kind() == IS_NULL
    }

    #[inline]
    pub fn int(self) -> Option<i64> {
        (self.kind() == IS_LONG).then(|| self.bits())
    }

    #[inline]
    pub fn float(self) -> Option<f64> {
        (self.kind() == IS_DOUBLE).then(|| f64::from_bits(self.bits() as u64))
    }

    #[inline]
    pub fn bytes(self) -> Option<&'a [u8]> {
        // SAFETY: the value keeps its string alive.
        self.pointer(IS_STRING).map(|string| unsafe { super::string::bytes_of(string) })
    }

    #[inline]
    pub fn array(self) -> Option<Array<'a>> {
        // SAFETY: the value keeps its array alive, and a shared array is never changed in place.
        self.pointer::<HashTable>(IS_ARRAY).map(|table| Array(Some(unsafe { &*table })))
    }

    pub fn is_object(self) -> bool {
        self.kind() == IS_OBJECT
    }

    /// An object of that class of PHP's own, or of an extension's.
    pub fn internal_object(self, name: &str) -> Option<*mut zend_object> {
        const INTERNAL_CLASS: u8 = 1;
        self.pointer::<zend_object>(IS_OBJECT).filter(|object| {
            // SAFETY: the value keeps its object, and that its class.
            unsafe {
                let class = &*(**object).ce;
                class.type_ as u8 == INTERNAL_CLASS && super::string::bytes_of(class.name) == name.as_bytes()
            }
        })
    }

    /// An array, or the properties of a `stdClass`. A script can change those, so hold them no longer than a `Val`.
    #[inline]
    pub fn record(self) -> Option<Array<'a>> {
        // SAFETY: the value keeps its object. This class declares no property, so its table holds them all directly.
        self.array()
            .or_else(|| self.internal_object("stdClass").map(|object| Array(unsafe { (*object).properties.as_ref() })))
    }

    /// The number in a string, as `is_numeric()` and PHP's arithmetic read it.
    pub fn numeric_string(self) -> Option<Number> {
        let (text, mut int, mut float, none) = (self.bytes()?, 0, 0.0, std::ptr::null_mut::<u8>());
        // SAFETY: a PHP string ends in a NUL, and with no errors allowed nothing is raised.
        let kind = unsafe {
            _is_numeric_string_ex(
                text.as_ptr().cast(),
                text.len(),
                &mut int,
                &mut float,
                false,
                none.cast(),
                none.cast(),
            )
        };
        match u32::from(kind) {
            IS_LONG => Some(Number::Int(int)),
            IS_DOUBLE => Some(Number::Float(float)),
            _ => None,
        }
    }

    /// Whether one could be a copy of the other.
    pub fn is_same(self, other: Self) -> bool {
        match self.kind() {
            kind if kind != other.kind() => false,
            IS_NULL | IS_FALSE | IS_TRUE => true,
            IS_STRING => self.bytes() == other.bytes(),
            _ => self.bits() == other.bits(),
        }
    }

    /// For a message: a scalar as it is written, and anything else by its type.
    pub fn describe(self) -> String {
        let number = || self.number().map(|number| number.to_string());
        self.bytes().map(excerpt).or_else(number).unwrap_or_else(|| self.type_name())
    }

    pub fn to_value(self) -> Value {
        if is_counted(self.0) {
            // SAFETY: a counted value begins with its count.
            unsafe { (*self.0.value.counted).gc.refcount += 1 };
        }
        Value(scalar(type_info(self.0), self.bits()))
    }
}

impl<'a> Input for Val<'a> {
    type Items = super::array::Values<'a>;

    #[inline(always)]
    fn number(self) -> Option<Number> {
        match self.kind() {
            IS_DOUBLE => Some(Number::Float(f64::from_bits(self.bits() as u64))),
            IS_LONG => Some(Number::Int(self.bits())),
            kind => matches!(kind, IS_TRUE | IS_FALSE).then_some(Number::Bool(kind == IS_TRUE)),
        }
    }

    #[inline]
    fn items(self) -> Option<Self::Items> {
        self.array().map(Array::values)
    }

    fn field(self, name: &str) -> Option<Self> {
        self.array()?.get(name)
    }

    fn type_name(self) -> String {
        // SAFETY: the engine returns a C string.
        unsafe { CStr::from_ptr(zend_zval_value_name(self.0)) }.to_string_lossy().into_owned()
    }
}

#[repr(transparent)]
pub struct Value(pub(super) Bare);

impl Value {
    pub const NULL: Self = Self(scalar(IS_NULL, 0));

    pub fn as_val(&self) -> Val<'_> {
        // SAFETY: we own the value.
        unsafe { Val::new(&*self.0) }
    }

    #[inline]
    pub(super) fn into_raw(self) -> Bare {
        // SAFETY: ownership moves to the copy.
        unsafe { std::ptr::read(&ManuallyDrop::new(self).0) }
    }

    /// Calls this callable.
    pub fn call(&self, arguments: &[Value]) -> Result<Value> {
        let mut result = Self::NULL;
        let (callable, out, start) = (self.as_val().raw(), &raw mut *result.0, arguments.as_ptr().cast_mut().cast());
        let none = std::ptr::null_mut();
        // SAFETY: the engine copies the arguments, and leaves us a result to own.
        guard_script(|| unsafe {
            _call_user_function_impl(none, callable, out, arguments.len() as u32, start, none.cast())
        })?;
        Ok(result)
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        self.as_val().to_value()
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if is_counted(&self.0) {
            // SAFETY: gives up our count. A destructor's fatal error is remembered by the guard.
            let _ = guard(|| unsafe { zval_ptr_dtor(&mut *self.0) });
        }
    }
}

/// What a function can return.
pub trait IntoValue {
    const TYPE: PhpType;
    fn into_value(self) -> Result<Value>;
}

macro_rules! into_values {
    ($($rust:ty: $php:ident, |$value:ident| $convert:expr;)*) => {$(
        impl IntoValue for $rust {
            const TYPE: PhpType = PhpType::$php;

            #[inline]
            fn into_value(self) -> Result<Value> {
                let $value = self;
                $convert
            }
        }
    )*};
}

into_values! {
    (): VOID, |_nothing| Ok(Value::NULL);
    Value: MIXED, |value| Ok(value);
    Number: NUMBER_OR_BOOL, |value| Ok(Value(number(value)));
    bool: BOOL, |truth| Number::Bool(truth).into_value();
    i64: INT, |int| Number::Int(int).into_value();
    usize: INT, |int| Number::Int(int as i64).into_value();
    f64: FLOAT, |float| Number::Float(float).into_value();
    &[u8]: STRING, |bytes| Str::new(bytes)?.into_value();
    &str: STRING, |text| text.as_bytes().into_value();
    String: STRING, |text| text.as_bytes().into_value();
}
