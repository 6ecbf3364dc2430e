//! Paths that any compiler in this process can open, whatever the real name is, or where there is none.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

pub struct Descriptor(File);

impl Descriptor {
    pub fn of_folder(folder: &Path) -> io::Result<Self> {
        File::options().read(true).custom_flags(libc::O_DIRECTORY).open(folder).map(Self)
    }

    /// A file that exists only in memory.
    pub fn of_bytes(bytes: &[u8]) -> io::Result<Self> {
        // SAFETY: the name is a C string.
        let number = unsafe { libc::memfd_create(c"opencl".as_ptr(), libc::MFD_CLOEXEC) };
        if number < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, and ours.
        let mut file = unsafe { File::from_raw_fd(number) };
        file.write_all(bytes).map(|()| Self(file))
    }

    /// Good while the descriptor lives.
    pub fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }
}
