//! Small filters over single planes: depthwise convolutions, and `convolve()` of signals and images.
//!
//! A piece of a plane is split into phases, and its sums stay in registers while all taps go by.

use crate::Lane;
use crate::float::Float;
use crate::phases::Geometry;
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part, items_per_task};

/// The sums that are kept in registers.
const LANES: usize = 32;
/// The most results of a piece.
const PIECE: usize = 4096;

pub struct Filtering<'a> {
    pub lane: Lane,
    pub geometry: Geometry,
    pub planes: &'a [u8],
    /// The planes of the result take these in turn, each with its bias if there are any.
    pub filters: &'a [u8],
    pub biases: Option<&'a [u8]>,
    /// How many planes of the result each plane gives.
    pub multiplier: usize,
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
        let [height, width] = self.geometry.result_size;
        let piece_size = [(PIECE / width).clamp(1, height), width.min(PIECE)];
        let mut pieces = Vec::new();
        for (plane, out) in out.chunks_mut(height * width).enumerate() {
            for (band, out) in out.chunks_mut(piece_size[0] * width).enumerate() {
                for (part, out) in out.chunks_mut(PIECE).enumerate() {
                    pieces.push(Piece { plane, start: [band * piece_size[0], part * PIECE], out });
                }
            }
        }

        let phase_size = self.geometry.phase_size(piece_size);
        let offsets = self.geometry.tap_offsets(phase_size);
        let plane_length = self.geometry.plane_size[0] * self.geometry.plane_size[1];
        let share = items_per_task(100 + piece_size[0] * piece_size[1] * (offsets.len() + 16) / 16);
        let phases_length = self.geometry.phases() * phase_size[0] * phase_size[1];
        let share = share.max(pieces.len() / 64);
        for_each_part(pieces.chunks_mut(share), |_, pieces| {
            let mut phases = vec![T::zero(); phases_length + phase_size[1] + LANES];
            let mut sums = vec![T::zero(); (piece_size[0] * phase_size[1]).next_multiple_of(LANES)];
            for piece in pieces {
                let plane = &cast_slice::<u8, T>(self.planes)[piece.plane / self.multiplier * plane_length..];
                vectorized!({
                    self.geometry.copy_phases(plane, piece.start, phase_size, T::zero(), &mut phases[..phases_length]);
                    self.add_taps(piece.plane, &phases, &offsets, &mut sums);
                    for (row, sums) in piece.out.chunks_mut(piece_size[1]).zip(sums.chunks(phase_size[1])) {
                        row.copy_from_slice(&sums[..row.len()]);
                    }
                });
            }
            Ok(())
        })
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
