//! Tables of complex numbers, which are worked out once and which the session keeps.

use crate::array::backend::Key;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Scalar;
use std::f64::consts::TAU;
use std::rc::Rc;

/// The table of this name for a length, in the precision of `values`. `make` is called only if it is not kept.
pub fn cached_table(
    values: &Array,
    name: &str,
    length: usize,
    make: impl FnOnce() -> Result<Rc<Array>>,
) -> Result<Rc<Storage>> {
    let key = Key::of((name, length, dtype::part_of(values.dtype)));
    values.session.table(key.bytes(), || make()?.dense())
}

/// Uploads `exp(-2πi × step / order)` for each of the steps, in the precision of `values`.
pub fn roots_of_unity(values: &Array, order: usize, steps: impl IntoIterator<Item = usize>) -> Result<Rc<Array>> {
    let complex = dtype::complex(values.dtype);
    let mut bytes = Vec::new();
    for step in steps {
        for part in root_of_unity(step, order) {
            match complex {
                Scalar::ComplexDouble => bytes.extend(part.to_le_bytes()),
                _ => bytes.extend((part as f32).to_le_bytes()),
            }
        }
    }
    values.upload(complex, &[bytes.len() / complex.size()], &bytes)
}

/// The real and the imaginary part. Whole quarters of the circle are turned exactly.
fn root_of_unity(step: usize, order: usize) -> [f64; 2] {
    let quarters = 4 * step / order % 4;
    let rest = 4 * step % order;
    let (sine, cosine) = (TAU / 4.0 * rest as f64 / order as f64).sin_cos();
    match quarters {
        0 => [cosine, -sine],
        1 => [-sine, -cosine],
        2 => [-cosine, sine],
        _ => [sine, cosine],
    }
}
