//! Binary searches, of which a CPU's work-item runs several side by side.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::Array;
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// See `Primitive::SearchSorted`.
pub fn search_sorted(sorted: &Array, queries: &Array, is_right: bool) -> Result<Rc<Array>> {
    let target = target_of(&sorted.session);
    let sorted_memory = sorted.dense()?;
    let query_memory = queries.dense()?;
    let (places, out) = Array::allocate(&sorted.session, Scalar::Long, &queries.shape)?;

    // A work-item takes `turns` batches of queries, one after the other. The size of a batch is as in search.cl.
    let turns: usize = target.gpu_or_cpu(1, 32);
    let batch = target.gpu_or_cpu(1, 16);
    let items = queries.size().div_ceil(turns * batch);
    let mut spec = KernelSpec::new("search_sorted", WorkGroup::large(&target), sorted.size().max(queries.size()));
    spec.define_type("TYPE", sorted.dtype);
    spec.define_flag("IS_RIGHT", is_right);
    spec.define_number("TURNS", turns);
    spec.add_file(include_str!("search.cl"));
    KernelLaunch::new(&spec)
        .buffer("out", &out)
        .buffer("sorted", &sorted_memory)
        .buffer("queries", &query_memory)
        .index("length", sorted.size())
        .index("count", queries.size())
        .run(queries, items)?;
    Ok(places)
}
