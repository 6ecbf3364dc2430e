//! Handles as PHP resources: one resource for each live handle.

use super::engine::*;
use super::value::counted;
use super::{Failure, IntoValue, PhpType, Result, Val, Value};
use crate::cl;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub trait Resource: Sized + 'static {
    const TYPE_NAME: &'static str;
    fn kind() -> &'static AtomicI32;
}

thread_local! {
    /// The resource of each handle that has one, by the handle's address.
    static RESOURCES: RefCell<BTreeMap<usize, *mut zend_resource>> = const { RefCell::new(BTreeMap::new()) };
}

macro_rules! resources {
    ($($handle:ident: $name:literal),*) => {
        $(impl Resource for cl::$handle {
            const TYPE_NAME: &'static str = $name;

            #[inline]
            fn kind() -> &'static AtomicI32 {
                static KIND: AtomicI32 = AtomicI32::new(0);
                &KIND
            }
        })*

        pub(super) fn register_all(module: i32) {
            $(register::<cl::$handle>(module);)*
        }

        fn is_ours(kind: i32) -> bool {
            [$(cl::$handle::kind()),*].iter().any(|known| known.load(Relaxed) == kind)
        }
    };
}

resources! {
    Platform: "cl_platform", Device: "cl_device", Context: "cl_context", Queue: "cl_command_queue", Mem: "cl_mem",
    Program: "cl_program", Kernel: "cl_kernel", Event: "cl_event", Sampler: "cl_sampler"
}

fn register<T: Resource>(module: i32) {
    unsafe extern "C" fn destroy<T: Resource>(resource: *mut zend_resource) {
        // SAFETY: a resource of this kind holds one count on a `T`, and the engine destroys it once.
        let handle = unsafe { Rc::from_raw((*resource).ptr.cast::<T>()) };
        contain(|| {
            RESOURCES.with_borrow_mut(|resources| resources.remove(&Rc::as_ptr(&handle).addr()));
            // A user event has no other form than its resource.
            if let Some(event) = (&*handle as &dyn Any).downcast_ref::<cl::Event>() {
                event.abandon();
            }
            drop(handle);
        });
    }
    // SAFETY: the module is starting, and the name is never freed.
    let kind = unsafe { zend_register_list_destructors_ex(Some(destroy::<T>), None, leak_text(T::TYPE_NAME), module) };
    T::kind().store(kind, Relaxed);
}

impl<T: Resource> IntoValue for Rc<T> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn into_value(self) -> Result<Value> {
        let (pointer, kind) = (Rc::as_ptr(&self), T::kind().load(Relaxed));
        if let Some(known) = RESOURCES.with_borrow(|resources| resources.get(&pointer.addr()).copied()) {
            let known = counted(IS_RESOURCE_EX, known);
            // SAFETY: a resource leaves the map when it is destroyed.
            return Ok(unsafe { Val::new(&*known) }.to_value());
        }
        // SAFETY: on success the resource takes over our count.
        let resource = guard(|| unsafe { zend_register_resource(pointer.cast_mut().cast(), kind) })?;
        std::mem::forget(self);
        RESOURCES.with_borrow_mut(|resources| resources.insert(pointer.addr(), resource));
        Ok(Value(counted(IS_RESOURCE_EX, resource)))
    }
}

impl Val<'_> {
    pub fn is_resource(self) -> bool {
        self.kind() == IS_RESOURCE
    }

    /// "a cl_sampler resource", for a message.
    pub fn resource_type(self) -> String {
        // SAFETY: the value keeps its resource, and the engine gives null or a C string.
        let name = self.pointer(IS_RESOURCE).and_then(|resource| unsafe {
            zend_rsrc_list_get_rsrc_type(resource).as_ref().map(|name| std::ffi::CStr::from_ptr(name).to_string_lossy())
        });
        format!("a {} resource", name.as_deref().unwrap_or("closed"))
    }

    /// How many values share this resource.
    pub(super) fn resource_holders(self) -> Option<u32> {
        // SAFETY: the value keeps its resource.
        self.pointer::<zend_resource>(IS_RESOURCE).map(|resource| unsafe { (*resource).gc.refcount })
    }

    /// The handle, if this is an open resource of that kind.
    #[inline]
    pub fn resource<T: Resource>(self) -> Option<Rc<T>> {
        // SAFETY: the value keeps its resource, and an open one of this kind holds a count on a `T`.
        unsafe {
            let resource = &*self.pointer::<zend_resource>(IS_RESOURCE)?;
            (resource.type_ == T::kind().load(Relaxed)).then(|| {
                Rc::increment_strong_count(resource.ptr.cast::<T>());
                Rc::from_raw(resource.ptr.cast::<T>())
            })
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
