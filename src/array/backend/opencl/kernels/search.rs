//! Binary searches, of which a CPU's work-item runs several side by side.

use crate::array::backend::opencl::launch::{Arguments, flag};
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
    let turns: usize = target.pick(1, 32);
    let batch = target.pick(1, 16);
    let items = queries.size().div_ceil(turns * batch);
    let defines = [("TYPE", sorted.dtype.name()), ("IS_RIGHT", flag(is_right)), ("TURNS", &turns.to_string())];
    let mut arguments = Arguments::counting(sorted.size().max(queries.size()));
    arguments.memory(&out).memory(&sorted_memory).memory(&query_memory);
    arguments.indexes([sorted.size(), queries.size()]);
    arguments.run(queries, "search_sorted", &[include_str!("search.cl")], &defines, items)?;
    Ok(places)
}
