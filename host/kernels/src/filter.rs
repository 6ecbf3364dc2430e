//! Small filters over single planes: depthwise convolutions, and `convolve()` of signals and images.
//!
//! A piece of a plane is split into phases, and its sums stay in registers while all taps go by.

use crate::Lane;
use crate::phases::{Geometry, crop_rows};
use crate::simd::{Lanes, with_simd};
use crate::taps::add_taps;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, for_each_part, items_per_task};
use pulp::Simd;

/// So many vectors of sums are kept in registers. With fewer, each addition would wait for the one before it.
const MANY_VECTORS: usize = 8;
/// The rest of a piece is computed so many at a time.
const FEW_VECTORS: usize = 4;
/// A piece's sums are rounded up to a multiple of this, which `FEW_VECTORS` of any type divide.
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

    fn run_as<T: Lanes>(&self, out: &mut [T]) -> Result {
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

        let has_whole_rows = piece_size[1] == width;
        let phase_size = if has_whole_rows {
            self.geometry.narrow_phase_size(piece_size[0])
        } else {
            self.geometry.phase_size(piece_size)
        };
        let offsets = self.geometry.tap_offsets(phase_size);
        let plane_length = self.geometry.plane_size[0] * self.geometry.plane_size[1];
        let share = items_per_task(100 + piece_size[0] * piece_size[1] * (offsets.len() + 16) / 16);
        let phases_length = self.geometry.phases() * phase_size[0] * phase_size[1];
        let spare = self.geometry.phase_size(piece_size)[1] + LANES;
        let share = share.max(pieces.len() / 64);
        for_each_part(pieces.chunks_mut(share), |_, pieces| {
            let mut phases = vec![T::zero(); phases_length + spare];
            let mut sums = vec![T::zero(); (piece_size[0] * phase_size[1]).next_multiple_of(LANES)];
            let mut last_start = pieces[0].start;
            for piece in pieces {
                // Pieces that start alike have their padding in the same places.
                if std::mem::replace(&mut last_start, piece.start) != piece.start {
                    phases.fill(T::zero());
                }
                let plane = &cast_slice::<u8, T>(self.planes)[piece.plane / self.multiplier * plane_length..];
                with_simd!(|simd| {
                    self.geometry.copy_phases(plane, piece.start, phase_size, &mut phases[..phases_length]);
                    let taps = self.taps_of(piece.plane, &offsets);
                    let done = taps.write_sums::<_, MANY_VECTORS>(simd, &phases, &mut sums);
                    taps.write_sums::<_, FEW_VECTORS>(simd, &phases[done..], &mut sums[done..]);
                    crop_rows(&sums, phase_size[1], piece.out, piece_size[1]);
                });
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn taps_of<'a, T: Lanes>(&'a self, plane: usize, offsets: &'a [usize]) -> Taps<'a, T> {
        let filters = cast_slice::<u8, T>(self.filters);
        let number = plane % (filters.len() / offsets.len());
        let weights = &filters[number * offsets.len()..][..offsets.len()];
        let bias = self.biases.map_or(T::zero(), |biases| cast_slice(biases)[number]);
        Taps { offsets, weights, bias }
    }
}

/// The filter of one plane.
struct Taps<'a, T> {
    /// Where in the phases each weight's values start.
    offsets: &'a [usize],
    weights: &'a [T],
    bias: T,
}

impl<T: Lanes> Taps<'_, T> {
    /// Computes the sums in whole chunks of `VECTORS` vectors, and returns how many sums that made.
    #[inline(always)]
    fn write_sums<S: Simd, const VECTORS: usize>(&self, simd: S, phases: &[T], sums: &mut [T]) -> usize {
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let length = VECTORS * lanes;
        let count = sums.len() / length * length;
        assert!(self.offsets.iter().all(|offset| offset + count <= phases.len()));
        let biases = [[T::splat(simd, self.bias); VECTORS]];
        for (chunk, out) in sums.chunks_exact_mut(length).enumerate() {
            // SAFETY: the assertion above has checked all that is read.
            let [totals] = unsafe { add_taps(simd, &phases[chunk * length..], self.offsets, [self.weights], biases) };
            out.copy_from_slice(cast_slice(&totals));
        }
        count
    }
}
