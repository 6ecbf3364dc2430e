//! Writing a file, local or behind a stream wrapper, so that a failure leaves an old one whole.

use crate::array::files;
use crate::os::{Draft, random_seed};
use crate::php::bridge::LocalFiles;
use crate::php::bridge::stream::{self, Stream};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, files::Error>;
pub type Writing<'a> = &'a dyn Fn(&mut dyn Write) -> Outcome;

const DRAFT_END: &[u8] = b".draft";

pub fn save(url: &[u8], write: Writing) -> Outcome {
    let (filter, path) = split_filter(url);
    match stream::local_path(path) {
        Some(local) => save_locally(filter, local, write),
        None => save_by_wrapper(filter, path, write),
    }
}

/// The start of a URL that only transforms the bytes on their way, if it has one, and the file behind that.
fn split_filter(url: &[u8]) -> (&[u8], &[u8]) {
    let lower = url.to_ascii_lowercase();
    let end_of = |mark: &[u8]| lower.windows(mark.len()).position(|part| part == mark).map_or(0, |at| at + mark.len());
    url.split_at(match lower {
        _ if lower.starts_with(b"compress.zlib://") || lower.starts_with(b"compress.bzip2://") => end_of(b"://"),
        _ if lower.starts_with(b"php://filter/") => end_of(b"/resource="),
        _ => 0,
    })
}

/// Tells whether the wrapper can rename.
fn write_stream(filter: &[u8], path: &[u8], write: Writing) -> Outcome<bool> {
    let mut stream = Stream::open(&[filter, path].concat(), "wb")?;
    write(&mut stream)?;
    let can_rename = stream.wrapper_has("rename")?;
    stream.close()?;
    Ok(can_rename)
}

fn save_locally(filter: &[u8], path: &Path, write: Writing) -> Outcome {
    let write_to = |mut file: &File, path: &Path| match filter {
        [] => write(&mut file),
        _ => write_stream(filter, path.as_os_str().as_bytes(), write).map(drop),
    };
    let given = LocalFiles::resolve(path)?;
    let path = fs::canonicalize(&given).unwrap_or(given);
    let old = match File::options().write(true).open(&path) {
        // A pipe or a device has no contents to keep.
        Ok(file) if !file.metadata()?.is_file() => return write_to(&file, &path),
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let draft = Draft::new(&path, old.as_ref())?;
    write_to(&draft.file, &draft.path)?;
    if !filter.is_empty() {
        // PHP's filters hide a write that found no room.
        draft.check_room()?;
    }
    Ok(draft.finish()?)
}

fn save_by_wrapper(filter: &[u8], path: &[u8], write: Writing) -> Outcome {
    if !stream::attempt("file_exists", &[path]) {
        return save_in_place(filter, path, write);
    }
    let draft = [path, format!(".{:016x}", random_seed()).as_bytes(), DRAFT_END].concat();
    let written = write_stream(filter, &draft, write);
    if matches!(written, Ok(true)) && stream::attempt("rename", &[&draft, path]) {
        remove_drafts(path);
        return Ok(());
    }
    let saved = match written {
        Ok(false) => {
            let old = Stream::copy_of(path);
            let saved = write_stream(filter, path, write).map(drop);
            if saved.is_err() && old.is_some_and(|old| put_back(old, path).is_err()) {
                // The draft stays, as it is the only whole file that is left.
                let draft = String::from_utf8_lossy(&draft);
                return Err(io::Error::other(format!("it is cut short, and the new contents are in {draft}")).into());
            }
            saved
        }
        Ok(true) => Err(io::Error::other("its wrapper failed to rename the new file over it").into()),
        Err(error) => Err(error),
    };
    stream::attempt("unlink", &[&draft]);
    saved
}

/// For a wrapper that knows of no old file. Whatever can be read there all the same is put back after a failure.
fn save_in_place(filter: &[u8], path: &[u8], write: Writing) -> Outcome {
    // PHP's own streams, such as the output, hold no file.
    let is_file = !path.to_ascii_lowercase().starts_with(b"php://");
    let old = is_file.then(|| Stream::copy_of(path)).flatten();
    let written = write_stream(filter, path, write);
    if let (Err(_), Some(old)) = (&written, old) {
        put_back(old, path)?;
    }
    written.map(drop)
}

fn put_back(mut old: Stream, path: &[u8]) -> io::Result<()> {
    stream::finally(|| {
        old.rewind()?;
        let mut file = Stream::open(path, "wb")?;
        io::copy(&mut old, &mut file)?;
        file.close()
    })
}

/// Those that killed saves have left. A wrapper has no locks, so a save that is still writing one then fails.
fn remove_drafts(path: &[u8]) {
    let (folder, name) = path.split_at(path.iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1));
    for entry in stream::folder_entries(folder) {
        let middle = entry.strip_prefix(name).and_then(|rest| rest.strip_prefix(b".")?.strip_suffix(DRAFT_END));
        if middle.is_some_and(|digits| digits.len() == 16 && digits.iter().all(u8::is_ascii_hexdigit)) {
            stream::attempt("unlink", &[&[folder, &entry].concat()]);
        }
    }
}
