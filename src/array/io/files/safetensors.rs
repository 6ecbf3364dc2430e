//! Safetensors: a header's length, that header in JSON, and the arrays' bytes with no gap between them.
//!
//! The format's own crate wants a whole file in memory, so only the JSON is left to a crate.

use super::data::{ByteOrder, read_data, read_header, read_surplus, size_of_data};
use super::error::{Error, malformed, overlong, truncated, unsupported};
use super::mapped;
use super::names::{Named, Wanted, check_count};
use crate::array::ir::{Array, ArrayType, Shape, dtype};
use crate::cl;
use crate::os::MappedFile;
use crate::runtime::Session;
use crate::types::Scalar::{self, *};
use crate::types::excerpt;
use serde_json::{Map, Value, json};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::rc::Rc;
use std::sync::Arc;

/// The bytes of the number that a file starts with, which is the header's length.
const LENGTH_SIZE: usize = 8;
/// We write the data from a multiple of this many bytes on.
const ALIGNMENT: usize = 128;
const MAX_HEADER: usize = 16 << 20;
/// The one key of the header that names no array.
const METADATA: &str = "__metadata__";
const CODES: &[(Scalar, &str)] = &[
    (Bool, "BOOL"),
    (Char, "I8"),
    (UChar, "U8"),
    (Short, "I16"),
    (UShort, "U16"),
    (Int, "I32"),
    (UInt, "U32"),
    (Long, "I64"),
    (ULong, "U64"),
    (Half, "F16"),
    (BFloat, "BF16"),
    (Float, "F32"),
    (Double, "F64"),
    (ComplexFloat, "C64"),
];

/// The file that is being read.
pub(super) struct Input<'a> {
    pub reader: &'a mut dyn Read,
    /// What `reader` reads, unless that is a stream.
    pub local: Option<&'a File>,
    /// It is there if the arrays may stay in the file.
    pub map: Option<&'a Arc<MappedFile>>,
}

impl Input<'_> {
    fn skip(&mut self, size: usize) -> io::Result<()> {
        if let Some(mut local) = self.local {
            return local.seek_relative(size as i64);
        }
        let skipped = io::copy(&mut self.reader.take(size as u64), &mut io::sink())? as usize;
        if skipped < size { Err(truncated(size, skipped)) } else { Ok(()) }
    }
}

/// What the header says of one array.
struct Entry {
    name: String,
    /// It is `None` for an array that is not wanted.
    array_type: Option<ArrayType>,
    /// Where its bytes start and end, counted from the header's end.
    start: usize,
    end: usize,
    /// Its place in the header.
    number: usize,
}

/// Loads the wanted arrays. `header_length` has been read already.
pub(super) fn load(
    session: &Rc<Session>,
    input: &mut Input,
    header_length: u64,
    wanted: Wanted,
) -> Result<Vec<Named>, Error> {
    let header = read_json(input.reader, header_length)?;
    let entries = parse_header(&header, wanted)?;
    let data_start = LENGTH_SIZE + header.len();
    if let Some(local) = input.local {
        let data_size = (local.metadata()?.len() as usize).saturating_sub(data_start);
        check_data_size(&entries, data_size)?;
    }

    let mut arrays = Vec::new();
    for entry in entries {
        match &entry.array_type {
            Some(array_type) => {
                let array = load_array(session, input, &entry, array_type, data_start)?;
                arrays.push((entry.number, (entry.name, array)));
            }
            None => input.skip(entry.end - entry.start).map_err(|error| Error::from(error).within(&entry.name))?,
        }
    }
    if !read_surplus(input.reader)?.is_empty() {
        return Err(overlong().into());
    }
    arrays.sort_by_key(|(number, _)| *number);
    let in_header_order = arrays.into_iter().map(|(_, named)| named).collect();
    Ok(wanted.ordered(in_header_order))
}

/// Maps or reads the array that the input has come to, and leaves the input at its end.
fn load_array(
    session: &Rc<Session>,
    input: &mut Input,
    entry: &Entry,
    ArrayType { dtype, shape }: &ArrayType,
    data_start: usize,
) -> Result<Rc<Array>, Error> {
    if let Some(map) = input.map
        && let Some(array) = mapped::map(session, map, data_start + entry.start, *dtype, shape)?
    {
        input.skip(entry.end - entry.start)?;
        return Ok(array);
    }
    read_data(session, input.reader, *dtype, shape, ByteOrder::Little).map_err(|error| error.within(&entry.name))
}

/// Reads the header's text. The format has no magic number, so its first byte and its length must look right.
fn read_json(file: &mut dyn Read, length: u64) -> io::Result<Vec<u8>> {
    let mut text = read_header(file, 1)?;
    // In a file of plain text, the eight bytes that were taken for a length make a huge one.
    let may_be_padded_json = text[0].is_ascii_whitespace() && length < 1 << 56;
    if length == 0 || !(text[0] == b'{' || may_be_padded_json) {
        return Err(malformed("it is neither a .npz nor a safetensors file"));
    }
    if length > MAX_HEADER as u64 {
        return Err(malformed(format!("its header claims {length} bytes, and the limit is {MAX_HEADER}")));
    }
    text.extend(read_header(file, length as usize - 1)?);
    Ok(text)
}

/// Gives the entries in the order of their bytes.
fn parse_header(text: &[u8], wanted: Wanted) -> Result<Vec<Entry>, Error> {
    let header: Map<String, Value> =
        serde_json::from_slice(text).map_err(|error| malformed(format!("its header is damaged: {error}")))?;
    let arrays: Vec<(&String, &Value)> = header.iter().filter(|(name, _)| *name != METADATA).collect();
    check_count(arrays.len())?;
    wanted.check_among(arrays.iter().map(|(name, _)| name.as_str()))?;
    let mut entries = Vec::new();
    for (number, (name, fields)) in arrays.into_iter().enumerate() {
        let entry = parse_entry(name, fields, number, wanted).map_err(|error| Error::from(error).within(name))?;
        entries.push(entry);
    }
    entries.sort_by_key(|entry| (entry.start, entry.end));
    check_contiguous(&entries)?;
    Ok(entries)
}

fn parse_entry(name: &str, fields: &Value, number: usize, wanted: Wanted) -> io::Result<Entry> {
    let code = fields["dtype"].as_str().ok_or_else(|| invalid_field("dtype"))?;
    let [start, end] = parse_sizes(fields, "data_offsets")?[..] else { return Err(invalid_field("data_offsets")) };
    // An array that is not wanted may have any type.
    if !wanted.has(name) && start <= end {
        return Ok(Entry { name: name.into(), array_type: None, start, end, number });
    }
    let Some(&(dtype, _)) = CODES.iter().find(|(_, known)| *known == code) else {
        return Err(unsupported(format!("its type {} is none of DType's", excerpt(code))));
    };
    let shape = parse_sizes(fields, "shape")?;
    let size = size_of_data(&shape, dtype)?;
    if end.checked_sub(start) != Some(size) {
        return Err(malformed(format!("its shape needs {size} bytes, and it lies from {start} to {end}")));
    }
    Ok(Entry { name: name.into(), array_type: Some(ArrayType { dtype, shape }), start, end, number })
}

/// Reads a field that holds a list of integers, none of them negative.
fn parse_sizes(fields: &Value, field: &str) -> io::Result<Shape> {
    let values = fields[field].as_array().ok_or_else(|| invalid_field(field))?;
    let mut sizes = Shape::new();
    for value in values {
        sizes.push(value.as_u64().ok_or_else(|| invalid_field(field))? as usize);
    }
    Ok(sizes)
}

fn invalid_field(field: &str) -> io::Error {
    malformed(format!("its header has no valid \"{field}\""))
}

/// Checks that each array starts where the one before it ends.
fn check_contiguous(entries: &[Entry]) -> io::Result<()> {
    let mut previous_name = "";
    let mut previous_end = 0;
    for entry in entries {
        if entry.start < previous_end {
            return Err(malformed(format!(
                "its arrays {} and {} overlap",
                excerpt(previous_name),
                excerpt(&entry.name)
            )));
        }
        if entry.start > previous_end {
            return Err(malformed(format!("it has a gap before its array {}", excerpt(&entry.name))));
        }
        previous_name = &entry.name;
        previous_end = entry.end;
    }
    Ok(())
}

/// Checks that the arrays take just the bytes that the file has after its header.
fn check_data_size(entries: &[Entry], data_size: usize) -> Result<(), Error> {
    if let Some(entry) = entries.iter().find(|entry| entry.end > data_size) {
        return Err(Error::from(truncated(entry.end, data_size)).within(&entry.name));
    }
    let claimed = entries.last().map_or(0, |last| last.end);
    if claimed < data_size { Err(overlong().into()) } else { Ok(()) }
}

fn code_of(dtype: Scalar) -> cl::Result<&'static str> {
    match CODES.iter().find(|(known, _)| *known == dtype) {
        Some((_, code)) => Ok(code),
        None => Err(dtype::unsupported("the safetensors format", dtype, "; use .npz")),
    }
}

pub(super) fn check_holds(name: &str, dtype: Scalar) -> cl::Result<()> {
    if name == METADATA {
        return Err(cl::Error::value("", "must have another key, since safetensors keeps this one for itself"));
    }
    code_of(dtype)?;
    Ok(())
}

pub(super) fn save(arrays: &[Named], file: &mut dyn Write) -> Result<(), Error> {
    // The widest types go first, so that every array is aligned.
    let mut in_file_order: Vec<_> = arrays.iter().collect();
    in_file_order.sort_by_key(|(_, array)| std::cmp::Reverse(array.dtype.size()));
    // The header keeps the given order, so its keys go in before their values are known.
    let mut header: Map<String, Value> = arrays.iter().map(|(name, _)| (name.clone(), Value::Null)).collect();
    let mut start = 0;
    for (name, array) in &in_file_order {
        let end = start + array.byte_size();
        header[name] = json!({"dtype": code_of(array.dtype)?, "shape": array.shape[..], "data_offsets": [start, end]});
        start = end;
    }

    let mut text = Value::Object(header).to_string().into_bytes();
    let data_start = (LENGTH_SIZE + text.len()).next_multiple_of(ALIGNMENT);
    text.resize(data_start - LENGTH_SIZE, b' ');
    if text.len() > MAX_HEADER {
        return Err(malformed(format!("its header needs {} bytes, and the limit is {MAX_HEADER}", text.len())).into());
    }
    let length = (text.len() as u64).to_le_bytes();
    file.write_all(&[&length[..], &text].concat())?;
    for (_, array) in in_file_order {
        array.write_data(file)?;
    }
    Ok(())
}
