//! Stacks of matrices on their way to the host's factorizations, and the results on their way back.

use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use host_linalg::{Complex, Matrix};
use std::rc::Rc;

/// A factorization needs about so many copies of a matrix. faer aborts the process where it gets no memory.
const COPIES: usize = 8;

/// Reads a stack, and gives its matrices one at a time.
pub fn download(stack: &Rc<Array>) -> Result<impl Iterator<Item = Matrix> + use<>> {
    let [count, rows, columns] = stack.dims();
    if (rows * columns).saturating_mul(COPIES * size_of::<Complex>()) > crate::os::memory_room() {
        return Err(Error::value("", format!("a matrix of {rows} by {columns} is too large for the host's memory")));
    }
    let floats = stack.inexact()?;
    let dtype = floats.dtype;
    let bytes = floats.download()?;
    let matrix_bytes = rows * columns * dtype.size();
    Ok((0..count).map(move |number| {
        let elements = bytes[number * matrix_bytes..][..matrix_bytes].chunks_exact(dtype.size());
        Matrix { size: [rows, columns], values: elements.map(|element| decode(element, dtype)).collect() }
    }))
}

fn decode(element: &[u8], dtype: Scalar) -> Complex {
    let decode_part = |bytes: &[u8]| match bytes.len() {
        0 => 0.0,
        4 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        _ => bytemuck::pod_read_unaligned::<f64>(bytes),
    };
    let (re, im) = element.split_at(dtype::part_of(dtype).size());
    Complex::new(decode_part(re), decode_part(im))
}

/// Collects one result for each matrix of a stack, to upload them together.
pub struct ResultStack<'a> {
    matrices: &'a Array,
    dtype: Scalar,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl<'a> ResultStack<'a> {
    /// `shape` is that of one matrix's result.
    pub fn new(matrices: &'a Array, dtype: Scalar, shape: &[usize]) -> Self {
        Self { matrices, dtype, shape: [&matrices.shape[..1], shape].concat(), bytes: Vec::new() }
    }

    /// Adds the next matrix's result. A real type drops the imaginary parts.
    pub fn push(&mut self, values: &[Complex]) {
        for value in values {
            self.push_part(value.re);
            if dtype::is_complex(self.dtype) {
                self.push_part(value.im);
            }
        }
    }

    fn push_part(&mut self, part: f64) {
        match dtype::part_of(self.dtype) {
            Scalar::Double => self.bytes.extend(part.to_le_bytes()),
            _ => self.bytes.extend((part as f32).to_le_bytes()),
        }
    }

    pub fn upload(&self) -> Result<Rc<Array>> {
        self.matrices.upload(self.dtype, &self.shape, &self.bytes)
    }
}
