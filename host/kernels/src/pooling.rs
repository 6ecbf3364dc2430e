//! The largest value of each window of a plane, and the way back to it.

use crate::Lane;
use crate::float::Float;
use crate::phases::{Geometry, crop_rows};
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, check_time, for_each_part, items_per_task};

/// The windows whose best values stay in registers while all taps go by.
const WINDOWS: usize = 16;

pub struct MaxPool<'a> {
    pub lane: Lane,
    pub geometry: Geometry,
    pub planes: &'a [u8],
}

/// One plane as phases, with the best value so far of each window.
struct Search<T> {
    geometry: Geometry,
    phase_size: [usize; 2],
    offsets: Vec<usize>,
    phases: Vec<T>,
    /// These two have rows as long as a phase's. A tap's number is a float, so that both fill vectors alike.
    largest: Vec<T>,
    taps: Vec<T>,
}

impl<T: Float> Search<T> {
    fn new(geometry: Geometry) -> Self {
        let phase_size = geometry.phase_size(geometry.result_size);
        let run = (geometry.result_size[0] - 1) * phase_size[1] + geometry.result_size[1];
        let run = run.next_multiple_of(WINDOWS);
        let zeros = |length: usize| vec![T::zero(); length];
        // The padding keeps this value. The last windows may read past the phases.
        let phases = vec![T::neg_infinity(); geometry.phases() * phase_size[0] * phase_size[1] + WINDOWS];
        Self {
            geometry,
            phase_size,
            offsets: geometry.tap_offsets(phase_size),
            phases,
            largest: zeros(run),
            taps: zeros(run),
        }
    }

    /// Finds the first of each window's largest values. NaN counts as the largest.
    #[inline(always)]
    fn run(&mut self, plane: &[T]) -> Result {
        let length = self.phases.len() - WINDOWS;
        self.geometry.copy_phases(plane, [0; 2], self.phase_size, &mut self.phases[..length]);
        let results = self.largest.as_chunks_mut().0.iter_mut().zip(self.taps.as_chunks_mut().0);
        for (first, (largest, taps)) in (0..).step_by(WINDOWS).zip(results) {
            (*largest, *taps) = search_windows(&self.phases[first..], &self.offsets);
        }
        check_time()
    }
}

/// Returns the largest value of each of the first windows, and the number of its tap.
#[inline(always)]
fn search_windows<T: Float>(phases: &[T], offsets: &[usize]) -> ([T; WINDOWS], [T; WINDOWS]) {
    let mut largest = [T::neg_infinity(); WINDOWS];
    let mut taps = [T::zero(); WINDOWS];
    let mut number = T::zero();
    for offset in offsets {
        let values = &phases[*offset..][..WINDOWS];
        for window in 0..WINDOWS {
            let (value, best) = (values[window], largest[window]);
            let wins = (value > best) | (value.is_nan() & !best.is_nan());
            largest[window] = if wins { value } else { best };
            taps[window] = if wins { number } else { taps[window] };
        }
        number = number + T::one();
    }
    (largest, taps)
}

impl MaxPool<'_> {
    pub fn run(&self, out: &mut [u8]) -> Result {
        for_floats!(self.lane, T => self.maxima::<T>(cast_slice_mut(out))).expect("they are floats")
    }

    /// Adds each window's value in `cotangents` to zeros, at the place of its maximum.
    pub fn run_backwards(&self, cotangents: &[u8], out: &mut [u8]) -> Result {
        for_floats!(self.lane, T => self.spread::<T>(cast_slice(cotangents), cast_slice_mut(out)))
            .expect("they are floats")
    }

    /// Searches each plane, and calls `finish` with its number and its part of `out`.
    fn each_plane<T: Float>(&self, out: &mut [T], finish: impl Fn(usize, &Search<T>, &mut [T]) + Sync) -> Result {
        let Geometry { plane_size, filter_size, result_size, .. } = self.geometry;
        let planes = cast_slice::<u8, T>(self.planes);
        let plane_length = plane_size[0] * plane_size[1];
        let part_length = out.len() / (planes.len() / plane_length);
        let share = items_per_task(
            100 + plane_length / 2 + result_size[0] * result_size[1] * filter_size[0] * filter_size[1] / 4,
        );
        for_each_part(out.chunks_mut(share * part_length), |task, out| {
            let mut search = Search::new(self.geometry);
            for (number, out) in (task * share..).zip(out.chunks_mut(part_length)) {
                vectorized!(search.run(&planes[number * plane_length..]))?;
                finish(number, &search, out);
            }
            Ok(())
        })
    }

    fn maxima<T: Float>(&self, out: &mut [T]) -> Result {
        self.each_plane(out, |_, search, out| {
            crop_rows(&search.largest, search.phase_size[1], out, self.geometry.result_size[1]);
        })
    }

    fn spread<T: Float>(&self, cotangents: &[T], out: &mut [T]) -> Result {
        let Geometry { plane_size, filter_size, stride, dilation, padding, result_size } = self.geometry;
        let place_of = |tap: usize| [tap / filter_size[1] * dilation[0], tap % filter_size[1] * dilation[1]];
        let places: Vec<[usize; 2]> = (0..filter_size[0] * filter_size[1]).map(place_of).collect();
        self.each_plane(out, |number, search, out| {
            out.fill(T::zero());
            let rows =
                cotangents[number * result_size[0] * result_size[1]..].chunks(result_size[1]).take(result_size[0]);
            for (row, (cotangents, taps)) in rows.zip(search.taps.chunks(search.phase_size[1])).enumerate() {
                for (column, (cotangent, tap)) in cotangents.iter().zip(taps).enumerate() {
                    let [down, across] = places[tap.widened() as u32 as usize];
                    let y = (row * stride[0] + down).wrapping_sub(padding[0]);
                    let x = (column * stride[1] + across).wrapping_sub(padding[1]);
                    if y < plane_size[0] && x < plane_size[1] {
                        out[y * plane_size[1] + x] = out[y * plane_size[1] + x] + *cotangent;
                    }
                }
            }
        })
    }
}
