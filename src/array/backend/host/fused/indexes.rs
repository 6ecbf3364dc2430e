//! Works out an address for one tile.

use super::steps::{Address, Register, X, Y};
use host_kernels::index::{Function, Pattern, Rows, Run, add_list, add_runs};

/// Where a machine is.
#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// The first value of each counter.
    pub start: [usize; 4],
    /// The width and the height.
    pub size: [usize; 2],
}

/// The registers of a machine, as far as indexes are read from them.
#[derive(Clone, Copy)]
pub struct IndexRegisters<'a> {
    pub pointers: &'a [*mut u8],
    pub run_lists: &'a [Vec<Run>],
}

impl IndexRegisters<'_> {
    /// # Safety
    /// The register holds `count` indexes.
    unsafe fn list(&self, register: Register, count: usize) -> &[i64] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.pointers[register].cast(), count) }
    }
}

/// Room for the parts of an address.
#[derive(Default)]
pub struct Indexer {
    runs: Vec<Run>,
    spare_runs: Vec<Run>,
    rows: Vec<i64>,
}

/// The methods are unsafe since they trust that an address's registers have been computed for the tile.
impl Indexer {
    /// Returns `base` plus all of an address but its lists.
    #[inline]
    pub unsafe fn pattern(&mut self, at: &Address, base: i64, tile: &Tile, registers: IndexRegisters) -> Pattern<'_> {
        let [width, height] = at.extent.size(tile.size);
        let mut start = base.wrapping_add(at.offset);
        for (coefficient, counter) in at.counters.iter().zip(tile.start) {
            start = start.wrapping_add(coefficient.wrapping_mul(counter as i64));
        }
        for (register, coefficient) in &at.uniform {
            // SAFETY: the caller's promise.
            let index = unsafe { registers.list(*register, 1) }[0];
            start = start.wrapping_add(index.wrapping_mul(*coefficient));
        }

        self.runs.clear();
        self.runs.push(Run { start, step: at.counters[X], length: width });
        for (list, coefficient) in &at.runs {
            add_runs(&self.runs, &registers.run_lists[*list], *coefficient, &mut self.spare_runs);
            std::mem::swap(&mut self.runs, &mut self.spare_runs);
        }

        let even_rows = Run { start: 0, step: at.counters[Y], length: height };
        if at.columns.is_empty() {
            return Pattern { rows: Rows::Even(even_rows), runs: &self.runs, width };
        }
        self.rows.clear();
        self.rows.extend((0..height).map(|row| even_rows.at(row)));
        for (register, coefficient) in &at.columns {
            // SAFETY: the caller's promise.
            add_list(&mut self.rows, unsafe { registers.list(*register, height) }, *coefficient);
        }
        Pattern { rows: Rows::Listed(&self.rows), runs: &self.runs, width }
    }

    /// Writes `base` plus an address for each element of its extent.
    pub unsafe fn list(&mut self, at: &Address, base: i64, tile: &Tile, registers: IndexRegisters, out: &mut [i64]) {
        // SAFETY: the caller's promise.
        unsafe {
            self.pattern(at, base, tile, registers).list(out);
            for (register, extent, coefficient) in &at.lists {
                add_list(out, registers.list(*register, extent.count(tile.size)), *coefficient);
            }
        }
    }

    /// Puts a function of an address that has only runs into `out`.
    pub unsafe fn runs(
        &mut self,
        at: &Address,
        function: Function,
        tile: &Tile,
        registers: IndexRegisters,
        out: &mut Vec<Run>,
    ) {
        // SAFETY: the caller's promise.
        function.apply_to_runs(unsafe { self.pattern(at, 0, tile, registers) }.runs, out);
    }
}
