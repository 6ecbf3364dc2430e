//! `Context::remember()` and `Context::forget()`, which keep arrays between requests.

use super::ndarray::NDArray;
use crate::php::bridge::*;
use crate::php::settings;
use crate::runtime::{OneOrSet, Session};
use crate::types::Invalid;
use std::rc::Rc;

/// The length of the longest key, in bytes.
const MAX_KEY_LENGTH: usize = 1024;

/// What `remember()` returns: one array, or a PHP array of them.
pub struct Remembered(OneOrSet<Rc<NDArray>>);

impl IntoValue for Remembered {
    const TYPE: PhpType = PhpType::class(NDArray::NAME).or(PhpType::ARRAY);

    fn into_value(self) -> Result<Value> {
        match self.0 {
            OneOrSet::One(array) => Object(array).into_value(),
            OneOrSet::Set(set) => {
                let entries = set.into_iter().map(|(name, array)| (OwnedKey::parse(&name), Object(array)));
                Value::keyed(entries)
            }
        }
    }
}

/// Returns the arrays that are kept under `key`. If there are none, it calls `make` and keeps what that returns.
pub fn remember(session: &Rc<Session>, key: &[u8], make: Callback) -> Result<Remembered> {
    if key.len() > MAX_KEY_LENGTH {
        let message = format!("must be at most {MAX_KEY_LENGTH} bytes long, {} given", key.len());
        return Err(Invalid::value("key", message).into());
    }
    let key = &scoped_key(key);
    if let Some(arrays) = NDArray::recall(session, key) {
        return Ok(Remembered(arrays));
    }
    // Another thread may be making the same arrays, so this waits for its turn and then looks again.
    let _claim = session.remembered().claim(key, has_timed_out);
    if let Some(arrays) = NDArray::recall(session, key) {
        return Ok(Remembered(arrays));
    }
    let returned = make.0.call(&[])?;
    let arrays =
        arrays_in(returned.as_value_ref(), session).map_err(|failure| failure.map_invalid(attribute_to_make))?;
    NDArray::remember(session, key, &arrays, settings::persistent_memory())?;
    Ok(Remembered(arrays))
}

/// Drops the arrays that are kept under `key`, and returns whether there were any.
pub fn forget(session: &Session, key: &[u8]) -> bool {
    session.forget(&scoped_key(key))
}

/// Prefixes a script's key, so that sites that `open_basedir` keeps apart have separate keys even in one worker.
fn scoped_key(key: &[u8]) -> Vec<u8> {
    [&LocalFiles::open_basedir_key(), key].concat()
}

/// Reads what the callback returned: an `NDArray`, or a PHP array of them.
fn arrays_in(returned: ValueRef, session: &Rc<Session>) -> Result<OneOrSet<Rc<NDArray>>> {
    if let Some(entries) = returned.array() {
        let set = entries.convert("", |key, value| {
            let array = array_of_session(value, session)?;
            Ok((key_as_bytes(key), array))
        })?;
        return Ok(OneOrSet::Set(set));
    }
    if !returned.is_instance_of::<NDArray>() {
        return Err(returned.type_error("OpenCL\\NDArray|array"));
    }
    array_of_session(returned, session).map(OneOrSet::One)
}

/// Reads an `NDArray`, and refuses one that belongs to another context.
fn array_of_session(value: ValueRef, session: &Rc<Session>) -> Result<Rc<NDArray>> {
    let array = value.expect_object::<NDArray>()?;
    array.refuse_gradient("remember()")?;
    if !array.session.is_same(session) {
        return Err(Invalid::value("", "must be an array of this context").into());
    }
    Ok(array)
}

/// Returns the name under which an array of a set is kept.
fn key_as_bytes(key: Key) -> Vec<u8> {
    match key {
        Key::Int(int) => int.to_string().into_bytes(),
        Key::Text(text) => text.to_vec(),
    }
}

/// Rewords a complaint about the callback's result as one about the argument `$make`.
fn attribute_to_make(invalid: Invalid) -> Invalid {
    let names_an_element = invalid.message.starts_with('[');
    let lead = if names_an_element { "returns an array whose" } else { "returns a value that" };
    invalid.within(lead).of("make")
}
