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

    /// As `phase_size` for so many whole rows of results, but narrower: with a stride of 1, the zeros before a row also
    /// serve as those after the row above. So a row of zeros must follow the last phase.
    pub(crate) fn narrow_phase_size(&self, result_rows: usize) -> [usize; 2] {
        let [rows, columns] = self.phase_size([result_rows, self.result_size[1]]);
        let padding = self.padding[1];
        let shared = (padding + self.plane_size[1]).max(columns.saturating_sub(padding)).max(self.result_size[1]);
        [rows, if self.stride[1] == 1 { shared.min(columns) } else { columns }]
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

    /// Copies all that the results from `start` on read. The places of the padding stay as they are.
    #[inline(always)]
    pub(crate) fn copy_phases<T: Float>(
        &self,
        plane: &[T],
        start: [usize; 2],
        [rows, columns]: [usize; 2],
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
            for (row, out) in phase.chunks_mut(columns).enumerate() {
                let row = (top + row * row_stride).wrapping_sub(self.padding[0]);
                if row >= height || first >= end {
                    continue;
                }
                let values = &plane[row * width + left + first * stride - self.padding[1]..];
                match stride {
                    1 => copy_row(values, &mut out[first..end]),
                    2 => copy_every_other(values, &mut out[first..end]),
                    _ => copy_strided(values, stride, &mut out[first..end]),
                }
            }
        }
    }
}

/// Fills the rows of `out`, which are `width` long, from results whose rows are as long as a phase's: `pitch`.
#[inline(always)]
pub(crate) fn crop_rows<T: Copy>(results: &[T], pitch: usize, out: &mut [T], width: usize) {
    for (row, results) in out.chunks_mut(width).zip(results.chunks(pitch)) {
        copy_row(results, row);
    }
}

/// Fills `out` with the first of `values`. A short row is copied in place, since a call of memcpy would take longer.
#[inline(always)]
fn copy_row<T: Copy>(values: &[T], out: &mut [T]) {
    /// Copies the two ends of a row, which overlap or meet in its middle.
    #[inline(always)]
    fn copy_ends<T: Copy, const END: usize>(values: &[T], out: &mut [T]) {
        let last = out.len() - END;
        out[..END].copy_from_slice(&values[..END]);
        out[last..][..END].copy_from_slice(&values[last..][..END]);
    }
    match out.len() {
        4..8 => copy_ends::<T, 4>(values, out),
        8..16 => copy_ends::<T, 8>(values, out),
        16..=32 => copy_ends::<T, 16>(values, out),
        length => out.copy_from_slice(&values[..length]),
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

/// `copy_strided` for a stride of 2, in blocks that become shuffles of whole vectors. The last block may overlap.
#[inline(always)]
fn copy_every_other<T: Copy>(values: &[T], out: &mut [T]) {
    const BLOCK: usize = 8;
    if out.len() < BLOCK || values.len() < 2 * out.len() {
        return copy_strided(values, 2, out);
    }
    let last_block = out.len() - BLOCK;
    for block in 0..out.len().div_ceil(BLOCK) {
        let start = last_block.min(block * BLOCK);
        let pairs: &[T; 2 * BLOCK] = values[2 * start..].first_chunk().expect("the length was checked");
        let picked: [T; BLOCK] = std::array::from_fn(|position| pairs[2 * position]);
        out[start..][..BLOCK].copy_from_slice(&picked);
    }
}
