//! A file's own pages in memory, which all processes that map it share.

use super::pages::page_size;
use std::ffi::c_void;
use std::fs::{File, Metadata};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::time::SystemTime;

/// A file as it was when it was opened. A new file under its name is no change: this one lives on while it is open.
pub struct MappedFile {
    pub file: File,
    pub path: PathBuf,
    stamp: (u64, SystemTime),
}

fn stamp(metadata: Metadata) -> io::Result<(u64, SystemTime)> {
    Ok((metadata.len(), metadata.modified()?))
}

impl MappedFile {
    pub fn new(file: File, path: PathBuf) -> io::Result<Self> {
        Ok(Self { stamp: stamp(file.metadata()?)?, file, path })
    }

    pub fn has_changed(&self) -> bool {
        self.file.metadata().and_then(stamp).ok() != Some(self.stamp)
    }

    /// Those bytes, followed by `slack` more that can be read even at the file's end. No write reaches the file.
    pub fn map(&self, bytes: Range<usize>, slack: usize) -> io::Result<FilePages> {
        let skipped = bytes.start % page_size();
        let length = skipped + bytes.len();
        let map = |at, length, flags, file, offset| {
            // A driver may pin the pages for writing, whatever the buffer's flags say.
            let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_NORESERVE | flags);
            // SAFETY: the place is the kernel's choice, or lies within the mapping made just before.
            match unsafe { libc::mmap(at, length, access, flags, file, offset) } {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                start => Ok(start),
            }
        };
        let first = map(std::ptr::null_mut(), length + slack, libc::MAP_ANON, -1, 0)?;
        let pages = FilePages { first, length: length + slack, skipped };
        map(first, length, libc::MAP_FIXED, self.file.as_raw_fd(), (bytes.start - skipped) as libc::off_t)?;
        Ok(pages)
    }
}

pub struct FilePages {
    first: *mut c_void,
    length: usize,
    skipped: usize,
}

// SAFETY: any thread may unmap them.
unsafe impl Send for FilePages {}

impl FilePages {
    pub fn start(&self) -> *mut c_void {
        self.first.wrapping_byte_add(self.skipped)
    }
}

impl Drop for FilePages {
    fn drop(&mut self) {
        // SAFETY: this is the only owner of the mapping.
        unsafe { libc::munmap(self.first, self.length) };
    }
}
