//! Writes into memory that exists: rows of a table, and the parts of a concatenation.

use super::groups::LabelList;
use crate::array::backend::PartInRuns;
use crate::array::backend::host::functions::lane_of;
use crate::array::backend::host::memory::Input;
use crate::array::ir::{Array, View};
use crate::cl::Result;
use crate::runtime::{Access, HostBuffer, Storage};
use host_kernels::groups::{self, Grouped};
use host_kernels::index::{Pattern, Rows, Run};
use host_kernels::moves::Elements;
use std::rc::Rc;

/// Calls `write` with the bytes of `table`, whose memory `to` is in C order and seen by no other array.
fn overwrite(to: &View, table: &Array, write: impl FnOnce(&mut [u8])) -> Result<()> {
    let buffer = to.storage.on_host(Access::Write)?;
    let first = elements_of(&buffer, table).range(to.layout.offset as i64, table.size());
    // SAFETY: the range was checked, and nothing else reads the memory.
    write(unsafe { std::slice::from_raw_parts_mut(first, table.byte_size()) });
    Ok(())
}

fn elements_of(buffer: &HostBuffer, array: &Array) -> Elements {
    let size = array.dtype.size();
    Elements { start: buffer.start(), count: buffer.size() / size, size }
}

/// Writes `rows` to the `positions` of `table`. It skips a negative position.
pub fn scatter_rows(to: &View, table: &Array, positions: &Rc<Array>, rows: &Array) -> Result<()> {
    let input = Input::of(rows)?;
    let positions = LabelList::of(positions)?;
    overwrite(to, table, |table| groups::scatter_rows(input.values(), positions.labels(), table))
}

/// As `scatter_rows`, but it adds the rows, and no position is negative.
pub fn add_rows(to: &View, table: &Array, positions: &Rc<Array>, rows: &Array) -> Result<()> {
    let input = Input::of(rows)?;
    let labels = LabelList::of(positions)?;
    let columns = rows.size() / positions.size();
    let rows = Grouped { values: input.values(), lane: lane_of(table.dtype), columns, labels: labels.labels() };
    overwrite(to, table, |table| groups::add_rows(rows, table))
}

/// Copies parts into `storage`, which is the dense memory of `result`.
pub fn copy_parts(parts: &[PartInRuns], result: &Array, storage: &Storage) -> Result<()> {
    let buffer = storage.on_host(Access::Write)?;
    let out = elements_of(&buffer, result);
    for part in parts {
        let source = part.source.on_host(Access::Read)?;
        let elements = elements_of(&source, result);
        // Runs that follow each other in the result are copied as one tile.
        let run_count = part.size / part.run;
        let height = if part.pitch == part.run { run_count } else { 1 };
        for first in (0..run_count).step_by(height) {
            let [run_stride, stride] = part.source_strides.map(|stride| stride as i64);
            let rows = Rows::Even(Run { start: first as i64 * run_stride, step: run_stride, length: height });
            let runs = [Run { start: part.source_offset as i64, step: stride, length: part.run }];
            let place = out.range(part.offset as i64 + (first * part.pitch) as i64, height * part.run);
            // SAFETY: both buffers are alive, and no array shows the place yet.
            unsafe { elements.load(&Pattern { rows, runs: &runs, width: part.run }, place) };
        }
    }
    Ok(())
}
