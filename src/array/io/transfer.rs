//! Arrays from and to bytes and buffers, and arrays kept across requests.

use crate::array::ir::{Array, Layout, Node, View, dtype, shape::describe};
use crate::array::ops::{CreateOptions, READ_WHOLE};
use crate::cl::{Error, Mem, Order, Result, sys::CL_MEM_READ_WRITE};
use crate::runtime::{OneOrSet, Region, Remembered, Session, Storage, reclaiming};
use crate::types::{Lane, Number, Scalar, with_lane};
use std::rc::Rc;

impl CreateOptions {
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
    pub(in crate::array) fn filled<E: From<Error>>(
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
        let array = self.filled(shape, Some(("bytes", bytes.len())), |mem| self.session.upload(mem, bytes))?;
        if !matches!(array.dtype, Scalar::Int | Scalar::Long) || array.size() > READ_WHOLE {
            return Ok(array);
        }
        // A short list is often one of positions, which then need not be read back to be checked.
        let decode = with_lane!(array.dtype, L => L::decode);
        let integer = |bytes| if let Number::Int(integer) = decode(bytes) { Some([integer; 2]) } else { None };
        let bounds =
            bytes.chunks_exact(array.dtype.size()).filter_map(integer).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Ok(array.within(bounds))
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
    /// A copy for a script to own.
    pub fn to_buffer(&self) -> Result<Rc<Mem>> {
        let (context, size) = (self.session.context(), self.byte_size());
        let (storage, offset) = self.in_order()?;
        let mem = reclaiming(|| Mem::buffer(context, CL_MEM_READ_WRITE, size.max(self.dtype.size()), None))?;
        self.session.queue.copy(
            [storage.mem.clone(), mem.clone()],
            [offset * self.dtype.size(), 0],
            Some(size),
            Order::default(),
        )?;
        Ok(mem)
    }

    /// As `float` or `double`. A loop gives one array to a kernel again and again, so the array keeps its last copy.
    pub fn for_kernels_of(self: &Rc<Self>, float: Scalar) -> Result<Rc<Self>> {
        if dtype::part_of(self.dtype) == float {
            return Ok(self.clone());
        }
        let kept = self.converted.take().filter(|copy| dtype::part_of(copy.dtype) == float);
        let copy = kept.map_or_else(|| self.as_c_floats(float), Ok)?;
        copy.dense()?;
        self.converted.set(Some(copy.clone()));
        Ok(copy)
    }

    /// The array's own memory, for a script's kernel to read on any queue.
    pub fn lend(&self) -> Result<Rc<Mem>> {
        let storage = self.dense()?;
        storage.leave_pool();
        if !storage.is_written.get() {
            self.session.queue.wait_until_idle()?;
            storage.is_written.set(true);
        }
        Ok(storage.mem.clone())
    }

    /// On another context's device, by way of the host.
    pub fn to(self: &Rc<Self>, session: &Rc<Session>) -> Result<Rc<Self>> {
        if Rc::ptr_eq(&self.session, session) {
            return Ok(self.clone());
        }
        CreateOptions { session: session.clone(), dtype: Some(self.dtype) }.of_bytes(&self.shape, &self.download()?)
    }

    /// The rows from `start` on that are best computed together, for a script that looks at each in turn.
    pub fn block_of_rows(self: &Rc<Self>, start: usize) -> Result<Rc<Self>> {
        let (rows, row_size) = (self.shape[0], (self.byte_size() / self.shape[0]).max(1));
        let is_ready = self.stored().is_some_and(|view| view.layout.is_in_order(&self.shape));
        if is_ready || row_size > Storage::READ_CACHE_SIZE {
            return self.sliced(0, start..rows);
        }
        let block = self.sliced(0, start..rows.min(start + 64 * Storage::READ_CACHE_SIZE / row_size))?;
        block.in_order().map(|_| block.clone())
    }

    pub fn recall(session: &Rc<Session>, key: &[u8]) -> Option<OneOrSet<Rc<Self>>> {
        let restore = |kept: &Remembered| {
            let (storage, Remembered { dtype, shape, .. }) = (kept.storage(session.context()).ok_or(())?, kept);
            let Some((offset, strides)) = &kept.layout else {
                return Ok::<_, ()>(Self::of_storage(session, *dtype, shape, storage));
            };
            let layout = Layout { offset: *offset, strides: strides[..].into() };
            Ok(Self::new(session, *dtype, shape[..].into(), Node::Buffer(View { storage, layout })))
        };
        session.recall(key)?.try_map(restore).ok()
    }

    /// Keeps the values for later requests, unless they alone exceed `limit` bytes.
    pub fn remember(session: &Session, key: &[u8], arrays: &OneOrSet<Rc<Self>>, limit: usize) -> Result<()> {
        let remembered = arrays.try_map(|array| {
            if let Some(View { storage, layout }) = array.stored().filter(|view| view.storage.mem.file().is_some()) {
                let layout = Some((layout.offset, layout.strides.to_vec()));
                return Ok(Remembered::new(&storage, array.dtype, &array.shape, layout));
            }
            let mut storage = array.dense()?;
            // A view at the start of a larger array would keep all of that.
            if storage.mem.size > 2 * array.byte_size().max(Storage::SMALLEST) + Storage::SLACK {
                storage = array.copy()?;
            }
            Ok::<_, Error>(Remembered::new(&storage, array.dtype, &array.shape, None))
        })?;
        // Only values that were really computed may outlive the request.
        session.queue.finish().map(|()| session.remember(key, remembered, limit))
    }
}
