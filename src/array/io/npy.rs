//! NumPy's `.npy` files, streamed. The npyz crate reads and writes the header.

use crate::array::api::Maker;
use crate::array::graph::{Array, Shape, dtype};
use crate::cl::{self, Window, zeroed};
use crate::runtime::Session;
use crate::types::{Scalar, with_lane};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};
use std::io::{self, Read, Write};
use std::rc::Rc;

const CHUNK: usize = 8 << 20;
/// NumPy's own limit.
const MAX_HEADER: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Device(#[from] cl::Error),
    #[error(transparent)]
    File(#[from] io::Error),
}

fn malformed(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

#[derive(Debug, PartialEq)]
struct Header {
    dtype: Scalar,
    swapped: bool,
    fortran: bool,
    shape: Shape,
    /// Its own size in the file.
    length: usize,
}

/// The header's bytes. npyz trusts a header's length, its nesting and its sizes, so they are bounded here.
fn header_bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut extend = |count: usize| match file.by_ref().take(count as u64).read_to_end(&mut bytes)? == count {
        true => Ok(bytes.clone()),
        false => Err(malformed("the file is cut within its header")),
    };
    let length_size = match extend(8)?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, 0] => 2,
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, 0] => 4,
        [0x93, b'N', b'U', b'M', b'P', b'Y', major, minor] => {
            return Err(malformed(format!("it has the unknown version {major}.{minor}")));
        }
        [b'P', b'K', ..] => return Err(malformed("it is a zip archive, such as .npz; load one .npy file from it")),
        [0x80, ..] => return Err(malformed("it is a pickled object, not a .npy file")),
        _ => return Err(malformed("it is not a .npy file")),
    };
    let length = extend(length_size)?[8..].iter().rev().fold(0, |length, byte| length << 8 | usize::from(*byte));
    if length > MAX_HEADER {
        return Err(malformed(format!("its header claims {length} bytes, and the limit is {MAX_HEADER}")));
    }
    let bytes = extend(length)?;
    let text = String::from_utf8_lossy(&bytes[8 + length_size..]);
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(malformed("it holds records or nested values, and only plain numbers can be loaded"));
    }
    if text.contains("O'") || text.contains("O\"") {
        return Err(malformed("it holds pickled Python objects, and only plain numbers can be loaded"));
    }
    let lengths = text.split(['(', '[']).nth(1).and_then(|rest| rest.split([')', ']']).next()).unwrap_or_default();
    let mut lengths = lengths.split(',').map(str::trim).filter(|length| !length.is_empty());
    if lengths
        .try_fold(1_u64, |size, length| size.checked_mul(length.parse::<u64>().ok()?.max(1)))
        .is_none_or(|size| size > 1 << 48)
    {
        return Err(malformed("its header claims an impossible shape"));
    }
    Ok(bytes)
}

fn read_header(file: &mut impl Read) -> io::Result<Header> {
    let bytes = header_bytes(file)?;
    let header =
        NpyHeader::from_reader(&bytes[..]).map_err(|error| malformed(format!("its header is damaged: {error}")))?;
    let unsupported = || malformed(format!("its type {} is none of DType's", header.dtype().descr()));
    let DType::Plain(stored) = header.dtype() else { return Err(unsupported()) };
    let kind = |dtype: Scalar| match dtype {
        Scalar::Bool => TypeChar::Bool,
        _ if dtype::is_float(dtype) => TypeChar::Float,
        _ if dtype::is_signed(dtype) => TypeChar::Int,
        _ => TypeChar::Uint,
    };
    let matches = |dtype: &Scalar| kind(*dtype) == stored.type_char() && dtype.size() as u64 == stored.size_field();
    Ok(Header {
        dtype: Scalar::ALL.into_iter().find(matches).ok_or_else(unsupported)?,
        swapped: stored.endianness() == Endianness::Big,
        fortran: header.order() == Order::Fortran,
        shape: header.shape().iter().map(|length| *length as usize).collect(),
        length: bytes.len(),
    })
}

/// `file_size` is given where it is known, so that a false header is refused before any memory is taken.
pub fn load(session: Rc<Session>, mut file: impl Read, file_size: Option<u64>) -> Result<Rc<Array>, Error> {
    let Header { dtype, swapped, fortran, mut shape, length } = read_header(&mut file)?;
    let size = shape.iter().product::<usize>() * dtype.size();
    let cut = |held: usize| {
        malformed(format!("the file is cut: its header claims {size} bytes of data, and it holds {held}"))
    };
    if let Some(held) = file_size.map(|whole| (whole as usize).saturating_sub(length)).filter(|held| *held < size) {
        return Err(cut(held).into());
    }
    if fortran {
        shape.reverse();
    }
    let maker = Maker { session, dtype: Some(dtype) };
    let array = maker.filled(&shape, None, |mem| {
        let mut chunk = Vec::with_capacity(size.min(CHUNK));
        for start in (0..size).step_by(CHUNK) {
            let wanted = CHUNK.min(size - start);
            chunk.clear();
            if file.by_ref().take(wanted as u64).read_to_end(&mut chunk)? < wanted {
                return Err(Error::File(cut(start + chunk.len())));
            }
            if swapped {
                chunk.chunks_exact_mut(dtype.size()).for_each(<[u8]>::reverse);
            }
            maker.session.queue.write_now(Window::linear(mem, start, Some(wanted), "size")?, &chunk)?;
        }
        Ok(())
    })?;
    Ok(if fortran { array.transpose(None)? } else { array })
}

fn write_header(dtype: Scalar, shape: &[usize]) -> io::Result<Vec<u8>> {
    let (mut header, shape) = (Vec::new(), shape.iter().map(|length| *length as u64).collect::<Vec<_>>());
    // The writer is dropped after its header: the data goes out in chunks, not value by value.
    with_lane!(dtype, L => {
        npyz::WriteOptions::<L>::new().default_dtype().shape(&shape).writer(&mut header).begin_nd().map(drop)
    }, BFloat as u16)?;
    Ok(header)
}

pub fn save(array: &Array, mut file: impl Write) -> Result<(), Error> {
    let size = array.byte_size();
    file.write_all(&write_header(array.dtype, &array.shape)?)?;
    let mut chunk = zeroed(size.min(CHUNK))?;
    for start in (0..size).step_by(CHUNK) {
        let part = &mut chunk[..CHUNK.min(size - start)];
        array.session.queue.read_now(array.window(start, part.len())?, part)?;
        file.write_all(part)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_written_header_reads_back() {
        for (dtype, shape) in Scalar::ALL.into_iter().zip([&[][..], &[0], &[2, 3]].into_iter().cycle()) {
            let bytes = write_header(dtype, shape).unwrap();
            let expected = Header { dtype, swapped: false, fortran: false, shape: shape.into(), length: bytes.len() };
            assert_eq!(read_header(&mut &bytes[..]).unwrap(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_changed_header_is_refused_or_bounded(at in 8..70usize, patch in "[0-9(),:'<>|xjeL+ -]{1,24}") {
            let mut bytes = write_header(Scalar::Float, &[2, 3]).unwrap();
            bytes.splice(at..at + 1, patch.bytes());
            if let Ok(header) = read_header(&mut &bytes[..]) {
                prop_assert!(header.shape.iter().product::<usize>() <= 1 << 48);
            }
        }
    }
}
