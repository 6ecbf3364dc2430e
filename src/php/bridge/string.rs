//! PHP strings, which OpenCL commands read and fill in place.

use super::engine::*;
use super::value::{RawZval, pointer_zval};
use super::{IntoValue, PhpType, Result, Value, ValueRef};
use crate::cl::HostMemory;
use crate::os;
use std::mem::{ManuallyDrop, MaybeUninit, offset_of};

const IS_STR_INTERNED: u32 = 1 << 6;

/// Returns the bytes of a `zend_string`.
///
/// # Safety
/// The string is alive and whole for `'a`.
#[inline]
pub(super) unsafe fn bytes_of<'a>(string: *mut zend_string) -> &'a [u8] {
    // SAFETY: a string's bytes follow its header.
    unsafe { std::slice::from_raw_parts((&raw const (*string).val).cast(), (*string).len) }
}

/// An owned reference to a `zend_string`. While we hold it, PHP copies the string before any change.
pub struct ZendString(*mut zend_string);

impl ZendString {
    /// Copies `bytes` into a new string.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Self::filled(bytes.len(), |out| {
            for (slot, byte) in out.iter_mut().zip(bytes) {
                slot.write(*byte);
            }
            Ok(())
        })
    }

    /// Allocates a string of `length` bytes for `fill` to write. `fill` must write every byte, or fail.
    pub fn filled(length: usize, fill: impl FnOnce(&mut [MaybeUninit<u8>]) -> Result<()>) -> Result<Self> {
        let UninitString(string) = UninitString::new(length)?;
        // SAFETY: the string is ours alone.
        let bytes = unsafe { std::slice::from_raw_parts_mut(string.start().cast(), length) };
        fill(bytes)?;
        Ok(string)
    }

    /// As `filled`, for a function that takes plain bytes.
    pub fn written(length: usize, write: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Self> {
        Self::filled(length, |bytes| {
            // SAFETY: the bytes come from C, so they have some value already.
            write(unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), length) })
        })
    }

    /// Takes a reference to the string in `value`, or returns `None` if it holds no string.
    pub fn of(value: ValueRef) -> Option<Self> {
        let string = value.pointer(IS_STRING)?;
        // Making a copy adds the reference, and forgetting the copy leaves that reference to us.
        std::mem::forget(value.to_value());
        Some(Self(string))
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: we hold a reference.
        unsafe { bytes_of(self.0) }
    }

    /// Returns a value with a new reference to `string`.
    ///
    /// # Safety
    /// The string is alive.
    pub(super) unsafe fn copy_to_value(string: *mut zend_string) -> Value {
        let borrowed = ManuallyDrop::new(Self(string)).as_zval();
        // SAFETY: the caller's promise.
        unsafe { ValueRef::new(&*borrowed) }.to_value()
    }

    /// Returns a zval that points to the string, without adding a reference.
    fn as_zval(&self) -> RawZval {
        // SAFETY: we hold a reference.
        let flags = unsafe { (*self.0).gc.u.type_info };
        let is_interned = flags & IS_STR_INTERNED != 0;
        let type_info = if is_interned { IS_STRING } else { IS_STRING_EX };
        pointer_zval(type_info, self.0)
    }
}

impl Drop for ZendString {
    fn drop(&mut self) {
        // SAFETY: this releases our reference. Commands are drained before the request's heap is freed.
        unsafe { ext_php_rs_zend_string_release(self.0) }
    }
}

impl IntoValue for ZendString {
    const TYPE: PhpType = PhpType::STRING;

    fn into_value(self) -> Result<Value> {
        // The value takes over our reference.
        Ok(Value(ManuallyDrop::new(self).as_zval()))
    }
}

// SAFETY: a string that we hold is neither moved nor freed.
unsafe impl HostMemory for ZendString {
    fn start(&self) -> *mut u8 {
        self.0.cast::<u8>().wrapping_add(offset_of!(zend_string, val))
    }

    fn size(&self) -> usize {
        // SAFETY: we hold a reference.
        unsafe { (*self.0).len }
    }
}

/// A string whose bytes are uninitialized, for a read command to fill.
pub struct UninitString(ZendString);

impl UninitString {
    /// Allocates a string of `length` bytes, as `zend_string_alloc()` does.
    pub fn new(length: usize) -> Result<Self> {
        check_memory_limit(length)?;
        let size = (offset_of!(zend_string, val) + length + 1).next_multiple_of(8);
        #[cfg(not(php_debug))]
        // SAFETY: any size may be asked for.
        let start = guard(|| unsafe { _emalloc(size) })?;
        #[cfg(php_debug)]
        // SAFETY: any size may be asked for. A debug build also takes the caller's file and line.
        let start = guard(|| unsafe { _emalloc(size, c"opencl".as_ptr(), line!(), std::ptr::null(), 0) })?;
        os::prefer_huge_pages(start.cast(), size);
        let string = start.cast::<zend_string>();
        // SAFETY: the allocation has room for the header, the bytes and the closing NUL.
        unsafe {
            (*string).gc.refcount = 1;
            (*string).gc.u.type_info = IS_STRING | GC_NOT_COLLECTABLE;
            (*string).h = 0;
            (*string).len = length;
            let bytes = (&raw mut (*string).val).cast::<u8>();
            bytes.add(length).write(0);
        }
        Ok(Self(ZendString(string)))
    }

    /// Returns the string. Call this only after the read has succeeded, or a script would see old contents of the heap.
    pub fn assume_filled(&self) -> ZendString {
        let string = self.0.0;
        // SAFETY: the string is alive, and not interned.
        unsafe { (*string).gc.refcount += 1 };
        ZendString(string)
    }
}

// SAFETY: a string that we hold is neither moved nor freed.
unsafe impl HostMemory for UninitString {
    fn start(&self) -> *mut u8 {
        self.0.start()
    }

    fn size(&self) -> usize {
        self.0.size()
    }
}
