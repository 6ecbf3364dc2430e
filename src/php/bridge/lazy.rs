//! A property that gets its value when a script first looks at it, by its name or together with the others.

use super::conversions::{payload, run_or_throw};
use super::engine::*;
use super::value::{RawZval, scalar_zval, type_info};
use super::{Class, Handlers, Result, Value};
use std::ffi::c_void;

/// A class whose first property is lazy. `Class::properties` gives `Value::unset()` for it.
pub trait LazyProperty: Class {
    const PROPERTY: &'static str;

    fn lazy_value(&self) -> Result<Value>;
}

impl Value {
    pub fn unset() -> Self {
        Self(scalar_zval(IS_UNDEF, 0))
    }
}

impl Handlers {
    /// Installs handlers that fill the property in, and then do as the standard ones.
    pub fn lazy_property<T: LazyProperty>(&mut self) {
        self.0.read_property = Some(read_property::<T>);
        self.0.has_property = Some(has_property::<T>);
        self.0.get_property_ptr_ptr = Some(property_pointer::<T>);
        self.0.get_properties = Some(get_properties::<T>);
    }
}

/// Fills the property in, if it is unset and `name` is its name or null. Returns false if that has thrown.
///
/// # Safety
/// The object is alive and of `T`'s class, and no Rust frame between here and the engine owns anything.
unsafe fn fill<T: LazyProperty>(object: *mut zend_object, name: *mut zend_string) -> bool {
    // SAFETY: the caller's promise. The class declares a slot for the property, and an unset slot owns nothing.
    unsafe {
        let slot = (&raw mut (*object).properties_table).cast::<zval>();
        let is_named = name.is_null()
            || std::slice::from_raw_parts((&raw const (*name).val).cast::<u8>(), (*name).len) == T::PROPERTY.as_bytes();
        // An object with no payload has no value to give, and PHP says so in its own words.
        if !is_named || type_info(&*slot) != IS_UNDEF || payload::<T>(object).is_err() {
            return true;
        }
        let Some(value) = run_or_throw(|| payload::<T>(object)?.lazy_value()) else { return false };
        slot.cast::<RawZval>().write(value);
        true
    }
}

/// Returns PHP's own handlers.
fn standard() -> &'static zend_object_handlers {
    // SAFETY: they are constant.
    unsafe { &std_object_handlers }
}

const IS_STANDARD: &str = "PHP has each standard handler";

unsafe extern "C" fn read_property<T: LazyProperty>(
    object: *mut zend_object,
    name: *mut zend_string,
    fetch_type: i32,
    cache: *mut *mut c_void,
    out: *mut zval,
) -> *mut zval {
    // SAFETY: these are the engine's own arguments.
    unsafe {
        if !fill::<T>(object, name) {
            return &raw mut (*ext_php_rs_executor_globals()).uninitialized_zval;
        }
        standard().read_property.expect(IS_STANDARD)(object, name, fetch_type, cache, out)
    }
}

unsafe extern "C" fn has_property<T: LazyProperty>(
    object: *mut zend_object,
    name: *mut zend_string,
    check: i32,
    cache: *mut *mut c_void,
) -> i32 {
    // SAFETY: these are the engine's own arguments.
    unsafe {
        if fill::<T>(object, name) {
            standard().has_property.expect(IS_STANDARD)(object, name, check, cache)
        } else {
            0
        }
    }
}

unsafe extern "C" fn property_pointer<T: LazyProperty>(
    object: *mut zend_object,
    name: *mut zend_string,
    fetch_type: i32,
    cache: *mut *mut c_void,
) -> *mut zval {
    // SAFETY: these are the engine's own arguments.
    unsafe {
        if !fill::<T>(object, name) {
            return &raw mut (*ext_php_rs_executor_globals()).error_zval;
        }
        standard().get_property_ptr_ptr.expect(IS_STANDARD)(object, name, fetch_type, cache)
    }
}

unsafe extern "C" fn get_properties<T: LazyProperty>(object: *mut zend_object) -> *mut HashTable {
    // SAFETY: this is the engine's own argument. After an exception the table only lacks the property.
    unsafe {
        fill::<T>(object, std::ptr::null_mut());
        standard().get_properties.expect(IS_STANDARD)(object)
    }
}
