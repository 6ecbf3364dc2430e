//! Memory-mapped files. All processes that map a file share its pages.

use super::pages::page_size;
use std::ffi::c_void;
use std::fs::{File, Metadata};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::time::SystemTime;

/// An open file that can be mapped, and that can tell whether it was modified since it was opened. Renaming another
/// file over it does not count: this one lives on while it is open.
pub struct MappedFile {
    pub file: File,
    pub path: PathBuf,
    /// The file's size and modification time when it was opened.
    stamp: (u64, SystemTime),
}

/// Returns a file's size and modification time.
fn stamp(metadata: Metadata) -> io::Result<(u64, SystemTime)> {
    Ok((metadata.len(), metadata.modified()?))
}

impl MappedFile {
    pub fn new(file: File, path: PathBuf) -> io::Result<Self> {
        let stamp = stamp(file.metadata()?)?;
        Ok(Self { file, path, stamp })
    }

    /// Returns whether the file's size or modification time has changed, or can no longer be read.
    pub fn has_changed(&self) -> bool {
        self.file.metadata().and_then(stamp).ok() != Some(self.stamp)
    }

    /// Maps a range of the file, followed by `slack` more bytes that can be read even at the file's end. The mapping is
    /// private, so no write reaches the file.
    pub fn map(&self, bytes: Range<usize>, slack: usize) -> io::Result<FilePages> {
        // A mapping has to start at a page boundary of the file.
        let skipped = bytes.start % page_size();
        let file_offset = (bytes.start - skipped) as libc::off_t;
        let file_length = skipped + bytes.len();
        let length = file_length + slack;

        // Anonymous memory reserves the whole length, and the file is then mapped over its start.
        // SAFETY: the kernel chooses the address.
        let base = unsafe { map_private(std::ptr::null_mut(), length, libc::MAP_ANON, -1, 0) }?;
        let pages = FilePages { base, length, skipped };
        // SAFETY: the range lies within the mapping made just before.
        unsafe { map_private(base, file_length, libc::MAP_FIXED, self.file.as_raw_fd(), file_offset) }?;
        Ok(pages)
    }
}

/// Calls `mmap()` for a private mapping that can be read and written.
///
/// # Safety
/// `address` is null, or the range lies within a mapping of the caller's that may be replaced.
unsafe fn map_private(
    address: *mut c_void,
    length: usize,
    flags: i32,
    fd: i32,
    offset: libc::off_t,
) -> io::Result<*mut c_void> {
    // A driver may pin the pages for writing, whatever the buffer's flags say.
    let protection = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_NORESERVE | flags;
    // SAFETY: the caller vouches for the address.
    let start = unsafe { libc::mmap(address, length, protection, flags, fd, offset) };
    if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start) }
}

/// A mapped range of a file, which is unmapped on drop.
pub struct FilePages {
    /// The page-aligned start of the mapping.
    base: *mut c_void,
    length: usize,
    /// The bytes between `base` and the range that was asked for.
    skipped: usize,
}

// SAFETY: any thread may unmap them.
unsafe impl Send for FilePages {}

impl FilePages {
    /// Returns the address of the first byte that was asked for.
    pub fn start(&self) -> *mut c_void {
        self.base.wrapping_byte_add(self.skipped)
    }
}

impl Drop for FilePages {
    fn drop(&mut self) {
        // SAFETY: this is the only owner of the mapping.
        unsafe { libc::munmap(self.base, self.length) };
    }
}
