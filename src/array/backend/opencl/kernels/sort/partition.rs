//! A quickselect of long rows on a CPU. Everything else is sorted whole.

use super::bitonic::network_size;
use super::keys::add_keys;
use super::rows::sort;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::os::random_seed;
use crate::types::Scalar;
use std::rc::Rc;

/// For more positions in a row, a whole sort is as quick.
const MAX_POSITIONS: usize = 16;

/// See `Primitive::Partition`.
pub fn partition(rows: &Rc<Array>, positions: &Array) -> Result<Rc<Array>> {
    let target = target_of(&rows.session);
    let [row_count, length] = rows.dims();
    let position_count = positions.shape[1];
    if target.is_gpu || !target.has_long_loops || length <= network_size(rows) || position_count > MAX_POSITIONS {
        return sort(rows, false);
    }
    let value_memory = rows.dense()?;
    let position_memory = positions.dense()?;
    let (partitioned, out) = Array::allocate(&rows.session, rows.dtype, &rows.shape)?;

    let mut spec = KernelSpec::new("partition", WorkGroup::large(&target), rows.size());
    add_keys(&mut spec, rows.dtype, dtype::unsigned(rows.dtype.size()), false);
    spec.define_number("MOST_PLACES", MAX_POSITIONS);
    spec.add_file(include_str!("partition.cl"));
    // No data can be arranged to be slow for pivots that it cannot foresee.
    let seed = random_seed();
    KernelLaunch::new(&spec)
        .buffer("keys", &out)
        .buffer("values", &value_memory)
        .buffer("places", &position_memory)
        .index("length", length)
        .index("count", position_count)
        .scalar("seed", Scalar::ULong, seed)
        .run(rows, row_count)?;
    Ok(partitioned)
}
