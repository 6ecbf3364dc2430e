//! OpenCL handles as PHP resources. Each live handle has at most one resource.

use super::engine::*;
use super::value::pointer_zval;
use super::{Failure, IntoValue, PhpType, Result, Value, ValueRef};
use crate::cl;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A kind of handle that scripts see as a resource.
pub trait Resource: Sized + 'static {
    /// The name that `get_resource_type()` returns.
    const TYPE_NAME: &'static str;

    /// Returns the static that holds the number of the resource type, which php-src calls `le_*`.
    fn type_id() -> &'static AtomicI32;
}

thread_local! {
    /// The resource of each handle that has one, by the handle's address.
    static RESOURCES: RefCell<BTreeMap<usize, *mut zend_resource>> = const { RefCell::new(BTreeMap::new()) };
}

/// Implements `Resource` for each handle type, and defines the functions that go over all of them.
macro_rules! resources {
    ($($handle:ident: $name:literal),*) => {
        $(impl Resource for cl::$handle {
            const TYPE_NAME: &'static str = $name;

            #[inline]
            fn type_id() -> &'static AtomicI32 {
                static TYPE_ID: AtomicI32 = AtomicI32::new(0);
                &TYPE_ID
            }
        })*

        /// Registers all our resource types.
        pub(super) fn register_all(module: i32) {
            $(register::<cl::$handle>(module);)*
        }

        /// Returns whether a resource type is one of ours.
        fn is_ours(type_id: i32) -> bool {
            $(<cl::$handle as Resource>::type_id().load(Relaxed) == type_id)||*
        }
    };
}

resources! {
    Platform: "cl_platform", Device: "cl_device", Context: "cl_context", Queue: "cl_command_queue", Mem: "cl_mem",
    Program: "cl_program", Kernel: "cl_kernel", Event: "cl_event", Sampler: "cl_sampler"
}

/// Registers one resource type.
fn register<T: Resource>(module: i32) {
    let name = leak_c_string(T::TYPE_NAME);
    // SAFETY: the module is starting, and the name is never freed.
    let type_id = unsafe { zend_register_list_destructors_ex(Some(destroy::<T>), None, name, module) };
    T::type_id().store(type_id, Relaxed);
}

/// The destructor of a resource, which drops its handle.
unsafe extern "C" fn destroy<T: Resource>(resource: *mut zend_resource) {
    // SAFETY: a resource of this type holds one reference to a `T`, and the engine destroys it once.
    let handle = unsafe { Rc::from_raw((*resource).ptr.cast::<T>()) };
    ignore_panic(|| {
        let address = Rc::as_ptr(&handle).addr();
        RESOURCES.with_borrow_mut(|resources| resources.remove(&address));
        // A script can reach a user event only through its resource, so nothing can set the event any more.
        if let Some(event) = (&*handle as &dyn Any).downcast_ref::<cl::Event>() {
            event.abandon();
        }
        drop(handle);
    });
}

impl<T: Resource> IntoValue for Rc<T> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn into_value(self) -> Result<Value> {
        let pointer = Rc::as_ptr(&self);
        let existing = RESOURCES.with_borrow(|resources| resources.get(&pointer.addr()).copied());
        if let Some(existing) = existing {
            let borrowed = pointer_zval(IS_RESOURCE_EX, existing);
            // SAFETY: a resource leaves the map when it is destroyed.
            return Ok(unsafe { ValueRef::new(&*borrowed) }.to_value());
        }
        let type_id = T::type_id().load(Relaxed);
        // SAFETY: on success the resource takes over our reference.
        let resource = guard(|| unsafe { zend_register_resource(pointer.cast_mut().cast(), type_id) })?;
        std::mem::forget(self);
        RESOURCES.with_borrow_mut(|resources| resources.insert(pointer.addr(), resource));
        Ok(Value(pointer_zval(IS_RESOURCE_EX, resource)))
    }
}

impl ValueRef<'_> {
    pub fn is_resource(self) -> bool {
        self.zend_type() == IS_RESOURCE
    }

    /// Describes a resource for an error message, such as "a cl_sampler resource".
    pub fn resource_type(self) -> String {
        let name = self.resource_type_name();
        format!("a {} resource", name.as_deref().unwrap_or("closed"))
    }

    /// Returns the name of an open resource's type.
    fn resource_type_name(self) -> Option<String> {
        let resource = self.pointer(IS_RESOURCE)?;
        // SAFETY: the value keeps its resource, and the engine gives null or a C string.
        let name = unsafe { std::ffi::CStr::from_ptr(zend_rsrc_list_get_rsrc_type(resource).as_ref()?) };
        Some(name.to_string_lossy().into_owned())
    }

    /// Returns how many values share this resource, or `None` if this is no resource.
    pub(super) fn resource_refcount(self) -> Option<u32> {
        let resource = self.pointer::<zend_resource>(IS_RESOURCE)?;
        // SAFETY: the value keeps its resource.
        Some(unsafe { (*resource).gc.refcount })
    }

    /// Returns the handle, if this is an open resource of `T`'s type.
    #[inline]
    pub fn resource<T: Resource>(self) -> Option<Rc<T>> {
        let resource = self.pointer::<zend_resource>(IS_RESOURCE)?;
        // SAFETY: the value keeps its resource, and an open one of this type holds a reference to a `T`.
        unsafe {
            if (*resource).type_ != T::type_id().load(Relaxed) {
                return None;
            }
            let handle = (*resource).ptr.cast::<T>();
            Rc::increment_strong_count(handle);
            Some(Rc::from_raw(handle))
        }
    }

    /// Closes one of our resources or objects, as `fclose()` closes a stream.
    pub fn close(self) -> Result<()> {
        match self.pointer::<zend_resource>(IS_RESOURCE) {
            // SAFETY: the value keeps its resource, and closing runs only our destructor.
            Some(resource) if is_ours(unsafe { (*resource).type_ }) => unsafe { zend_list_close(resource) },
            Some(_) => return Err(Failure::WrongResource("OpenCL")),
            None => super::object::close(self)?,
        }
        cl::note_progress();
        Ok(())
    }
}
