//! Safetensors: a header's length, that header in JSON, and the arrays' bytes with no gap between them.
//!
//! The format's own crate wants a whole file in memory, so only the JSON is left to a crate.

use super::data::{Error, Named, Wanted, check_count, cut, malformed, overlong};
use super::data::{read_data, read_header, read_surplus, size_of_data, unsupported};
use super::mapped;
use crate::array::ir::{Shape, dtype};
use crate::array::ops::CreateOptions;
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

const MAX_HEADER: usize = 16 << 20;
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

struct Entry {
    name: String,
    /// `None` for an array that is not wanted.
    form: Option<(Scalar, Shape)>,
    /// Where its bytes start and end, counted from the header's end.
    span: [usize; 2],
    /// Its place in the header.
    number: usize,
}

fn parse_entry(name: &str, fields: &Value, number: usize, wanted: Wanted) -> io::Result<Entry> {
    let lacks = |field: &str| malformed(format!("its header has no valid \"{field}\""));
    let sizes = |field: &str| {
        let sizes = fields[field].as_array().ok_or_else(|| lacks(field))?;
        sizes.iter().map(|size| size.as_u64().map(|size| size as usize).ok_or_else(|| lacks(field))).collect()
    };
    let code = fields["dtype"].as_str().ok_or_else(|| lacks("dtype"))?;
    let span: io::Result<Shape> = sizes("data_offsets");
    let [start, end] = span?[..] else { return Err(lacks("data_offsets")) };
    if !wanted.has(name) && start <= end {
        return Ok(Entry { name: name.into(), form: None, span: [start, end], number });
    }
    let known = CODES.iter().find(|(_, known)| *known == code);
    let (dtype, _) = *known.ok_or_else(|| unsupported(format!("its type {} is none of DType's", excerpt(code))))?;
    let shape = sizes("shape")?;
    let size = size_of_data(&shape, dtype)?;
    if end.checked_sub(start) != Some(size) {
        return Err(malformed(format!("its shape needs {size} bytes, and it lies from {start} to {end}")));
    }
    Ok(Entry { name: name.into(), form: Some((dtype, shape)), span: [start, end], number })
}

/// In the order of their bytes.
fn parse_header(text: &[u8], wanted: Wanted) -> Result<Vec<Entry>, Error> {
    let header: Map<String, Value> =
        serde_json::from_slice(text).map_err(|error| malformed(format!("its header is damaged: {error}")))?;
    let arrays = || header.iter().filter(|(name, _)| *name != METADATA);
    check_count(arrays().count())?;
    wanted.check_among(arrays().map(|(name, _)| name.as_str()))?;
    let parse = |(number, (name, fields)): (_, (&String, _))| {
        parse_entry(name, fields, number, wanted).map_err(|error| Error::from(error).within(name))
    };
    let mut entries = arrays().enumerate().map(parse).collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.span);
    let mut before = ("", 0);
    for Entry { name, span: [start, end], .. } in &entries {
        if *start < before.1 {
            return Err(malformed(format!("its arrays {} and {} overlap", excerpt(before.0), excerpt(name))).into());
        } else if *start > before.1 {
            return Err(malformed(format!("it has a gap before its array {}", excerpt(name))).into());
        }
        before = (name, *end);
    }
    Ok(entries)
}

/// `length` is the header's, which has been read. `local` is what `file` reads, unless that is a stream.
pub(super) fn load(
    session: &Rc<Session>,
    length: u64,
    file: &mut dyn Read,
    local: Option<&File>,
    map: Option<&Arc<MappedFile>>,
    wanted: Wanted,
) -> Result<Vec<Named>, Error> {
    let first = read_header(file, 1)?;
    if length == 0 || first != b"{" && !first[0].is_ascii_whitespace() || length >> 56 > 0 && first != b"{" {
        return Err(malformed("it is neither a .npz nor a safetensors file").into());
    } else if length > MAX_HEADER as u64 {
        return Err(malformed(format!("its header claims {length} bytes, and the limit is {MAX_HEADER}")).into());
    }
    let entries = parse_header(&[first, read_header(file, length as usize - 1)?].concat(), wanted)?;
    let file_size = local.map(File::metadata).transpose()?.map(|metadata| metadata.len());
    let held = file_size.map_or(usize::MAX, |size| size.saturating_sub(8 + length) as usize);
    if let Some(entry) = entries.iter().find(|entry| entry.span[1] > held) {
        return Err(Error::from(cut(entry.span[1], held)).within(&entry.name));
    }
    if file_size.is_some() && entries.last().map_or(0, |last| last.span[1]) < held {
        return Err(overlong().into());
    }
    let mut arrays = Vec::new();
    for Entry { name, form, span: [start, end], number } in entries {
        let Some((dtype, shape)) = form else {
            skip(file, local, end - start).map_err(|error| Error::from(error).within(&name))?;
            continue;
        };
        let place = 8 + length as usize + start;
        let array = match map.map_or(Ok(None), |map| mapped::map(session, map, place, dtype, &shape))? {
            Some(array) => skip(file, local, end - start).map(|()| array)?,
            None => {
                let creation = CreateOptions { session: session.clone(), dtype: Some(dtype) };
                read_data(&creation, &shape, file, |_| ()).map_err(|error| error.within(&name))?
            }
        };
        arrays.push((number, (name, array)));
    }
    if !read_surplus(file)?.is_empty() {
        return Err(overlong().into());
    }
    arrays.sort_by_key(|(number, _)| *number);
    Ok(wanted.ordered(arrays.into_iter().map(|(_, named)| named).collect()))
}

fn skip(file: &mut dyn Read, local: Option<&File>, size: usize) -> io::Result<()> {
    if let Some(mut local) = local {
        return local.seek_relative(size as i64);
    }
    match io::copy(&mut file.take(size as u64), &mut io::sink())? as usize {
        held if held < size => Err(cut(size, held)),
        _ => Ok(()),
    }
}

fn code_of(dtype: Scalar) -> cl::Result<&'static str> {
    let found = CODES.iter().find(|(known, _)| *known == dtype);
    found.map(|(_, code)| *code).ok_or_else(|| dtype::unsupported("the safetensors format", dtype, "; use .npz"))
}

pub(super) fn check_holds(name: &str, dtype: Scalar) -> cl::Result<()> {
    if name == METADATA {
        return Err(cl::Error::value("", "must have another key, since safetensors keeps this one for itself"));
    }
    code_of(dtype).map(drop)
}

pub(super) fn save(arrays: &[Named], file: &mut dyn Write) -> Result<(), Error> {
    // The widest types go first, so that every array is aligned. The header keeps the given order.
    let mut in_file: Vec<_> = arrays.iter().collect();
    in_file.sort_by_key(|(_, array)| std::cmp::Reverse(array.dtype.size()));
    let (mut header, mut end) = (Map::from_iter(arrays.iter().map(|(name, _)| (name.clone(), Value::Null))), 0);
    for (name, array) in &in_file {
        let span = [end, end + array.byte_size()];
        header[name] = json!({"dtype": code_of(array.dtype)?, "shape": array.shape[..], "data_offsets": span});
        end = span[1];
    }
    let mut text = Value::Object(header).to_string().into_bytes();
    text.resize((8 + text.len()).next_multiple_of(128) - 8, b' ');
    if text.len() > MAX_HEADER {
        return Err(malformed(format!("its header needs {} bytes, and the limit is {MAX_HEADER}", text.len())).into());
    }
    file.write_all(&[&(text.len() as u64).to_le_bytes()[..], &text].concat())?;
    in_file.iter().try_for_each(|(_, array)| array.write_data(file))
}
