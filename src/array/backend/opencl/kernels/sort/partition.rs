//! A quickselect of long rows on a CPU. Everything else is sorted whole.

use super::bitonic::network_size;
use super::keys::{KEYS_SOURCE, key_defines};
use super::rows::sort;
use crate::array::backend::opencl::launch::Arguments;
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
    let mut arguments = Arguments::counting(rows.size());
    arguments.memory(&out).memory(&value_memory).memory(&position_memory).indexes([length, position_count]);
    // No data can be arranged to be slow for pivots that it cannot foresee.
    arguments.value(Scalar::ULong, random_seed());

    let max_positions = MAX_POSITIONS.to_string();
    let mut defines = key_defines(rows.dtype, dtype::unsigned(rows.dtype.size()), false);
    defines.push(("MOST_PLACES", &max_positions));
    arguments.run(rows, "partition", &[KEYS_SOURCE, include_str!("partition.cl")], &defines, row_count)?;
    Ok(partitioned)
}
