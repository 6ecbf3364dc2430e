//! The entry point of tiling, and the choice of a vector's width.

use super::elementwise;
use super::grid::Tiling;
use super::reduce;
use crate::array::schedule::body::Body;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::Value;
use crate::types::Scalar;

/// The fewest lanes of a CPU's vectors.
const MIN_CPU_WIDTH: usize = 8;

impl Tiling {
    /// Chooses the tiling for a body that has no matmul.
    pub fn of(body: &Body, target: &Target) -> Self {
        let width = if !target.has_vectors {
            1
        } else if target.is_gpu {
            gpu_width(body)
        } else {
            cpu_width(body, target)
        };
        let loads = body.main_loads(body.stored_values());
        if body.reduced.is_empty() {
            elementwise::tile(body, target, width, &loads)
        } else {
            reduce::tile(body, target, width, loads.first())
        }
    }
}

fn cpu_width(body: &Body, target: &Target) -> usize {
    // Doubles fill twice as many registers, and a few sums of them would spill.
    let reduces_doubles = body.live().any(|(id, _)| body.is_reduction(id) && body.dtypes[id] == Scalar::Double);
    if reduces_doubles { (target.lanes / 2).max(MIN_CPU_WIDTH) } else { target.lanes }
}

/// Chooses a width that gives a GPU's vectors about 16 bytes.
fn gpu_width(body: &Body) -> usize {
    if widest_element_in_memory(body) <= 2 {
        return 8;
    }
    // Work-items write best side by side, with 16 bytes each.
    let result_size = body.dtypes[body.stores[0].value].size();
    if body.reduced.is_empty() && result_size == 8 { 2 } else { 4 }
}

/// Returns the size in bytes of the largest type that the body loads or stores.
fn widest_element_in_memory(body: &Body) -> usize {
    let mut widest = 0;
    for (id, value) in body.live() {
        if matches!(value, Value::Load(..)) {
            widest = widest.max(body.dtypes[id].size());
        }
    }
    for id in body.stored_values() {
        widest = widest.max(body.dtypes[id].size());
    }
    widest
}
