//! PHP strings, which commands read and fill in place.

use super::engine::*;
use super::value::{Bare, counted};
use super::{IntoValue, PhpType, Result, Val, Value};
use crate::cl::HostMemory;
use crate::os;
use std::mem::{MaybeUninit, offset_of};

const INTERNED: u32 = 1 << 6;

/// # Safety
/// The string is alive and whole for `'a`.
#[inline]
pub(super) unsafe fn bytes_of<'a>(string: *mut zend_string) -> &'a [u8] {
    // SAFETY: a string's bytes follow its header.
    unsafe { std::slice::from_raw_parts((&raw const (*string).val).cast(), (*string).len) }
}

/// One count on a string. While we hold it, PHP copies the string before any change.
pub struct Str(*mut zend_string);

impl Str {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Self::filled(bytes.len(), |out| {
            out.iter_mut().zip(bytes).for_each(|(slot, byte)| _ = slot.write(*byte));
            Ok(())
        })
    }

    /// `fill` writes every byte, or fails.
    pub fn filled(length: usize, fill: impl FnOnce(&mut [MaybeUninit<u8>]) -> Result<()>) -> Result<Self> {
        let UnfilledStr(string) = UnfilledStr::new(length)?;
        // SAFETY: the string is ours alone.
        fill(unsafe { std::slice::from_raw_parts_mut(string.start().cast(), length) })?;
        Ok(string)
    }

    pub fn of(value: Val) -> Option<Self> {
        let string = value.pointer(IS_STRING)?;
        std::mem::forget(value.to_value());
        Some(Self(string))
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: we hold a count.
        unsafe { bytes_of(self.0) }
    }

    /// # Safety
    /// The string is alive.
    pub(super) unsafe fn hold(string: *mut zend_string) -> Value {
        let borrowed = std::mem::ManuallyDrop::new(Self(string)).borrowed();
        // SAFETY: the caller's promise.
        unsafe { Val::new(&*borrowed) }.to_value()
    }

    fn borrowed(&self) -> Bare {
        // SAFETY: we hold a count.
        let interned = unsafe { (*self.0).gc.u.type_info } & INTERNED != 0;
        counted(if interned { IS_STRING } else { IS_STRING_EX }, self.0)
    }
}

impl Drop for Str {
    fn drop(&mut self) {
        // SAFETY: gives up our count. Commands are drained before the request's heap goes.
        unsafe { ext_php_rs_zend_string_release(self.0) }
    }
}

impl IntoValue for Str {
    const TYPE: PhpType = PhpType::STRING;

    fn into_value(self) -> Result<Value> {
        Ok(Value(std::mem::ManuallyDrop::new(self).borrowed()))
    }
}

// SAFETY: a string that we hold is neither moved nor freed.
unsafe impl HostMemory for Str {
    fn start(&self) -> *mut u8 {
        self.0.cast::<u8>().wrapping_add(offset_of!(zend_string, val))
    }

    fn size(&self) -> usize {
        // SAFETY: we hold a count.
        unsafe { (*self.0).len }
    }
}

/// A string for a read to fill.
pub struct UnfilledStr(Str);

impl UnfilledStr {
    pub fn new(length: usize) -> Result<Self> {
        check_headroom(length)?;
        let size = (offset_of!(zend_string, val) + length + 1).next_multiple_of(8);
        #[cfg(not(php_debug))]
        // SAFETY: any size may be asked for.
        let start = guard(|| unsafe { _emalloc(size) })?;
        #[cfg(php_debug)]
        // SAFETY: as above; a debug build also wants to know who asks.
        let start = guard(|| unsafe { _emalloc(size, c"opencl".as_ptr(), line!(), std::ptr::null(), 0) })?;
        os::prefer_huge_pages(start.cast(), size);
        let string = start.cast::<zend_string>();
        // SAFETY: sets the header and the closing NUL as zend_string_alloc() does.
        unsafe {
            (*string).gc.refcount = 1;
            (*string).gc.u.type_info = IS_STRING | GC_NOT_COLLECTABLE;
            ((*string).h, (*string).len) = (0, length);
            Str::start(&std::mem::ManuallyDrop::new(Str(string))).add(length).write(0);
        }
        Ok(Self(Str(string)))
    }

    /// The string. Only for a read that has ended well, or a script would see what the heap held before.
    pub fn filled(&self) -> Str {
        // SAFETY: the string is alive, and not interned.
        unsafe { (*self.0.0).gc.refcount += 1 };
        Str(self.0.0)
    }
}

// SAFETY: as for `Str`.
unsafe impl HostMemory for UnfilledStr {
    fn start(&self) -> *mut u8 {
        self.0.start()
    }

    fn size(&self) -> usize {
        self.0.size()
    }
}
