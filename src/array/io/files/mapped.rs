//! Arrays that stay in their file.

use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, Layout, View, dtype};
use crate::cl::Result;
use crate::os::MappedFile;
use crate::runtime::{HostBuffer, Session, Storage};
use crate::types::Scalar;
use std::rc::Rc;
use std::sync::Arc;

/// An array of fewer bytes is not worth a mapping, of which a process may have only so many.
const MIN_SIZE: usize = 64 << 10;

/// Until a device is open, a mapping is aligned as a CPU's driver wants it.
const USUAL_ALIGNMENT: usize = 128;

/// Maps the array whose bytes begin at `start`. `None` where they cannot be used as they lie.
pub(super) fn map(
    session: &Rc<Session>,
    file: &Arc<MappedFile>,
    start: usize,
    dtype: Scalar,
    shape: &[usize],
) -> Result<Option<Rc<Array>>> {
    let alignment = session.array_device().map_or(Some(USUAL_ALIGNMENT), |device| device.context().mapping_alignment());
    let Some(alignment) = alignment else { return Ok(None) };
    let size = shape.iter().product::<usize>() * dtype.size();
    // The mapping begins at an aligned place, this many bytes before the array.
    let lead = start % alignment;
    let is_aligned = if dtype::is_complex(dtype) { lead == 0 } else { lead.is_multiple_of(dtype.size()) };
    let suits_size = size >= MIN_SIZE && lead + size <= target_of(session).max_allocation;
    // Kernels rely on a bool's being 0 or 1, and a file may hold any byte.
    if !is_aligned || !suits_size || dtype == Scalar::Bool {
        return Ok(None);
    }
    let storage = Storage::of_host(HostBuffer::of_file(file, start - lead..start + size, session.largest_buffer())?);
    if lead == 0 {
        return Ok(Some(Array::of_storage(session, dtype, shape, storage)));
    }
    let layout = Layout { offset: (lead / dtype.size()) as isize, ..Layout::dense(shape) };
    Ok(Some(Array::of_view(session, dtype, shape, View { storage, layout })))
}
