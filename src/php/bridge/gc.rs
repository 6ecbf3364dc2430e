//! Cycle collection for objects whose handle can have a destructor callback.
//!
//! Such a callback counts as a member of the object that it was set through. A callback that captures that object is
//! then a cycle that the collector can see. The collector releases the handle, which makes the callback due.

use super::engine::*;
use super::object::header;
use super::{Handlers, callbacks};

const IS_OBJ_DESTRUCTOR_CALLED: u32 = 1 << 8;
const EG_FLAGS_IN_SHUTDOWN: u8 = 1;

impl Handlers {
    /// Installs the handlers that show an object's callbacks to the cycle collector.
    pub fn enable_cycle_collection(&mut self) {
        self.0.get_gc = Some(get_gc);
        self.0.dtor_obj = Some(destruct);
    }
}

/// The `get_gc` handler, which lists the callbacks that the object owns, and their user data.
unsafe extern "C" fn get_gc(object: *mut zend_object, table: *mut *mut zval, count: *mut i32) -> *mut HashTable {
    // SAFETY: the engine asks about one of our objects, and copies nothing out of its buffer for long.
    unsafe {
        let buffer = zend_get_gc_buffer_create();
        let is_destructed = (*object).gc.u.type_info & IS_OBJ_DESTRUCTOR_CALLED != 0;
        if header(object).owns_callbacks.get() && !is_destructed {
            add_callbacks(buffer, object);
        }
        let used_bytes = (*buffer).cursor.addr() - (*buffer).start.addr();
        *table = (*buffer).start;
        *count = (used_bytes / size_of::<zval>()) as i32;
    }
    // The properties are left out, since none of their values leads back to a script's object.
    std::ptr::null_mut()
}

/// Copies the values of the callbacks that `object` owns into the collector's buffer.
///
/// # Safety
/// `buffer` has just come from `zend_get_gc_buffer_create()`.
unsafe fn add_callbacks(buffer: *mut GcBuffer, object: *mut zend_object) {
    let mut needed_bytes = 0;
    callbacks::each_owned_by(object, |_| needed_bytes += size_of::<zval>());
    // SAFETY: the buffer is the engine's, and is grown to hold all the values before they are written.
    unsafe {
        // Growing can end the request, so it is done while the list of callbacks is not borrowed.
        while (*buffer).end.addr() - (*buffer).start.addr() < needed_bytes {
            zend_get_gc_buffer_grow(buffer);
        }
        // Growing leaves the cursor at the old end.
        (*buffer).cursor = (*buffer).start;
        callbacks::each_owned_by(object, |member| {
            (*buffer).cursor.copy_from(&*member.0, 1);
            (*buffer).cursor = (*buffer).cursor.add(1);
        });
    }
}

/// The `dtor_obj` handler, which releases the handle of an object that owns callbacks.
unsafe extern "C" fn destruct(object: *mut zend_object) {
    // SAFETY: the engine passes one of our objects, and its globals exist throughout a request.
    unsafe {
        // At shutdown, other destructors may still want to use the object.
        let is_in_shutdown = (*ext_php_rs_executor_globals()).flags & EG_FLAGS_IN_SHUTDOWN != 0;
        if header(object).owns_callbacks.get() && !is_in_shutdown {
            ignore_panic(|| header(object).release(object));
        }
    }
}
