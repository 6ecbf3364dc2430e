//! Convolutions over many channels, straight from the weights as they lie.
//!
//! A matmul would first copy each pixel once for every tap. Here the images are copied once, as phases. A vector then
//! holds neighbouring results, and a tile of sums stays in registers while the taps of many channels go by.

use crate::Lane;
use crate::phases::{Geometry, crop_rows};
use crate::simd::{Lanes, with_simd};
use crate::taps::add_taps;
use crate::vectors::vectorized;
use bytemuck::{cast_slice, cast_slice_mut};
use host_threads::{Result, check_time, for_each_part, items_per_task};
use pulp::Simd;
use std::array::from_fn;
use std::ops::Range;

/// A tile has two vectors of results for one of these numbers of filters. More would not fit sixteen registers.
const FEW_FILTERS: usize = 4;
const MANY_FILTERS: usize = 6;
/// More than the lanes of any vector.
const SPARE: usize = 64;
/// The most filters and results of a task, whose sums stay in the second cache.
const TASK_FILTERS: usize = 32;
const TASK_RESULTS: usize = 1024;
/// The taps of all channels that are added at once, whose inputs stay in the first cache.
const TAPS_AT_ONCE: usize = 320;

pub struct Convolution<'a> {
    pub lane: Lane,
    pub geometry: Geometry,
    /// `[images, groups, channels, height, width]`.
    pub images: &'a [u8],
    /// `[groups, filters, channels, height, width]`.
    pub weights: &'a [u8],
    pub biases: Option<&'a [u8]>,
    pub groups: usize,
    /// Both are those of one group.
    pub channels: usize,
    pub filters: usize,
}

/// Some rows of the results of some filters, for one group of one image.
struct Task<'a, T> {
    /// It counts through the groups of all images.
    group: usize,
    first_filter: usize,
    first_row: usize,
    /// The rows of each filter.
    out: Vec<&'a mut [T]>,
}

impl Convolution<'_> {
    fn phase_size(&self) -> [usize; 2] {
        self.geometry.narrow_phase_size(self.geometry.result_size[0])
    }

    /// The elements of all phases of one plane.
    fn phases_length(&self) -> usize {
        self.geometry.phases() * self.phase_size().iter().product::<usize>()
    }

    /// The elements of scratch memory that so many images need.
    pub fn scratch_length(&self, images: usize) -> usize {
        images * self.groups * self.channels * self.phases_length() + self.phase_size()[1] + SPARE
    }

    pub fn run(&self, scratch: &mut [u8], out: &mut [u8]) -> Result {
        for_floats!(self.lane, T => self.run_as::<T>(cast_slice_mut(scratch), cast_slice_mut(out)))
            .expect("they are floats")
    }

    fn run_as<T: Lanes>(&self, phases: &mut [T], out: &mut [T]) -> Result {
        self.copy_images(phases)?;
        let taps = self.geometry.tap_offsets(self.phase_size());
        let of_channel = |channel: usize| taps.iter().map(move |tap| channel * self.phases_length() + tap);
        let offsets: Vec<usize> = (0..self.channels).flat_map(of_channel).collect();

        let mut tasks = self.tasks(out);
        let multiplications = tasks[0].out.len() * tasks[0].out[0].len() * offsets.len();
        for_each_part(tasks.chunks_mut(items_per_task(200 + multiplications / 32)), |_, tasks| {
            let mut sums = Vec::new();
            for task in tasks {
                with_simd!(|simd| self.run_task(simd, task, phases, &offsets, &mut sums))?;
            }
            Ok(())
        })
    }

    fn copy_images<T: Lanes>(&self, phases: &mut [T]) -> Result {
        let plane_length = self.geometry.plane_size[0] * self.geometry.plane_size[1];
        let (phase_size, length) = (self.phase_size(), self.phases_length());
        let (phases, spare) = phases.split_at_mut(phases.len() - phase_size[1] - SPARE);
        spare.fill(T::zero());
        let share = items_per_task(50 + length);
        let images = cast_slice::<u8, T>(self.images).chunks(share * plane_length);
        for_each_part(images.zip(phases.chunks_mut(share * length)), |_, (planes, phases)| {
            for (plane, phases) in planes.chunks(plane_length).zip(phases.chunks_mut(length)) {
                phases.fill(T::zero());
                vectorized!(self.geometry.copy_phases(plane, [0; 2], phase_size, phases));
            }
            Ok(())
        })
    }

    fn tasks<'a, T>(&self, out: &'a mut [T]) -> Vec<Task<'a, T>> {
        let [height, width] = self.geometry.result_size;
        let rows = height.div_ceil(height.div_ceil((TASK_RESULTS / width).max(1)));
        let mut tasks = Vec::new();
        for (group, out) in out.chunks_mut(self.filters * height * width).enumerate() {
            for (block, out) in out.chunks_mut(TASK_FILTERS * height * width).enumerate() {
                let mut planes: Vec<_> =
                    out.chunks_mut(height * width).map(|plane| plane.chunks_mut(rows * width)).collect();
                for first_row in (0..height).step_by(rows) {
                    let out = planes.iter_mut().filter_map(Iterator::next).collect();
                    tasks.push(Task { group, first_filter: block * TASK_FILTERS, first_row, out });
                }
            }
        }
        tasks
    }

    #[inline(always)]
    fn run_task<S: Simd, T: Lanes>(
        &self,
        simd: S,
        task: &mut Task<T>,
        phases: &[T],
        offsets: &[usize],
        sums: &mut Vec<T>,
    ) -> Result {
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let (width, pitch) = (self.geometry.result_size[1], self.phase_size()[1]);
        let vectors = ((task.out[0].len() / width - 1) * pitch + width).div_ceil(lanes);
        let run = vectors * lanes;
        let inputs = &phases[task.group * self.channels * self.phases_length() + task.first_row * pitch..];
        assert!(offsets.iter().all(|offset| offset + run <= inputs.len()));

        // The last tile may have filters to spare, which repeat the last one.
        let tiles = filter_tiles(task.out.len());
        let first_filter = task.group % self.groups * self.filters + task.first_filter;
        let filter_at = |position: usize| first_filter + position.min(task.out.len() - 1);
        sums.clear();
        for position in 0..tiles[tiles.len() - 1].end {
            let bias = self.biases.map_or(T::zero(), |biases| cast_slice(biases)[filter_at(position)]);
            sums.resize(sums.len() + run, bias);
        }
        let weights = cast_slice::<u8, T>(self.weights);
        for taps in even_parts(offsets.len(), TAPS_AT_ONCE) {
            for vector in (0..vectors).step_by(2) {
                let tile = Tile { inputs: &inputs[vector * lanes..], offsets: &offsets[taps.clone()], run };
                for filters in &tiles {
                    let filter = |row: usize| &weights[filter_at(filters.start + row) * offsets.len()..][taps.clone()];
                    let sums = &mut sums[filters.start * run + vector * lanes..];
                    // SAFETY: the assertion above has checked all that is read.
                    unsafe {
                        match (filters.len(), vectors - vector) {
                            (FEW_FILTERS, 1) => tile.add_to::<S, FEW_FILTERS, 1>(simd, from_fn(filter), sums),
                            (FEW_FILTERS, _) => tile.add_to::<S, FEW_FILTERS, 2>(simd, from_fn(filter), sums),
                            (_, 1) => tile.add_to::<S, MANY_FILTERS, 1>(simd, from_fn(filter), sums),
                            _ => tile.add_to::<S, MANY_FILTERS, 2>(simd, from_fn(filter), sums),
                        }
                    }
                }
            }
            check_time()?;
        }
        for (out, sums) in task.out.iter_mut().zip(sums.chunks(run)) {
            crop_rows(sums, pitch, out, width);
        }
        Ok(())
    }
}

/// Shares so many filters among tiles, with as few to spare as it can.
fn filter_tiles(count: usize) -> Vec<Range<usize>> {
    let mut tiles = Vec::new();
    let mut start = 0;
    while start < count {
        let length = if matches!(count - start, 1..=4 | 7 | 8) { FEW_FILTERS } else { MANY_FILTERS };
        tiles.push(start..start + length);
        start += length;
    }
    tiles
}

/// Cuts `length` into as few ranges of at most `most` as it can, which are about equal.
fn even_parts(length: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = length.div_ceil(most);
    (0..count).map(move |part| part * length / count..(part + 1) * length / count)
}

struct Tile<'a, T> {
    inputs: &'a [T],
    /// Where in `inputs` each weight's values start.
    offsets: &'a [usize],
    /// How far apart the sums of two filters are.
    run: usize,
}

impl<T: Lanes> Tile<'_, T> {
    /// # Safety
    /// The inputs have `VECTORS` vectors from each offset on.
    #[inline(always)]
    unsafe fn add_to<S: Simd, const FILTERS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        weights: [&[T]; FILTERS],
        sums: &mut [T],
    ) {
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let zeros = [[T::splat(simd, T::zero()); VECTORS]; FILTERS];
        // SAFETY: the caller's promise.
        let totals = unsafe { add_taps(simd, self.inputs, self.offsets, weights, zeros) };
        for (row, totals) in totals.iter().enumerate() {
            for (sums, total) in sums[row * self.run..].chunks_exact_mut(lanes).zip(totals) {
                let sum = T::add_lanes(simd, bytemuck::pod_read_unaligned(cast_slice(sums)), *total);
                sums.copy_from_slice(cast_slice(&[sum]));
            }
        }
    }
}
