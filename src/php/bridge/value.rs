//! PHP values, borrowed as `ValueRef` and owned as `Value`.

use super::engine::*;
use super::{Array, PhpType, Result, ZendString};
use crate::types::{Input, Number, excerpt};
use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

/// A borrowed zval, with any PHP reference already followed. The call's arguments usually keep it alive.
///
/// Do not hold one from inside an array while a script can run: the script could replace it through a reference.
#[derive(Clone, Copy)]
pub struct ValueRef<'a>(&'a zval);

/// A zval that Rust does not drop. ext-php-rs gives the plain `zval` a destructor, which no guard would cover.
pub(super) type RawZval = ManuallyDrop<zval>;

/// The engine's `Z_TYPE_MASK`. The bits above it are flags, which only refcounted values have.
pub(super) const Z_TYPE_MASK: u32 = 0xff;

/// A zval that all threads can share.
struct Constant(RawZval);
// SAFETY: a null holds no pointer, and is never written.
unsafe impl Sync for Constant {}
static NULL: Constant = Constant(scalar_zval(IS_NULL, 0));

/// Builds a zval from its type and the 64 bits of its value.
#[inline]
pub(super) const fn scalar_zval(type_info: u32, bits: i64) -> RawZval {
    let low = bits as u64 as u128;
    let high = (type_info as u128) << 64;
    // SAFETY: a zval is its 64-bit value, its type, and a spare 32 bits.
    unsafe { std::mem::transmute((low | high).to_le_bytes()) }
}

/// Builds a zval that points to a string, an array, an object or a resource. The refcount does not change.
#[inline]
pub(super) fn pointer_zval<T>(type_info: u32, pointer: *mut T) -> RawZval {
    scalar_zval(type_info, pointer.expose_provenance() as i64)
}

/// Builds the zval of a bool, an int or a float.
#[inline]
pub(super) fn number_zval(number: Number) -> RawZval {
    match number {
        Number::Bool(truth) => scalar_zval(if truth { IS_TRUE } else { IS_FALSE }, 0),
        Number::Int(int) => scalar_zval(IS_LONG, int),
        Number::Float(float) => scalar_zval(IS_DOUBLE, float.to_bits() as i64),
    }
}

/// Returns a zval's type with its flags, as `Z_TYPE_INFO()` does.
#[inline]
pub(super) fn type_info(value: &zval) -> u32 {
    // SAFETY: every bit pattern is a `u32`.
    unsafe { value.u1.type_info }
}

/// Returns whether a zval points to something with a refcount, as `Z_REFCOUNTED()` does.
#[inline]
pub(super) fn is_refcounted(value: &zval) -> bool {
    type_info(value) > Z_TYPE_MASK
}

impl Default for ValueRef<'_> {
    fn default() -> Self {
        Self(&NULL.0)
    }
}

impl<'a> ValueRef<'a> {
    /// Borrows a zval, and follows it if it is a reference, as `ZVAL_DEREF()` does.
    ///
    /// # Safety
    /// `value` is initialized, and stays as it is for `'a`.
    #[inline]
    pub(super) unsafe fn new(value: *const zval) -> Self {
        // SAFETY: the caller's promise also covers a reference's target.
        unsafe {
            let value = &*value;
            let is_reference = type_info(value) & Z_TYPE_MASK == IS_REFERENCE;
            if is_reference { Self(&(*value.value.ref_).val) } else { Self(value) }
        }
    }

    /// Returns the zval's address, for passing it to the engine.
    pub(super) fn raw(self) -> *mut zval {
        std::ptr::from_ref(self.0).cast_mut()
    }

    /// Returns the zval's type, such as `IS_LONG`.
    #[inline]
    pub(super) fn zend_type(self) -> u32 {
        type_info(self.0) & Z_TYPE_MASK
    }

    /// Returns the 64 bits of the zval's value, whatever its type.
    #[inline]
    fn bits(self) -> i64 {
        // SAFETY: every bit pattern is an integer.
        unsafe { self.0.value.lval }
    }

    /// Returns what the zval points to, if it has the type `zend_type`.
    #[inline]
    pub(super) fn pointer<T>(self, zend_type: u32) -> Option<*mut T> {
        if self.zend_type() != zend_type {
            return None;
        }
        Some(std::ptr::with_exposed_provenance_mut(self.bits() as usize))
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.zend_type() == IS_NULL
    }

    #[inline]
    pub fn int(self) -> Option<i64> {
        (self.zend_type() == IS_LONG).then(|| self.bits())
    }

    #[inline]
    pub fn float(self) -> Option<f64> {
        (self.zend_type() == IS_DOUBLE).then(|| f64::from_bits(self.bits() as u64))
    }

    /// Returns the bytes of a string.
    #[inline]
    pub fn bytes(self) -> Option<&'a [u8]> {
        let string = self.pointer(IS_STRING)?;
        // SAFETY: the value keeps its string alive.
        Some(unsafe { super::string::bytes_of(string) })
    }

    #[inline]
    pub fn array(self) -> Option<Array<'a>> {
        let table = self.pointer::<HashTable>(IS_ARRAY)?;
        // SAFETY: the value keeps its array alive, and a shared array is never changed in place.
        Some(Array(Some(unsafe { &*table })))
    }

    pub fn is_object(self) -> bool {
        self.zend_type() == IS_OBJECT
    }

    /// Returns the object, if it is an instance of exactly the class `class`.
    #[inline]
    pub(super) fn object_of_class(self, class: *mut zend_class_entry) -> Option<*mut zend_object> {
        let object = self.pointer::<zend_object>(IS_OBJECT)?;
        // SAFETY: the value keeps its object alive.
        let own_class = unsafe { (*object).ce };
        (own_class == class).then_some(object)
    }

    /// Returns the object, if its class has this name and belongs to PHP or an extension, not to a script.
    pub fn internal_object(self, name: &str) -> Option<*mut zend_object> {
        const ZEND_INTERNAL_CLASS: u8 = 1;
        let object = self.pointer::<zend_object>(IS_OBJECT)?;
        // SAFETY: the value keeps its object alive, and the object its class.
        let class = unsafe { &*(*object).ce };
        if class.type_ as u8 != ZEND_INTERNAL_CLASS {
            return None;
        }
        // SAFETY: a class keeps its name alive.
        let class_name = unsafe { super::string::bytes_of(class.name) };
        (class_name == name.as_bytes()).then_some(object)
    }

    /// Returns an array, or the properties of a `stdClass`.
    ///
    /// A script can change the properties, so do not hold them while one can run.
    #[inline]
    pub fn array_or_properties(self) -> Option<Array<'a>> {
        if let Some(array) = self.array() {
            return Some(array);
        }
        let object = self.internal_object("stdClass")?;
        // SAFETY: the value keeps its object. This class declares no property, so its table holds them all directly.
        let properties = unsafe { (*object).properties.as_ref() };
        Some(Array(properties))
    }

    /// Returns the number in a numeric string, as `is_numeric()` and PHP's arithmetic read it.
    pub fn numeric_string(self) -> Option<Number> {
        let text = self.bytes()?;
        let mut int = 0;
        let mut float = 0.0;
        // SAFETY: a PHP string ends in a NUL, and with no errors allowed nothing is raised.
        let zend_type = unsafe {
            _is_numeric_string_ex(text.as_ptr().cast(), text.len(), &mut int, &mut float, false, null_mut(), null_mut())
        };
        match u32::from(zend_type) {
            IS_LONG => Some(Number::Int(int)),
            IS_DOUBLE => Some(Number::Float(float)),
            _ => None,
        }
    }

    /// Returns whether one value could be a copy of the other. Strings are compared by content, and all else by bits.
    pub fn is_same(self, other: Self) -> bool {
        if self.zend_type() != other.zend_type() {
            return false;
        }
        match self.zend_type() {
            IS_NULL | IS_FALSE | IS_TRUE => true,
            IS_STRING => self.bytes() == other.bytes(),
            _ => self.bits() == other.bits(),
        }
    }

    /// Describes the value for an error message: a scalar as it is written, and anything else by its type.
    pub fn describe(self) -> String {
        if let Some(text) = self.bytes() {
            return excerpt(text);
        }
        match self.number() {
            Some(number) => number.to_string(),
            None => self.type_name(),
        }
    }

    /// Returns an owned copy, as `ZVAL_COPY()` does.
    pub fn to_value(self) -> Value {
        if is_refcounted(self.0) {
            // SAFETY: a refcounted value begins with its refcount.
            unsafe { (*self.0.value.counted).gc.refcount += 1 };
        }
        Value(scalar_zval(type_info(self.0), self.bits()))
    }
}

impl<'a> Input for ValueRef<'a> {
    type Items = super::array::Values<'a>;

    #[inline(always)]
    fn number(self) -> Option<Number> {
        match self.zend_type() {
            IS_DOUBLE => Some(Number::Float(f64::from_bits(self.bits() as u64))),
            IS_LONG => Some(Number::Int(self.bits())),
            IS_TRUE => Some(Number::Bool(true)),
            IS_FALSE => Some(Number::Bool(false)),
            _ => None,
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
        let name = unsafe { CStr::from_ptr(zend_zval_value_name(self.0)) };
        name.to_string_lossy().into_owned()
    }
}

/// An owned zval. Dropping it releases its reference, which may run a destructor.
#[repr(transparent)]
pub struct Value(pub(super) RawZval);

impl Value {
    pub const NULL: Self = Self(scalar_zval(IS_NULL, 0));

    pub fn as_value_ref(&self) -> ValueRef<'_> {
        // SAFETY: we own the value.
        unsafe { ValueRef::new(&*self.0) }
    }

    /// Gives up ownership of the zval without releasing it.
    #[inline]
    pub(super) fn into_raw(self) -> RawZval {
        // SAFETY: ownership moves to the copy.
        unsafe { std::ptr::read(&ManuallyDrop::new(self).0) }
    }

    /// Calls this value as a PHP callable, and returns its result.
    pub fn call(&self, arguments: &[Value]) -> Result<Value> {
        let mut result = Self::NULL;
        let callable = self.as_value_ref().raw();
        let return_value = &raw mut *result.0;
        let count = arguments.len() as u32;
        let params = arguments.as_ptr().cast_mut().cast();
        // SAFETY: the engine copies the arguments, and leaves us a result to own.
        guard_script(|| unsafe {
            _call_user_function_impl(null_mut(), callable, return_value, count, params, null_mut())
        })?;
        Ok(result)
    }
}

/// Calls the PHP function or static method with this name, and returns its result.
pub fn call_function(name: &str, arguments: &[Value]) -> Result<Value> {
    let callable = name.into_value()?;
    callable.call(arguments)
}

impl Clone for Value {
    fn clone(&self) -> Self {
        self.as_value_ref().to_value()
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if is_refcounted(&self.0) {
            // SAFETY: this releases the reference that we own. The guard remembers a fatal error in a destructor.
            let _ = guard(|| unsafe { zval_ptr_dtor(&mut *self.0) });
        }
    }
}

/// A Rust type that a function can return to PHP.
pub trait IntoValue {
    /// The return type that arginfo declares.
    const TYPE: PhpType;
    fn into_value(self) -> Result<Value>;
}

/// Implements `IntoValue` from rows of the form `Rust type: PHP type, |value| conversion;`.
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
    Number: NUMBER_OR_BOOL, |value| Ok(Value(number_zval(value)));
    bool: BOOL, |truth| Number::Bool(truth).into_value();
    i64: INT, |int| Number::Int(int).into_value();
    usize: INT, |int| Number::Int(int as i64).into_value();
    f64: FLOAT, |float| Number::Float(float).into_value();
    &[u8]: STRING, |bytes| ZendString::new(bytes)?.into_value();
    &str: STRING, |text| text.as_bytes().into_value();
    String: STRING, |text| text.as_bytes().into_value();
}
