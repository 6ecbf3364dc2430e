//! OpenCL handles as arguments.

use crate::cl;
use crate::php::bridge::*;
use std::rc::Rc;

/// A handle that a script can pass as its resource, or as an object that holds one.
pub trait Handle: Resource {
    /// Returns the handle that an object holds, or `None` if the value is no such object.
    fn of_object(_value: ValueRef) -> Option<Result<Rc<Self>>> {
        None
    }

    /// Returns the handle of a resource or an object, or `None` if the value is neither.
    #[inline]
    fn of(value: ValueRef) -> Option<Result<Rc<Self>>> {
        match value.resource() {
            Some(handle) => Some(Ok(handle)),
            None => Self::of_object(value),
        }
    }

    /// Returns the handle in an element of an array, or a `TypeError`.
    fn expect(value: ValueRef) -> Result<Rc<Self>> {
        match Self::of(value) {
            Some(handle) => handle,
            None if value.is_resource() => Err(Failure::WrongResource(Self::TYPE_NAME)),
            None => Err(value.type_error("resource")),
        }
    }
}

impl<T: Handle> FromArg<'_> for Rc<T> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    #[inline]
    fn from_arg(arg: Arg) -> Result<Self> {
        match T::of(arg.value()) {
            Some(handle) => handle,
            None if arg.value().is_resource() => Err(Failure::WrongResource(T::TYPE_NAME)),
            None => Err(Failure::TypeMismatch),
        }
    }
}

impl<T: Handle> FromArg<'_> for Vec<Rc<T>> {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        Array::from_arg(arg)?.convert("", |_, value| T::expect(value))
    }
}

/// A parameter that takes one device, or a list of them.
pub struct Devices(pub Vec<Rc<cl::Device>>);

impl FromArg<'_> for Devices {
    const TYPE: PhpType = PhpType::UNDECLARED.or(PhpType::ARRAY);

    fn from_arg(arg: Arg) -> Result<Self> {
        let is_list = arg.value().array().is_some();
        let devices = if is_list { Vec::from_arg(arg)? } else { vec![Rc::from_arg(arg)?] };
        Ok(Self(devices))
    }
}

impl Devices {
    /// Unwraps an optional parameter into the form that the core takes.
    pub fn list(devices: Option<Self>) -> Option<Vec<Rc<cl::Device>>> {
        devices.map(|devices| devices.0)
    }
}
