//! Iterating over a `Traversable`, as `foreach` does.

use super::engine::*;
use super::value::{RawZval, pointer_zval};
use super::{Arg, Failure, FromArg, PhpType, Result, Value, ValueRef};

/// A parameter of the type `iterable`: an array or a `Traversable`.
pub struct Iterable<'a>(pub ValueRef<'a>);

impl<'a> FromArg<'a> for Iterable<'a> {
    const TYPE: PhpType = PhpType::class("Traversable").or(PhpType::ARRAY);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let value = arg.value();
        if value.array().is_some() || value.is_traversable() { Ok(Self(value)) } else { Err(Failure::TypeMismatch) }
    }
}

impl ValueRef<'_> {
    pub fn is_traversable(self) -> bool {
        // SAFETY: this function only looks at the value's class.
        self.is_object() && unsafe { zend_is_iterable(self.raw()) }
    }
}

/// A running iteration over a `Traversable`. Each step may run a script.
pub struct Iteration {
    iterator: *mut zend_object_iterator,
    has_started: bool,
    /// The value that owns the iterator, and frees it when it is dropped.
    _owner: Value,
}

impl Iteration {
    /// Starts an iteration, or returns `None` if the value is not `Traversable`.
    pub fn of(value: &Value) -> Result<Option<Self>> {
        let value = value.as_value_ref();
        if !value.is_traversable() {
            return Ok(None);
        }
        let Some(object) = value.pointer::<zend_object>(IS_OBJECT) else { return Ok(None) };
        // SAFETY: the caller owns the object, and a traversable class makes an iterator for us to own, or throws.
        let iterator = guard(|| unsafe {
            let class = (*object).ce;
            match (*class).get_iterator {
                Some(get_iterator) => get_iterator(class, value.raw(), 0),
                None => std::ptr::null_mut(),
            }
        })?;
        if iterator.is_null() {
            check_pending_error()?;
            return Ok(None);
        }
        let owner = Value(pointer_zval(IS_OBJECT_EX, iterator));
        let iteration = Self { iterator, has_started: false, _owner: owner };
        check_pending_error()?;
        Ok(Some(iteration))
    }

    /// Moves to the next value and returns it, or returns `None` at the end.
    pub fn advance(&mut self) -> Result<Option<Value>> {
        let iterator = self.iterator;
        let is_first = !self.has_started;
        self.has_started = true;
        // SAFETY: we own the iterator.
        let current = guard(|| unsafe { step(iterator, is_first) })?;
        let current = current.map(Value);
        check_pending_error()?;
        Ok(current)
    }

    /// Returns the key of the current value, or `None` if the iterator has no keys and only counts its values.
    pub fn key(&self) -> Result<Option<Value>> {
        let iterator = self.iterator;
        // SAFETY: we own the iterator, whose functions are constant.
        let Some(get_current_key) = (unsafe { (*(*iterator).funcs).get_current_key }) else {
            check_pending_error()?;
            return Ok(None);
        };
        let mut key = Value::NULL;
        let out = &raw mut *key.0;
        // SAFETY: the iterator stands at a value, and gives us its key to own.
        guard_script(|| unsafe { get_current_key(iterator, out) })?;
        Ok(Some(key))
    }
}

/// Makes the calls of one round of `foreach`, in its order, and returns a copy of the value.
///
/// Returns `None` at the end, and after an exception.
///
/// # Safety
/// The iterator is alive, and the call is inside a `guard`.
unsafe fn step(iterator: *mut zend_object_iterator, is_first: bool) -> Option<RawZval> {
    // SAFETY: the caller's promise. The value is copied before anything else can run.
    unsafe {
        let functions = &*(*iterator).funcs;
        (*iterator).index = if is_first { 0 } else { (*iterator).index.wrapping_add(1) };
        let move_to_value = if is_first { functions.rewind } else { functions.move_forward };
        if let Some(move_to_value) = move_to_value {
            move_to_value(iterator);
        }
        if has_pending_error() {
            return None;
        }
        let valid = functions.valid?;
        if valid(iterator) != SUCCESS || has_pending_error() {
            return None;
        }
        let get_current_data = functions.get_current_data?;
        let current = get_current_data(iterator).as_ref()?;
        Some(ValueRef::new(current).to_value().into_raw())
    }
}
