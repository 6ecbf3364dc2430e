//! What the formats share: their errors and limits, and the streaming of an array's bytes.

use crate::array::ir::Array;
use crate::array::ops::CreateOptions;
use crate::cl::{self, Window, zeroed};
use crate::types::{Scalar, excerpt};
use indexmap::IndexSet;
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
            Self::File(error) => {
                let is_unsupported = error.kind() == io::ErrorKind::Unsupported;
                let advice = if is_unsupported { "; pass names: to load only the other arrays" } else { "" };
                io::Error::new(error.kind(), format!("array {}: {error}{advice}", excerpt(name))).into()
            }
            device => device,
        }
    }
}

/// Which of a file's arrays to load: those of these names, or all.
#[derive(Clone, Copy)]
pub struct Wanted<'a>(pub Option<&'a IndexSet<String>>);

impl Wanted<'_> {
    pub(super) fn has(self, name: &str) -> bool {
        self.0.is_none_or(|names| names.contains(name))
    }

    /// Refuses a name that is not among those that the file holds.
    pub(super) fn check_among<'a>(self, held: impl Iterator<Item = &'a str>) -> io::Result<()> {
        const MOST_SHOWN: usize = 12;
        let held: IndexSet<_> = held.collect();
        let Some(missing) = self.0.into_iter().flatten().find(|name| !held.contains(name.as_str())) else {
            return Ok(());
        };
        let mut shown: Vec<_> = held.iter().take(MOST_SHOWN).map(excerpt).collect();
        shown.extend((held.len() > MOST_SHOWN).then(|| "...".into()));
        let shown = if shown.is_empty() { "none".into() } else { shown.join(", ") };
        Err(io::Error::other(format!("it has no array {}; it has {shown}", excerpt(missing))))
    }

    /// In the order of the names, if there are any.
    pub(super) fn ordered(self, mut arrays: Vec<Named>) -> Vec<Named> {
        arrays.sort_by_key(|(name, _)| self.0.and_then(|names| names.get_index_of(name)));
        arrays
    }
}

/// For an array that is sound, but of a type that we lack.
pub(super) fn unsupported(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, problem.into())
}

/// Bytes that were inserted anywhere show only as too many at the end.
pub(super) fn overlong() -> io::Error {
    malformed("the file is damaged: it is longer than its header says")
}

/// The next few bytes, of which there should be none.
pub(super) fn read_surplus(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut surplus = Vec::new();
    file.take(8).read_to_end(&mut surplus).map(|_| surplus)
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
    crate::array::ir::shape::check("", shape).map_err(|_| malformed("its header claims an impossible shape"))?;
    Ok(shape.iter().product::<usize>() * dtype.size())
}

pub(super) fn cut(claimed: usize, held: usize) -> io::Error {
    malformed(format!("the file is cut: its header claims {claimed} bytes of data, and it holds {held}"))
}

/// `mend` sees each chunk before the device does.
pub(super) fn read_data(
    creation: &CreateOptions,
    shape: &[usize],
    file: &mut dyn Read,
    mend: impl Fn(&mut [u8]),
) -> Result<Rc<Array>, Error> {
    let size = size_of_data(shape, creation.dtype.unwrap_or(Scalar::Float))?;
    creation.filled(shape, None, |mem| {
        let mut chunk = Vec::with_capacity(size.min(CHUNK));
        for start in (0..size).step_by(CHUNK) {
            let wanted = CHUNK.min(size - start);
            chunk.clear();
            if file.take(wanted as u64).read_to_end(&mut chunk)? < wanted {
                return Err(Error::File(cut(size, start + chunk.len())));
            }
            mend(&mut chunk);
            creation.session.queue.write_now(Window::linear(mem, start, Some(wanted), "size")?, &chunk)?;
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
