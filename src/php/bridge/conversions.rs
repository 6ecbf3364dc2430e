//! The object handlers for an object that stands for a value: casts, dumps and clones.

use super::call::catch_panic;
use super::engine::*;
use super::value::{RawZval, number_zval, pointer_zval};
use super::{Class, Handlers, IntoValue, Object, Result, Value, ValueRef};
use crate::types::Number;
use std::rc::Rc;

/// The reason why the engine asks for an object's properties, after its `zend_prop_purpose`.
#[derive(Clone, Copy, PartialEq)]
pub enum PropertyPurpose {
    /// `var_dump()` and `print_r()`.
    Dump,
    /// `(array)`, which is also how PHPUnit compares objects.
    Cast,
    /// `var_export()`.
    Export,
}

/// A class whose objects can be cast to scalars and dumped.
pub trait Conversions: Class {
    fn to_int(&self) -> Result<i64>;
    fn to_float(&self) -> Result<f64>;
    /// Converts to an int or a float, which `array_sum()` and `array_product()` ask for from PHP 8.3 on.
    fn to_number(&self) -> Result<Number>;
    fn to_bool(self: Rc<Self>) -> Result<bool>;
    /// Returns the names and values to show as the object's properties.
    fn contents(self: Rc<Self>, purpose: PropertyPurpose) -> Result<Vec<(&'static str, Value)>>;
}

impl Handlers {
    /// Installs the handlers for casts, dumps and clones.
    ///
    /// A clone shares the Rust value, which must therefore be immutable.
    pub fn conversions<T: Conversions>(&mut self) {
        self.0.cast_object = Some(cast::<T>);
        self.0.get_properties_for = Some(properties_for::<T>);
        self.0.clone_obj = Some(clone::<T>);
    }
}

/// Returns the Rust value that an object carries.
///
/// # Safety
/// The object is alive.
pub(super) unsafe fn payload<T: Class>(object: *mut zend_object) -> Result<Rc<T>> {
    let value = pointer_zval(IS_OBJECT_EX, object);
    // SAFETY: the caller's promise.
    unsafe { ValueRef::new(&*value) }.expect_object()
}

/// Runs the body of a handler. If it fails, this throws the failure and returns `None`.
///
/// # Safety
/// No Rust frame between here and the engine owns anything.
pub(super) unsafe fn run_or_throw(work: impl FnOnce() -> Result<Value>) -> Option<RawZval> {
    let result = match catch_panic(work) {
        Ok(value) => Some(value.into_raw()),
        Err(failure) => {
            failure.throw();
            None
        }
    };
    // SAFETY: the caller's promise.
    unsafe { resume_bailout() };
    result
}

/// The `cast_object` handler.
unsafe extern "C" fn cast<T: Conversions>(object: *mut zend_object, out: *mut zval, target_type: i32) -> i32 {
    /// The engine's `_IS_NUMBER`, which follows `_IS_BOOL` in every version.
    const IS_NUMBER: u32 = _IS_BOOL + 1;
    type Convert<T> = fn(Rc<T>) -> Result<Value>;
    let convert: Convert<T> = match target_type as u32 {
        IS_LONG => |value| value.to_int()?.into_value(),
        IS_DOUBLE => |value| value.to_float()?.into_value(),
        _IS_BOOL => |value| value.to_bool()?.into_value(),
        IS_NUMBER => |value| value.to_number()?.into_value(),
        // SAFETY: these are the engine's own arguments.
        _ => return unsafe { zend_std_cast_object_tostring(object, out, target_type) },
    };
    // A cast that throws still succeeds, with a zero, since the engine would add a warning to a `FAILURE`.
    let zero = match target_type as u32 {
        IS_DOUBLE => Number::Float(0.0),
        _IS_BOOL => Number::Bool(false),
        _ => Number::Int(0),
    };
    // SAFETY: the engine passes a live object and a slot to fill.
    unsafe {
        let converted = run_or_throw(|| convert(payload(object)?));
        let result = converted.unwrap_or(number_zval(zero));
        (*out).value = result.value;
        (*out).u1 = result.u1;
    }
    SUCCESS
}

impl PropertyPurpose {
    /// Converts a `zend_prop_purpose`. Returns `None` for those that the standard handler serves.
    fn from_zend(purpose: u32) -> Option<Self> {
        const ZEND_PROP_PURPOSE_DEBUG: u32 = 0;
        const ZEND_PROP_PURPOSE_ARRAY_CAST: u32 = 1;
        const ZEND_PROP_PURPOSE_VAR_EXPORT: u32 = 3;
        match purpose {
            ZEND_PROP_PURPOSE_DEBUG => Some(Self::Dump),
            ZEND_PROP_PURPOSE_ARRAY_CAST => Some(Self::Cast),
            ZEND_PROP_PURPOSE_VAR_EXPORT => Some(Self::Export),
            _ => None,
        }
    }
}

/// The `get_properties_for` handler.
unsafe extern "C" fn properties_for<T: Conversions>(object: *mut zend_object, zend_purpose: u32) -> *mut HashTable {
    // SAFETY: the engine passes a live object, and releases the table that it gets.
    unsafe {
        let is_initialized = payload::<T>(object).is_ok();
        if is_initialized && let Some(purpose) = PropertyPurpose::from_zend(zend_purpose) {
            let table = run_or_throw(|| {
                let properties = payload::<T>(object)?.contents(purpose)?;
                Value::map(properties)
            });
            if let Some(table) = table {
                return table.value.arr;
            }
        }
        zend_std_get_properties_for(object, zend_purpose)
    }
}

/// The `clone_obj` handler.
unsafe extern "C" fn clone<T: Class>(object: *mut zend_object) -> *mut zend_object {
    // SAFETY: the engine passes a live object.
    unsafe {
        match run_or_throw(|| Object(payload::<T>(object)?).into_value()) {
            Some(copy) => copy.value.obj,
            // The engine needs an object even after an exception.
            None => super::object::create::<T>((*object).ce),
        }
    }
}
