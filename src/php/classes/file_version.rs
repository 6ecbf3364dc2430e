//! Tells whether a file that a worker has loaded is still the same.

use crate::os::FileStamp;
use crate::php::bridge::LocalFiles;
use crate::runtime::Files;
use std::io;
use std::path::{Path, PathBuf};

/// One state of a file. It differs after the file is written or replaced.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileVersion {
    /// The absolute path, with no links in it.
    pub path: PathBuf,
    pub stamp: FileStamp,
}

impl FileVersion {
    /// Finds a file. Every load passes through here, so `open_basedir` applies to what is kept too.
    pub fn of(path: &Path) -> io::Result<Self> {
        let path = LocalFiles.locate(path)?;
        Ok(Self { stamp: FileStamp::of(&path)?, path })
    }
}
