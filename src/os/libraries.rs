//! Questions about the shared libraries that are loaded in this process.

use std::ffi::{CStr, OsStr};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// Returns the path of the loaded library whose `symbol` a C program would call, if there is one.
pub fn library_that_defines(symbol: &CStr) -> Option<PathBuf> {
    // SAFETY: dladdr() fails for null, and on success leaves null or a C string in `dli_fname`.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr());
        let mut info = std::mem::zeroed();
        if libc::dladdr(address, &mut info) == 0 || info.dli_fname.is_null() {
            return None;
        }
        let path = CStr::from_ptr(info.dli_fname);
        Some(OsStr::from_bytes(path.to_bytes()).into())
    }
}

/// The address ranges that the program and its libraries occupied at one moment.
pub(super) struct Libraries(Vec<Range<usize>>);

impl Libraries {
    /// Records the ranges of everything that is loaded now.
    #[cfg(target_os = "linux")]
    pub fn loaded() -> Self {
        unsafe extern "C" fn add_segments(library: *mut libc::dl_phdr_info, _: usize, found: *mut libc::c_void) -> i32 {
            // SAFETY: the loader describes a live library, and `found` is the list passed below.
            let library = unsafe { &*library };
            // SAFETY: as above.
            let found = unsafe { &mut *found.cast::<Libraries>() };
            // SAFETY: the library has `dlpi_phnum` program headers.
            let headers = unsafe { std::slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()) };
            for segment in headers.iter().filter(|header| header.p_type == libc::PT_LOAD) {
                let start = library.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
                found.0.push(start..start + segment.p_memsz as usize);
            }
            0
        }
        let mut found = Self(Vec::new());
        // SAFETY: the callback runs before this returns.
        unsafe { libc::dl_iterate_phdr(Some(add_segments), (&raw mut found).cast()) };
        found
    }

    /// Returns one range that covers every handler's address. Apple's OpenCL compiles in a process of its own and sets
    /// no handlers, so there is nothing to tell apart.
    #[cfg(not(target_os = "linux"))]
    pub fn loaded() -> Self {
        Self(std::iter::once(libc::SIG_IGN + 1..usize::MAX).collect())
    }

    /// Returns whether `address` lies in one of the ranges.
    pub fn contain(&self, address: usize) -> bool {
        self.0.iter().any(|segment| segment.contains(&address))
    }
}
