//! Paths of the form `/proc/self/fd/N`. Any compiler in this process can open them, even if the file has an awkward
//! name or none at all.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// An open file or folder that a compiler can reach through `path()`.
pub struct Descriptor(File);

impl Descriptor {
    /// Opens an existing folder.
    pub fn of_folder(folder: &Path) -> io::Result<Self> {
        let file = File::options().read(true).custom_flags(libc::O_DIRECTORY).open(folder)?;
        Ok(Self(file))
    }

    /// Creates an anonymous file that holds `bytes`.
    pub fn of_bytes(bytes: &[u8]) -> io::Result<Self> {
        let mut file = anonymous_file()?;
        file.write_all(bytes)?;
        // Outside Linux, whoever opens the path shares our file position.
        file.rewind()?;
        Ok(Self(file))
    }

    /// Returns a path to the file, which is valid for as long as the descriptor lives.
    pub fn path(&self) -> String {
        let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
        format!("{folder}/{}", self.0.as_raw_fd())
    }
}

/// Creates an empty file that has no name in any folder.
#[cfg(target_os = "linux")]
fn anonymous_file() -> io::Result<File> {
    // SAFETY: the name is a C string.
    let fd = unsafe { libc::memfd_create(c"opencl".as_ptr(), libc::MFD_CLOEXEC) };
    if fd < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else owns it.
    Ok(unsafe { std::os::fd::FromRawFd::from_raw_fd(fd) })
}

/// Creates an empty file that has no name in any folder.
#[cfg(not(target_os = "linux"))]
fn anonymous_file() -> io::Result<File> {
    let path = std::env::temp_dir().join(format!("php-opencl-{:016x}", super::environment::random_seed()));
    let file = File::options().read(true).write(true).create_new(true).mode(0o600).open(&path)?;
    std::fs::remove_file(path)?;
    Ok(file)
}
