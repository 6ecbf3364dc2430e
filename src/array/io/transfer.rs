//! Arrays from bytes on the host, and on their way to the host or to another device.

use crate::array::backend::opencl::target_of;
use crate::array::exec::is_host_forced;
use crate::array::exec::tape::Step;
use crate::array::ir::{Array, dtype, shape::describe};
use crate::array::ops::{CreateOptions, READ_WHOLE};
use crate::cl::{Error, Result};
use crate::runtime::{Backend, DeviceSession, Session, Storage};
use crate::types::{Lane, Number, Scalar, with_lane};
use std::rc::Rc;

/// The bytes of the rows that are computed at once for a script that looks at each in turn.
const ROW_BLOCK_SIZE: usize = 64 * Storage::READ_CACHE_SIZE;

/// A new array of so many bytes goes straight to a GPU that is open, since its work will run there.
const LARGE_ARRAY: usize = 1 << 20;

impl CreateOptions {
    /// Returns the device that a new array's bytes go to, or `None` for the host.
    pub(super) fn device_for(&self, dtype: Scalar, bytes: usize) -> Result<Option<&DeviceSession>> {
        let session = &self.session;
        let is_wanted = match (session.backend()?, session.array_device()) {
            _ if is_host_forced() => false,
            (Backend::Device, _) => true,
            (Backend::Auto, Some(device)) => {
                let suits_size = (LARGE_ARRAY..=device.device().max_allocation / 2).contains(&bytes);
                suits_size && !device.device().shares_host_memory
            }
            _ => false,
        };
        Ok((is_wanted && target_of(session).supports_type(dtype)).then(|| session.opencl()))
    }

    /// Checks that there could be an array of that shape, and gives its size in bytes.
    pub fn check_fits(&self, shape: &[usize]) -> Result<usize> {
        let dtype = self.check(shape, Scalar::Float)?;
        let limit = self.session.largest_array();
        let memory = if self.session.backend()? == Backend::Device { "device" } else { "machine" };
        // Empty rows cost time, if no memory.
        let places: usize = shape.iter().map(|length| length.max(&1)).product();
        if places * dtype.size() > limit {
            return Err(Error::value(
                "shape",
                format!("must fit the {memory}'s {limit} bytes, {} given", describe(shape)),
            ));
        }
        Ok(shape.iter().product::<usize>() * dtype.size())
    }

    /// An array of the values in `bytes`, which are in C order.
    pub fn of_bytes(&self, shape: &[usize], bytes: &[u8]) -> Result<Rc<Array>> {
        self.check_byte_count(shape, "bytes", bytes.len())?;
        let array =
            self.filled(shape, |storage| match self.device_for(self.check(shape, Scalar::Float)?, bytes.len())? {
                Some(device) => storage.write_on_device(device, bytes),
                None => storage.write(0, bytes),
            })?;
        // A short list is often one of positions, which then need not be read back to be checked.
        if matches!(array.dtype, Scalar::Int | Scalar::Long) && array.size() <= READ_WHOLE {
            array.bounds.set(integer_bounds(bytes, array.dtype));
        }
        Ok(array)
    }

    /// Checks that `argument` has just the bytes for an array of that shape.
    pub(super) fn check_byte_count(&self, shape: &[usize], argument: &'static str, given: usize) -> Result<()> {
        let dtype = self.check(shape, Scalar::Float)?;
        let needed = shape.iter().product::<usize>() * dtype.size();
        if given != needed {
            let message =
                format!("must have {needed} bytes for {} {}, {given} given", describe(shape), dtype::name(dtype));
            return Err(Error::value(argument, message));
        }
        Ok(())
    }

    /// A new array whose memory `fill` writes, all of it, in C order.
    pub(super) fn filled<E: From<Error>>(
        &self,
        shape: &[usize],
        fill: impl FnOnce(&Storage) -> std::result::Result<(), E>,
    ) -> std::result::Result<Rc<Array>, E> {
        let dtype = self.check(shape, Scalar::Float)?;
        // Any byte may come in for a bool, and kernels rely on 0 and 1.
        let stored_type = if dtype == Scalar::Bool { Scalar::UChar } else { dtype };
        let (array, storage) = Array::allocate(&self.session, stored_type, shape)?;
        fill(&storage)?;
        Ok(array.astype(dtype)?)
    }
}

/// The least and the greatest of the integers in `bytes`, if there are any.
fn integer_bounds(bytes: &[u8], dtype: Scalar) -> Option<[i64; 2]> {
    let decode = with_lane!(dtype, L => L::decode);
    let mut bounds = None;
    for element in bytes.chunks_exact(dtype.size()) {
        let Number::Int(integer) = decode(element) else { return None };
        let [least, greatest] = bounds.unwrap_or([integer; 2]);
        bounds = Some([least.min(integer), greatest.max(integer)]);
    }
    bounds
}

impl Array {
    /// Copies the array to another context's device, by way of the host.
    pub fn to(self: &Rc<Self>, session: &Rc<Session>) -> Result<Rc<Self>> {
        if self.session.is_same(session) && (self.session.is_pinned() || !session.is_pinned()) {
            return Ok(self.clone());
        }
        let options = CreateOptions { session: session.clone(), dtype: Some(self.dtype) };
        if let Some(parts) = self.parts().filter(|_| self.is_traced()) {
            return Ok(Self::complex_of([parts[0].to(session)?, parts[1].to(session)?]));
        }
        Self::as_step(|| Step::Transfer, &[self], || options.of_bytes(&self.shape, &self.download()?))
    }

    /// The rows from `start` on that are best computed together, for a script that looks at each in turn.
    pub fn block_of_rows(self: &Rc<Self>, start: usize) -> Result<Rc<Self>> {
        let rows = self.shape[0];
        let row_size = (self.byte_size() / rows).max(1);
        let is_ready = self.stored().is_some_and(|view| view.layout.is_in_order(&self.shape));
        if is_ready || row_size > Storage::READ_CACHE_SIZE {
            return self.sliced(0, start..rows);
        }
        let end = rows.min(start + ROW_BLOCK_SIZE / row_size);
        let block = self.sliced(0, start..end)?;
        block.in_order()?;
        Ok(block)
    }
}
