//! Arrays in files, streamed: one in `.npy`, and many in `.npz` or safetensors.

pub mod npy;
mod npz;
mod safetensors;

use crate::array::api::Maker;
use crate::array::graph::Array;
use crate::cl::{self, Window, zeroed};
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::rc::Rc;

const CHUNK: usize = 8 << 20;
const MAX_ARRAYS: usize = 65_536;

pub type Named = (String, Rc<Array>);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Device(#[from] cl::Error),
    #[error(transparent)]
    File(#[from] io::Error),
}

impl Error {
    /// Names the array at fault.
    fn within(self, name: &str) -> Self {
        match self {
            Self::File(error) => io::Error::new(error.kind(), format!("array {}: {error}", excerpt(name))).into(),
            device => device,
        }
    }
}

fn malformed(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

pub fn check_count(arrays: usize) -> io::Result<()> {
    if arrays > MAX_ARRAYS {
        Err(malformed(format!("it has {arrays} arrays, and the limit is {MAX_ARRAYS}")))
    } else {
        Ok(())
    }
}

pub enum Source<'a> {
    /// Its size is known, so a false header is refused before any memory is taken.
    File(File),
    Stream(&'a mut dyn Read),
}

pub fn load(session: &Rc<Session>, source: Source) -> Result<Rc<Array>, Error> {
    match source {
        Source::File(file) => npy::load(session, &mut &file, Some(file.metadata()?.len())),
        Source::Stream(stream) => npy::load(session, stream, None),
    }
}

/// A zip archive is read from its end, so one that comes as a stream is first copied to a `temporary` file.
pub fn load_all<T: Read + Write + Seek>(
    session: &Rc<Session>,
    mut source: Source,
    temporary: impl FnOnce() -> io::Result<T>,
) -> Result<Vec<Named>, Error> {
    let (size, reader): (_, &mut dyn Read) = match &mut source {
        Source::File(file) => (Some(file.metadata()?.len()), file),
        Source::Stream(stream) => (None, stream),
    };
    let start: [u8; 8] = read_header(reader, 8)?.try_into().expect("eight bytes were read");
    match start {
        [b'P', b'K', 3, 4, 1..=255, ..] | [b'P', b'K', 5, 6, ..] => {}
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return Err(malformed("it is a .npy file; use load()").into()),
        _ => return safetensors::load(session, u64::from_le_bytes(start), reader, size),
    }
    match source {
        Source::File(file) => npz::load(session, BufReader::new(file)),
        Source::Stream(stream) => {
            let mut copy = temporary()?;
            io::copy(&mut BufReader::with_capacity(1 << 20, start.chain(stream)), &mut copy)?;
            npz::load(session, BufReader::with_capacity(1 << 16, copy))
        }
    }
}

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

fn read_header(file: &mut dyn Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let is_whole = file.take(count as u64).read_to_end(&mut bytes)? == count;
    if is_whole { Ok(bytes) } else { Err(malformed("the file is cut within its header")) }
}

/// The bytes of an array of that shape, unless no array can have it.
fn size_of_data(shape: &[usize], dtype: Scalar) -> io::Result<usize> {
    crate::array::graph::shape::check("", shape).map_err(|_| malformed("its header claims an impossible shape"))?;
    Ok(shape.iter().product::<usize>() * dtype.size())
}

fn cut(claimed: usize, held: usize) -> io::Error {
    malformed(format!("the file is cut: its header claims {claimed} bytes of data, and it holds {held}"))
}

/// `mend` sees each chunk before the device does.
fn read_data(
    maker: &Maker,
    shape: &[usize],
    file: &mut dyn Read,
    mend: impl Fn(&mut [u8]),
) -> Result<Rc<Array>, Error> {
    let size = size_of_data(shape, maker.dtype.unwrap_or(Scalar::Float))?;
    maker.filled(shape, None, |mem| {
        let mut chunk = Vec::with_capacity(size.min(CHUNK));
        for start in (0..size).step_by(CHUNK) {
            let wanted = CHUNK.min(size - start);
            chunk.clear();
            if file.take(wanted as u64).read_to_end(&mut chunk)? < wanted {
                return Err(Error::File(cut(size, start + chunk.len())));
            }
            mend(&mut chunk);
            maker.session.queue.write_now(Window::linear(mem, start, Some(wanted), "size")?, &chunk)?;
        }
        Ok(())
    })
}

impl Array {
    /// Shows the values' bytes in C order, a chunk at a time.
    fn each_chunk<E: From<cl::Error>>(&self, mut see: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let size = self.byte_size();
        let mut chunk = zeroed(size.min(CHUNK))?;
        for start in (0..size).step_by(CHUNK) {
            let part = &mut chunk[..CHUNK.min(size - start)];
            self.session.queue.read_now(self.window(start, part.len())?, part)?;
            see(part)?;
        }
        Ok(())
    }

    fn write_data(&self, file: &mut dyn Write) -> Result<(), Error> {
        self.each_chunk(|chunk| Ok(file.write_all(chunk)?))
    }

    /// Of the values' bits. It is only for comparing within one process.
    pub fn checksum(&self) -> cl::Result<u64> {
        use std::hash::{DefaultHasher, Hasher};
        let mut hasher = DefaultHasher::new();
        self.each_chunk::<cl::Error>(|chunk| {
            hasher.write(chunk);
            Ok(())
        })?;
        Ok(hasher.finish())
    }
}
