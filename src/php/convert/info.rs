//! The answers of `cl_get_*_info()` as PHP values.

use crate::cl::{self, Info};
use crate::php::bridge::*;
use std::any::Any;
use std::rc::Rc;

impl IntoValue for Info {
    const TYPE: PhpType = PhpType::MIXED;

    fn into_value(self) -> Result<Value> {
        match self {
            Self::Null => Ok(Value::NULL),
            Self::Int(int) => int.into_value(),
            Self::Text(text) => text[..].into_value(),
            Self::List(items) => Value::list(items),
            Self::Map(entries) => Value::map(entries),
            Self::Handle(handle) => into_resource(&handle),
        }
    }
}

/// Returns the resource of a handle of any type that a query can answer with.
fn into_resource(handle: &Rc<dyn Any>) -> Result<Value> {
    try_resource::<cl::Platform>(handle)
        .or_else(|| try_resource::<cl::Device>(handle))
        .or_else(|| try_resource::<cl::Context>(handle))
        .or_else(|| try_resource::<cl::Queue>(handle))
        .or_else(|| try_resource::<cl::Mem>(handle))
        .or_else(|| try_resource::<cl::Program>(handle))
        .expect("a query gives one of these handles")
}

/// Returns the handle's resource, or `None` if the handle is not a `T`.
fn try_resource<T: Resource>(handle: &Rc<dyn Any>) -> Option<Result<Value>> {
    let handle = handle.clone().downcast::<T>().ok()?;
    Some(handle.into_value())
}
