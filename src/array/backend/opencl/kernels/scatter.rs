//! Writing a few rows into a table, or adding them to it, in place.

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
    let defines = [
        ("TYPE", dtype::unsigned(table.dtype.size()).name()),
        ("POSITION", positions.dtype.name()),
        ("IS_ADDING", "0"),
    ];
    arguments.run(rows, "scatter_rows", &[include_str!("scatter.cl")], &defines, rows.size().div_ceil(per_item))
}

/// As `scatter_rows`, but it adds the rows. Each position is compared with all others, so they must be few.
pub fn add_rows(to: &View, table: &Array, positions: &Array, rows: &Array) -> Result<()> {
    let target = target_of(&table.session);
    let count = positions.size();
    let columns = rows.size() / count;
    let per_item = if target.is_gpu || !target.has_long_loops { 1 } else { columns };
    let stored_rows = rows.dense()?;
    let (stored_positions, first_position) = positions.in_order()?;
    let reach = (to.storage.mem.size / table.dtype.size()).max(first_position + count);
    let mut arguments = Arguments::counting(reach);
    arguments.memory(&to.storage).memory(&stored_rows).memory(&stored_positions);
    arguments.indexes([to.layout.offset as usize, count, columns, per_item, first_position]).in_groups_of_any_size();

    // Unsigned integers wrap around where signed ones would be undefined.
    let stored = if dtype::is_float(table.dtype) { table.dtype } else { dtype::unsigned(table.dtype.size()) };
    let sum = if dtype::is_float(stored) { table.widest_float() } else { stored };
    let defines =
        [("TYPE", stored.name()), ("SUM", sum.name()), ("POSITION", positions.dtype.name()), ("IS_ADDING", "1")];
    arguments.run(rows, "add_rows", &[include_str!("scatter.cl")], &defines, count * columns.div_ceil(per_item))
}
