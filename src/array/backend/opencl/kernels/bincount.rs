//! Counting each integer's occurrences: with atomic additions, or on a CPU in a table for each work-item.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// The counters have 32 bits, so a longer list is counted in halves.
const MAX_VALUES: usize = 1 << 30;

/// See `Primitive::Bincount`.
pub fn bincount(values: &Rc<Array>, bins: usize) -> Result<Rc<Array>> {
    let size = values.size();
    if size > MAX_VALUES {
        let first_half = bincount(&values.sliced(0, 0..size / 2)?, bins)?;
        let second_half = bincount(&values.sliced(0, size / 2..size)?, bins)?;
        return first_half.plus(&second_half);
    }
    let session = &values.session;
    let target = target_of(session);
    let has_private_tables = !target.is_gpu && target.has_long_loops;
    let values_per_group = if has_private_tables {
        // A work-item gets a table of its own only if that is no larger than its share of the values.
        let tables = (2 * target.compute_units).min(size.div_ceil(bins.max(1 << 15)));
        size.div_ceil(tables)
    } else if target.has_large_groups() {
        // A group takes enough values to pay for adding its bins to the total, unless the device would stand idle.
        (16 * bins).min(size / (4 * target.compute_units)).clamp(GROUP * 64, GROUP * 512)
    } else {
        32 << 10
    };
    let groups = size.div_ceil(values_per_group);
    let tables = if has_private_tables { groups } else { 1 };
    let kernel = if has_private_tables { "count_apart" } else { "bincount" };

    let value_memory = values.dense()?;
    let counts = Array::constant(session, Scalar::UInt, &[tables, bins], Number::Int(0))?.copy()?;
    let mut spec = KernelSpec::new(kernel, WorkGroup::large(&target), tables * bins);
    spec.define_type("TYPE", dtype::computed_as(values.dtype));
    spec.add_file(include_str!("bincount.cl"));
    KernelLaunch::new(&spec)
        .buffer("counts", &counts)
        .buffer("values", &value_memory)
        .index("size", size)
        .index("per_group", values_per_group)
        .index("bins", bins)
        .run(values, groups * target.gpu_or_cpu(GROUP, 1))?;
    Array::of_storage(session, Scalar::UInt, &[tables, bins], counts.clone()).sum_as(0, Scalar::Long)
}
