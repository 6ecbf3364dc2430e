//! Registering classes.

use super::engine::*;
use super::failure::{BUILD_EXCEPTION, EXCEPTION};
use super::value::scalar;
use super::{Callable, Class, PhpType, function, object};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// Where a class's entry and handlers are kept once the module has started.
pub struct ClassSlot {
    entry: AtomicPtr<zend_class_entry>,
    handlers: AtomicPtr<zend_object_handlers>,
}

impl ClassSlot {
    pub const fn new() -> Self {
        Self { entry: AtomicPtr::new(null_mut()), handlers: AtomicPtr::new(null_mut()) }
    }

    #[inline]
    pub(super) fn entry(&self) -> *mut zend_class_entry {
        self.entry.load(Relaxed)
    }

    pub(super) fn set_entry(&self, entry: *mut zend_class_entry) {
        self.entry.store(entry, Relaxed);
    }

    pub(super) fn handlers(&self) -> *mut zend_object_handlers {
        self.handlers.load(Relaxed)
    }
}

#[derive(Clone, Copy)]
pub enum Interface {
    Countable,
    ArrayAccess,
    Iterator,
    IteratorAggregate,
    JsonSerializable,
}

/// Proof that the module is starting, which is the only time to register anything.
pub struct Startup {
    pub(super) module: i32,
}

impl Startup {
    pub fn constant(&self, name: &str, value: i64) {
        let flags = (CONST_CS | CONST_PERSISTENT) as i32;
        // SAFETY: the engine copies the name.
        unsafe { zend_register_long_constant(name.as_ptr().cast(), name.len(), value, flags, self.module) };
    }

    fn declare(&self, name: &str, methods: &[&[Callable]], parent: *mut zend_class_entry) -> *mut zend_class_entry {
        // SAFETY: a zeroed entry with a name and methods is what INIT_CLASS_ENTRY makes; the engine copies it.
        unsafe {
            let mut template: zend_class_entry = std::mem::zeroed();
            template.name = permanent_string(name);
            template.info.internal.builtin_functions = function::entries(methods.iter().copied().flatten(), true);
            #[cfg(php83)]
            {
                template.default_object_handlers = &raw const std_object_handlers;
            }
            zend_register_internal_class_ex(&mut template, parent)
        }
    }

    fn property(&self, class: *mut zend_class_entry, name: &str, ty: PhpType) {
        let flags = (ZEND_ACC_PUBLIC | ZEND_ACC_READONLY) as i32;
        // SAFETY: the module is starting, and the class is ours.
        unsafe {
            let ty = match ty.class {
                "" => zend_type { ptr: null_mut(), type_mask: ty.mask },
                class => zend_type { ptr: permanent_string(class).cast(), type_mask: ty.mask | _ZEND_TYPE_NAME_BIT },
            };
            zend_declare_typed_property(
                class,
                permanent_string(name),
                &mut *scalar(IS_UNDEF, 0),
                flags,
                null_mut(),
                ty,
            );
        }
    }

    pub(super) fn exceptions(&self) {
        // SAFETY: SPL is built into PHP, and starts before any shared extension.
        let exception = self.declare("OpenCL\\Exception", &[], unsafe { spl_ce_RuntimeException });
        let build_exception = self.declare("OpenCL\\BuildException", &[], exception);
        self.property(build_exception, "log", PhpType::STRING);
        EXCEPTION.set_entry(exception);
        BUILD_EXCEPTION.set_entry(build_exception);
    }

    /// A final class with read-only properties.
    pub fn class<T: Class>(&self, methods: &[&[Callable]], properties: &[(&str, PhpType)], interfaces: &[Interface]) {
        let class = self.declare(T::NAME, methods, null_mut());
        properties.iter().for_each(|(name, ty)| self.property(class, name, *ty));
        let serializable = methods.iter().copied().flatten().any(|method| method.name == "__serialize");
        // SAFETY: the module is starting, and the class is ours.
        unsafe {
            (*class).ce_flags |= ZEND_ACC_FINAL | ZEND_ACC_NO_DYNAMIC_PROPERTIES;
            (*class).ce_flags |= if serializable { 0 } else { ZEND_ACC_NOT_SERIALIZABLE };
            (*class).__bindgen_anon_2.create_object = Some(object::create::<T>);
            for interface in interfaces {
                let interface = match interface {
                    Interface::Countable => zend_ce_countable,
                    Interface::ArrayAccess => zend_ce_arrayaccess,
                    Interface::Iterator => zend_ce_iterator,
                    Interface::IteratorAggregate => zend_ce_aggregate,
                    Interface::JsonSerializable => php_json_serializable_ce,
                };
                zend_do_implement_interface(class, interface);
            }
        }
        T::slot().set_entry(class);
        T::slot().handlers.store(Box::leak(Box::new(object::handlers::<T>())), Relaxed);
    }
}
