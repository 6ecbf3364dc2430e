//! Matrix products. Both operands are first packed into padded panels, so the main kernel needs no bounds checks
//! and reads memory in order whatever the strides were.

use crate::array::engine::{Arguments, GROUP, target_of};
use crate::array::graph::shape::{self, Shape, describe};
use crate::array::graph::{Array, Operation, View, dtype};
use crate::cl::{Error, Result, sys::CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT};
use crate::runtime::Storage;
use crate::types::Scalar;
use std::rc::Rc;

/// The shared axis is padded to a multiple of this.
const STEP: usize = 16;

impl Array {
    pub fn matmul(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        let refuse = |why: &str| {
            Error::value(
                "",
                format!("shapes {} and {} cannot be multiplied: {why}", describe(&self.shape), describe(&other.shape)),
            )
        };
        self.check_same_context(other)?;
        if self.shape.is_empty() || other.shape.is_empty() {
            return Err(refuse("one has no axis; use mul()"));
        }
        let a = if self.shape.len() == 1 { self.with_axis(0)? } else { self.clone() };
        let b = if other.shape.len() == 1 { other.with_axis(1)? } else { other.clone() };
        let ((a_batch, &[rows, depth]), (b_batch, &[b_depth, columns])) = (split(&a.shape), split(&b.shape));
        if depth != b_depth {
            return Err(refuse(&format!("{depth} columns meet {b_depth} rows")));
        }
        let batch = shape::broadcast(a_batch, b_batch).map_err(|_| refuse("their leading axes do not broadcast"))?;
        let mut shape: Shape = batch.clone();
        shape.extend(
            (self.shape.len() > 1).then_some(rows).into_iter().chain((other.shape.len() > 1).then_some(columns)),
        );
        shape::check("", &shape)?;
        shape::check("", &[batch.iter().product(), rows, columns, depth])
            .map_err(|_| refuse("it takes too many steps"))?;
        let dtype = dtype::promote(a.dtype, b.dtype);
        let working = if dtype::is_float(dtype) { dtype::computed_as(dtype) } else { dtype };
        let b = b.swapped(b.shape.len() - 2, b.shape.len() - 1)?;
        // Padding would be most of the work for a thin or tiny product, and memory sets its pace anyway.
        let is_thin = rows.min(columns) < 4 || rows * columns < 256 || depth == 0 || batch.contains(&0);
        if !is_thin && !dtype::is_float(dtype) {
            // With both in rows along the shared axis, the sums need next to no scratch memory.
            a.dense().and(b.dense())?;
        }
        let product = if is_thin || !dtype::is_float(dtype) {
            let (a, b) = (a.with_axis(a.shape.len() - 1)?, b.with_axis(b.shape.len() - 2)?);
            let products = a.astype(working)?.step(Operation::Multiply, &b.astype(working)?)?;
            products.sum_as(products.shape.len() - 1, working)?
        } else {
            let (a, b) = (a.astype(working)?.batched(&batch)?, b.astype(working)?.batched(&batch)?);
            Self::adapting(&self.session, || a.tiled_product(&b))?
        };
        product.reshaped(&shape)?.astype(dtype)
    }

    /// With one leading axis for the whole batch, or of length 1 for a matrix that all of it shares.
    fn batched(self: &Rc<Self>, batch: &[usize]) -> Result<Rc<Self>> {
        let (own, &[rows, depth]) = split(&self.shape);
        if own.iter().all(|length| *length == 1) {
            return self.reshaped(&[1, rows, depth]);
        }
        self.evaluate()?;
        self.broadcast(&[batch, &[rows, depth]].concat()).reshaped(&[batch.iter().product(), rows, depth])
    }

    /// `[batch, rows, depth]` times `[batch, columns, depth]`.
    fn tiled_product(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        const LONGEST_CPU_LOOP: usize = 4096;
        let (target, session) = (target_of(&self.session), &self.session);
        let (batch, rows, columns, depth) =
            (self.shape[0].max(other.shape[0]), self.shape[1], other.shape[1], self.shape[2]);
        self.evaluate().and(other.evaluate())?;
        if !target.has_large_groups() && depth > LONGEST_CPU_LOOP {
            let half =
                |range: std::ops::Range<usize>| self.sliced(2, range.clone())?.tiled_product(&other.sliced(2, range)?);
            return half(0..depth / 2)?.step(Operation::Add, &half(depth / 2..depth)?);
        }
        // A CPU's tile fills about half of its vector registers.
        let wide_registers = || session.device().number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) >= 16;
        let [tile_rows, tile_columns] = match (target.has_large_groups(), self.dtype) {
            (true, Scalar::Float) => [128, 128],
            (true, _) => [64, 64],
            (false, Scalar::Float) if wide_registers() => [8, 32],
            (false, _) => [4, 16],
        };
        let (a, b) = (self.panels(tile_rows)?, other.panels(tile_columns)?);
        let (product, out) = Self::allocate(session, self.dtype, &[batch, rows, columns])?;
        let (down, across, padded) =
            (rows.div_ceil(tile_rows), columns.div_ceil(tile_columns), depth.next_multiple_of(STEP));
        let (tile_rows, tile_columns) = (tile_rows.to_string(), tile_columns.to_string());
        let defines = [("TYPE", self.dtype.name()), ("ROWS", &tile_rows), ("COLUMNS", &tile_columns)];
        let panels_apart = |operand: &Self, panels| if operand.shape[0] > 1 { panels } else { 0 };
        let file = target.pick(include_str!("matmul_gpu.cl"), include_str!("matmul_cpu.cl"));
        Arguments::counting(product.size().max(a.mem.size.max(b.mem.size) / self.dtype.size()))
            .memory(&out)
            .memory(&a)
            .memory(&b)
            .indexes([rows, columns, padded, down, across, panels_apart(self, down), panels_apart(other, across)])
            .run(&product, "multiply", &[file], &defines, batch * down * across * target.pick(GROUP, 1))?;
        Ok(product)
    }

    /// `[batch, rows, depth]` as `[batch, panel, padded depth, width]`, with zeros for padding.
    fn panels(&self, width: usize) -> Result<Rc<Storage>> {
        let View { storage: from, layout } = self.view()?;
        let layout = [layout.offset, layout.strides[0], layout.strides[1], layout.strides[2]].map(|step| step as usize);
        let [batch, rows, depth] = [self.shape[0], self.shape[1], self.shape[2]];
        let (panels, steps) = (rows.div_ceil(width), depth.div_ceil(STEP));
        let size = batch * panels * steps * STEP * width;
        let out = self.session.allocate(size * self.dtype.size())?;
        let defines = [("TYPE", self.dtype.name()), ("WIDTH", &width.to_string()), ("STEP", &STEP.to_string())];
        let items = batch * panels * steps * target_of(&self.session).pick(width, 1);
        Arguments::counting(size.max(from.mem.size / self.dtype.size()))
            .memory(&out)
            .memory(&from)
            .indexes([batch * panels * steps, panels, steps, rows, depth])
            .indexes(layout)
            .run(self, "pack", &[include_str!("matmul_pack.cl")], &defines, items)?;
        Ok(out)
    }
}

/// The leading axes, and the last two.
fn split(shape: &[usize]) -> (&[usize], &[usize; 2]) {
    shape.split_last_chunk().expect("a matrix has two axes")
}
