//! What PHP asks of an object that stands for a value: casts, dumps and clones.

use super::engine::*;
use super::function::catching;
use super::operators::raise;
use super::value::{Bare, counted, number};
use super::{Class, Handlers, IntoValue, New, Result, Val, Value};
use crate::types::Number;
use std::rc::Rc;

/// Who asks for an object's properties.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `var_dump()` and `print_r()`.
    Dump,
    /// `(array)`, which is also how PHPUnit compares objects.
    Cast,
    /// `var_export()`.
    Export,
}

pub trait Conversions: Class {
    fn to_int(&self) -> Result<i64>;
    fn to_float(&self) -> Result<f64>;
    /// For `array_sum()` and `array_product()`, from PHP 8.3 on.
    fn to_number(&self) -> Result<Number>;
    fn to_bool(self: Rc<Self>) -> Result<bool>;
    fn contents(self: Rc<Self>, purpose: Purpose) -> Result<Vec<(&'static str, Value)>>;
}

impl Handlers {
    /// A clone shares the value, so it must be immutable.
    pub fn conversions<T: Conversions>(&mut self) {
        self.0.cast_object = Some(cast::<T>);
        self.0.get_properties_for = Some(properties_for::<T>);
        self.0.clone_obj = Some(clone::<T>);
    }
}

/// # Safety
/// The object is alive.
unsafe fn payload<T: Class>(object: *mut zend_object) -> Result<Rc<T>> {
    let value = counted(IS_OBJECT_EX, object);
    // SAFETY: the caller's promise.
    unsafe { Val::new(&*value) }.expect_object()
}

/// A failure is thrown, and gives `None`.
///
/// # Safety
/// No Rust frame between here and the engine owns anything.
unsafe fn throwing(work: impl FnOnce() -> Result<Value>) -> Option<Bare> {
    let outcome = catching(work).map_err(raise).ok().map(Value::into_raw);
    // SAFETY: the caller's promise.
    unsafe { resume_bailout() };
    outcome
}

unsafe extern "C" fn cast<T: Conversions>(object: *mut zend_object, out: *mut zval, kind: i32) -> i32 {
    /// The engine's `_IS_NUMBER`, which follows `_IS_BOOL` in every version.
    const IS_NUMBER: u32 = _IS_BOOL + 1;
    type Convert<T> = fn(Rc<T>) -> Result<Value>;
    let (convert, zero): (Convert<T>, _) = match kind as u32 {
        IS_LONG => (|value| value.to_int()?.into_value(), Number::Int(0)),
        IS_DOUBLE => (|value| value.to_float()?.into_value(), Number::Float(0.0)),
        _IS_BOOL => (|value| value.to_bool()?.into_value(), Number::Bool(false)),
        IS_NUMBER => (|value| value.to_number()?.into_value(), Number::Int(0)),
        // SAFETY: the engine's own arguments, passed on.
        _ => return unsafe { zend_std_cast_object_tostring(object, out, kind) },
    };
    // SAFETY: the engine passes a live object and a slot to fill. It would add a warning to a cast that failed.
    unsafe {
        let value = throwing(|| convert(payload(object)?)).unwrap_or(number(zero));
        ((*out).value, (*out).u1) = (value.value, value.u1);
    }
    0
}

unsafe extern "C" fn properties_for<T: Conversions>(object: *mut zend_object, why: u32) -> *mut HashTable {
    // SAFETY: the engine passes a live object, and releases the table that it gets.
    unsafe {
        let purpose = match why {
            _ if payload::<T>(object).is_err() => None,
            0 => Some(Purpose::Dump),
            1 => Some(Purpose::Cast),
            3 => Some(Purpose::Export),
            _ => None,
        };
        let table = purpose.and_then(|purpose| throwing(|| Value::map(payload::<T>(object)?.contents(purpose)?)));
        table.map_or_else(|| zend_std_get_properties_for(object, why), |table| table.value.arr)
    }
}

unsafe extern "C" fn clone<T: Class>(object: *mut zend_object) -> *mut zend_object {
    // SAFETY: the engine passes a live object, and wants another even with an exception.
    unsafe {
        let copy = throwing(|| New(payload::<T>(object)?).into_value());
        copy.map_or_else(|| super::object::create::<T>((*object).ce), |copy| copy.value.obj)
    }
}
