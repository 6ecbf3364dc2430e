//! What the formats share: their errors and limits, and the streaming of an array's bytes.

use crate::array::api::Maker;
use crate::array::graph::Array;
use crate::cl::{self, Window, zeroed};
use crate::types::{Scalar, excerpt};
use std::io::{self, Read, Write};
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
    pub(super) fn within(self, name: &str) -> Self {
        match self {
            Self::File(error) => io::Error::new(error.kind(), format!("array {}: {error}", excerpt(name))).into(),
            device => device,
        }
    }
}

pub(super) fn malformed(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

pub fn check_count(arrays: usize) -> io::Result<()> {
    if arrays > MAX_ARRAYS {
        Err(malformed(format!("it has {arrays} arrays, and the limit is {MAX_ARRAYS}")))
    } else {
        Ok(())
    }
}

pub(super) fn read_header(file: &mut dyn Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let is_whole = file.take(count as u64).read_to_end(&mut bytes)? == count;
    if is_whole { Ok(bytes) } else { Err(malformed("the file is cut within its header")) }
}

/// The bytes of an array of that shape, unless no array can have it.
pub(super) fn size_of_data(shape: &[usize], dtype: Scalar) -> io::Result<usize> {
    crate::array::graph::shape::check("", shape).map_err(|_| malformed("its header claims an impossible shape"))?;
    Ok(shape.iter().product::<usize>() * dtype.size())
}

pub(super) fn cut(claimed: usize, held: usize) -> io::Error {
    malformed(format!("the file is cut: its header claims {claimed} bytes of data, and it holds {held}"))
}

/// `mend` sees each chunk before the device does.
pub(super) fn read_data(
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

    pub(super) fn write_data(&self, file: &mut dyn Write) -> Result<(), Error> {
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
