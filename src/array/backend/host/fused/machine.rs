//! Runs a plan's steps on one thread.
//!
//! The unsafe code here rests on the planner: each register has room for its extent in whole chunks, is written before it
//! is read, and shares no room with another of the same step. An array's memory is reached only through `Elements`, which
//! checks each index.

use super::indexes::{IndexRegisters, Indexer, Tile};
use super::reductions::{LEVEL_CAPACITY, MAX_LEVELS};
use super::registers::ALIGNMENT;
use super::slots::Slot;
use super::steps::{Accumulator, Address, Extent, PART, Plan, Register, Step, X, Y};
use crate::array::backend::host::direct::repeated;
use host_kernels::index::{Pattern, Rows, Run};
use host_kernels::moves::Elements;
use host_kernels::reduce::States;
use host_kernels::{CHUNK, Operand, scan};
use host_threads::{Result, check_time};
use std::cell::Cell;
use std::slice::from_raw_parts_mut;

/// A pass looks at the time limit after this many tiles.
const TILES_BETWEEN_CHECKS: usize = 1024;

/// A machine's memory, which its thread keeps for the next one.
#[derive(Default)]
struct Memory {
    arena: Vec<u64>,
    /// Where each register's values are: in the arena, or in an array.
    pointers: Vec<*mut u8>,
    run_lists: Vec<Vec<Run>>,
    levels: Vec<[Level; MAX_LEVELS]>,
    indexer: Indexer,
    indexes: Vec<i64>,
}

/// How full one level of an accumulator is.
#[derive(Clone, Copy, Default)]
struct Level {
    merged: usize,
    /// How many of its states hold anything. The last tile of a pass may have fewer rows than the others.
    filled: usize,
}

thread_local! {
    static SPARE_MEMORY: Cell<Option<Box<Memory>>> = const { Cell::new(None) };
}

pub struct Machine<'a> {
    plan: &'a Plan,
    slots: &'a [Slot],
    memory: Box<Memory>,
    /// The aligned start of the arena.
    arena: *mut u8,
    tile: Tile,
    /// Whether the tile is the first along the reduced counter.
    is_first: bool,
}

impl<'a> Machine<'a> {
    /// Runs the plan's setup, and then `work`.
    ///
    /// # Safety
    /// The slots' memory is alive and can be overrun by a chunk. While `work` runs, no other thread writes what its tiles
    /// read, or touches what they write.
    pub unsafe fn with(plan: &'a Plan, slots: &'a [Slot], work: impl FnOnce(&mut Self) -> Result) -> Result {
        let mut memory = SPARE_MEMORY.take().unwrap_or_default();
        let words = (plan.bytes + ALIGNMENT).div_ceil(size_of::<u64>());
        if memory.arena.len() < words {
            memory.arena.resize(words, 0);
        }
        let unaligned = memory.arena.as_mut_ptr().cast::<u8>();
        let arena = unaligned.wrapping_add(unaligned.align_offset(ALIGNMENT));
        memory.pointers.clear();
        memory.pointers.extend(plan.offsets.iter().map(|offset| arena.wrapping_add(*offset)));
        if memory.run_lists.len() < plan.run_lists {
            memory.run_lists.resize(plan.run_lists, Vec::new());
        }
        memory.levels.clear();
        memory.levels.resize(plan.accumulators, Default::default());

        let tile = Tile { start: [0; 4], size: plan.grid.tile };
        let mut machine = Self { plan, slots, memory, arena, tile, is_first: true };
        let outcome = machine.run_steps(&plan.setup).and_then(|()| work(&mut machine));
        SPARE_MEMORY.set(Some(machine.memory));
        outcome
    }

    /// Computes the tile that begins at `start`. It ends at `end` along `X` and `Y`, if that comes before its full size.
    pub fn run_tile(&mut self, start: [usize; 4], end: [usize; 2]) -> Result {
        let size = [X, Y].map(|counter| self.plan.grid.tile[counter].min(end[counter] - start[counter]));
        self.tile = Tile { start, size };
        self.is_first = true;
        self.run_steps(&self.plan.steps)
    }

    fn run_steps(&mut self, steps: &[Step]) -> Result {
        for step in steps {
            match step {
                Step::Pass(steps) => self.run_pass(steps)?,
                // SAFETY: see the top of this file.
                step => unsafe { self.run_step(step) },
            }
        }
        Ok(())
    }

    fn run_pass(&mut self, steps: &[Step]) -> Result {
        let grid = self.plan.grid;
        let counter = grid.reduced.expect("a plan with passes reduces");
        let outer_tile = self.tile;
        let first = outer_tile.start[PART] * grid.tiles_in_pass();
        for number in first..grid.tiles(counter).min(first + grid.tiles_in_pass()) {
            let start = number * grid.tile[counter];
            self.tile.start[counter] = start;
            self.tile.size[counter] = grid.tile[counter].min(grid.lengths[counter] - start);
            self.is_first = number == first;
            self.run_steps(steps)?;
            if number % TILES_BETWEEN_CHECKS == TILES_BETWEEN_CHECKS - 1 {
                check_time()?;
            }
        }
        self.tile = outer_tile;
        Ok(())
    }

    fn pointer(&self, register: Register) -> *mut u8 {
        self.memory.pointers[register]
    }

    /// Returns a register's own room in the arena.
    fn room(&self, register: Register) -> *mut u8 {
        self.arena.wrapping_add(self.plan.offsets[register])
    }

    fn states(&self, registers: &[Register]) -> States {
        std::array::from_fn(|part| registers.get(part).map_or(std::ptr::null_mut(), |register| self.pointer(*register)))
    }
}

/// The steps. Each is safe only as a part of the machine's plan.
impl Machine<'_> {
    #[inline]
    unsafe fn run_step(&mut self, step: &Step) {
        let [width, height] = self.tile.size;
        // SAFETY: see the top of this file.
        unsafe {
            match step {
                Step::Constant { out, slot, size } => {
                    let bits = repeated(self.slots[*slot].number as u64, *size);
                    from_raw_parts_mut(self.pointer(*out).cast::<u64>(), CHUNK * size / size_of::<u64>()).fill(bits);
                }
                Step::Load { out, slot, at } => self.load(*out, *slot, at),
                Step::Aim { register, slot, at } => self.aim(*register, *slot, at),
                Step::Store { from, slot, at } => self.store(*from, *slot, at),
                Step::Index { out, at, function } => {
                    let out = from_raw_parts_mut(self.pointer(*out).cast(), at.extent.count(self.tile.size));
                    let Memory { pointers, run_lists, indexer, .. } = &mut *self.memory;
                    indexer.list(at, 0, &self.tile, IndexRegisters { pointers, run_lists }, out);
                    if let Some(function) = function {
                        function.apply_to_list(out);
                    }
                }
                Step::IndexRuns { out, at, function } => {
                    let Memory { pointers, run_lists, indexer, .. } = &mut *self.memory;
                    let mut runs = std::mem::take(&mut run_lists[*out]);
                    indexer.runs(at, *function, &self.tile, IndexRegisters { pointers, run_lists }, &mut runs);
                    run_lists[*out] = runs;
                }
                Step::Mask { out, runs } => {
                    let mut rest = from_raw_parts_mut(self.pointer(*out), width);
                    for run in &self.memory.run_lists[*runs] {
                        rest.split_off_mut(..run.length).expect("the runs fill a row").fill(run.start as u8);
                    }
                }
                Step::Spread { out, from, size, extents } => self.spread(*out, *from, *size, *extents),
                Step::Map { out, kernel, operands, extent } => {
                    let mut inputs = [Operand { start: std::ptr::null(), is_uniform: false }; 4];
                    for (input, &(register, is_uniform)) in inputs.iter_mut().zip(operands) {
                        *input = Operand { start: self.pointer(register), is_uniform };
                    }
                    kernel(self.pointer(*out), &inputs[..operands.len()], extent.count(self.tile.size));
                }
                Step::ReduceRows { out, from, reducer } => {
                    (reducer.reduce_rows)(self.states(out), self.states(from), width, height);
                }
                Step::DotRows { out, factors, kernel } => {
                    let tiles =
                        factors.map(|(register, is_row)| (self.pointer(register), if is_row { 0 } else { width }));
                    kernel(self.pointer(*out), tiles, width, height);
                }
                Step::Accumulate { from, into } => self.accumulate(self.states(from), into),
                Step::Finish(accumulator) => self.finish(accumulator),
                Step::Scan { out, from, carries, scanner } => {
                    let [values, out, carries] = [from, out, carries].map(|register| self.pointer(*register));
                    scanner(&scan::Tile { values, out, carries, width, height, is_first: self.is_first });
                }
                Step::Pass(_) => unreachable!("`run_steps` runs the passes"),
            }
        }
    }

    #[inline]
    unsafe fn pattern(&mut self, at: &Address, base: i64) -> Pattern<'_> {
        let Memory { pointers, run_lists, indexer, .. } = &mut *self.memory;
        // SAFETY: see the top of this file.
        unsafe { indexer.pattern(at, base, &self.tile, IndexRegisters { pointers, run_lists }) }
    }

    #[inline]
    unsafe fn load(&mut self, out: Register, slot: usize, at: &Address) {
        let Slot { elements, number: base } = self.slots[slot];
        let count = at.extent.count(self.tile.size);
        let mut values = self.room(out);
        // SAFETY: see the top of this file.
        unsafe {
            if at.lists.is_empty() {
                let pattern = self.pattern(at, base);
                match pattern.contiguous_start() {
                    Some(first) => values = elements.range(first, count),
                    None => elements.load(&pattern, values),
                }
            } else {
                let Memory { pointers, run_lists, indexer, indexes, .. } = &mut *self.memory;
                indexes.resize(count, 0);
                indexer.list(at, base, &self.tile, IndexRegisters { pointers, run_lists }, indexes);
                elements.gather(indexes, values);
            }
        }
        self.memory.pointers[out] = values;
    }

    #[inline]
    unsafe fn aim(&mut self, register: Register, slot: usize, at: &Address) {
        let Slot { elements, number: base } = self.slots[slot];
        let count = at.extent.count(self.tile.size);
        // SAFETY: see the top of this file.
        let first = unsafe { self.pattern(at, base) }.contiguous_start();
        // A kernel writes whole chunks, which would run into the neighbours.
        self.memory.pointers[register] = match first {
            Some(first) if count.is_multiple_of(CHUNK) => elements.range(first, count),
            _ => self.room(register),
        };
    }

    #[inline]
    unsafe fn store(&mut self, from: Register, slot: usize, at: &Address) {
        let Slot { elements, number: base } = self.slots[slot];
        let count = at.extent.count(self.tile.size);
        let values = self.pointer(from);
        assert!(at.lists.is_empty(), "a store's address depends on no data");
        // SAFETY: see the top of this file.
        unsafe {
            let pattern = self.pattern(at, base);
            match pattern.contiguous_start().map(|first| elements.range(first, count)) {
                Some(place) if place == values => {}
                Some(place) => place.copy_from(values, count * elements.size),
                None => elements.store(&pattern, values),
            }
        }
    }

    unsafe fn spread(&mut self, out: Register, from: Register, size: usize, [old, new]: [Extent; 2]) {
        let [width, height] = match old {
            Extent::UNIFORM => [new.count(self.tile.size).max(CHUNK), 1],
            _ => new.size(self.tile.size),
        };
        let rows = Rows::Even(Run { start: 0, step: old.along_y.into(), length: height });
        let runs = [Run { start: 0, step: old.along_x.into(), length: width }];
        let source = Elements { start: self.pointer(from), count: old.count(self.tile.size), size };
        // SAFETY: see the top of this file.
        unsafe { source.load(&Pattern { rows, runs: &runs, width }, self.pointer(out)) };
    }

    unsafe fn accumulate(&mut self, states: States, accumulator: &Accumulator) {
        // SAFETY: see the top of this file.
        unsafe {
            self.merge_into(accumulator, 0, states, accumulator.extent.count(self.tile.size));
            for level in 1..accumulator.levels.len() {
                if self.memory.levels[accumulator.number][level - 1].merged < LEVEL_CAPACITY {
                    break;
                }
                self.move_level(accumulator, level - 1, level);
            }
        }
    }

    /// Merges one level into another, and leaves it empty.
    unsafe fn move_level(&mut self, accumulator: &Accumulator, from: usize, to: usize) {
        let filled = std::mem::take(&mut self.memory.levels[accumulator.number][from]).filled;
        // SAFETY: see the top of this file.
        unsafe { self.merge_into(accumulator, to, self.states(&accumulator.levels[from]), filled) };
    }

    /// Merges `count` states into a level. Where that holds nothing yet, they are copied.
    unsafe fn merge_into(&mut self, accumulator: &Accumulator, level: usize, states: States, count: usize) {
        let own = self.states(&accumulator.levels[level]);
        let level = &mut self.memory.levels[accumulator.number][level];
        let both = level.filled.min(count);
        // SAFETY: see the top of this file.
        unsafe {
            (accumulator.reducer.merge)(own, states, both);
            if both < count {
                for (part, size) in accumulator.sizes.iter().enumerate() {
                    own[part].add(both * size).copy_from(states[part].add(both * size), (count - both) * size);
                }
            }
        }
        *level = Level { merged: level.merged + 1, filled: level.filled.max(count) };
    }

    unsafe fn finish(&mut self, accumulator: &Accumulator) {
        for level in 1..accumulator.levels.len() {
            // SAFETY: see the top of this file.
            unsafe { self.move_level(accumulator, level, 0) };
        }
        let [width, _] = accumulator.extent.size(self.tile.size);
        let mut rows = std::mem::take(&mut self.memory.levels[accumulator.number][0]).filled / width;
        let states = self.states(&accumulator.levels[0]);
        // The last half of the rows is merged into the first, until one row is left.
        while rows > 1 {
            let kept = rows.div_ceil(2);
            let mut later = states;
            for (part, size) in later.iter_mut().zip(&accumulator.sizes) {
                *part = part.wrapping_add(kept * width * size);
            }
            // SAFETY: see the top of this file. The halves do not overlap.
            unsafe { (accumulator.reducer.merge)(states, later, (rows - kept) * width) };
            rows = kept;
        }
    }
}
