//! Matrix products of floats and of doubles, in any layout.

use faer::linalg::matmul::matmul;
use faer::traits::ComplexField;
use faer::{Accum, MatMut, MatRef, Par};

/// A matrix whose element at `[row, column]` is `values[row * strides[0] + column * strides[1]]`.
#[derive(Clone, Copy)]
pub struct Strided<'a, T> {
    pub values: &'a [T],
    pub size: [usize; 2],
    pub strides: [usize; 2],
}

pub trait Multiply: Sized {
    /// Writes `a * b` to `out`, whose rows are `pitch` apart, or adds it to what is there.
    fn multiply(a: Strided<Self>, b: Strided<Self>, out: &mut [Self], pitch: usize, is_added: bool);
}

impl Multiply for f32 {
    fn multiply(a: Strided<Self>, b: Strided<Self>, out: &mut [Self], pitch: usize, is_added: bool) {
        multiply(a, b, out, pitch, is_added)
    }
}

impl Multiply for f64 {
    fn multiply(a: Strided<Self>, b: Strided<Self>, out: &mut [Self], pitch: usize, is_added: bool) {
        multiply(a, b, out, pitch, is_added)
    }
}

impl<'a, T> Strided<'a, T> {
    pub fn transposed(self) -> Self {
        let Self { values, size: [rows, columns], strides: [row_stride, column_stride] } = self;
        Self { values, size: [columns, rows], strides: [column_stride, row_stride] }
    }

    /// Panics unless all elements lie within `values`.
    fn check(&self) {
        let [rows, columns] = self.size;
        let is_empty = rows == 0 || columns == 0;
        assert!(is_empty || (rows - 1) * self.strides[0] + (columns - 1) * self.strides[1] < self.values.len());
    }

    fn view(&self) -> MatRef<'a, T> {
        self.check();
        let [rows, columns] = self.size;
        let [row_stride, column_stride] = self.strides.map(|stride| stride as isize);
        // SAFETY: all elements lie within the slice.
        unsafe { MatRef::from_raw_parts(self.values.as_ptr(), rows, columns, row_stride, column_stride) }
    }
}

fn multiply<T: ComplexField + From<u8>>(a: Strided<T>, b: Strided<T>, out: &mut [T], pitch: usize, is_added: bool) {
    let [rows, columns] = [a.size[0], b.size[1]];
    assert!(pitch >= columns);
    Strided { values: out, size: [rows, columns], strides: [pitch, 1] }.check();
    // SAFETY: all elements lie within the slice, and no two rows overlap.
    let out = unsafe { MatMut::from_raw_parts_mut(out.as_mut_ptr(), rows, columns, pitch as isize, 1) };
    let accumulation = if is_added { Accum::Add } else { Accum::Replace };
    matmul(out, accumulation, a.view(), b.view(), T::from(1), Par::Seq);
}
