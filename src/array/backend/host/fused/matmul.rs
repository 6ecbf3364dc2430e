//! Runs a matmul's plan. Each task computes one block of the result.

use super::matmul_plan::{Factor, K, M, MatmulPlan, N};
use super::slots::Slot;
use crate::array::ir::Summand;
use crate::types::Scalar;
use host_kernels::CHUNK;
use host_kernels::distances::{Distances, Pairs};
use host_kernels::moves::Elements;
use host_kernels::short_product::ShortProduct;
use host_linalg::{Multiply, Strided};
use host_threads::{Result, check_time, for_each, items_per_task};
use smallvec::SmallVec;
use std::cell::Cell;
use std::ops::Range;

/// The multiplications that one core does in a nanosecond.
const MULTIPLICATIONS_PER_NANOSECOND: usize = 32;
/// The most of K to multiply at once. The time limit is looked at in between.
const MAX_DEPTH: usize = 1 << 14;

thread_local! {
    /// The memory of a task's blocks, which its thread keeps for the next task.
    static SPARE_BLOCKS: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

/// One block of the result.
struct Task {
    /// Its ranges of M, N and K.
    ranges: [Range<usize>; 3],
    batch: usize,
    part: usize,
}

/// The memory of the blocks of A, of B, and of the sums.
type Blocks = [Elements; 3];

impl MatmulPlan {
    /// # Safety
    /// The slots' memory is alive and can be overrun by a chunk, and nothing else uses what the plan writes.
    pub unsafe fn run(&self, slots: &[Slot]) -> Result {
        let blocking = &self.blocking;
        let multiplications = blocking.block[M] * blocking.block[N] * blocking.part_length();
        let share = items_per_task(multiplications / MULTIPLICATIONS_PER_NANOSECOND + 200);
        for_each(blocking.tasks().div_ceil(share), &|first| {
            let mut memory = SPARE_BLOCKS.take();
            let blocks = self.lay_out_blocks(&mut memory);
            let mut slots = SmallVec::<[Slot; 16]>::from(slots);
            for number in first * share..blocking.tasks().min((first + 1) * share) {
                let task = self.task(number);
                // SAFETY: the caller's promise, and no two tasks write the same element.
                unsafe {
                    match blocking.dtype {
                        Scalar::Short => self.run_task(&task, &mut slots, blocks, Self::combine_shorts)?,
                        Scalar::Double => self.run_task(&task, &mut slots, blocks, Self::combine::<f64>)?,
                        _ => self.run_task(&task, &mut slots, blocks, Self::combine::<f32>)?,
                    }
                }
            }
            SPARE_BLOCKS.set(memory);
            Ok(())
        })
    }

    fn lay_out_blocks(&self, memory: &mut Vec<u64>) -> Blocks {
        const CACHE_LINE: usize = 64;
        let block = self.blocking.block;
        let sizes = [self.blocking.dtype, self.blocking.dtype, self.blocking.sum_dtype()].map(Scalar::size);
        let packed = |side: usize| match self.factors[side] {
            Factor::Packed { .. } => block[side] * block[K],
            Factor::Direct { .. } => 0,
        };
        let counts = [packed(M), packed(N), block[M] * block[N]];
        let bytes = [M, N, K].map(|which| ((counts[which] + CHUNK) * sizes[which]).next_multiple_of(CACHE_LINE));
        let words = (bytes.iter().sum::<usize>() + CACHE_LINE) / size_of::<u64>();
        if memory.len() < words {
            memory.resize(words, 0);
        }
        let unaligned = memory.as_mut_ptr().cast::<u8>();
        let first = unaligned.wrapping_add(unaligned.align_offset(CACHE_LINE));
        let starts = [0, bytes[0], bytes[0] + bytes[1]];
        std::array::from_fn(|which| Elements {
            start: first.wrapping_add(starts[which]),
            count: counts[which],
            size: sizes[which],
        })
    }

    fn task(&self, mut number: usize) -> Task {
        let blocking = &self.blocking;
        let mut next = |count: usize| {
            let position = number % count;
            number /= count;
            position
        };
        let range = |position: usize, step: usize, side: usize| {
            position * step..blocking.lengths[side].min((position + 1) * step)
        };
        let n = range(next(blocking.blocks(N)), blocking.block[N], N);
        let m = range(next(blocking.blocks(M)), blocking.block[M], M);
        let part = next(blocking.parts);
        Task { ranges: [m, n, range(part, blocking.part_length(), K)], batch: number, part }
    }

    /// # Safety
    /// As for `run`. `T` is the type of the factors, and `Sum` that of the sums.
    unsafe fn run_task<T, Sum>(
        &self,
        task: &Task,
        slots: &mut [Slot],
        blocks: Blocks,
        combine: fn(&Self, Strided<T>, Strided<T>, &mut [Sum], bool),
    ) -> Result {
        let [m, n, k] = task.ranges.clone();
        let pitch = self.blocking.block[N];
        let depth = self.blocking.block[K].min(MAX_DEPTH);
        for first in k.clone().step_by(depth) {
            let stretch = first..k.end.min(first + depth);
            // SAFETY: the caller's promise. The block of sums is this task's own.
            unsafe {
                let a = self.factor::<T>(M, task, stretch.clone(), slots, blocks[M])?;
                let b = self.factor::<T>(N, task, stretch, slots, blocks[N])?;
                let sums = std::slice::from_raw_parts_mut(blocks[K].start.cast(), blocks[K].count);
                combine(self, a, b, sums, first > k.start);
            }
            check_time()?;
        }
        slots[self.sums_slot] = block_slot(blocks[K], [n.start, m.start], pitch);
        // SAFETY: the caller's promise.
        unsafe { self.epilogue.run_block(slots, [n, m], task.batch, task.part) }
    }

    /// Writes the sums over K of two factors to a block, or adds them to it.
    fn combine<T: Multiply + Distances>(&self, a: Strided<T>, b: Strided<T>, sums: &mut [T], is_added: bool) {
        let pitch = self.blocking.block[N];
        if self.blocking.summand.is_product() {
            return T::multiply(a, b.transposed(), sums, pitch, is_added);
        }
        let size = [a.size[0], b.size[0], a.size[1]];
        let is_squared = self.blocking.summand == Summand::SquaredDifference;
        T::sum_differences(
            &Pairs { a: a.values, a_strides: a.strides, b: b.values, pitch, size, is_squared, is_added },
            sums,
        );
    }

    fn combine_shorts(&self, a: Strided<i16>, b: Strided<i16>, sums: &mut [i32], is_added: bool) {
        let size = [a.size[0], b.size[0], a.size[1]];
        let pitch = self.blocking.block[N];
        ShortProduct { a: a.values, a_pitch: a.strides[0], b: b.values, b_strides: b.strides, pitch, size, is_added }
            .multiply(sums);
    }

    /// Returns a task's part of A or B, with its side first and K second. It is packed into `block` if need be.
    ///
    /// # Safety
    /// As for `run_task`. The result is used before the block is packed again.
    unsafe fn factor<'a, T>(
        &self,
        side: usize,
        task: &Task,
        k: Range<usize>,
        slots: &mut [Slot],
        block: Elements,
    ) -> Result<Strided<'a, T>> {
        let range = task.ranges[side].clone();
        let size = [range.len(), k.len()];
        let (elements, first, strides) = match &self.factors[side] {
            Factor::Direct { slot, offset, strides, batch } => {
                let within_matrix = range.start * strides[0] + k.start * strides[1];
                let first = slots[*slot].number + offset + batch_offset(task.batch, batch) + within_matrix as i64;
                (slots[*slot].elements, first, *strides)
            }
            Factor::Packed { plan, slot, is_k_major } => {
                let pitch = self.blocking.block[if *is_k_major { K } else { side }];
                let (ranges, strides) = if *is_k_major { ([k, range], [pitch, 1]) } else { ([range, k], [1, pitch]) };
                slots[*slot] = block_slot(block, [ranges[0].start, ranges[1].start], pitch);
                // SAFETY: the caller's promise.
                unsafe { plan.run_block(slots, ranges, task.batch, task.part)? };
                (block, 0, strides)
            }
        };
        let length = (size[0] - 1) * strides[0] + (size[1] - 1) * strides[1] + 1;
        // SAFETY: `range` checks that the elements are there.
        let values = unsafe { std::slice::from_raw_parts(elements.range(first, length).cast(), length) };
        Ok(Strided { values, size, strides })
    }
}

/// Makes the slot of a block whose first element is at `[x, y]` in its matrix.
fn block_slot(elements: Elements, [x, y]: [usize; 2], pitch: usize) -> Slot {
    Slot { elements, number: -((x + y * pitch) as i64) }
}

/// Returns where one matrix of a batch starts. `loops` has the length and the stride of each, outermost first.
fn batch_offset(mut number: usize, loops: &[(usize, i64)]) -> i64 {
    let mut offset = 0;
    for (length, stride) in loops.iter().rev() {
        offset += (number % length) as i64 * stride;
        number /= length;
    }
    offset
}
