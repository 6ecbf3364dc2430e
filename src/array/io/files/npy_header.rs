//! The header of a `.npy` file. Its text is a Python dictionary, which the py_literal crate parses.

use super::data::{ByteOrder, read_header, size_of_data};
use super::error::{malformed, unsupported};
use crate::array::ir::{Shape, dtype};
use crate::cl;
use crate::types::Scalar::{self, *};
use py_literal::Value;
use std::io::{self, Read};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// This is NumPy's own limit.
const MAX_TEXT_LENGTH: usize = 10_000;
/// The data starts at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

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
pub struct Header {
    pub dtype: Scalar,
    pub byte_order: ByteOrder,
    pub is_fortran_order: bool,
    pub shape: Shape,
    /// Its own size in the file, which is where the data starts.
    pub length: usize,
}

impl Header {
    pub fn read(file: &mut dyn Read) -> io::Result<Self> {
        let (text, length) = read_text(file)?;
        let fields = parse_dictionary(&text)?;
        let description = field(&fields, "descr")?.as_string().ok_or_else(|| damaged("'descr' is no string"))?;
        let dtype = parse_dtype(description)?;
        let byte_order = if description.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little };
        let shape = parse_shape(field(&fields, "shape")?)?;
        let Some(is_fortran_order) = field(&fields, "fortran_order")?.as_boolean() else {
            return Err(damaged("'fortran_order' is no bool"));
        };
        size_of_data(&shape, dtype)?;
        Ok(Self { dtype, byte_order, is_fortran_order, shape, length })
    }
}

/// Reads the header. Gives its text, and its whole length.
fn read_text(file: &mut dyn Read) -> io::Result<(String, usize)> {
    let start = read_header(file, MAGIC.len() + 2)?;
    // The version tells how many bytes the text's length has.
    let length_size = match start.strip_prefix(MAGIC) {
        Some([1, 0]) => 2,
        Some([2 | 3, 0]) => 4,
        Some([major, minor]) => return Err(malformed(format!("it has the unknown version {major}.{minor}"))),
        _ => return Err(malformed(describe_other_format(&start))),
    };
    let mut length_bytes = [0; 4];
    length_bytes[..length_size].copy_from_slice(&read_header(file, length_size)?);
    let text_length = u32::from_le_bytes(length_bytes) as usize;
    if text_length > MAX_TEXT_LENGTH {
        return Err(malformed(format!("its header claims {text_length} bytes, and the limit is {MAX_TEXT_LENGTH}")));
    }
    let text = String::from_utf8_lossy(&read_header(file, text_length)?).into_owned();
    Ok((text, start.len() + length_size + text_length))
}

/// Guesses from its first eight bytes what a file is instead.
fn describe_other_format(start: &[u8]) -> &'static str {
    match start {
        [b'P', b'K', ..] => "it is a zip archive, such as .npz; use loadAll()",
        [.., 0, 0, 0, 0] => "it is not a .npy file; for safetensors use loadAll()",
        [0x80, ..] => "it is a pickled object, not a .npy file",
        _ => "it is not a .npy file",
    }
}

fn parse_dictionary(text: &str) -> io::Result<Vec<(Value, Value)>> {
    // A plain array's header has only its own braces and the shape's. This also keeps the parser's recursion short.
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(unsupported("it holds records, dates or nested values, and only plain numbers can be loaded"));
    }
    let mut cleaned = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        match character {
            // Python 2 wrote an L after a long integer.
            'L' if previous.is_ascii_digit() => {}
            '\r' | '\n' | '\t' => cleaned.push(' '),
            _ => cleaned.push(character),
        }
        previous = character;
    }
    match cleaned.trim().parse() {
        Ok(Value::Dict(fields)) => Ok(fields),
        _ => Err(damaged("it is no Python dictionary")),
    }
}

fn field<'a>(fields: &'a [(Value, Value)], name: &str) -> io::Result<&'a Value> {
    for (key, value) in fields {
        if key.as_string().is_some_and(|key| key == name) {
            return Ok(value);
        }
    }
    Err(damaged(&format!("it lacks '{name}'")))
}

/// Finds the type of a description such as `<f4`, whose first character may give the byte order.
fn parse_dtype(description: &str) -> io::Result<Scalar> {
    let code = description.strip_prefix(['<', '>', '=', '|']).unwrap_or(description);
    for &(dtype, codes) in CODES {
        if codes.contains(&code) || dtype::name(dtype).to_lowercase() == code {
            return Ok(dtype);
        }
    }
    Err(match code {
        "O" => unsupported("it holds pickled Python objects, and only plain numbers can be loaded"),
        _ => unsupported(format!("its type '{}' is none of DType's", description.escape_debug())),
    })
}

fn parse_shape(value: &Value) -> io::Result<Shape> {
    let lengths = value.as_tuple().or(value.as_list()).ok_or_else(|| damaged("'shape' is no tuple"))?;
    let mut shape = Shape::new();
    for length in lengths {
        match length.as_integer().map(usize::try_from) {
            Some(Ok(length)) => shape.push(length),
            _ => return Err(malformed("its header claims an impossible shape")),
        }
    }
    Ok(shape)
}

fn damaged(problem: &str) -> io::Error {
    malformed(format!("its header is damaged: {problem}"))
}

/// The code that NumPy writes for a type.
pub fn code_of(dtype: Scalar) -> cl::Result<&'static str> {
    match CODES.iter().find(|(known, _)| *known == dtype) {
        Some((_, codes)) => Ok(codes[0]),
        None => Err(dtype::unsupported("the .npy format", dtype, "; use safetensors, or astype(DType::Float32)")),
    }
}

/// The header of version 1.0 for little-endian values in C order.
pub fn encode(dtype: Scalar, shape: &[usize]) -> cl::Result<Vec<u8>> {
    const VERSION: [u8; 2] = [1, 0];
    let byte_order = if dtype.size() == 1 { '|' } else { '<' };
    let code = code_of(dtype)?;
    let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let dictionary = format!("{{'descr': '{byte_order}{code}', 'fortran_order': False, 'shape': ({lengths}), }}");

    // Spaces and a newline fill the text up to the data.
    let prefix_length = MAGIC.len() + VERSION.len() + size_of::<u16>();
    let text_length = (prefix_length + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - prefix_length;
    let text = format!("{dictionary:width$}\n", width = text_length - 1);
    Ok([MAGIC, &VERSION, &(text_length as u16).to_le_bytes(), text.as_bytes()].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_written_header_reads_back() {
        for (&(dtype, _), shape) in CODES.iter().zip([&[][..], &[0], &[2, 3]].into_iter().cycle()) {
            let bytes = encode(dtype, shape).unwrap();
            let expected = Header {
                dtype,
                byte_order: ByteOrder::Little,
                is_fortran_order: false,
                shape: shape.into(),
                length: bytes.len(),
            };
            assert_eq!(Header::read(&mut &bytes[..]).unwrap(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_changed_header_is_refused_or_bounded(at in 8..70usize, patch in "[0-9(),:'<>|xjeL+ -]{1,24}") {
            let mut bytes = encode(Float, &[2, 3]).unwrap();
            bytes.splice(at..at + 1, patch.bytes());
            if let Ok(header) = Header::read(&mut &bytes[..]) {
                prop_assert!(header.shape.iter().product::<usize>() <= 1 << 48);
            }
        }
    }
}
