//! Gaussian elimination with partial pivoting: the choice of a method, and the kernels that solve small systems at once.

use super::blocked_lu;
use super::panels::Eliminated;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, Operands, dtype, pivot_tolerance};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

/// Up to this size a work-item solves a system by itself.
const MAX_SMALL_SIZE: usize = 16;
/// It takes only so many right-hand sides, since llvmpipe cuts a work-item's loops short.
const MAX_SMALL_WIDTH: usize = 32;
/// Up to this size a system is solved in local memory, as medium.cl says.
const MAX_MEDIUM_SIZE: usize = 64;

/// See `Primitive::Solve`. The solutions are of `dtype`.
pub fn solve(matrices: &Rc<Array>, rhs: &Rc<Array>, dtype: Scalar) -> Result<Operands> {
    let Eliminated { solutions, is_singular, .. } = eliminate(matrices, rhs)?;
    Ok(smallvec![solutions.astype(dtype)?, is_singular])
}

/// See `Primitive::Pivots`.
pub fn pivots(matrices: &Rc<Array>) -> Result<Rc<Array>> {
    let no_rhs = matrices.sliced(2, 0..0)?;
    Ok(eliminate(matrices, &no_rhs)?.pivots)
}

/// Whether one work-item solves a system of `n` unknowns and `width` right-hand sides.
pub fn is_small_system(n: usize, width: usize) -> bool {
    n <= MAX_SMALL_SIZE && width <= MAX_SMALL_WIDTH
}

fn eliminate(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Eliminated> {
    let [_, n, width] = rhs.dims();
    let target = target_of(&matrices.session);
    if is_small_system(n, width) {
        eliminate_at_once(matrices, rhs, Method::InRegisters)
    } else if let Some(method) = Method::in_local_memory(&target, n, width, matrices.factorization_type()) {
        eliminate_at_once(matrices, rhs, method)
    } else {
        blocked_lu::eliminate(matrices, rhs)
    }
}

/// The ways to solve whole systems in one launch.
#[derive(Clone, Copy)]
enum Method {
    /// A work-item has a system in its registers.
    InRegisters,
    /// A work-group has room for `space` elements, and takes `per_group` systems whose rows are `pitch` apart.
    InLocalMemory { space: usize, pitch: usize, per_group: usize },
}

impl Method {
    /// `None` if a system of `n` unknowns and `width` right-hand sides does not fit.
    fn in_local_memory(target: &Target, n: usize, width: usize, working: Scalar) -> Option<Self> {
        /// The kernel's other arrays in local memory take at most this many bytes.
        const OTHER_BYTES: usize = 4 << 10;
        let space = (target.local_memory.saturating_sub(OTHER_BYTES) / working.size()).min(4 * 33 * 32);
        // An odd pitch sends a GPU's rows to different banks, and a CPU wants whole vectors.
        let pitch = target.gpu_or_cpu((n + width) | 1, (n + width).next_multiple_of(8));
        let fitting = space / (n * pitch);
        let suits_device = target.has_large_groups() || !target.is_gpu && target.has_vectors;
        if n > MAX_MEDIUM_SIZE || fitting == 0 || !suits_device {
            return None;
        }
        // On a GPU each row needs a work-item.
        let per_group = target.gpu_or_cpu(1 << fitting.min(GROUP / n.next_multiple_of(32)).ilog2(), 16);
        Some(Self::InLocalMemory { space, pitch, per_group })
    }

    /// Describes this method's kernel for `n` unknowns. It computes in the type `working`, on values that are `stored`.
    fn spec(self, target: &Target, n: usize, reach: usize, working: Scalar, stored: Scalar) -> KernelSpec<'static> {
        let mut spec = match self {
            Self::InRegisters => KernelSpec::new("solve_small", WorkGroup::any_size(target), reach),
            Self::InLocalMemory { .. } => KernelSpec::new("solve_medium", WorkGroup::large(target), reach),
        };
        spec.define_type("TYPE", working);
        spec.define_type("GIVEN", stored);
        match self {
            Self::InRegisters => {
                let padded_size = if target.is_gpu { n.next_power_of_two().max(4) } else { MAX_SMALL_SIZE };
                spec.define_number("SIZE", padded_size);
                spec.add_file(include_str!("small.cl"));
            }
            Self::InLocalMemory { space, .. } => {
                spec.define_number("SPACE", space);
                spec.define_flag("IS_DOUBLE", working == Scalar::Double);
                spec.add_file(include_str!("medium.cl"));
            }
        }
        spec
    }
}

fn eliminate_at_once(matrices: &Rc<Array>, rhs: &Rc<Array>, method: Method) -> Result<Eliminated> {
    let session = &matrices.session;
    let target = target_of(session);
    let [count, n, width] = rhs.dims();
    let stored = dtype::computed_as(matrices.statistic_type());
    let working = matrices.factorization_type();

    let matrix_memory = matrices.astype(stored)?.dense()?;
    let rhs_memory = rhs.astype(stored)?.dense()?;
    let (solutions, solution_memory) = Array::allocate(session, stored, &rhs.shape)?;
    let (is_singular, flag_memory) = Array::allocate(session, Scalar::Bool, &[count])?;
    let pivot_count = if width == 0 { n } else { 0 };
    let (pivots, pivot_memory) = Array::allocate(session, working, &[count, pivot_count])?;

    let tolerance = dtype::constant_bits(working, Number::Float(pivot_tolerance(working, n))).unwrap_or_default();
    let spec = method.spec(&target, n, matrices.size().max(rhs.size()), working, stored);
    let mut launch = KernelLaunch::new(&spec);
    launch
        .buffer("solutions", &solution_memory)
        .buffer("pivots", &pivot_memory)
        .buffer("is_singular", &flag_memory)
        .buffer("matrices", &matrix_memory)
        .buffer("sides", &rhs_memory)
        .index("count", count)
        .index("n", n)
        .index("width", width);
    let items = match method {
        Method::InRegisters => {
            let systems_per_item = if target.is_gpu || !target.has_long_loops { 1 } else { 64 };
            launch.index("per_item", systems_per_item);
            count.div_ceil(systems_per_item)
        }
        Method::InLocalMemory { pitch, per_group, .. } => {
            launch.index("pitch", pitch).index("per_group", per_group);
            count.div_ceil(per_group) * target.gpu_or_cpu(GROUP, 1)
        }
    };
    launch.scalar("tolerance", working, tolerance).run(matrices, items)?;
    Ok(Eliminated { solutions, pivots, is_singular })
}
