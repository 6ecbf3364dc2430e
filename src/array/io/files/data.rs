//! Reading a header's bytes, and streaming an array's between a file and memory.

use super::error::{Error, malformed, truncated};
use crate::array::ir::{Array, dtype, shape};
use crate::array::ops::CreateOptions;
use crate::cl::{self, zeroed};
use crate::runtime::{Access, Session};
use crate::types::Scalar;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::rc::Rc;

/// No more than this many bytes of an array are on their way at once.
const CHUNK_SIZE: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

/// Reads exactly `count` bytes of a header.
pub(super) fn read_header(file: &mut dyn Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(count as u64).read_to_end(&mut bytes)?;
    if bytes.len() < count {
        return Err(malformed("the file is cut within its header"));
    }
    Ok(bytes)
}

/// Reads the next few bytes after the data, of which there should be none.
pub(super) fn read_surplus(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut surplus = Vec::new();
    file.take(8).read_to_end(&mut surplus)?;
    Ok(surplus)
}

/// The bytes of an array of that shape, unless no array can have it.
pub(super) fn size_of_data(shape: &[usize], dtype: Scalar) -> io::Result<usize> {
    shape::check("", shape).map_err(|_| malformed("its header claims an impossible shape"))?;
    Ok(shape.iter().product::<usize>() * dtype.size())
}

/// Reads values in C order into a new array.
pub(super) fn read_data(
    session: &Rc<Session>,
    file: &mut dyn Read,
    dtype: Scalar,
    shape: &[usize],
    byte_order: ByteOrder,
) -> Result<Rc<Array>, Error> {
    let size = size_of_data(shape, dtype)?;
    let options = CreateOptions { session: session.clone(), dtype: Some(dtype) };
    options.filled(shape, |storage| {
        if let Some(device) = options.device_for(dtype, size)? {
            storage.on_device(device, Access::Write)?;
        }
        let mut chunk = Vec::with_capacity(size.min(CHUNK_SIZE));
        for start in (0..size).step_by(CHUNK_SIZE) {
            let length = CHUNK_SIZE.min(size - start);
            chunk.clear();
            file.take(length as u64).read_to_end(&mut chunk)?;
            if chunk.len() < length {
                return Err(Error::File(truncated(size, start + chunk.len())));
            }
            if byte_order == ByteOrder::Big {
                for number in chunk.chunks_exact_mut(dtype::part_of(dtype).size()) {
                    number.reverse();
                }
            }
            storage.write(start, &chunk)?;
        }
        Ok(())
    })
}

impl Array {
    /// Writes the values' bytes in C order.
    pub(super) fn write_data(&self, file: &mut dyn Write) -> Result<(), Error> {
        self.for_each_chunk(|chunk| Ok(file.write_all(chunk)?))
    }

    /// A hash of the values' bits. It is only for comparing within one process.
    pub fn checksum(&self) -> cl::Result<u64> {
        let mut hasher = DefaultHasher::new();
        self.for_each_chunk::<cl::Error>(|chunk| {
            hasher.write(chunk);
            Ok(())
        })?;
        Ok(hasher.finish())
    }

    /// Reads the values' bytes in C order, and hands them to `consume` a chunk at a time.
    fn for_each_chunk<E: From<cl::Error>>(&self, mut consume: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let size = self.byte_size();
        let mut buffer = zeroed(size.min(CHUNK_SIZE))?;
        for start in (0..size).step_by(CHUNK_SIZE) {
            let chunk = &mut buffer[..CHUNK_SIZE.min(size - start)];
            self.read_into(start, chunk)?;
            consume(chunk)?;
        }
        Ok(())
    }
}
