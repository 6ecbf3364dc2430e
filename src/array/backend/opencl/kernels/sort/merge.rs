//! A CPU's sort of long rows with wide keys. Each core sorts a run by itself, mostly within its cache, and the runs
//! are then merged. A radix sort from the lowest byte would pass over all memory once for each byte.

use super::keys::add_keys;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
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
        let origins = session.allocate(if gives_positions { rows.size() * size_of::<u32>() } else { 0 });
        Ok(Buffers { keys: session.allocate(rows.byte_size()), origins })
    };

    let cores_for_each_row = target_of(session).compute_units.div_ceil(row_count);
    let share = length.div_ceil(cores_for_each_row).clamp(SHORTEST_RUN, LONGEST_RUN).min(length);
    let shares = length.div_ceil(share);
    let values = rows.dense()?;
    let mut sorted = allocate()?;
    let mut spare = allocate()?;
    let stack = session.allocate(row_count * shares * (share / FEW + 1) * size_of::<[u32; 2]>());
    KernelLaunch::new(&spec("sort_runs", rows, gives_positions))
        .buffer("own_keys", &sorted.keys)
        .buffer("own_origins", &sorted.origins)
        .buffer("spare_keys", &spare.keys)
        .buffer("spare_origins", &spare.origins)
        .buffer("stack", &stack)
        .buffer("values", &values)
        .index("length", length)
        .index("run", share)
        .index("runs", shares)
        .index("is_descending", is_descending.into())
        .run(rows, row_count * shares)?;

    let mut run = share;
    while run < length {
        std::mem::swap(&mut sorted, &mut spare);
        KernelLaunch::new(&spec("merge_runs", rows, gives_positions))
            .buffer("merged_keys", &sorted.keys)
            .buffer("merged_origins", &sorted.origins)
            .buffer("given_keys", &spare.keys)
            .buffer("given_origins", &spare.origins)
            .index("length", length)
            .index("run", run)
            .index("share", share)
            .index("shares", shares)
            .run(rows, row_count * shares)?;
        run *= 2;
    }

    if gives_positions {
        return Array::of_storage(session, Scalar::UInt, &rows.shape, sorted.origins).astype(Scalar::Long);
    }
    KernelLaunch::new(&spec("restore_values", rows, gives_positions))
        .buffer("keys", &sorted.keys)
        .index("size", rows.size())
        .index("share", share)
        .index("is_descending", is_descending.into())
        .run(rows, rows.size().div_ceil(share))?;
    Ok(Array::of_storage(session, rows.dtype, &rows.shape, sorted.keys.clone()))
}

fn spec(name: &'static str, rows: &Array, has_positions: bool) -> KernelSpec<'static> {
    let target = target_of(&rows.session);
    let mut spec = KernelSpec::new(name, WorkGroup::large(&target), rows.size());
    add_keys(&mut spec, rows.dtype, dtype::unsigned(rows.dtype.size()), has_positions);
    spec.add_file(include_str!("merge.cl"));
    spec
}
