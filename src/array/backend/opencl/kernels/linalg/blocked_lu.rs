//! Gaussian elimination of large systems, in blocks of columns. Kernels factor a block's panels, and a matmul then
//! updates all that comes after the block.
//!
//! The right-hand sides are eliminated along with the matrix, so L is not kept. The work is done on the transposes, so
//! that a column is one run of memory: a system is `[n + width, n]`, with the right-hand sides after the columns.

use super::panels::{Eliminated, panel_items, panel_spec};
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, KernelSpec};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::ElementwiseOp::{Absolute, IsFinite, LessOrEqual, LogicalAnd, Minimum, Multiply};
use crate::array::ir::{Array, ReduceOp, pivot_tolerance};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Number::Float;
use std::ops::Range;
use std::rc::Rc;

/// The columns of a panel, as in elimination.cl.
const PANEL: usize = 16;

pub fn eliminate(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Eliminated> {
    let job = Job::new(matrices, rhs)?;
    for block in job.blocks() {
        for first in block.clone().step_by(PANEL) {
            job.factor_panel(&block, first..block.end.min(first + PANEL))?;
        }
        if block.end < job.n {
            job.update_after(&block)?;
        }
    }
    if job.columns > job.n {
        for block in job.blocks().rev() {
            job.substitute(&block)?;
        }
    }
    let is_singular = job.is_singular()?;
    Ok(Eliminated { solutions: job.solutions.array.swapped(1, 2)?, pivots: job.pivots.array, is_singular })
}

/// An array that the kernels write to, with its memory.
struct Buffer {
    array: Rc<Array>,
    memory: Rc<Storage>,
}

impl Buffer {
    /// In the type that the matrices are factored in.
    fn new(matrices: &Array, shape: &[usize]) -> Result<Self> {
        let (array, memory) = Array::allocate(&matrices.session, matrices.factorization_type(), shape)?;
        Ok(Self { array, memory })
    }

    /// The largest magnitude along an axis.
    fn of_largest(values: &Rc<Array>, axis: usize) -> Result<Self> {
        let largest = values.unary_op(Absolute)?.reduce_axis(ReduceOp::Max, axis)?;
        let memory = largest.copy()?;
        Ok(Self { array: Array::of_storage(&values.session, values.dtype, &largest.shape, memory.clone()), memory })
    }
}

/// One elimination of a stack of systems.
struct Job {
    count: usize,
    n: usize,
    /// The columns of a matrix and its right-hand sides together.
    columns: usize,
    block_size: usize,
    /// The blocks take turns with these. Each writes what is left to the other one, and its rows of U stay where they
    /// are.
    systems: [Buffer; 2],
    /// The largest magnitude in each row and each column, to measure the pivots by.
    row_scales: Buffer,
    column_scales: Buffer,
    pivots: Buffer,
    /// The exchanges of rows that the latest panel made.
    row_moves: Rc<Storage>,
    /// `[count, width, n]`.
    solutions: Buffer,
}

impl Job {
    fn new(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Self> {
        let [count, n, width] = rhs.dims();
        let columns = n + width;
        let block_size = target_of(&matrices.session).gpu_or_cpu(128, 64);
        let shape = [count, columns, n];
        let first = Buffer::new(matrices, &shape)?;
        let second = Buffer::new(matrices, if n > block_size { &shape } else { &[0] })?;

        let working = first.array.dtype;
        let transposes = first.array.sliced(1, 0..n)?;
        matrices.astype(working)?.swapped(1, 2)?.store_into(&transposes)?;
        rhs.astype(working)?.swapped(1, 2)?.store_into(&*first.array.sliced(1, n..columns)?)?;
        Ok(Self {
            count,
            n,
            columns,
            block_size,
            systems: [first, second],
            row_scales: Buffer::of_largest(&transposes, 1)?,
            column_scales: Buffer::of_largest(&transposes, 2)?,
            pivots: Buffer::new(matrices, &[count, n])?,
            row_moves: matrices.session.allocate(count * 16 * PANEL),
            solutions: Buffer::new(matrices, &[count, width, n])?,
        })
    }

    /// The columns of each block.
    fn blocks(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        (0..self.n).step_by(self.block_size).map(|start| start..self.n.min(start + self.block_size))
    }

    /// The systems of the block that starts at this column.
    fn systems_at(&self, start: usize) -> &Buffer {
        &self.systems[start / self.block_size % 2]
    }

    /// Brings a panel up to date with the block's earlier ones, factors it, and applies it to all later columns.
    fn factor_panel(&self, block: &Range<usize>, panel: Range<usize>) -> Result<()> {
        let target = target_of(&self.pivots.array.session);
        if panel.start > block.start {
            let strips = target.gpu_or_cpu((self.n - panel.start).div_ceil(GROUP), 1);
            let spec = self.spec("update_panel");
            let mut launch = self.start_launch(&spec, block, &panel);
            launch.index("strips", strips);
            self.run(&launch, self.count * panel.len() * strips)?;
        }

        let spec = self.spec("factor_panel");
        let mut launch = self.start_launch(&spec, block, &panel);
        launch
            .buffer("pivots", &self.pivots.memory)
            .buffer("scales", &self.row_scales.memory)
            .buffer("moves", &self.row_moves);
        self.run(&launch, self.count)?;

        let later_columns = self.count * (self.columns - panel.end);
        if later_columns > 0 {
            let columns_per_group = target.gpu_or_cpu(GROUP / PANEL, 64);
            let spec = self.spec("apply_panel");
            let mut launch = self.start_launch(&spec, block, &panel);
            launch.buffer("moves", &self.row_moves).index("units", later_columns);
            self.run(&launch, later_columns.div_ceil(columns_per_group))?;
        }
        Ok(())
    }

    /// Subtracts a factored block's part from the later rows of the later columns, and hands them to the next block.
    fn update_after(&self, block: &Range<usize>) -> Result<()> {
        let systems = &self.systems_at(block.start).array;
        let later_columns = block.end..self.columns;
        let later_rows = block.end..self.n;
        let upper = systems.block(later_columns.clone(), block.clone())?;
        let lower = systems.block(block.clone(), later_rows.clone())?;
        let rest = systems.block(later_columns.clone(), later_rows.clone())?;
        let updated = rest.minus(&upper.matmul_plain(&lower)?)?;
        let destination = self.systems_at(block.end).array.block(later_columns, later_rows)?;
        updated.store_into(&destination)
    }

    /// Solves for a block's unknowns, once the later ones are known.
    fn substitute(&self, block: &Range<usize>) -> Result<()> {
        let systems = &self.systems_at(block.start).array;
        let mut rhs = systems.block(self.n..self.columns, block.clone())?;
        if block.end < self.n {
            let known = self.solutions.array.sliced(2, block.end..self.n)?;
            let coefficients = systems.block(block.end..self.n, block.clone())?;
            rhs = rhs.minus(&known.matmul_plain(&coefficients)?)?;
        }
        let rhs_memory = rhs.copy()?;
        let spec = self.spec("substitute");
        let mut launch = self.start_launch(&spec, block, block);
        launch.buffer("solutions", &self.solutions.memory).buffer("given", &rhs_memory);
        self.run(&launch, self.count * (self.columns - self.n))
    }

    fn is_singular(&self) -> Result<Rc<Array>> {
        let pivots = &self.pivots.array;
        let scales = self.row_scales.array.binary_op(Minimum, &self.column_scales.array)?;
        let limits = scales.scalar_op(Multiply, Float(pivot_tolerance(pivots.dtype, self.n)))?;
        let is_small = pivots.unary_op(Absolute)?.binary_op(LessOrEqual, &limits)?;
        let counts_as_zero = is_small.binary_op(LogicalAnd, &limits.unary_op(IsFinite)?)?;
        counts_as_zero.reduce_axis(ReduceOp::Max, 1)
    }

    fn spec(&self, name: &'static str) -> KernelSpec<'static> {
        let mut spec = panel_spec(name, &self.systems[0].array);
        spec.add_file(include_str!("elimination.cl"));
        spec
    }

    /// Starts a launch with the arguments for `PANEL_PARAMETERS` in elimination.cl, for some columns of a block.
    fn start_launch<'a>(
        &'a self,
        spec: &'a KernelSpec<'static>,
        block: &Range<usize>,
        columns: &Range<usize>,
    ) -> KernelLaunch<'a, KernelSpec<'static>> {
        let mut launch = KernelLaunch::new(spec);
        launch
            .buffer("matrices", &self.systems_at(block.start).memory)
            .index("n", self.n)
            .index("width", self.columns)
            .index("start", block.start)
            .index("first", columns.start)
            .index("count", columns.len());
        launch
    }

    fn run(&self, launch: &KernelLaunch<KernelSpec>, groups: usize) -> Result<()> {
        let systems = &self.systems[0].array;
        launch.run(systems, panel_items(systems, groups))
    }
}
