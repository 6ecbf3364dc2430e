//! Small filters over single planes: depthwise convolutions, and `convolve()` of signals and images.
//!
//! A piece of a plane is first copied with its padding, and split by the strides into phases. Each tap then reads one
//! phase at a fixed offset, so that the piece's rows form one long run of sums that stay in registers.

use crate::Lane;
use crate::float::Float;
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part, items_per_task};

/// The sums that are kept in registers.
const LANES: usize = 32;
/// The most results of a piece.
const PIECE: usize = 4096;

/// Each pair is for the height and then the width.
pub struct Filtering<'a> {
    pub lane: Lane,
    pub planes: &'a [u8],
    pub plane_size: [usize; 2],
    /// The planes of the result take these in turn, each with its bias if there are any.
    pub filters: &'a [u8],
    pub biases: Option<&'a [u8]>,
    /// How many planes of the result each plane gives.
    pub multiplier: usize,
    pub filter_size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    /// The zeros before each axis.
    pub padding: [usize; 2],
    pub result_size: [usize; 2],
}

/// A piece of one plane of the result: some whole rows, or a part of one long row.
struct Piece<'a, T> {
    plane: usize,
    start: [usize; 2],
    out: &'a mut [T],
}

impl Filtering<'_> {
    pub fn run(&self, out: &mut [u8]) -> Result {
        for_floats!(self.lane, T => self.run_as::<T>(cast_slice_mut(out))).expect("filters are of floats")
    }

    fn run_as<T: Float>(&self, out: &mut [T]) -> Result {
        let [height, width] = self.result_size;
        let piece_size = [(PIECE / width).clamp(1, height), width.min(PIECE)];
        let mut pieces = Vec::new();
        for (plane, out) in out.chunks_mut(height * width).enumerate() {
            for (band, out) in out.chunks_mut(piece_size[0] * width).enumerate() {
                for (part, out) in out.chunks_mut(PIECE).enumerate() {
                    pieces.push(Piece { plane, start: [band * piece_size[0], part * PIECE], out });
                }
            }
        }

        // The size of one phase of a piece, and where each tap reads the first result's value.
        let reach = |axis: usize| (self.filter_size[axis] - 1) * self.dilation[axis] / self.stride[axis];
        let phase_size = [piece_size[0] + reach(0), piece_size[1] + reach(1)];
        let mut offsets = Vec::new();
        for down in (0..self.filter_size[0]).map(|tap| tap * self.dilation[0]) {
            for across in (0..self.filter_size[1]).map(|tap| tap * self.dilation[1]) {
                let phase = down % self.stride[0] * self.stride[1] + across % self.stride[1];
                offsets.push((phase * phase_size[0] + down / self.stride[0]) * phase_size[1] + across / self.stride[1]);
            }
        }

        let share = items_per_task(100 + piece_size[0] * piece_size[1] * (offsets.len() + 16) / 16);
        let phases_length = self.stride[0] * self.stride[1] * phase_size[0] * phase_size[1];
        let share = share.max(pieces.len() / 64);
        for_each_part(pieces.chunks_mut(share), |_, pieces| {
            let mut phases = vec![T::zero(); phases_length + phase_size[1] + LANES];
            let mut sums = vec![T::zero(); (piece_size[0] * phase_size[1]).next_multiple_of(LANES)];
            for piece in pieces {
                vectorized!({
                    self.copy_phases(piece, phase_size, &mut phases[..phases_length]);
                    self.add_taps(piece.plane, &phases, &offsets, &mut sums);
                    for (row, sums) in piece.out.chunks_mut(piece_size[1]).zip(sums.chunks(phase_size[1])) {
                        row.copy_from_slice(&sums[..row.len()]);
                    }
                });
            }
            Ok(())
        })
    }

    /// Copies all that a piece reads. Each phase has the elements whose positions leave one remainder by the strides.
    #[inline(always)]
    fn copy_phases<T: Float>(&self, piece: &Piece<T>, [rows, columns]: [usize; 2], phases: &mut [T]) {
        let [height, width] = self.plane_size;
        let [row_stride, stride] = self.stride;
        let plane = &cast_slice::<u8, T>(self.planes)[piece.plane / self.multiplier * height * width..];
        for (number, phase) in phases.chunks_mut(rows * columns).enumerate() {
            // These two count from the start of the padding.
            let top = piece.start[0] * row_stride + number / stride;
            let left = piece.start[1] * stride + number % stride;
            let first = self.padding[1].saturating_sub(left).div_ceil(stride).min(columns);
            let end = (self.padding[1] + width).saturating_sub(left).div_ceil(stride).min(columns);
            phase.fill(T::zero());
            for (row, out) in phase.chunks_mut(columns).enumerate() {
                let row = (top + row * row_stride).wrapping_sub(self.padding[0]);
                if row >= height || first >= end {
                    continue;
                }
                let values = &plane[row * width + left + first * stride - self.padding[1]..];
                if stride == 1 {
                    out[first..end].copy_from_slice(&values[..end - first]);
                    continue;
                }
                for (column, value) in out[first..end].iter_mut().enumerate() {
                    *value = values[column * stride];
                }
            }
        }
    }

    #[inline(always)]
    fn add_taps<T: Float>(&self, plane: usize, phases: &[T], offsets: &[usize], sums: &mut [T]) {
        let filters = cast_slice::<u8, T>(self.filters);
        let number = plane % (filters.len() / offsets.len());
        let weights = &filters[number * offsets.len()..];
        let bias = self.biases.map_or(T::zero(), |biases| cast_slice(biases)[number]);
        for (chunk, out) in sums.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut totals = [bias; LANES];
            for (offset, weight) in offsets.iter().zip(weights) {
                let values: &[T; LANES] =
                    phases[offset + chunk * LANES..].first_chunk().expect("there is room to spare");
                for (total, value) in totals.iter_mut().zip(values) {
                    *total = value.mul_add(*weight, *total);
                }
            }
            *out = totals;
        }
    }
}
