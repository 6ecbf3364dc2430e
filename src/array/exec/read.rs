//! Reading an array's values back to the host.

use crate::array::ir::{Array, dtype, shape};
use crate::cl::{Error, Result, zeroed};
use crate::runtime::Storage;
use crate::types::{Lane, Number, with_lane};
use std::rc::Rc;

impl Array {
    /// Fills `out` with bytes of the values in C order, from byte `start` on.
    pub fn read_into(&self, start: usize, out: &mut [u8]) -> Result<()> {
        assert!(start + out.len() <= self.byte_size());
        let (storage, offset) = self.in_order()?;
        storage.read(offset * self.dtype.size() + start, out)
    }

    /// Returns the bytes of all values, in C order.
    pub fn download(&self) -> Result<Vec<u8>> {
        let (storage, offset) = self.in_order()?;
        let start = offset * self.dtype.size();
        let size = self.byte_size();
        // Where other arrays share the memory, this one is likely a row of a loop, and its neighbours come next. One
        // reference is this array's, and another is `storage`.
        let is_shared = Rc::strong_count(&storage) > 2;
        if is_shared && !storage.is_on_host() && size > 0 && size <= Storage::READ_CACHE_SIZE / 2 {
            return self.read_through_cache(&storage, start, size);
        }
        self.read_bytes(&storage, start, size)
    }

    /// Takes bytes from the storage's read cache. If it lacks them, it is first filled with the block around them.
    fn read_through_cache(&self, storage: &Storage, start: usize, size: usize) -> Result<Vec<u8>> {
        let end = start + size;
        let (block, block_start) = match storage.read_cache.take() {
            Some((block, block_start)) if block_start <= start && end <= block_start + block.len() => {
                (block, block_start)
            }
            _ => {
                let block_start = start - start % Storage::READ_CACHE_SIZE;
                let block_end = (block_start + Storage::READ_CACHE_SIZE).max(end).min(storage.size);
                let block = self.read_bytes(storage, block_start, block_end - block_start)?;
                (block, block_start)
            }
        };
        let bytes = block[start - block_start..end - block_start].to_vec();
        storage.read_cache.replace(Some((block, block_start)));
        Ok(bytes)
    }

    /// Reads bytes, and waits for the device if they are there.
    fn read_bytes(&self, storage: &Storage, start: usize, size: usize) -> Result<Vec<u8>> {
        let mut bytes = zeroed(size)?;
        storage.read(start, &mut bytes)?;
        Ok(bytes)
    }

    /// Returns the value of a real array that has one element.
    pub fn item(&self) -> Result<Number> {
        if self.size() != 1 {
            let message = format!("the array must have one element, but its shape is {}", shape::describe(&self.shape));
            return Err(Error::value("", message));
        }
        if self.parts().is_some() {
            return Err(dtype::unsupported("a PHP number", self.dtype, "; use real(), imag() or abs()"));
        }
        Ok(self.numbers()?[0])
    }

    /// Reads the values of a small array.
    pub fn numbers(&self) -> Result<Vec<Number>> {
        if let Some(value) = self.constant_value().filter(|_| self.size() == 1) {
            return Ok(vec![value]);
        }
        let decode = with_lane!(self.dtype, L => L::decode);
        let bytes = self.download()?;
        Ok(bytes.chunks_exact(self.dtype.size()).map(decode).collect())
    }

    /// Reads the values of a small array of integers or bools.
    pub fn integers(&self) -> Result<Vec<i64>> {
        let numbers = self.numbers()?;
        Ok(numbers.into_iter().map(to_integer).collect())
    }

    /// Reads the value of such an array that has one element.
    pub(in crate::array) fn only_integer(&self) -> Result<i64> {
        Ok(self.integers()?[0])
    }
}

fn to_integer(number: Number) -> i64 {
    match number {
        Number::Int(integer) => integer,
        other => other.as_f64() as i64,
    }
}
