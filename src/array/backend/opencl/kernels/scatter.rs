//! Writing a few rows into a table, or adding them to it, in place.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, View, dtype};
use crate::cl::Result;

/// Writes `rows` to the `positions` of `table`, whose memory `to` is in C order. It skips a negative position.
pub fn scatter_rows(to: &View, table: &Array, positions: &Array, rows: &Array) -> Result<()> {
    let target = target_of(&table.session);
    let per_item = if target.is_gpu { 1 } else { 8192 };
    let columns = rows.size() / positions.size();
    let stored_rows = rows.dense()?;
    let stored_positions = positions.dense()?;
    let reach = to.storage.size / table.dtype.size();

    let mut spec = KernelSpec::new("scatter_rows", WorkGroup::any_size(&target), reach);
    spec.define_type("TYPE", dtype::unsigned(table.dtype.size()));
    spec.define_type("POSITION", positions.dtype);
    spec.define_flag("IS_ADDING", false);
    spec.add_file(include_str!("scatter.cl"));
    KernelLaunch::new(&spec)
        .buffer("table", &to.storage)
        .buffer("rows", &stored_rows)
        .buffer("positions", &stored_positions)
        .index("offset", to.layout.offset as usize)
        .index("size", rows.size())
        .index("columns", columns)
        .index("per_item", per_item)
        .run(rows, rows.size().div_ceil(per_item))
}

/// As `scatter_rows`, but it adds the rows, and no position is negative. Each is compared with all others, so they
/// must be few.
pub fn add_rows(to: &View, table: &Array, positions: &Array, rows: &Array) -> Result<()> {
    let target = target_of(&table.session);
    let count = positions.size();
    let columns = rows.size() / count;
    let per_item = if target.is_gpu || !target.has_long_loops { 1 } else { columns };
    let stored_rows = rows.dense()?;
    let (stored_positions, first_position) = positions.in_order()?;
    let reach = (to.storage.size / table.dtype.size()).max(first_position + count);

    // Unsigned integers wrap around where signed ones would be undefined.
    let stored = if dtype::is_float(table.dtype) { table.dtype } else { dtype::unsigned(table.dtype.size()) };
    let sum = if dtype::is_float(stored) { table.widest_float() } else { stored };
    let mut spec = KernelSpec::new("add_rows", WorkGroup::any_size(&target), reach);
    spec.define_type("TYPE", stored);
    spec.define_type("SUM", sum);
    spec.define_type("POSITION", positions.dtype);
    spec.define_flag("IS_ADDING", true);
    spec.add_file(include_str!("scatter.cl"));
    KernelLaunch::new(&spec)
        .buffer("table", &to.storage)
        .buffer("rows", &stored_rows)
        .buffer("positions", &stored_positions)
        .index("offset", to.layout.offset as usize)
        .index("count", count)
        .index("columns", columns)
        .index("per_item", per_item)
        .index("first_position", first_position)
        .run(rows, count * columns.div_ceil(per_item))
}
