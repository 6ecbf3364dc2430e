//! NumPy's `.npz`: a zip archive of `.npy` files.

use super::error::{Error, malformed};
use super::names::{Named, Wanted, check_count};
use super::npy;
use crate::array::ir::Array;
use crate::cl;
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::rc::Rc;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Deflate shrinks nothing by more than this, which bounds what an entry can really hold.
const MAX_COMPRESSION_RATIO: u64 = 1032;

fn unreadable(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => error,
        other => malformed(format!("the archive is cut or damaged ({other})")),
    }
}

pub(super) fn load(session: &Rc<Session>, mut file: impl Read + Seek, wanted: Wanted) -> Result<Vec<Named>, Error> {
    let size = file.seek(io::SeekFrom::End(0))?;
    let mut archive = ZipArchive::new(file).map_err(unreadable)?;
    check_count(archive.len())?;
    check_no_overlap(&mut archive, size)?;
    wanted.check_among(archive.file_names().map(array_name))?;
    let mut arrays = Vec::new();
    for index in 0..archive.len() {
        let path = archive.name_for_index(index).unwrap_or_default().to_owned();
        let name = array_name(&path);
        let is_folder = path.ends_with('/');
        if !is_folder && wanted.has(name) {
            let array = load_entry(session, &mut archive, index).map_err(|error| error.within(name))?;
            arrays.push((name.to_owned(), array));
        }
    }
    Ok(wanted.ordered(arrays))
}

fn load_entry(
    session: &Rc<Session>,
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
) -> Result<Rc<Array>, Error> {
    let mut entry = archive.by_index(index).map_err(unreadable)?;
    let size = entry.size().min(entry.compressed_size().saturating_mul(MAX_COMPRESSION_RATIO));
    let array = npy::load(session, &mut entry, Some(size), None)?;
    // The checksum is compared once the entry's end is read.
    io::copy(&mut entry.take(1 << 20), &mut io::sink())?;
    Ok(array)
}

fn array_name(path: &str) -> &str {
    path.strip_suffix(".npy").unwrap_or(path)
}

/// The bytes that an entry takes in the archive.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    start: u64,
    end: u64,
    name: String,
}

/// Refuses entries that share their bytes, which would let a small file fill the device, or that end past the file.
fn check_no_overlap(archive: &mut ZipArchive<impl Read + Seek>, file_size: u64) -> io::Result<()> {
    let mut spans = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unreadable)?;
        let end = entry.data_start().unwrap_or_default().saturating_add(entry.compressed_size());
        spans.push(Span { start: entry.header_start(), end, name: excerpt(entry.name()) });
    }
    spans.sort();
    if let Some([first, second]) = spans.windows(2).find(|pair| pair[0].end > pair[1].start) {
        return Err(malformed(format!("its entries {} and {} overlap", first.name, second.name)));
    }
    match spans.last() {
        Some(last) if last.end > file_size => Err(malformed(format!("the file is cut within its entry {}", last.name))),
        _ => Ok(()),
    }
}

pub(super) fn check_holds(name: &str, dtype: Scalar) -> cl::Result<()> {
    // Someone may unpack the archive.
    let leaves_folder = name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..");
    if leaves_folder || name.contains('\0') || name.len() > 1024 {
        let rule = "of at most 1024 bytes, with no null byte, leading slash or \"..\"";
        return Err(cl::Error::value("", format!("must have a key {rule}, since it becomes a path in the archive")));
    }
    npy::check_holds(dtype)
}

pub(super) fn save(arrays: &[Named], file: &mut dyn Write) -> Result<(), Error> {
    let mut file = BufWriter::new(file);
    let mut archive = ZipWriter::new_stream(DeferredErrorWriter { file: &mut file, error: None });
    for (name, array) in arrays {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let options = stored.large_file(array.byte_size() >= 1 << 31);
        archive.start_file(format!("{name}.npy"), options).map_err(io::Error::from)?;
        npy::save(array, &mut archive)?;
    }
    let writer = archive.finish().map_err(io::Error::from)?.into_inner();
    if let Some(error) = writer.error {
        return Err(error.into());
    }
    Ok(file.flush()?)
}

/// A writer that keeps its first error for the end, since a `ZipWriter` that is dropped after one prints to stderr.
struct DeferredErrorWriter<W> {
    file: W,
    error: Option<io::Error>,
}

impl<W: Write> Write for DeferredErrorWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.file.write_all(bytes).err();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
