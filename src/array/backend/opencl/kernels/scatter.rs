//! Writing a few rows into a table, in place.

use crate::array::backend::opencl::launch::Arguments;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, View, dtype};
use crate::cl::Result;

/// Writes `rows` to the `positions` of `table`, whose memory `to` is in C order. No position is negative.
pub fn scatter_rows(to: &View, table: &Array, positions: &Array, rows: &Array) -> Result<()> {
    let per_item = if target_of(&table.session).is_gpu { 1 } else { 8192 };
    let columns = rows.size() / positions.size();
    let (stored_rows, stored_positions) = (rows.dense()?, positions.dense()?);
    let mut arguments = Arguments::counting(to.storage.mem.size / table.dtype.size());
    arguments.memory(&to.storage).memory(&stored_rows).memory(&stored_positions);
    arguments.indexes([to.layout.offset as usize, rows.size(), columns, per_item]).in_groups_of_any_size();
    let defines = [("TYPE", dtype::unsigned(table.dtype.size()).name()), ("POSITION", positions.dtype.name())];
    arguments.run(rows, "scatter_rows", &[include_str!("scatter.cl")], &defines, rows.size().div_ceil(per_item))
}
