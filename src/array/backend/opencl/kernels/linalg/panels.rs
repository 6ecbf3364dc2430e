//! What the factorizations share: their results, blocks of a stack of matrices, and the start of a panel's kernel.

use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::types::Scalar;
use std::ops::Range;
use std::rc::Rc;

/// The results of Gaussian elimination.
pub struct Eliminated {
    pub solutions: Rc<Array>,
    /// Their product is the determinant. They may be missing where there are right-hand sides.
    pub pivots: Rc<Array>,
    pub is_singular: Rc<Array>,
}

impl Target {
    /// Whether matrices of this type go to the host. The kernels take no complex values, and need long loops.
    pub fn factors_on_host(&self, dtype: Scalar) -> bool {
        dtype::is_complex(dtype) || !self.has_long_loops
    }
}

impl Array {
    /// The same block of each matrix of a stack.
    pub(super) fn block(self: &Rc<Self>, rows: Range<usize>, columns: Range<usize>) -> Result<Rc<Self>> {
        self.sliced(1, rows)?.sliced(2, columns)
    }

    /// Writes the values into a view of a stack that is being filled.
    pub(super) fn store_into(&self, destination: &Self) -> Result<()> {
        self.store(&destination.view()?)
    }
}

/// Starts the description of a kernel that is built on columns.cl, and computes in the type of the matrices. Its index
/// type can count all their elements.
pub fn panel_spec(name: &'static str, matrices: &Array) -> KernelSpec<'static> {
    let target = target_of(&matrices.session);
    let mut spec = KernelSpec::new(name, WorkGroup::large(&target), matrices.size());
    spec.define_type("TYPE", matrices.dtype);
    spec.define_flag("VECTORS", target.has_vectors && !target.is_gpu);
    spec.add_file(include_str!("columns.cl"));
    spec
}

/// The work-items in so many work-groups of such a kernel.
pub fn panel_items(matrices: &Array, groups: usize) -> usize {
    let target = target_of(&matrices.session);
    groups * target.gpu_or_cpu(target.group, 1)
}
