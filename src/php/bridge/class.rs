//! Registering classes and constants when the module starts.

use super::engine::*;
use super::failure::{BUILD_EXCEPTION, EXCEPTION};
use super::value::scalar_zval;
use super::{Class, FunctionDef, PhpType, function, object};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// The static in which a class's entry and object handlers are kept once the module has started.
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

/// An interface of PHP's that one of our classes implements.
#[derive(Clone, Copy)]
pub enum Interface {
    Countable,
    ArrayAccess,
    Iterator,
    IteratorAggregate,
    JsonSerializable,
}

impl Interface {
    fn entry(self) -> *mut zend_class_entry {
        // SAFETY: these interfaces are built into PHP, and are registered before any shared extension starts.
        unsafe {
            match self {
                Self::Countable => zend_ce_countable,
                Self::ArrayAccess => zend_ce_arrayaccess,
                Self::Iterator => zend_ce_iterator,
                Self::IteratorAggregate => zend_ce_aggregate,
                Self::JsonSerializable => php_json_serializable_ce,
            }
        }
    }
}

/// A token that exists only during MINIT, which is the only time to register anything.
pub struct Startup {
    /// The module's number.
    pub(super) module: i32,
}

impl Startup {
    /// Registers an int constant.
    pub fn constant(&self, name: &str, value: i64) {
        let flags = (CONST_CS | CONST_PERSISTENT) as i32;
        // SAFETY: the engine copies the name.
        unsafe { zend_register_long_constant(name.as_ptr().cast(), name.len(), value, flags, self.module) };
    }

    /// Registers a class with its methods. `parent` may be null.
    fn declare(&self, name: &str, methods: &[&[FunctionDef]], parent: *mut zend_class_entry) -> *mut zend_class_entry {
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

    /// Declares a public read-only property.
    fn property(&self, class: *mut zend_class_entry, name: &str, ty: PhpType) {
        let flags = (ZEND_ACC_PUBLIC | ZEND_ACC_READONLY) as i32;
        // SAFETY: the module is starting, and the class is ours.
        unsafe {
            let ty = if ty.class.is_empty() {
                zend_type { ptr: null_mut(), type_mask: ty.mask }
            } else {
                zend_type { ptr: permanent_string(ty.class).cast(), type_mask: ty.mask | _ZEND_TYPE_NAME_BIT }
            };
            let name = permanent_string(name);
            let mut no_default = scalar_zval(IS_UNDEF, 0);
            zend_declare_typed_property(class, name, &mut *no_default, flags, null_mut(), ty);
        }
    }

    /// Registers `OpenCL\Exception` and `OpenCL\BuildException`.
    pub(super) fn exceptions(&self) {
        // SAFETY: SPL is built into PHP, and starts before any shared extension.
        let runtime_exception = unsafe { spl_ce_RuntimeException };
        let exception = self.declare("OpenCL\\Exception", &[], runtime_exception);
        let build_exception = self.declare("OpenCL\\BuildException", &[], exception);
        self.property(build_exception, "log", PhpType::STRING);
        EXCEPTION.set_entry(exception);
        BUILD_EXCEPTION.set_entry(build_exception);
    }

    /// Registers a final class with read-only properties, whose objects carry a `T`.
    pub fn class<T: Class>(
        &self,
        methods: &[&[FunctionDef]],
        properties: &[(&str, PhpType)],
        interfaces: &[Interface],
    ) {
        let class = self.declare(T::NAME, methods, null_mut());
        for (name, ty) in properties {
            self.property(class, name, *ty);
        }
        let is_serializable = methods.iter().copied().flatten().any(|method| method.name == "__serialize");
        // SAFETY: the module is starting, and the class is ours.
        unsafe {
            (*class).ce_flags |= ZEND_ACC_FINAL | ZEND_ACC_NO_DYNAMIC_PROPERTIES;
            if !is_serializable {
                (*class).ce_flags |= ZEND_ACC_NOT_SERIALIZABLE;
            }
            (*class).__bindgen_anon_2.create_object = Some(object::create::<T>);
            for interface in interfaces {
                zend_do_implement_interface(class, interface.entry());
            }
        }
        T::slot().set_entry(class);
        let handlers = Box::leak(Box::new(object::handlers::<T>()));
        T::slot().handlers.store(handlers, Relaxed);
    }
}
