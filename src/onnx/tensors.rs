//! Reads the tensors that a model stores, in its own file or beside it.

use super::proto;
use super::value::Value;
use crate::array::{CreateOptions, MAX_DIMENSIONS, describe_shape};
use crate::cl::zeroed;
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::cast_slice;
use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;

/// ONNX's numbers for two element types.
pub const FLOAT: i64 = 1;
pub const STRING: i32 = 8;

/// ONNX's element types in the order of their numbers, each with our type for it if we have one.
const ELEMENT_TYPES: [(&str, Option<Scalar>); 27] = [
    ("UNDEFINED", None),
    ("FLOAT", Some(Scalar::Float)),
    ("UINT8", Some(Scalar::UChar)),
    ("INT8", Some(Scalar::Char)),
    ("UINT16", Some(Scalar::UShort)),
    ("INT16", Some(Scalar::Short)),
    ("INT32", Some(Scalar::Int)),
    ("INT64", Some(Scalar::Long)),
    ("STRING", None),
    ("BOOL", Some(Scalar::Bool)),
    ("FLOAT16", Some(Scalar::Half)),
    ("DOUBLE", Some(Scalar::Double)),
    ("UINT32", Some(Scalar::UInt)),
    ("UINT64", Some(Scalar::ULong)),
    ("COMPLEX64", None),
    ("COMPLEX128", None),
    ("BFLOAT16", Some(Scalar::BFloat)),
    ("FLOAT8E4M3FN", None),
    ("FLOAT8E4M3FNUZ", None),
    ("FLOAT8E5M2", None),
    ("FLOAT8E5M2FNUZ", None),
    ("UINT4", None),
    ("INT4", None),
    ("FLOAT4E2M1", None),
    ("FLOAT8E8M0", None),
    ("UINT2", None),
    ("INT2", None),
];

/// Something that a valid model may have, and that we lack. Loading goes on after it, to give the whole list.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub String);

pub fn unsupported(what: impl Into<String>) -> anyhow::Error {
    Unsupported(what.into()).into()
}

pub fn dtype_of(number: i64) -> Result<Scalar> {
    match usize::try_from(number).ok().and_then(|number| ELEMENT_TYPES.get(number)) {
        Some((_, Some(dtype))) => Ok(*dtype),
        Some((name, None)) => Err(unsupported(format!("the type {name}"))),
        None => Err(unsupported(format!("the type number {number}"))),
    }
}

/// Opens the files that hold a model's external data. It decides which locations are allowed.
pub trait ExternalFiles {
    fn open(&self, location: &str) -> Result<File>;
}

pub struct TensorReader<'a> {
    pub session: &'a Rc<Session>,
    pub files: &'a dyn ExternalFiles,
}

impl TensorReader<'_> {
    pub fn read(&self, tensor: &proto::Tensor) -> Result<Value> {
        self.read_unnamed(tensor).with_context(|| format!("the tensor {}", excerpt(&tensor.name)))
    }

    fn read_unnamed(&self, tensor: &proto::Tensor) -> Result<Value> {
        ensure!(tensor.shape.len() <= MAX_DIMENSIONS, "it has more than {MAX_DIMENSIONS} axes");
        let shape = lengths(&tensor.shape)?;
        if tensor.element_type == STRING {
            return Value::strings(self.session, &shape, Rc::new(tensor.strings.clone()));
        }
        let dtype = dtype_of(tensor.element_type.into())?;
        let options = CreateOptions { session: self.session.clone(), dtype: Some(dtype) };
        let size = options.check_fits(&shape)?;
        let bytes =
            if tensor.is_external { self.external_bytes(tensor, size)?.into() } else { own_bytes(tensor, dtype) };
        ensure!(bytes.len() == size, "it has {} bytes, and its shape needs {size}", bytes.len());
        Value::from(options.of_bytes(&shape, &bytes)?).settled()
    }

    fn external_bytes(&self, tensor: &proto::Tensor, size: usize) -> Result<Vec<u8>> {
        let entry = |key: &str| {
            let found = tensor.external.iter().find(|entry| entry.key == key)?;
            Some(String::from_utf8_lossy(&found.value))
        };
        let number = |key: &str, default: u64| match entry(key) {
            Some(text) => text.parse().with_context(|| format!("its {key} is no number")),
            None => Ok(default),
        };
        let location = entry("location").context("its external data has no location")?;
        let offset = number("offset", 0)?;
        let length = number("length", size as u64)?;
        ensure!(length == size as u64, "it has {length} bytes, and its shape needs {size}");

        let mut file = self.files.open(&location).with_context(|| format!("its data in {}", excerpt(&*location)))?;
        let is_whole =
            offset.checked_add(length).is_some_and(|end| file.metadata().is_ok_and(|file| end <= file.len()));
        ensure!(is_whole, "{} is cut short", excerpt(&*location));
        let mut bytes = zeroed(size)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// The values of a tensor, from whichever of its fields has them.
fn own_bytes(tensor: &proto::Tensor, dtype: Scalar) -> Cow<'_, [u8]> {
    let narrowed =
        |wide: &[u8], width: usize| wide.chunks(width).flat_map(|value| &value[..dtype.size()]).copied().collect();
    match dtype {
        _ if !tensor.raw.is_empty() => Cow::Borrowed(&tensor.raw),
        Scalar::Float => Cow::Borrowed(cast_slice(&tensor.floats)),
        Scalar::Double => Cow::Borrowed(cast_slice(&tensor.doubles)),
        Scalar::Long => Cow::Borrowed(cast_slice(&tensor.int64s)),
        Scalar::UInt | Scalar::ULong => narrowed(cast_slice(&tensor.uint64s), 8),
        _ => narrowed(cast_slice(&tensor.int32s), 4),
    }
}

/// Checks that none of the numbers is negative, or too large to calculate with.
pub fn lengths(numbers: &[i64]) -> Result<Vec<usize>> {
    const MAX_LENGTH: i64 = 1 << 40;
    let length = |number: &i64| (0..=MAX_LENGTH).contains(number).then_some(*number as usize);
    let lengths = numbers.iter().map(length).collect::<Option<_>>();
    lengths
        .ok_or_else(|| anyhow!("{} are not all lengths", describe_shape(&numbers[..numbers.len().min(MAX_DIMENSIONS)])))
}
