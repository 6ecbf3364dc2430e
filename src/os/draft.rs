//! Replacing a file so that a failure, or the death of the process, leaves the old one whole.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, fchown};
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
    /// It gets the owner and the permissions of the `old` file, if there is one.
    pub fn new(target: &Path, old: Option<&File>) -> io::Result<Self> {
        (0..USUAL_NUMBERS).for_each(|number| remove_if_abandoned(&numbered(target, number)));
        let draft = Self::with_free_number(target, if old.is_some() { 0o600 } else { 0o666 })?;
        if let Some(old) = old {
            let metadata = old.metadata()?;
            // Only root can give a file away, but any member of its group can keep that.
            let _ = fchown(&draft.file, Some(metadata.uid()), Some(metadata.gid()))
                .or_else(|_| fchown(&draft.file, None, Some(metadata.gid())));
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
