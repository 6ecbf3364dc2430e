//! Walking a `Traversable`, as `foreach` does.

use super::engine::*;
use super::value::counted;
use super::{Arg, Failure, FromArg, PhpType, Result, Val, Value};

/// An array or a `Traversable`.
pub struct Iterable<'a>(pub Val<'a>);

impl<'a> FromArg<'a> for Iterable<'a> {
    const TYPE: PhpType = PhpType::class("Traversable").or(PhpType::ARRAY);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let value = arg.val();
        if value.array().is_some() || value.is_traversable() { Ok(Self(value)) } else { Err(Failure::Mismatch) }
    }
}

impl Val<'_> {
    pub fn is_traversable(self) -> bool {
        // SAFETY: it only looks at the value's class.
        self.is_object() && unsafe { zend_is_iterable(self.raw()) }
    }
}

/// Each step may run a script.
pub struct Iteration {
    iterator: *mut zend_object_iterator,
    has_started: bool,
    _owner: Value,
}

impl Iteration {
    /// `None` for what is not `Traversable`.
    pub fn of(value: &Value) -> Result<Option<Self>> {
        let value = value.as_val();
        let Some(object) = value.pointer::<zend_object>(IS_OBJECT).filter(|_| value.is_traversable()) else {
            return Ok(None);
        };
        // SAFETY: the caller owns the object, and a traversable class makes an iterator for us to own, or throws.
        let iterator = guard(|| unsafe {
            let class = (*object).ce;
            (*class).get_iterator.map_or(std::ptr::null_mut(), |make| make(class, value.raw(), 0))
        })?;
        if iterator.is_null() {
            return if has_raised() { Err(Failure::Raised) } else { Ok(None) };
        }
        let iteration = Self { iterator, has_started: false, _owner: Value(counted(IS_OBJECT_EX, iterator)) };
        guard_script(|| ()).map(|()| Some(iteration))
    }

    pub fn advance(&mut self) -> Result<Option<Value>> {
        let (iterator, has_started) = (self.iterator, std::mem::replace(&mut self.has_started, true));
        // SAFETY: the calls of `foreach`, in its order. The value is counted before anything else can run.
        let step = || unsafe {
            let functions = &*(*iterator).funcs;
            (*iterator).index = if has_started { (*iterator).index.wrapping_add(1) } else { 0 };
            if has_started { functions.move_forward } else { functions.rewind }.inspect(|step| step(iterator));
            if has_raised() || functions.valid?(iterator) != 0 || has_raised() {
                return None;
            }
            functions.get_current_data?(iterator).as_ref().map(|value| Val::new(value).to_value().into_raw())
        };
        let value = guard(step)?.map(Value);
        if has_raised() { Err(Failure::Raised) } else { Ok(value) }
    }

    /// That of the last value. `None` where the values are only counted.
    pub fn key(&self) -> Result<Option<Value>> {
        let (iterator, mut key) = (self.iterator, Value::NULL);
        let out = &raw mut *key.0;
        // SAFETY: the iterator stands at a value, and gives us its key to own.
        let found = guard_script(|| unsafe { (*(*iterator).funcs).get_current_key.map(|find| find(iterator, out)) })?;
        Ok(found.map(|()| key))
    }
}
