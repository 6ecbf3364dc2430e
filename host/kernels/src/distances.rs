//! Sums of the differences between all pairs of points, arranged as a matrix product is.

use crate::simd::{Lanes, with_simd};
use pulp::Simd;

/// The points of A that one pass over B serves. Each takes two vectors of totals.
const ROWS: usize = 4;

/// A block of pairs.
pub struct Pairs<'a, T> {
    /// Coordinate `k` of A's point `m` is at `m * a_strides[0] + k * a_strides[1]`.
    pub a: &'a [T],
    pub a_strides: [usize; 2],
    /// Coordinate `k` of B's point `n` is at `k * pitch + n`.
    pub b: &'a [T],
    /// The distance between two rows of B, and of the sums.
    pub pitch: usize,
    /// The points of A and of B, and their coordinates.
    pub size: [usize; 3],
    /// Whether the differences are squared. Otherwise their magnitudes are added.
    pub is_squared: bool,
    /// Whether the sums go on from what is there.
    pub is_added: bool,
}

pub trait Distances: Sized {
    /// Writes the sum for `[m, n]` to `out[m * pitch + n]`.
    fn sum_differences(pairs: &Pairs<Self>, out: &mut [Self]);
}

impl Distances for f32 {
    fn sum_differences(pairs: &Pairs<Self>, out: &mut [Self]) {
        with_simd!(|simd| pairs.run(simd, out))
    }
}

impl Distances for f64 {
    fn sum_differences(pairs: &Pairs<Self>, out: &mut [Self]) {
        with_simd!(|simd| pairs.run(simd, out))
    }
}

impl<T> Pairs<'_, T> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, out: &mut [T])
    where
        T: Lanes,
    {
        let [rows, columns, depth] = self.size;
        let width = 2 * size_of::<T::Vector<S>>() / size_of::<T>();
        // A strip of B is copied, so that it stays in the first cache and its last columns are there to be read.
        let mut strip = vec![[T::splat(simd, T::zero()); 2]; depth];
        for left in (0..columns).step_by(width) {
            let count = width.min(columns - left);
            for (vectors, row) in strip.iter_mut().zip(self.b.chunks(self.pitch)) {
                bytemuck::cast_slice_mut(&mut vectors[..])[..count].copy_from_slice(&row[left..][..count]);
            }
            for top in (0..rows).step_by(ROWS) {
                let totals = if self.is_squared {
                    self.totals::<S, true>(simd, top, &strip)
                } else {
                    self.totals::<S, false>(simd, top, &strip)
                };
                for (row, totals) in (top..rows).zip(&totals) {
                    let totals: &[T] = bytemuck::cast_slice(&totals[..]);
                    for (sum, total) in out[row * self.pitch + left..][..count].iter_mut().zip(totals) {
                        *sum = if self.is_added { *sum + *total } else { *total };
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn totals<S: Simd, const IS_SQUARED: bool>(
        &self,
        simd: S,
        top: usize,
        strip: &[[T::Vector<S>; 2]],
    ) -> [[T::Vector<S>; 2]; ROWS]
    where
        T: Lanes,
    {
        // Past A's last point, that one is taken again.
        let starts: [usize; ROWS] = std::array::from_fn(|row| (top + row).min(self.size[0] - 1) * self.a_strides[0]);
        let mut totals = [[T::splat(simd, T::zero()); 2]; ROWS];
        for (k, others) in strip.iter().enumerate() {
            for row in 0..ROWS {
                let own = T::splat(simd, self.a[starts[row] + k * self.a_strides[1]]);
                for half in 0..2 {
                    let difference = T::subtract_lanes(simd, own, others[half]);
                    totals[row][half] = if IS_SQUARED {
                        T::multiply_add(simd, difference, difference, totals[row][half])
                    } else {
                        T::add_lanes(simd, T::magnitudes(simd, difference), totals[row][half])
                    };
                }
            }
        }
        totals
    }
}
