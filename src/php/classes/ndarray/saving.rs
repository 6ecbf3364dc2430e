//! Writing a file, local or behind a stream wrapper, so that a failure leaves the old file whole.
//!
//! Where possible the new contents go to a draft beside it, which is then renamed over it.

use crate::array::files;
use crate::os::{Draft, bytes_of, random_seed};
use crate::php::bridge::LocalFiles;
use crate::php::bridge::stream::{self, Stream};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

/// The result of reading or writing an array's file.
pub type Outcome<T = ()> = Result<T, files::Error>;
/// A function that writes a file's contents. It may be called more than once.
pub type WriteFn<'a> = &'a dyn Fn(&mut dyn Write) -> Outcome;

/// The end of a draft's name, which is the file's name, a dot, 16 hexadecimal digits, and this.
const DRAFT_END: &[u8] = b".draft";

/// Saves what `write` writes under a path or a URL.
pub fn save(url: &[u8], write: WriteFn) -> Outcome {
    let (filter, path) = split_filter(url);
    match stream::local_path(path) {
        Some(local) => save_locally(filter, local, write),
        None => save_by_wrapper(filter, path, write),
    }
}

/// Splits a URL into a prefix that only transforms the bytes, such as `compress.zlib://`, and the file behind it.
///
/// The prefix is empty if there is none.
fn split_filter(url: &[u8]) -> (&[u8], &[u8]) {
    let lower = url.to_ascii_lowercase();
    let prefix_end: &[u8] = if lower.starts_with(b"compress.zlib://") || lower.starts_with(b"compress.bzip2://") {
        b"://"
    } else if lower.starts_with(b"php://filter/") {
        b"/resource="
    } else {
        return (&[], url);
    };
    match lower.windows(prefix_end.len()).position(|part| part == prefix_end) {
        Some(start) => url.split_at(start + prefix_end.len()),
        None => (&[], url),
    }
}

/// Writes a file through PHP's streams, and returns whether its wrapper can rename files.
fn write_stream(filter: &[u8], path: &[u8], write: WriteFn) -> Outcome<bool> {
    let mut stream = Stream::open(&[filter, path].concat(), "wb")?;
    write(&mut stream)?;
    let can_rename = stream.wrapper_has("rename")?;
    stream.close()?;
    Ok(can_rename)
}

/// Writes to an open local file. With a filter, PHP opens the file again by its path and writes it.
fn write_local(filter: &[u8], mut file: &File, path: &Path, write: WriteFn) -> Outcome {
    if filter.is_empty() {
        return write(&mut file);
    }
    write_stream(filter, bytes_of(path), write)?;
    Ok(())
}

/// Saves a local file by way of a draft.
fn save_locally(filter: &[u8], path: &Path, write: WriteFn) -> Outcome {
    let given = LocalFiles::resolve(path)?;
    let path = fs::canonicalize(&given).unwrap_or(given);
    let old = match File::options().write(true).open(&path) {
        // A pipe or a device has no contents to keep.
        Ok(file) if !file.metadata()?.is_file() => return write_local(filter, &file, &path, write),
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let draft = Draft::new(&path, old.as_ref())?;
    write_local(filter, &draft.file, &draft.path, write)?;
    if !filter.is_empty() {
        // PHP's filters hide a write that found no room.
        draft.check_room()?;
    }
    Ok(draft.finish()?)
}

/// Saves a file behind a stream wrapper. If there is an old file, the contents go to a draft first.
fn save_by_wrapper(filter: &[u8], path: &[u8], write: WriteFn) -> Outcome {
    if !stream::try_call("file_exists", &[path]) {
        return save_in_place(filter, path, write);
    }
    let random_part = format!(".{:016x}", random_seed());
    let draft = [path, random_part.as_bytes(), DRAFT_END].concat();
    let saved = match write_stream(filter, &draft, write) {
        Ok(can_rename) if can_rename => {
            if stream::try_call("rename", &[&draft, path]) {
                remove_stale_drafts(path);
                return Ok(());
            }
            Err(io::Error::other("its wrapper failed to rename the new file over it").into())
        }
        // The wrapper cannot rename, so the file is overwritten, and restored if that fails.
        Ok(_) => {
            let old = Stream::copy_of(path);
            let saved = write_stream(filter, path, write).map(drop);
            let is_damaged = saved.is_err() && old.is_some_and(|old| restore(old, path).is_err());
            if is_damaged {
                // The draft stays, as it is the only whole file that is left.
                let draft = String::from_utf8_lossy(&draft);
                return Err(io::Error::other(format!("it is cut short, and the new contents are in {draft}")).into());
            }
            saved
        }
        Err(error) => Err(error),
    };
    stream::try_call("unlink", &[&draft]);
    saved
}

/// Saves a file directly, where its wrapper knows of no old one.
///
/// If something can be read at the path all the same, that is restored after a failure.
fn save_in_place(filter: &[u8], path: &[u8], write: WriteFn) -> Outcome {
    // PHP's own streams, such as the output, hold no file.
    let is_file = !path.to_ascii_lowercase().starts_with(b"php://");
    let old = if is_file { Stream::copy_of(path) } else { None };
    let written = write_stream(filter, path, write);
    if written.is_err()
        && let Some(old) = old
    {
        restore(old, path)?;
    }
    written.map(drop)
}

/// Writes a copy of the old contents back to a file, even while an exception is pending.
fn restore(mut old: Stream, path: &[u8]) -> io::Result<()> {
    stream::finally(|| {
        old.rewind()?;
        let mut file = Stream::open(path, "wb")?;
        io::copy(&mut old, &mut file)?;
        file.close()
    })
}

/// Removes the drafts of a file that killed saves have left behind.
///
/// A wrapper has no locks, so a save that is still writing its draft then fails.
fn remove_stale_drafts(path: &[u8]) {
    let name_start = path.iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1);
    let (folder, name) = path.split_at(name_start);
    for entry in stream::folder_entries(folder) {
        if is_draft_of(&entry, name) {
            let draft = [folder, &entry].concat();
            stream::try_call("unlink", &[&draft]);
        }
    }
}

/// Returns whether a folder's entry is named as a draft of the file `name`.
fn is_draft_of(entry: &[u8], name: &[u8]) -> bool {
    let Some([b'.', rest @ ..]) = entry.strip_prefix(name) else { return false };
    let Some(digits) = rest.strip_suffix(DRAFT_END) else { return false };
    digits.len() == 16 && digits.iter().all(u8::is_ascii_hexdigit)
}
