//! Host memory by the page.

use std::ffi::c_void;
use std::ptr::NonNull;

const PAGE: usize = 4096;

pub fn physical_memory() -> usize {
    // SAFETY: sysconf() has no preconditions.
    unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE)) as usize }
}

/// Asks for huge pages under a large fresh allocation, where page faults otherwise cost more than filling it.
pub fn prefer_huge_pages(start: *mut u8, length: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if length >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(PAGE);
        // SAFETY: the advice changes no contents, and fails harmlessly where it is not supported.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length - skipped, libc::MADV_HUGEPAGE) };
    }
}

/// Page-aligned memory from C's allocator, which any thread may free.
pub struct Pages(NonNull<c_void>);

impl Pages {
    /// The first `size` bytes of `data`, or zeros. `None` if there is no room.
    pub fn new(size: usize, data: Option<&[u8]>) -> Option<Self> {
        // SAFETY: the size is a multiple of the alignment.
        let pages = Self(NonNull::new(unsafe { libc::aligned_alloc(PAGE, size.next_multiple_of(PAGE)) })?);
        let start = pages.start().cast::<u8>();
        prefer_huge_pages(start, size);
        // SAFETY: the allocation has `size` bytes, and so has the slice.
        unsafe {
            match data {
                Some(data) => start.copy_from_nonoverlapping(data[..size].as_ptr(), size),
                None => start.write_bytes(0, size),
            }
        }
        Some(pages)
    }

    pub fn start(&self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// # Safety
    /// `start` is that of a forgotten `Pages`, and nothing uses it any more.
    pub unsafe fn free(start: *mut c_void) {
        // SAFETY: it came from `aligned_alloc`.
        unsafe { libc::free(start) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { Self::free(self.start()) }
    }
}
