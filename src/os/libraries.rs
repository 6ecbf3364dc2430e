//! The libraries in this process.

use std::ffi::{CStr, OsStr};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The library whose `symbol` a C program would call here, if the process has one already.
pub fn library_that_defines(symbol: &CStr) -> Option<PathBuf> {
    // SAFETY: dladdr() fails for null, and on success leaves null or a C string in `dli_fname`.
    unsafe {
        let (entry, mut place) = (libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()), std::mem::zeroed());
        let found = libc::dladdr(entry, &mut place) != 0 && !place.dli_fname.is_null();
        found.then(|| OsStr::from_bytes(CStr::from_ptr(place.dli_fname).to_bytes()).into())
    }
}

/// Where the program and its libraries lay at one moment.
pub(super) struct Libraries(Vec<Range<usize>>);

impl Libraries {
    #[cfg(target_os = "linux")]
    pub fn loaded() -> Self {
        unsafe extern "C" fn note(library: *mut libc::dl_phdr_info, _: usize, found: *mut libc::c_void) -> i32 {
            // SAFETY: the loader describes a live library, and `found` is the list passed below.
            let (library, found) = unsafe { (&*library, &mut *found.cast::<Libraries>()) };
            // SAFETY: it has so many headers.
            let headers = unsafe { std::slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()) };
            for segment in headers.iter().filter(|header| header.p_type == libc::PT_LOAD) {
                let start = library.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
                found.0.push(start..start + segment.p_memsz as usize);
            }
            0
        }
        let mut found = Self(Vec::new());
        // SAFETY: the callback runs before this returns.
        unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut found).cast()) };
        found
    }

    /// Apple's OpenCL compiles in a process of its own and sets no handlers, so there is nothing to tell apart.
    #[cfg(not(target_os = "linux"))]
    pub fn loaded() -> Self {
        Self(std::iter::once(libc::SIG_IGN + 1..usize::MAX).collect())
    }

    pub fn contain(&self, address: usize) -> bool {
        self.0.iter().any(|segment| segment.contains(&address))
    }
}
