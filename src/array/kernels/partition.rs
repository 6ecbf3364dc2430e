//! As much of a sort as a few quantiles need.

use crate::array::backend::opencl::{Arguments, target_of};
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::os::random_seed;
use crate::types::Scalar::ULong;
use std::rc::Rc;

/// For more, a whole sort is as quick.
const MOST_PLACES: usize = 16;

impl Array {
    /// Rows that are as if sorted at their `places`, just after each, and at their ends.
    pub(super) fn partitioned(self: &Rc<Self>, places: &Rc<Self>) -> Result<Rc<Self>> {
        let (target, [rows, length], count) =
            (target_of(&self.session), [self.shape[0], self.shape[1]], places.shape[1]);
        if target.is_gpu || !target.has_long_loops || length <= self.network_size() || count > MOST_PLACES {
            return self.sort(1, false);
        }
        self.sorted_axis(1)?;
        let (values, places) = (self.dense()?, places.dense()?);
        let (partitioned, keys) = Self::allocate(&self.session, self.dtype, &self.shape)?;
        let most = MOST_PLACES.to_string();
        let mut defines: Vec<(&str, &str)> = self.key_defines(dtype::unsigned(self.dtype.size()), false);
        defines.push(("MOST_PLACES", &most));
        // No data can be arranged to be slow for pivots that it cannot foresee.
        let seed = random_seed();
        let mut arguments = Arguments::counting(self.size());
        arguments.memory(&keys).memory(&values).memory(&places).indexes([length, count]).value(ULong, seed);
        arguments.run(self, "partition", &[include_str!("keys.cl"), include_str!("partition.cl")], &defines, rows)?;
        Ok(partitioned)
    }
}
