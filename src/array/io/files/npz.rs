//! NumPy's `.npz`: a zip archive of `.npy` files.

use super::data::{Error, Named, Wanted, check_count, malformed};
use super::npy;
use crate::cl;
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::rc::Rc;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Deflate shrinks nothing by more.
const MAX_RATIO: u64 = 1032;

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
    check_apart(&mut archive, size)?;
    wanted.check_among(archive.file_names().map(array_name))?;
    let mut arrays = Vec::new();
    for index in 0..archive.len() {
        let path = archive.name_for_index(index).unwrap_or_default().to_owned();
        let name = array_name(&path);
        let mut load = || {
            let mut entry = archive.by_index(index).map_err(unreadable)?;
            let size = entry.size().min(entry.compressed_size().saturating_mul(MAX_RATIO));
            let array = npy::load(session, &mut entry, Some(size), None)?;
            // The checksum is compared at the entry's end.
            io::copy(&mut entry.take(1 << 20), &mut io::sink())?;
            Ok(array)
        };
        if !path.ends_with('/') && wanted.has(name) {
            arrays.push((name.to_owned(), load().map_err(|error: Error| error.within(name))?));
        }
    }
    Ok(wanted.ordered(arrays))
}

fn array_name(path: &str) -> &str {
    path.strip_suffix(".npy").unwrap_or(path)
}

/// Entries that share their bytes would let a small file fill the device.
fn check_apart(archive: &mut ZipArchive<impl Read + Seek>, size: u64) -> io::Result<()> {
    let mut spans = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unreadable)?;
        let start = entry.data_start().unwrap_or_default();
        spans.push((entry.header_start(), start.saturating_add(entry.compressed_size()), excerpt(entry.name())));
    }
    spans.sort();
    match (spans.windows(2).find(|pair| pair[0].1 > pair[1].0), spans.last().filter(|span| span.1 > size)) {
        (Some([first, second]), _) => Err(malformed(format!("its entries {} and {} overlap", first.2, second.2))),
        (_, Some(last)) => Err(malformed(format!("the file is cut within its entry {}", last.2))),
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
    let mut archive = ZipWriter::new_stream(Fused { file: &mut file, error: None });
    for (name, array) in arrays {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let options = stored.large_file(array.byte_size() >> 31 > 0);
        archive.start_file(format!("{name}.npy"), options).map_err(io::Error::from)?;
        npy::save(array, &mut archive)?;
    }
    archive.finish().map_err(io::Error::from)?.into_inner().error.map_or_else(|| file.flush(), Err)?;
    Ok(())
}

/// Keeps its first error for the end, since a `ZipWriter` that is dropped after one prints to stderr.
struct Fused<W> {
    file: W,
    error: Option<io::Error>,
}

impl<W: Write> Write for Fused<W> {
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
