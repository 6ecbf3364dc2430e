//! Host memory by the page.

use std::ffi::c_void;
use std::ptr::NonNull;

/// Returns the size of a page: 4 KB on x86, and 4, 16 or 64 KB on Arm.
pub fn page_size() -> usize {
    // SAFETY: sysconf() has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Returns the machine's memory in bytes.
pub fn physical_memory() -> usize {
    // SAFETY: sysconf() has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * page_size() }
}

/// Asks for huge pages under a large fresh allocation, where page faults otherwise cost more than filling it.
#[cfg(target_os = "linux")]
pub fn prefer_huge_pages(start: *mut u8, length: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if length < HUGE_PAGE {
        return;
    }
    // PHP starts such an allocation on a huge page, and the bytes follow a small header. So take in their first page.
    let before = start.addr() % page_size();
    // SAFETY: the advice changes no contents, and fails harmlessly where it is not supported.
    unsafe { libc::madvise(start.wrapping_sub(before).cast(), before + length, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages(_: *mut u8, _: usize) {}

/// Memory from C's allocator.
pub struct Pages(NonNull<c_void>);

// SAFETY: any thread may free them.
unsafe impl Send for Pages {}

impl Pages {
    /// Allocates `size` bytes with whatever they held before. They are aligned for any number, but not to a page.
    #[inline]
    pub fn small(size: usize) -> Option<Self> {
        // SAFETY: any size may be asked for.
        NonNull::new(unsafe { libc::malloc(size) }).map(Self)
    }

    /// Allocates whole pages for `size` bytes, with whatever they held before. Returns `None` if there is no room.
    pub fn unfilled(size: usize) -> Option<Self> {
        let page = page_size();
        // SAFETY: the size is a multiple of the alignment.
        let allocation = unsafe { libc::aligned_alloc(page, size.checked_next_multiple_of(page)?) };
        let pages = Self(NonNull::new(allocation)?);
        prefer_huge_pages(pages.start().cast(), size);
        Some(pages)
    }

    /// As `unfilled`, but it fills the bytes from the start of `data` or with zeros.
    pub fn new(size: usize, data: Option<&[u8]>) -> Option<Self> {
        let pages = Self::unfilled(size)?;
        let start = pages.start().cast::<u8>();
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
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { libc::free(self.start()) }
    }
}
