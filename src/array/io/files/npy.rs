//! NumPy's `.npy` files: a header, and then the bytes of one array.

use super::data::{ByteOrder, read_data, read_surplus, size_of_data};
use super::error::{Error, overlong, truncated};
use super::mapped;
use super::npy_header::{self, Header, MAGIC};
use crate::array::ir::Array;
use crate::cl;
use crate::os::MappedFile;
use crate::runtime::Session;
use crate::types::Scalar;
use std::io::{Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;

/// `file_size` is given where it is known, and `map` where the array may stay in the file.
pub(super) fn load(
    session: &Rc<Session>,
    file: &mut dyn Read,
    file_size: Option<u64>,
    map: Option<&Arc<MappedFile>>,
) -> Result<Rc<Array>, Error> {
    let Header { dtype, byte_order, is_fortran_order, mut shape, length: data_start } = Header::read(file)?;
    let size = size_of_data(&shape, dtype)?;
    if let Some(file_size) = file_size {
        let held = (file_size as usize).saturating_sub(data_start);
        if held < size {
            return Err(truncated(size, held).into());
        }
    }
    // Fortran's order is the C order of the transpose.
    if is_fortran_order {
        shape.reverse();
    }
    let array = if let Some(map) = map
        && byte_order == ByteOrder::Little
        && let Some(array) = mapped::map(session, map, data_start, dtype, &shape)?
    {
        (&map.file).seek(SeekFrom::Start((data_start + size) as u64))?;
        array
    } else {
        read_data(session, file, dtype, &shape, byte_order)?
    };
    // NumPy can save several arrays into one open file.
    let surplus = read_surplus(file)?;
    if !surplus.is_empty() && !surplus.starts_with(MAGIC) {
        return Err(overlong().into());
    }
    Ok(if is_fortran_order { array.transpose(None)? } else { array })
}

/// Checks that the format has this type.
pub fn check_holds(dtype: Scalar) -> cl::Result<()> {
    npy_header::code_of(dtype)?;
    Ok(())
}

pub fn save(array: &Array, file: &mut dyn Write) -> Result<(), Error> {
    file.write_all(&npy_header::encode(array.dtype, &array.shape)?)?;
    array.write_data(file)
}
