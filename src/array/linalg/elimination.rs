//! Systems, inverses and determinants, by Gaussian elimination.

use super::host;
use super::singular::{Eliminated, SINGULAR, check_each, tolerance};
use crate::array::backend::opencl::{Arguments, GROUP, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::{CreateOptions, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// As in elimination.cl.
const PANEL: usize = 16;
/// Up to this size a work-item solves a system by itself.
const SMALL: usize = 16;

impl Array {
    /// `sides` is one vector, or has matrices whose columns are right-hand sides.
    pub fn solve(self: &Rc<Self>, sides: &Rc<Self>) -> Result<Rc<Self>> {
        self.check_same_context(sides)?;
        let n = self.square_size()?;
        let (a, b) = self.beside_sides(sides)?;
        let batch = a.batch();
        // One matrix serves all of a batch's right-hand sides at once.
        if self.size() == n * n && a.size() > n * n {
            let all = b.move_axes(&[-2], &[0])?;
            let solutions = self.reshaped(&[n, n])?.solve(&all.reshaped(&[n, all.size() / n])?)?;
            let solutions = solutions.reshaped(&all.shape)?.move_axes(&[0], &[-2])?;
            return if sides.shape.len() == 1 { solutions.squeeze(Some(&[-1])) } else { Ok(solutions) };
        }
        let Eliminated { solutions, is_singular, .. } = a.stacked()?.eliminate(&b.stacked()?)?;
        check_each(&is_singular, batch, SINGULAR)?;
        let solutions = solutions.astype(a.statistic_type())?.unstacked(batch)?;
        if sides.shape.len() == 1 { solutions.squeeze(Some(&[-1])) } else { Ok(solutions) }
    }

    /// Both as matrices of one type and one batch.
    pub(super) fn beside_sides(self: &Rc<Self>, sides: &Rc<Self>) -> Result<(Rc<Self>, Rc<Self>)> {
        self.check_same_context(sides)?;
        let (size, b) = (self.matrix_size()?, if sides.shape.len() == 1 { sides.with_axis(1)? } else { sides.clone() });
        let others = b.matrix_size().ok().filter(|others| others[0] == size[0]);
        let Some((others, batch)) =
            others.and_then(|others| Some((others, shape::broadcast(self.batch(), b.batch()).ok()?)))
        else {
            let (own, given) = (describe(&self.shape), describe(&sides.shape));
            return Err(Error::value(
                "",
                format!("right-hand sides of shape {given} do not fit matrices of shape {own}"),
            ));
        };
        let common = self.common_type([&b]);
        let spread =
            |array: &Rc<Self>, size: [usize; 2]| array.astype(common)?.broadcast_to(&[&batch[..], &size].concat());
        Ok((spread(self, size)?, spread(&b, others)?))
    }

    pub fn inverse(self: &Rc<Self>) -> Result<Rc<Self>> {
        let n = self.square_size()?;
        self.solve(&CreateOptions { session: self.session.clone(), dtype: Some(self.dtype) }.eye(n, n, 0)?)
    }

    /// The determinant's sign, and the logarithm of its magnitude.
    pub fn log_determinant(self: &Rc<Self>) -> Result<[Rc<Self>; 2]> {
        let (pivots, result) = (self.pivots()?, self.statistic_type());
        let sign = pivots.unary_op(Sign)?.prod(ReduceOptions::along(&[-1]))?;
        let size = pivots.unary(Absolute)?.unary_op(Log)?.sum(ReduceOptions::along(&[-1]))?;
        Ok([sign.plus(&sign.scalar(Int(0))?)?.astype(result)?, size.astype(dtype::part_of(result))?])
    }

    pub fn determinant(self: &Rc<Self>) -> Result<Rc<Self>> {
        let pivots = self.pivots()?;
        let product = pivots.prod(ReduceOptions::along(&[-1]))?;
        // Part of the product may have left the type's range, though all of it does not.
        let sign = pivots.unary_op(Sign)?.prod(ReduceOptions::along(&[-1]))?;
        let size = pivots.unary(Absolute)?.unary_op(Log)?.sum(ReduceOptions::along(&[-1]))?.unary_op(Exp)?;
        let is_plain = product.unary_op(IsFinite)?.binary_op(LogicalAnd, &product.astype(Scalar::Bool)?)?;
        is_plain
            .select(&product, &sign.by_parts(|sign| sign.times(&size)?.scalar_op(Add, Int(0)))?)?
            .astype(self.statistic_type())
    }

    fn pivots(self: &Rc<Self>) -> Result<Rc<Self>> {
        let matrices = self.square_size().and_then(|_| self.stacked())?;
        matrices.eliminate(&matrices.sliced(2, 0..0)?)?.pivots.unstacked(self.batch())
    }

    fn eliminate(self: &Rc<Self>, sides: &Rc<Self>) -> Result<Eliminated> {
        if self.size() == 0 {
            let pivots = Self::constant(&self.session, self.working_type(), &self.shape[..2], Int(1))?;
            let is_singular = Self::constant(&self.session, Scalar::Bool, &[0], Int(0))?;
            return Ok(Eliminated { solutions: sides.clone(), pivots, is_singular });
        }
        // llvmpipe cuts a work-item's loops short.
        let is_brief = sides.shape[2] <= 2 * SMALL;
        Self::with_retry(&self.session, || match self.shape[1] {
            ..=SMALL if is_brief && !dtype::is_complex(self.dtype) => self.eliminate_small(sides),
            _ if self.is_factored_on_host() => host::eliminate(self, sides),
            _ => self.eliminate_in_blocks(sides),
        })
    }

    fn eliminate_small(self: &Rc<Self>, sides: &Rc<Self>) -> Result<Eliminated> {
        let (session, [count, n, width]) = (&self.session, [sides.shape[0], sides.shape[1], sides.shape[2]]);
        let (given, working, target) =
            (dtype::computed_as(self.statistic_type()), self.working_type(), target_of(session));
        let (a, b) = (self.astype(given)?.dense()?, sides.astype(given)?.dense()?);
        let ((solutions, out), (is_singular, flags)) =
            (Self::allocate(session, given, &sides.shape)?, Self::allocate(session, Scalar::Bool, &[count])?);
        let (pivots, diagonal) = Self::allocate(session, working, &[count, if width == 0 { n } else { 0 }])?;
        let per_item = if target.is_gpu || !target.has_long_loops { 1 } else { 64 };
        let mut arguments = Arguments::counting(self.size().max(sides.size()));
        arguments
            .memory(&out)
            .memory(&diagonal)
            .memory(&flags)
            .memory(&a)
            .memory(&b)
            .indexes([count, n, width, per_item]);
        arguments
            .value(working, dtype::constant_bits(working, Float(tolerance(working, n))).unwrap_or_default())
            .in_groups_of_any_size();
        let size = if target.is_gpu { n.next_power_of_two().max(4) } else { SMALL }.to_string();
        let defines = [("TYPE", working.name()), ("GIVEN", given.name()), ("SIZE", &size)];
        arguments.run(self, "solve_small", &[include_str!("small.cl")], &defines, count.div_ceil(per_item))?;
        Ok(Eliminated { solutions, pivots, is_singular })
    }

    /// The right-hand sides are eliminated along with the matrix, so L is not kept. Each block writes what is left to
    /// the other of two buffers, and its rows of U stay where they are.
    fn eliminate_in_blocks(self: &Rc<Self>, sides: &Rc<Self>) -> Result<Eliminated> {
        let (session, [count, n, others]) = (&self.session, [sides.shape[0], sides.shape[1], sides.shape[2]]);
        let (working, target, width) = (self.working_type(), target_of(session), n + others);
        let (block, shape) = (target.pick(128, 64), [count, width, n]);
        let buffers = [
            Self::allocate(session, working, &shape)?,
            Self::allocate(session, working, if n > block { &shape } else { &[0] })?,
        ];
        self.astype(working)?.swapped(1, 2)?.store(&buffers[0].0.sliced(1, 0..n)?.view()?)?;
        sides.astype(working)?.swapped(1, 2)?.store(&buffers[0].0.sliced(1, n..width)?.view()?)?;
        let largest =
            |axis| buffers[0].0.sliced(1, 0..n)?.unary_op(Absolute)?.max(ReduceOptions::along(&[axis]))?.copy();
        let (row_scales, column_scales) = (largest(1)?, largest(2)?);
        let ((pivots, diagonal), moves) =
            (Self::allocate(session, working, &[count, n])?, session.allocate(count * 16 * PANEL)?);
        let (solutions, out) = Self::allocate(session, working, &[count, others, n])?;
        let run = |name: &str, arguments: &Arguments, groups| {
            buffers[0].0.factor_by(name, include_str!("elimination.cl"), arguments, &[], groups)
        };
        let at = |start: usize, first, columns| {
            let mut arguments = Arguments::counting(count * width * n);
            arguments.memory(&buffers[start / block % 2].1).indexes([n, width, start, first, columns]);
            arguments
        };
        for start in (0..n).step_by(block) {
            let end = n.min(start + block);
            for first in (start..end).step_by(PANEL) {
                let columns = PANEL.min(end - first);
                let (strips, units) = (target.pick((n - first).div_ceil(GROUP), 1), count * (width - first - columns));
                if first > start {
                    run("update_panel", at(start, first, columns).index(strips), count * columns * strips)?;
                }
                run(
                    "factor_panel",
                    at(start, first, columns).memory(&diagonal).memory(&row_scales).memory(&moves),
                    count,
                )?;
                if units > 0 {
                    run(
                        "apply_panel",
                        at(start, first, columns).memory(&moves).index(units),
                        units.div_ceil(target.pick(GROUP / PANEL, 64)),
                    )?;
                }
            }
            if end < n {
                let (this, next) = (&buffers[start / block % 2].0, &buffers[end / block % 2].0);
                let product = this.block(end..width, start..end)?.by(&this.block(start..end, end..n)?);
                let left = this.block(end..width, end..n)?.minus(&product?)?;
                left.store(&next.block(end..width, end..n)?.view()?)?;
            }
        }
        for start in (0..n).step_by(block).rev().filter(|_| others > 0) {
            let (this, end) = (&buffers[start / block % 2].0, n.min(start + block));
            let mut given = this.block(n..width, start..end)?;
            if end < n {
                given = given.minus(&solutions.sliced(2, end..n)?.by(&this.block(end..n, start..end)?)?)?;
            }
            let (given, mut arguments) = (given.copy()?, Arguments::counting(count * width * n));
            arguments.memory(&buffers[start / block % 2].1).indexes([n, width, start, start, end - start]);
            run("substitute", arguments.memory(&out).memory(&given), count * others)?;
        }
        let [rows, columns] =
            [row_scales.clone(), column_scales].map(|scales| Self::of_storage(session, working, &[count, n], scales));
        let limit = rows.binary_op(Minimum, &columns)?.scalar_op(Multiply, Float(tolerance(working, n)))?;
        let is_weak = pivots
            .unary_op(Absolute)?
            .binary_op(LessOrEqual, &limit)?
            .binary_op(LogicalAnd, &limit.unary_op(IsFinite)?)?;
        Ok(Eliminated {
            solutions: solutions.swapped(1, 2)?,
            pivots,
            is_singular: is_weak.any(ReduceOptions::along(&[1]))?,
        })
    }
}
