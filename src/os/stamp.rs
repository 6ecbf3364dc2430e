//! What the system knows of a file's state.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io};

/// It differs after the file is written or replaced, even if its time of modification is set back.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileStamp {
    pub size: usize,
    inode: u64,
    /// When the file last changed, in seconds and nanoseconds.
    changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let status = fs::metadata(path)?;
        Ok(Self { size: status.len() as usize, inode: status.ino(), changed: (status.ctime(), status.ctime_nsec()) })
    }
}
