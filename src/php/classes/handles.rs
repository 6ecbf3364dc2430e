//! The objects that a script can pass to a `cl_*` function in place of a resource, and the handle that each stands for.

use super::buffer::Buffer;
use super::image::Image;
use super::kernel::Kernel;
use super::program::Program;
use crate::cl;
use crate::php::bridge::{Result, ValueRef};
use crate::php::convert::Handle;
use crate::runtime::Session;
use std::rc::Rc;

impl Handle for cl::Platform {}

impl Handle for cl::Sampler {}

impl Handle for cl::Device {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        value.payload::<Self>()
    }
}

impl Handle for cl::Event {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        value.payload::<Self>()
    }
}

impl Handle for cl::Context {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        let session = value.payload::<Session>()?;
        Some(session.and_then(|session| Ok(session.open()?.context().clone())))
    }
}

impl Handle for cl::Queue {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        let session = value.payload::<Session>()?;
        Some(session.and_then(|session| Ok(session.open()?.queue.clone())))
    }
}

impl Handle for cl::Mem {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        if let Some(buffer) = value.payload::<Buffer>() {
            return Some(buffer.and_then(|buffer| Ok(buffer.region.mem()?.clone())));
        }
        let image = value.payload::<Image>()?;
        Some(image.map(|image| image.mem.clone()))
    }
}

impl Handle for cl::Program {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        let object = value.payload::<Program>()?;
        Some(object.map(|object| object.program.clone()))
    }
}

impl Handle for cl::Kernel {
    #[inline]
    fn of_object(value: ValueRef) -> Option<Result<Rc<Self>>> {
        let object = value.payload::<Kernel>()?;
        Some(object.map(|object| object.kernel.clone()))
    }
}
