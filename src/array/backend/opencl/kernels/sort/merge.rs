//! A CPU's sort of long rows with wide keys. Each core sorts a run by itself, mostly within its cache, and the runs
//! are then merged. A radix sort from the lowest byte would pass over all memory once for each byte.

use super::keys::{KEYS_SOURCE, key_defines};
use crate::array::backend::opencl::launch::Arguments;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Scalar;
use std::rc::Rc;

/// A bucket of this many keys is not split again, as in merge.cl.
const FEW: usize = 24;
/// A shorter run is not worth a core.
const SHORTEST_RUN: usize = 1 << 14;
/// A longer run would keep a launch going for more than a fraction of a second.
const LONGEST_RUN: usize = 1 << 23;

/// The keys, and the position that each had at the start.
struct Buffers {
    keys: Rc<Storage>,
    origins: Rc<Storage>,
}

/// Gives the sorted values, or with `gives_positions` the positions that they came from.
pub fn sort(rows: &Array, is_descending: bool, gives_positions: bool) -> Result<Rc<Array>> {
    let session = &rows.session;
    let [row_count, length] = rows.dims();
    let allocate = || -> Result<Buffers> {
        let origins = session.allocate(if gives_positions { rows.size() * size_of::<u32>() } else { 0 })?;
        Ok(Buffers { keys: session.allocate(rows.byte_size())?, origins })
    };
    let run_kernel = |name: &str, arguments: &Arguments, items: usize| {
        let defines = key_defines(rows.dtype, dtype::unsigned(rows.dtype.size()), gives_positions);
        arguments.run(rows, name, &[KEYS_SOURCE, include_str!("merge.cl")], &defines, items)
    };

    let cores_for_each_row = target_of(session).compute_units.div_ceil(row_count);
    let share = length.div_ceil(cores_for_each_row).clamp(SHORTEST_RUN, LONGEST_RUN).min(length);
    let shares = length.div_ceil(share);
    let values = rows.dense()?;
    let mut sorted = allocate()?;
    let mut spare = allocate()?;
    let stack = session.allocate(row_count * shares * (share / FEW + 1) * size_of::<[u32; 2]>())?;
    let mut arguments = Arguments::counting(rows.size());
    arguments.memory(&sorted.keys).memory(&sorted.origins).memory(&spare.keys).memory(&spare.origins);
    arguments.memory(&stack).memory(&values).indexes([length, share, shares, is_descending.into()]);
    run_kernel("sort_runs", &arguments, row_count * shares)?;
    drop(arguments);

    let mut run = share;
    while run < length {
        std::mem::swap(&mut sorted, &mut spare);
        let mut arguments = Arguments::counting(rows.size());
        arguments.memory(&sorted.keys).memory(&sorted.origins).memory(&spare.keys).memory(&spare.origins);
        arguments.indexes([length, run, share, shares]);
        run_kernel("merge_runs", &arguments, row_count * shares)?;
        run *= 2;
    }

    if gives_positions {
        return Array::of_storage(session, Scalar::UInt, &rows.shape, sorted.origins).astype(Scalar::Long);
    }
    let mut arguments = Arguments::counting(rows.size());
    arguments.memory(&sorted.keys).indexes([rows.size(), share, is_descending.into()]);
    run_kernel("restore_values", &arguments, rows.size().div_ceil(share))?;
    Ok(Array::of_storage(session, rows.dtype, &rows.shape, sorted.keys.clone()))
}
