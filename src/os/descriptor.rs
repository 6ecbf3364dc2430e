//! Paths that any compiler in this process can open, whatever the real name is, or where there is none.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

pub struct Descriptor(File);

impl Descriptor {
    pub fn of_folder(folder: &Path) -> io::Result<Self> {
        File::options().read(true).custom_flags(libc::O_DIRECTORY).open(folder).map(Self)
    }

    /// A file that has no name.
    pub fn of_bytes(bytes: &[u8]) -> io::Result<Self> {
        let mut file = nameless_file()?;
        // Outside Linux, whoever opens the path shares our position.
        file.write_all(bytes).and_then(|()| file.rewind()).map(|()| Self(file))
    }

    /// Good while the descriptor lives.
    pub fn path(&self) -> String {
        let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
        format!("{folder}/{}", self.0.as_raw_fd())
    }
}

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    // SAFETY: the name is a C string.
    match unsafe { libc::memfd_create(c"opencl".as_ptr(), libc::MFD_CLOEXEC) } {
        ..0 => Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, and ours.
        number => Ok(unsafe { std::os::fd::FromRawFd::from_raw_fd(number) }),
    }
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    let path = std::env::temp_dir().join(format!("php-opencl-{:016x}", super::environment::random_seed()));
    let file = File::options().read(true).write(true).create_new(true).mode(0o600).open(&path)?;
    std::fs::remove_file(path).map(|()| file)
}
