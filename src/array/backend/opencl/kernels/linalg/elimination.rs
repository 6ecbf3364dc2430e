//! Gaussian elimination with partial pivoting: the choice of a method, and the kernel for small systems.

use super::blocked_lu;
use super::host;
use super::panels::Eliminated;
use crate::array::backend::opencl::launch::Arguments;
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, Operands, dtype, pivot_tolerance};
use crate::cl::Result;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

/// Up to this size a work-item solves a system by itself.
const MAX_SMALL_SIZE: usize = 16;
/// It takes only so many right-hand sides, since llvmpipe cuts a work-item's loops short.
const MAX_SMALL_WIDTH: usize = 32;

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

fn eliminate(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Eliminated> {
    let [_, n, width] = rhs.dims();
    if n <= MAX_SMALL_SIZE && width <= MAX_SMALL_WIDTH && !dtype::is_complex(matrices.dtype) {
        eliminate_small(matrices, rhs)
    } else if target_of(&matrices.session).factors_on_host(matrices.dtype) {
        host::eliminate(matrices, rhs)
    } else {
        blocked_lu::eliminate(matrices, rhs)
    }
}

/// Each work-item solves whole systems in its registers.
fn eliminate_small(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Eliminated> {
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

    let systems_per_item = if target.is_gpu || !target.has_long_loops { 1 } else { 64 };
    let tolerance = dtype::constant_bits(working, Number::Float(pivot_tolerance(working, n))).unwrap_or_default();
    let mut arguments = Arguments::counting(matrices.size().max(rhs.size()));
    arguments.memory(&solution_memory).memory(&pivot_memory).memory(&flag_memory);
    arguments.memory(&matrix_memory).memory(&rhs_memory);
    arguments.indexes([count, n, width, systems_per_item]).value(working, tolerance);
    arguments.in_groups_of_any_size();

    let padded_size = if target.is_gpu { n.next_power_of_two().max(4) } else { MAX_SMALL_SIZE };
    let defines = [("TYPE", working.name()), ("GIVEN", stored.name()), ("SIZE", &padded_size.to_string())];
    arguments.run(matrices, "solve_small", &[include_str!("small.cl")], &defines, count.div_ceil(systems_per_item))?;
    Ok(Eliminated { solutions, pivots, is_singular })
}
