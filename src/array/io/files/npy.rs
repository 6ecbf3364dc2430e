//! NumPy's `.npy` files. The header is a Python dictionary, which the py_literal crate parses.

use super::data::{Error, cut, malformed, overlong, read_data, read_header, read_surplus, size_of_data, unsupported};
use super::mapped;
use crate::array::ir::{Array, Shape, dtype};
use crate::array::ops::CreateOptions;
use crate::cl;
use crate::os::MappedFile;
use crate::runtime::Session;
use crate::types::Scalar::{self, *};
use py_literal::Value;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;

/// NumPy's own limit.
const MAX_HEADER: usize = 10_000;
/// The spellings of each type on a 64-bit machine, besides its name. The first is the one that NumPy writes.
const CODES: &[(Scalar, &[&str])] = &[
    (Bool, &["b1", "?"]),
    (Char, &["i1", "b", "byte"]),
    (UChar, &["u1", "B", "ubyte"]),
    (Short, &["i2", "h", "short"]),
    (UShort, &["u2", "H", "ushort"]),
    (Int, &["i4", "i", "intc"]),
    (UInt, &["u4", "I", "uintc"]),
    (Long, &["i8", "l", "q", "p", "n", "int", "long", "longlong", "intp"]),
    (ULong, &["u8", "L", "Q", "P", "N", "uint", "ulong", "ulonglong", "uintp"]),
    (Half, &["f2", "e", "half"]),
    (Float, &["f4", "f", "single"]),
    (Double, &["f8", "d", "float", "double"]),
    (ComplexFloat, &["c8", "F", "csingle"]),
    (ComplexDouble, &["c16", "D", "complex", "cdouble"]),
];

#[derive(Debug, PartialEq)]
struct Header {
    dtype: Scalar,
    swapped: bool,
    fortran: bool,
    shape: Shape,
    /// Its own size in the file.
    length: usize,
}

/// The header's text, and its whole length.
fn header_text(file: &mut dyn Read) -> io::Result<(String, usize)> {
    let length_size = match read_header(file, 8)?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, 0] => 2,
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, 0] => 4,
        [0x93, b'N', b'U', b'M', b'P', b'Y', major, minor] => {
            return Err(malformed(format!("it has the unknown version {major}.{minor}")));
        }
        [b'P', b'K', ..] => return Err(malformed("it is a zip archive, such as .npz; use loadAll()")),
        [.., 0, 0, 0, 0] => return Err(malformed("it is not a .npy file; for safetensors use loadAll()")),
        [0x80, ..] => return Err(malformed("it is a pickled object, not a .npy file")),
        _ => return Err(malformed("it is not a .npy file")),
    };
    let length = read_header(file, length_size)?.iter().rev().fold(0, |length, byte| length << 8 | usize::from(*byte));
    if length > MAX_HEADER {
        return Err(malformed(format!("its header claims {length} bytes, and the limit is {MAX_HEADER}")));
    }
    Ok((String::from_utf8_lossy(&read_header(file, length)?).into_owned(), 8 + length_size + length))
}

fn parse_header(file: &mut dyn Read) -> io::Result<Header> {
    let (text, length) = header_text(file)?;
    // This also keeps the parser's recursion short.
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(unsupported("it holds records, dates or nested values, and only plain numbers can be loaded"));
    }
    // Python 2 wrote an L after a long integer.
    let mut before = ' ';
    let is_kept = |this: &char| !std::mem::replace(&mut before, *this).is_ascii_digit() || *this != 'L';
    let text: String = text.replace(['\r', '\n', '\t'], " ").chars().filter(is_kept).collect();
    let damaged = |problem: &str| malformed(format!("its header is damaged: {problem}"));
    let Ok(Value::Dict(fields)) = text.trim().parse() else { return Err(damaged("it is no Python dictionary")) };
    let field = |name: &str| {
        let found = fields.iter().find(|(key, _)| key.as_string().is_some_and(|key| key == name));
        found.map(|(_, value)| value).ok_or_else(|| damaged(&format!("it lacks '{name}'")))
    };
    let described = field("descr")?.as_string().ok_or_else(|| damaged("'descr' is no string"))?;
    let code = described.strip_prefix(['<', '>', '=', '|']).unwrap_or(described);
    let is_meant = |(dtype, codes): &&(_, &[&str])| codes.contains(&code) || dtype::name(*dtype).to_lowercase() == code;
    let (dtype, _) = CODES.iter().find(is_meant).ok_or_else(|| match code {
        "O" => unsupported("it holds pickled Python objects, and only plain numbers can be loaded"),
        _ => unsupported(format!("its type '{}' is none of DType's", described.escape_debug())),
    })?;
    let lengths =
        field("shape")?.as_tuple().or(field("shape")?.as_list()).ok_or_else(|| damaged("'shape' is no tuple"))?;
    let shape = lengths.iter().map(|length| usize::try_from(length.as_integer()?).ok()).collect::<Option<Shape>>();
    let shape = shape.ok_or_else(|| malformed("its header claims an impossible shape"))?;
    let fortran = field("fortran_order")?.as_boolean().ok_or_else(|| damaged("'fortran_order' is no bool"))?;
    size_of_data(&shape, *dtype)?;
    Ok(Header { dtype: *dtype, swapped: described.starts_with('>'), fortran, shape, length })
}

pub(super) fn load(
    session: &Rc<Session>,
    file: &mut dyn Read,
    file_size: Option<u64>,
    map: Option<&Arc<MappedFile>>,
) -> Result<Rc<Array>, Error> {
    let Header { dtype, swapped, fortran, mut shape, length } = parse_header(file)?;
    let size = size_of_data(&shape, dtype)?;
    if let Some(held) = file_size.map(|whole| (whole as usize).saturating_sub(length)).filter(|held| *held < size) {
        return Err(cut(size, held).into());
    }
    if fortran {
        shape.reverse();
    }
    let mend = |chunk: &mut [u8]| {
        if swapped {
            chunk.chunks_exact_mut(dtype::part_of(dtype).size()).for_each(<[u8]>::reverse);
        }
    };
    let mapped = map.filter(|_| !swapped).map_or(Ok(None), |map| mapped::map(session, map, length, dtype, &shape))?;
    let creation = CreateOptions { session: session.clone(), dtype: Some(dtype) };
    let array = match mapped.zip(map) {
        Some((array, map)) => (&map.file).seek(SeekFrom::Start((length + size) as u64)).map(|_| array)?,
        None => read_data(&creation, &shape, file, mend)?,
    };
    // NumPy can save several arrays into one open file.
    let surplus = read_surplus(file)?;
    if !surplus.is_empty() && !surplus.starts_with(b"\x93NUMPY") {
        return Err(overlong().into());
    }
    Ok(if fortran { array.transpose(None)? } else { array })
}

fn code_of(dtype: Scalar) -> cl::Result<&'static str> {
    let refuse = || dtype::unsupported("the .npy format", dtype, "; use safetensors, or astype(DType::Float32)");
    CODES.iter().find(|(known, _)| *known == dtype).map(|(_, codes)| codes[0]).ok_or_else(refuse)
}

pub fn check_holds(dtype: Scalar) -> cl::Result<()> {
    code_of(dtype).map(drop)
}

fn header(dtype: Scalar, shape: &[usize]) -> cl::Result<Vec<u8>> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let (order, code) = (if dtype.size() == 1 { '|' } else { '<' }, code_of(dtype)?);
    let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let text = format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({lengths}), }}");
    // The data starts at a multiple of 64 bytes.
    let width = (START.len() + 2 + text.len() + 1).next_multiple_of(64) - START.len() - 3;
    Ok([START, &(width as u16 + 1).to_le_bytes(), format!("{text:width$}\n").as_bytes()].concat())
}

pub fn save(array: &Array, file: &mut dyn Write) -> Result<(), Error> {
    file.write_all(&header(array.dtype, &array.shape)?)?;
    array.write_data(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_written_header_reads_back() {
        for (&(dtype, _), shape) in CODES.iter().zip([&[][..], &[0], &[2, 3]].into_iter().cycle()) {
            let bytes = header(dtype, shape).unwrap();
            let expected = Header { dtype, swapped: false, fortran: false, shape: shape.into(), length: bytes.len() };
            assert_eq!(parse_header(&mut &bytes[..]).unwrap(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_changed_header_is_refused_or_bounded(at in 8..70usize, patch in "[0-9(),:'<>|xjeL+ -]{1,24}") {
            let mut bytes = header(Float, &[2, 3]).unwrap();
            bytes.splice(at..at + 1, patch.bytes());
            if let Ok(header) = parse_header(&mut &bytes[..]) {
                prop_assert!(header.shape.iter().product::<usize>() <= 1 << 48);
            }
        }
    }
}
