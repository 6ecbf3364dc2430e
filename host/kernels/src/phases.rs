//! How filters read a plane.
//!
//! The plane is first copied with its padding, and split by the strides into phases: each has the elements whose
//! positions leave one remainder. A tap then reads one phase at a fixed offset, so that all rows form one long run.

use crate::float::Float;

/// Each pair is for the height and then the width.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub plane_size: [usize; 2],
    pub filter_size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    /// The zeros before each axis.
    pub padding: [usize; 2],
    pub result_size: [usize; 2],
}

impl Geometry {
    pub(crate) fn phases(&self) -> usize {
        self.stride[0] * self.stride[1]
    }

    /// The size of one phase of all that so many results read.
    pub(crate) fn phase_size(&self, results: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| results[axis] + (self.filter_size[axis] - 1) * self.dilation[axis] / self.stride[axis])
    }

    /// Where each tap reads the first result's value.
    pub(crate) fn tap_offsets(&self, [rows, columns]: [usize; 2]) -> Vec<usize> {
        let mut offsets = Vec::new();
        for down in (0..self.filter_size[0]).map(|tap| tap * self.dilation[0]) {
            for across in (0..self.filter_size[1]).map(|tap| tap * self.dilation[1]) {
                let phase = down % self.stride[0] * self.stride[1] + across % self.stride[1];
                offsets.push((phase * rows + down / self.stride[0]) * columns + across / self.stride[1]);
            }
        }
        offsets
    }

    /// Copies all that the results from `start` on read. The padding holds `filler`.
    #[inline(always)]
    pub(crate) fn copy_phases<T: Float>(
        &self,
        plane: &[T],
        start: [usize; 2],
        [rows, columns]: [usize; 2],
        filler: T,
        phases: &mut [T],
    ) {
        let [height, width] = self.plane_size;
        let [row_stride, stride] = self.stride;
        for (number, phase) in phases.chunks_mut(rows * columns).enumerate() {
            // These two count from the start of the padding.
            let top = start[0] * row_stride + number / stride;
            let left = start[1] * stride + number % stride;
            let first = self.padding[1].saturating_sub(left).div_ceil(stride).min(columns);
            let end = (self.padding[1] + width).saturating_sub(left).div_ceil(stride).min(columns);
            phase.fill(filler);
            for (row, out) in phase.chunks_mut(columns).enumerate() {
                let row = (top + row * row_stride).wrapping_sub(self.padding[0]);
                if row >= height || first >= end {
                    continue;
                }
                let values = &plane[row * width + left + first * stride - self.padding[1]..];
                match stride {
                    1 => out[first..end].copy_from_slice(&values[..end - first]),
                    // A stride that the compiler knows becomes shuffles of whole vectors.
                    2 => copy_strided(values, 2, &mut out[first..end]),
                    _ => copy_strided(values, stride, &mut out[first..end]),
                }
            }
        }
    }
}

#[inline(always)]
fn copy_strided<T: Copy>(values: &[T], stride: usize, out: &mut [T]) {
    for (out, values) in out.iter_mut().zip(values.chunks_exact(stride)) {
        *out = values[0];
    }
    // The last chunk may be short.
    let last = out.len() - 1;
    out[last] = values[last * stride];
}
