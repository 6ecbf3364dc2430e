//! Atomic replacement of a file: a failure, or the death of the process, leaves the old file whole.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

/// How many draft numbers each save checks for files that a killed process left behind. A leftover goes unnoticed only
/// if more saves of one file overlapped.
const CHECKED_NUMBERS: usize = 8;
/// The most drafts that one file may have at a time.
const MAX_NUMBERS: usize = 4096;

/// A temporary file that is renamed over its target once it is complete, and removed if it is dropped before that.
///
/// It lies beside the target, as in `.catalog.npy.0.draft`, and is locked for as long as its writer lives.
pub struct Draft {
    pub file: File,
    pub path: PathBuf,
    target: PathBuf,
    is_finished: bool,
}

/// Returns the path of the draft of `target` that has this number.
fn draft_path(target: &Path, number: usize) -> PathBuf {
    /// The most bytes of the target's name that are kept, since a whole file name may have only 255.
    const MAX_KEPT: usize = 200;
    let target_name = target.file_name().unwrap_or_default().as_bytes();
    let kept = &target_name[..target_name.len().min(MAX_KEPT)];
    let suffix = format!(".{number}.draft");
    let draft_name = [b".", kept, suffix.as_bytes()].concat();
    target.with_file_name(OsStr::from_bytes(&draft_name))
}

/// Returns whether `path` still names the open `file`.
fn is_at(file: &File, path: &Path) -> bool {
    let Ok(opened) = file.metadata() else { return false };
    let Ok(named) = fs::symlink_metadata(path) else { return false };
    opened.dev() == named.dev() && opened.ino() == named.ino()
}

/// Removes a draft that nobody has locked, which means that its writer has died.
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

/// Gives `new` the POSIX access control list of `old`, or none if that has none.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &File, new: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    /// Linux's limit for any extended attribute.
    const MAX_BYTES: usize = 1 << 16;
    let name = c"system.posix_acl_access".as_ptr();
    let mut list = vec![0_u8; MAX_BYTES];
    // SAFETY: both files are open, the name ends in a zero, and no call gets a length beyond the list's.
    unsafe {
        let length = libc::fgetxattr(old.as_raw_fd(), name, list.as_mut_ptr().cast(), list.len());
        if length < 0 {
            // The new file may have inherited one from its folder.
            libc::fremovexattr(new.as_raw_fd(), name);
        } else if libc::fsetxattr(new.as_raw_fd(), name, list.as_ptr().cast(), length as usize, 0) != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

impl Draft {
    /// Creates an empty draft for `target`. It gets the owner and the permissions of the `old` file, if there is one.
    pub fn new(target: &Path, old: Option<&File>) -> io::Result<Self> {
        for number in 0..CHECKED_NUMBERS {
            remove_if_abandoned(&draft_path(target, number));
        }
        let mode = if old.is_some() { 0o600 } else { 0o666 };
        let draft = Self::with_free_number(target, mode)?;
        if let Some(old) = old {
            let metadata = old.metadata()?;
            // Only root can give a file to another owner, but any member of the old group can keep that group.
            if fchown(&draft.file, Some(metadata.uid()), Some(metadata.gid())).is_err() {
                let _ = fchown(&draft.file, None, Some(metadata.gid()));
            }
            #[cfg(target_os = "linux")]
            copy_access_list(old, &draft.file)?;
            draft.file.set_permissions(metadata.permissions())?;
        }
        Ok(draft)
    }

    /// Fails if the file cannot grow by a byte, as when the disk is full.
    pub fn check_room(&self) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        self.file.write_all_at(&[0], length)?;
        self.file.set_len(length)
    }

    /// Creates and locks the draft with the lowest number that is not in use.
    fn with_free_number(target: &Path, mode: u32) -> io::Result<Self> {
        for number in 0..MAX_NUMBERS {
            let path = draft_path(target, number);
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

    /// Flushes the draft to disk and renames it over its target.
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
