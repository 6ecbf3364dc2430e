//! Arrays in files, streamed: one in `.npy`, and many in `.npz` or safetensors.

mod data;
mod error;
mod mapped;
mod names;
pub mod npy;
mod npy_header;
mod npz;
mod safetensors;

pub use error::Error;
pub use names::{Named, Wanted, check_count};

use crate::array::ir::Array;
use crate::cl;
use crate::os::MappedFile;
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use data::read_header;
use error::malformed;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::rc::Rc;
use std::sync::Arc;

/// Where arrays are loaded from.
pub enum Source<'a> {
    /// A local file. Its size is known, so a false header is refused before any memory is taken.
    File(File),
    /// A file whose arrays stay in it, as far as the device can use them there.
    Mapped(Arc<MappedFile>),
    Stream(&'a mut dyn Read),
}

/// Loads the array of a `.npy` file.
pub fn load(session: &Rc<Session>, source: Source) -> Result<Rc<Array>, Error> {
    match source {
        Source::File(file) => npy::load(session, &mut &file, Some(file.metadata()?.len()), None),
        Source::Mapped(map) => npy::load(session, &mut &map.file, Some(map.file.metadata()?.len()), Some(&map)),
        Source::Stream(stream) => npy::load(session, stream, None, None),
    }
}

/// Loads the arrays of a `.npz` or a safetensors file, which its first bytes tell apart.
///
/// A zip archive is read from its end, so one that comes as a stream is first copied to a `temporary` file.
pub fn load_all<T: Read + Write + Seek>(
    session: &Rc<Session>,
    mut source: Source,
    wanted: Wanted,
    temporary: impl FnOnce() -> io::Result<T>,
) -> Result<Vec<Named>, Error> {
    let mut input = match &mut source {
        Source::File(file) => safetensors::Input { reader: &mut &*file, local: Some(file), map: None },
        Source::Mapped(map) => safetensors::Input { reader: &mut &map.file, local: Some(&map.file), map: Some(map) },
        Source::Stream(stream) => safetensors::Input { reader: stream, local: None, map: None },
    };
    let start: [u8; 8] = read_header(input.reader, 8)?.try_into().expect("eight bytes were read");
    match start {
        // A zip archive starts with its first entry, or if it is empty with its end.
        [b'P', b'K', 3, 4, 1..=255, ..] | [b'P', b'K', 5, 6, ..] => {}
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return Err(malformed("it is a .npy file; use load()").into()),
        _ => return safetensors::load(session, &mut input, u64::from_le_bytes(start), wanted),
    }
    match source {
        Source::File(file) => npz::load(session, BufReader::new(file), wanted),
        Source::Mapped(map) => npz::load(session, BufReader::new(&map.file), wanted),
        Source::Stream(stream) => {
            let mut copy = temporary()?;
            io::copy(&mut BufReader::with_capacity(1 << 20, start.chain(stream)), &mut copy)?;
            npz::load(session, BufReader::with_capacity(1 << 16, copy), wanted)
        }
    }
}

/// The formats that hold several arrays.
#[derive(Clone, Copy)]
pub enum Format {
    Npz,
    Safetensors,
}

impl Format {
    pub fn of_path(path: &[u8]) -> cl::Result<Self> {
        match path.to_ascii_lowercase() {
            lower if lower.ends_with(b".npz") => Ok(Self::Npz),
            lower if lower.ends_with(b".safetensors") => Ok(Self::Safetensors),
            _ => Err(cl::Error::value("path", format!("must end in .npz or .safetensors, {} given", excerpt(path)))),
        }
    }

    /// Checks that the format can hold an array of that name and type.
    pub fn check_holds(self, name: &str, dtype: Scalar) -> cl::Result<()> {
        match self {
            Self::Npz => npz::check_holds(name, dtype),
            Self::Safetensors => safetensors::check_holds(name, dtype),
        }
    }

    pub fn save(self, arrays: &[Named], file: &mut dyn Write) -> Result<(), Error> {
        match self {
            Self::Npz => npz::save(arrays, file),
            Self::Safetensors => safetensors::save(arrays, file),
        }
    }
}
