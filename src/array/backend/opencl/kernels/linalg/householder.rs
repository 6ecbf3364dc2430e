//! The QR factorization, by blocks of Householder reflections. A tall matrix is first cut into a stack of short ones.

use super::panels::{panel_items, panel_spec};
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::target::target_of;
use crate::array::backend::tall::{QrFactors, factor_tall};
use crate::array::ir::ElementwiseOp::{Absolute, Greater};
use crate::array::ir::{Array, ReduceOp, Vectors, dtype};
use crate::cl::Result;
use crate::types::Number::Int;
use std::ops::Range;
use std::rc::Rc;

/// See `Primitive::Qr`.
pub fn qr(matrices: &Rc<Array>, vectors: Vectors) -> Result<QrFactors> {
    matrices.evaluate()?;
    let working = matrices.factorization_type();
    // The squares of the values must stay in range. A wider type sees to that, and otherwise each column is scaled.
    let is_widened = dtype::computed_as(matrices.statistic_type()) != working;
    if is_widened {
        return factor_tall(&matrices.astype(working)?, vectors, factor_in_panels);
    }
    let largest = matrices.astype(working)?.unary_op(Absolute)?.reduce_axis(ReduceOp::Max, 1)?.with_axis(1)?;
    let scales = largest.scalar_op(Greater, Int(0))?.select(&largest, &largest.scalar(Int(1))?)?;
    scales.evaluate()?;
    let scaled = matrices.astype(working)?.divided_by(&scales)?;
    let QrFactors { q, r } = factor_tall(&scaled, vectors, factor_in_panels)?;
    Ok(QrFactors { q, r: r.times(&scales)? })
}

/// The reflections of one panel together, in the compact form `I - V T Vᵀ`.
struct BlockReflector {
    /// The transpose of V: `[count, panel width, rows from the panel's first on]`.
    v: Rc<Array>,
    /// `[count, panel width, panel width]`.
    t: Rc<Array>,
}

/// All of this works on the transposes, so that a column is one run of memory.
fn factor_in_panels(matrices: &Rc<Array>, vectors: Vectors) -> Result<QrFactors> {
    let [count, rows, columns] = matrices.dims();
    let panel_width = target_of(&matrices.session).gpu_or_cpu(16, 32);
    let diagonal_length = rows.min(columns);
    let vector_count = vectors.count(rows, columns);
    let r = dense_copy(&matrices.filled_like(&[count, columns, vector_count], Int(0))?)?;
    // These are the rows and the columns from the next panel's first on.
    let mut remaining = dense_copy(&matrices.swapped(1, 2)?)?;
    let mut reflectors = Vec::new();

    for first in (0..diagonal_length).step_by(panel_width) {
        let size = panel_width.min(diagonal_length - first);
        let end = first + size;
        let (triangle, mut reflector) = reflect_panel(&remaining, size, panel_width)?;
        triangle.store_into(&*r.block(first..end, first..end)?)?;
        if end < columns {
            let later_columns = remaining.sliced(1, size..columns - first)?;
            let weights = reflector.weights_for(&later_columns)?;
            let reflected = |rows: Range<usize>| {
                let change = weights.matmul_plain(&reflector.v.sliced(2, rows.clone())?)?;
                later_columns.sliced(2, rows)?.minus(&change)
            };
            reflected(0..size)?.store_into(&*r.block(end..columns, first..end)?)?;
            remaining = dense_copy(&reflected(size..rows - first)?)?;
            if vectors != Vectors::None {
                // As a view, V would keep all the columns beside it in memory.
                reflector.v = dense_copy(&reflector.v)?;
            }
        }
        if vectors != Vectors::None {
            reflectors.push(reflector);
        }
    }

    let r = r.swapped(1, 2)?;
    if vectors == Vectors::None {
        return Ok(QrFactors { q: None, r });
    }
    let mut q = matrices.identities(matrices.dtype, [count, vector_count - diagonal_length, rows - diagonal_length])?;
    while let Some(reflector) = reflectors.pop() {
        q = reflector.extend_q(&q)?;
    }
    Ok(QrFactors { q: Some(q.swapped(1, 2)?), r })
}

/// Factors the first `size` columns in place, which leaves V there. Gives their triangle of R too.
fn reflect_panel(remaining: &Rc<Array>, size: usize, panel_width: usize) -> Result<(Rc<Array>, BlockReflector)> {
    let [count, columns, rows] = remaining.dims();
    let (triangle, triangle_memory) = Array::allocate(&remaining.session, remaining.dtype, &[count, size, size])?;
    let (t, t_memory) = Array::allocate(&remaining.session, remaining.dtype, &[count, size, size])?;
    let values = remaining.dense()?;
    let mut spec = panel_spec("reflect_panel", remaining);
    spec.define_number("PANEL", panel_width);
    spec.add_file(include_str!("householder.cl"));
    KernelLaunch::new(&spec)
        .buffer("matrices", &values)
        .buffer("triangles", &triangle_memory)
        .buffer("couplings", &t_memory)
        .index("rows", rows)
        .index("width", columns)
        .index("count", size)
        .run(remaining, panel_items(remaining, count))?;
    Ok((triangle, BlockReflector { v: remaining.sliced(1, 0..size)?, t }))
}

impl BlockReflector {
    /// How much of each of V's vectors the reflections take from each of these columns.
    fn weights_for(&self, columns: &Rc<Array>) -> Result<Rc<Array>> {
        let projections = dense_copy(&columns.matmul_plain(&self.v.swapped(1, 2)?)?)?;
        dense_copy(&projections.matmul_plain(&self.t)?)
    }

    /// From the transposed Q of the later panels, makes that from this panel on: it puts an identity before the
    /// former, and reflects both.
    fn extend_q(&self, later_q: &Rc<Array>) -> Result<Rc<Array>> {
        let [count, size, rows] = self.v.dims();
        // The identity's projections on V are just the top of V.
        let v_top = self.v.sliced(2, 0..size)?.swapped(1, 2)?;
        let v_bottom = self.v.sliced(2, size..rows)?.swapped(1, 2)?;
        let later_projections = dense_copy(&later_q.matmul_plain(&v_bottom)?)?;
        let projections = dense_copy(&Array::concat(&[v_top, later_projections], 1)?)?;

        let identity = later_q.identities(later_q.dtype, [count, size, rows])?;
        let unreflected = dense_copy(&Array::concat(&[identity, later_q.pad_with_zeros(2, [size, 0])?], 1)?)?;
        let weights = dense_copy(&projections.matmul_plain(&self.t.swapped(1, 2)?)?)?;
        let reflected = unreflected.minus(&weights.matmul_plain(&self.v)?)?;
        dense_copy(&reflected)
    }
}

/// Computes the values into new memory in C order, which nothing else sees.
fn dense_copy(array: &Rc<Array>) -> Result<Rc<Array>> {
    Ok(Array::of_storage(&array.session, array.dtype, &array.shape, array.copy()?))
}
