//! Replacing a file so that a failure, or the death of the process, leaves the old one whole.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

/// So many saves of one file may overlap before a killed one's draft goes unnoticed.
const USUAL_NUMBERS: usize = 8;
const MAX_NUMBERS: usize = 4096;

/// A new file beside its target, as in `.catalog.npy.0.draft`. It is locked for as long as its writer lives.
pub struct Draft {
    pub file: File,
    pub path: PathBuf,
    target: PathBuf,
    is_finished: bool,
}

fn numbered(target: &Path, number: usize) -> PathBuf {
    /// A name may have 255 bytes.
    const MAX_KEPT: usize = 200;
    let name = target.file_name().unwrap_or_default().as_bytes();
    let name = [b".", &name[..name.len().min(MAX_KEPT)], format!(".{number}.draft").as_bytes()].concat();
    target.with_file_name(OsStr::from_bytes(&name))
}

fn is_at(file: &File, path: &Path) -> bool {
    let identity = |metadata: Metadata| (metadata.dev(), metadata.ino());
    file.metadata().map(identity).is_ok_and(|own| fs::symlink_metadata(path).map(identity).ok() == Some(own))
}

fn remove_if_abandoned(path: &Path) {
    // A lock on a network's file system needs a file that is open for writing.
    let opened = File::options().write(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path);
    if let Ok(file) = opened
        && file.try_lock().is_ok()
        && is_at(&file, path)
    {
        let _ = fs::remove_file(path);
    }
}

impl Draft {
    /// It gets the owner and the permissions of the `old` file, if there is one.
    pub fn new(target: &Path, old: Option<&Metadata>) -> io::Result<Self> {
        (0..USUAL_NUMBERS).for_each(|number| remove_if_abandoned(&numbered(target, number)));
        let draft = Self::with_free_number(target, if old.is_some() { 0o600 } else { 0o666 })?;
        if let Some(old) = old {
            // Only root can give a file away, but any member of its group can keep that.
            let _ = fchown(&draft.file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&draft.file, None, Some(old.gid())));
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    fn with_free_number(target: &Path, mode: u32) -> io::Result<Self> {
        for path in (0..MAX_NUMBERS).map(|number| numbered(target, number)) {
            let file = match File::options().write(true).create_new(true).mode(mode).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                opened => opened?,
            };
            // Until it is locked, another save may take it for abandoned. Some file systems have no locks at all.
            let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
            if !is_taken && is_at(&file, &path) {
                return Ok(Self { file, path, target: target.into(), is_finished: false });
            }
        }
        Err(io::Error::other(format!("it already has {MAX_NUMBERS} drafts")))
    }

    /// Puts it in its target's place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.sync_data()?;
        fs::rename(&self.path, &self.target)?;
        self.is_finished = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_finished {
            let _ = fs::remove_file(&self.path);
        }
    }
}
