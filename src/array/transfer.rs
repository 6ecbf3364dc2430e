//! Arrays from and to bytes and buffers, and arrays kept across requests.

use super::node::Array;
use super::shape::describe;
use super::{Maker, dtype};
use crate::cl::{Error, Mem, Order, Result, Window, sys::CL_MEM_READ_WRITE, zeroed};
use crate::runtime::{Region, Remembered, Session, Storage, reclaiming};
use crate::types::{Lane, Number, Scalar, with_lane};
use std::rc::Rc;

impl Maker {
    /// The size in bytes of an array of that shape, if the device could hold it.
    pub fn check_fits(&self, shape: &[usize]) -> Result<usize> {
        let (dtype, most) = (self.check(shape, Scalar::Float)?, self.session.device().max_allocation);
        // Empty rows cost time, if no memory.
        let places = shape.iter().map(|length| length.max(&1)).product::<usize>();
        if places * dtype.size() > most {
            return Err(Error::value(
                "shape",
                format!("must fit the device's {most} bytes, {} given", describe(shape)),
            ));
        }
        Ok(shape.iter().product::<usize>() * dtype.size())
    }

    /// An array that `fill` writes, all of it, in C order. `given` is the bytes on offer.
    pub(super) fn filled<E: From<Error>>(
        &self,
        shape: &[usize],
        given: Option<(&'static str, usize)>,
        fill: impl FnOnce(&Rc<Mem>) -> std::result::Result<(), E>,
    ) -> std::result::Result<Rc<Array>, E> {
        let dtype = self.check(shape, Scalar::Float)?;
        let needed = shape.iter().product::<usize>() * dtype.size();
        if let Some((argument, given)) = given.filter(|(_, given)| *given != needed) {
            let message =
                format!("must have {needed} bytes for {} {}, {given} given", describe(shape), dtype::name(dtype));
            return Err(Error::value(argument, message).into());
        }
        // Any byte may come in for a bool, and kernels rely on 0 and 1.
        let (array, storage) =
            Array::allocate(&self.session, if dtype == Scalar::Bool { Scalar::UChar } else { dtype }, shape)?;
        fill(&storage.mem)?;
        Ok(array.astype(dtype)?)
    }

    pub fn of_bytes(&self, shape: &[usize], bytes: &[u8]) -> Result<Rc<Array>> {
        self.filled(shape, Some(("bytes", bytes.len())), |mem| self.session.upload(mem, bytes))
    }

    /// A copy, since a buffer can change and an array cannot.
    pub fn of_buffer(&self, shape: &[usize], buffer: &Region) -> Result<Rc<Array>> {
        let Region { whole, offset, size, .. } = buffer;
        self.filled(shape, Some(("buffer", *size)), |mem| {
            self.session.queue.copy([whole.clone(), mem.clone()], [*offset, 0], Some(*size), Order::default()).map(drop)
        })
    }
}

impl Array {
    /// Memory with the values in C order, and the byte that they start at.
    fn located(&self) -> Result<(Rc<Storage>, usize)> {
        let (storage, offset) = self.in_order().map_or_else(|| self.dense().map(|storage| (storage, 0)), Ok)?;
        Ok((storage, offset * self.dtype.size()))
    }

    /// `size` bytes of the values in C order, from byte `start` on. Read it while the array lives.
    pub fn window(&self, start: usize, size: usize) -> Result<Window> {
        assert!(start + size <= self.byte_size());
        let (storage, offset) = self.located()?;
        Window::linear(&storage.mem, offset + start, Some(size), "size")
    }

    pub fn download(&self) -> Result<Vec<u8>> {
        let window = self.window(0, self.byte_size())?;
        let mut bytes = zeroed(self.byte_size())?;
        self.session.queue.read_now(window, &mut bytes).map(|()| bytes)
    }

    pub fn item(&self) -> Result<Number> {
        if self.size() != 1 {
            return Err(Error::value(
                "",
                format!("the array must have one element, but its shape is {}", describe(&self.shape)),
            ));
        }
        Ok(self.numbers()?[0])
    }

    /// For a small array.
    pub(super) fn numbers(&self) -> Result<Vec<Number>> {
        let decode = with_lane!(self.dtype, L => L::decode);
        Ok(self.download()?.chunks_exact(self.dtype.size()).map(decode).collect())
    }

    /// A copy for a script to own.
    pub fn to_buffer(&self) -> Result<Rc<Mem>> {
        let (context, size) = (self.session.context(), self.byte_size());
        let (storage, offset) = self.located()?;
        let mem = reclaiming(|| Mem::buffer(context, CL_MEM_READ_WRITE, size.max(self.dtype.size()), None))?;
        self.session.queue.copy([storage.mem.clone(), mem.clone()], [offset, 0], Some(size), Order::default())?;
        Ok(mem)
    }

    /// The array's own memory, for a script's kernel to read on any queue.
    pub fn lend(&self) -> Result<Rc<Mem>> {
        let storage = self.dense()?;
        if storage.leave_pool() {
            self.session.queue.wait_until_idle()?;
        }
        Ok(storage.mem.clone())
    }

    pub fn recall(session: &Rc<Session>, key: &[u8]) -> Option<Rc<Self>> {
        let Remembered { storage, dtype, shape } = session.recall(key)?;
        Some(Self::of_storage(session, dtype, &shape, storage))
    }

    /// Keeps the values for later requests, unless they alone exceed `limit` bytes.
    pub fn remember(&self, key: &[u8], limit: usize) -> Result<()> {
        let mut storage = self.dense()?;
        // A view at the start of a larger array would keep all of that.
        if storage.mem.size > 2 * self.byte_size().max(Storage::SMALLEST) {
            storage = self.copy()?;
        }
        // Only values that were really computed may outlive the request.
        self.session.queue.finish()?;
        let remembered = Remembered { storage, dtype: self.dtype, shape: self.shape.to_vec() };
        self.session.remember(key, remembered, self.byte_size(), limit);
        Ok(())
    }
}
