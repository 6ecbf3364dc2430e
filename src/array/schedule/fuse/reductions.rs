//! Fuses reductions, scans and matmuls. A body has only one set of reduced loops: the first of these ops makes them, and
//! a later one must either fit them or be stored.

use super::builder::{Builder, Reduction};
use super::context::Obstacle;
use crate::array::ir::{Axes, Function, Op, ReduceOp, Summand};
use crate::array::schedule::affine::{Affine, Index};
use crate::array::schedule::snapshot::Vertex;
use crate::array::schedule::unroll;
use crate::array::schedule::value::{Id, Value};
use smallvec::{SmallVec, smallvec};

/// The most reductions and scans in a body. This bounds the time that a kernel takes to compile.
const MAX_REDUCTIONS: usize = 6;

impl Builder<'_> {
    /// Fuses a reduction over the body's reduced loops.
    pub fn reduce(&mut self, number: usize, op: ReduceOp, axes: Axes, index: &Index) -> Result<Id, Obstacle> {
        let vertex = self.vertex(number);
        let source_shape = &self.context.graph.first_operand(number).shape;
        let mut lengths = Vec::new();
        for (axis, &length) in source_shape.iter().enumerate() {
            if axes.has(axis) && length > 1 {
                lengths.push(length);
            }
        }
        self.enter_reduction(number, index, &lengths)?;

        let source_index = self.reduced_index(index, source_shape, axes);
        let mut values = self.reduction_operands(vertex, &source_index)?;
        // A reduction over one element needs no loop: its operands are its final state.
        let has_loops = !lengths.is_empty();

        if let ReduceOp::Sums { count, finish } = op {
            if has_loops {
                let sums = self.add_reduction(number, Value::Reduce(ReduceOp::Sum, values[..count].into()));
                for part in 0..count {
                    values[part] = self.body.push(Value::State(sums, part), vertex.dtype);
                }
            }
            return Ok(self.body.push(Value::Map(Function::Table(finish), values), vertex.dtype));
        }

        let last_part = values.len() - 1;
        if !has_loops {
            return Ok(values[last_part]);
        }
        let reduction = self.add_reduction(number, Value::Reduce(op, values));
        Ok(self.body.push(Value::State(reduction, last_part), vertex.dtype))
    }

    /// Checks that the body has room for a reduction over axes of these lengths, and gives it reduced loops.
    fn enter_reduction(&mut self, number: usize, index: &[Affine], lengths: &[usize]) -> Result<(), Obstacle> {
        let has_loops = !lengths.is_empty();
        if has_loops && let Some(matmul) = self.matmul {
            return Err(self.context.cut_one_of(number, matmul));
        }
        self.reductions_entered += 1;
        if self.reductions_entered > MAX_REDUCTIONS {
            return Err(Obstacle::Cut(number));
        }
        if !has_loops {
            return Ok(());
        }

        let index_loops = self.body.loops_of(index);
        if self.body.reduced.is_empty() {
            self.make_reduced_loops(&index_loops, lengths);
        }
        let body = &self.body;
        let loop_lengths: Vec<_> = body.reduced.iter().map(|id| body.length(*id)).collect();
        let is_computed_once = self.fraction == 1.0 && body.iterations(&body.kept) <= self.vertex(number).size();
        if loop_lengths == lengths && index_loops == body.kept && is_computed_once {
            return Ok(());
        }
        match self.reductions.last() {
            Some(previous) => Err(self.context.cut_one_of(number, previous.vertex)),
            None => Err(Obstacle::Cut(number)),
        }
    }

    /// Makes the reduced loops for the body's first reduction, whose index depends on `index_loops`. If its result is
    /// broadcast along other loops, as in a softmax, those become the reduced ones. Otherwise they are new loops.
    fn make_reduced_loops(&mut self, index_loops: &[Id], lengths: &[usize]) {
        let body = &mut self.body;
        (body.kept, body.reduced) = body.kept.iter().partition(|id| index_loops.contains(id));
        if body.reduced.is_empty() {
            for &length in lengths {
                let counter = body.add_loop(length);
                body.reduced.push(counter);
            }
        }
    }

    /// Returns the index of a reduction's operand: that of its result, with the reduced loops along the reduced axes.
    fn reduced_index(&self, index: &[Affine], source_shape: &[usize], axes: Axes) -> Index {
        let mut source_index = with_reduced_axes(index, source_shape.len(), axes);
        let looped_axes = (0..source_shape.len()).filter(|axis| axes.has(*axis) && source_shape[*axis] > 1);
        for (axis, counter) in looped_axes.zip(&self.body.reduced) {
            source_index[axis] = Affine::variable(*counter);
        }
        source_index
    }

    /// Fuses a short reduction as element-wise ops, which need no loop and so fit into any kernel.
    pub fn reduce_unrolled(&mut self, number: usize, op: ReduceOp, axes: Axes, index: &Index) -> Result<Id, Obstacle> {
        let vertex = self.vertex(number);
        let source_shape = &self.context.graph.first_operand(number).shape;
        let reduced_axes: Vec<_> = (0..source_shape.len()).filter(|axis| axes.has(*axis)).collect();
        let first_index = with_reduced_axes(index, source_shape.len(), axes);
        let source_indexes = unroll::each_index(&first_index, source_shape, &reduced_axes);
        let combine = Function::Table(unroll::combining_op(op).expect("it is a short reduction"));
        let parts = if let ReduceOp::Sums { count, .. } = op { count } else { 1 };

        let mut totals = self.operand_values(vertex, &source_indexes[0])?;
        for source_index in &source_indexes[1..] {
            let values = self.operand_values(vertex, source_index)?;
            for part in 0..parts {
                let both = smallvec![totals[part], values[part]];
                totals[part] = self.body.push(Value::Map(combine.clone(), both), vertex.dtype);
            }
        }
        Ok(match op {
            ReduceOp::Sums { finish, .. } => self.body.push(Value::Map(Function::Table(finish), totals), vertex.dtype),
            _ => totals[0],
        })
    }

    /// Fuses a scan. One loop must read its whole axis in order, and that loop becomes the body's only reduced loop.
    pub fn scan(&mut self, number: usize, axis: usize, combine: &Function, index: &Index) -> Result<Id, Obstacle> {
        let vertex = self.vertex(number);
        let body = &mut self.body;
        let Some(counter) = body.loop_over(&index[axis], vertex.shape[axis]) else {
            return Err(Obstacle::Cut(number));
        };
        let mut other_axes = index.clone();
        other_axes.remove(axis);
        let moves_other_axes = body.loops_of(&other_axes).contains(&counter);
        let fits_loops = self.matmul.is_none() && (body.reduced.is_empty() || body.reduced == [counter]);
        let is_computed_once = self.fraction == 1.0 && body.iterations(&body.all_loops()) <= vertex.size();
        self.reductions_entered += 1;
        if moves_other_axes || !fits_loops || !is_computed_once || self.reductions_entered > MAX_REDUCTIONS {
            return Err(Obstacle::Cut(number));
        }

        body.kept.retain(|id| *id != counter);
        body.reduced = vec![counter];
        let operands = self.reduction_operands(vertex, index)?;
        Ok(self.add_reduction(number, Value::Scan(combine.clone(), operands[0], index[axis].clone())))
    }

    /// Fuses a matmul. It shares its loops with no other reduction, and all that follows it becomes its epilogue.
    pub fn matmul(&mut self, number: usize, axes: usize, summand: Summand, index: &Index) -> Result<Id, Obstacle> {
        self.check_matmul_fits(number, index)?;
        if let Some(operand) = self.context.operand_to_store(number, axes, summand) {
            return Err(Obstacle::Cut(operand));
        }

        let operand_shape = &self.context.graph.first_operand(number).shape;
        let mut operand_index = index.clone();
        for &length in &operand_shape[operand_shape.len() - axes..] {
            if length > 1 {
                let counter = self.body.add_loop(length);
                self.body.reduced.push(counter);
                operand_index.push(Affine::variable(counter));
            } else {
                operand_index.push(Affine::default());
            }
        }

        self.matmul = Some(number);
        let vertex = self.vertex(number);
        let operands = self.reduction_operands(vertex, &operand_index)?;
        let sum = self.add_reduction(number, Value::Reduce(ReduceOp::Matmul(summand), operands));
        Ok(self.body.push(Value::State(sum, 0), vertex.dtype))
    }

    /// Checks that a matmul would be the body's only reduction, and that each of its results would be computed once.
    fn check_matmul_fits(&self, number: usize, index: &[Affine]) -> Result<(), Obstacle> {
        if let Some(earlier) = self.reductions.first() {
            // A norm that came first, such as a residual, is stored as a whole and not reduction by reduction.
            let preferred = self.last_fused_norm().unwrap_or(earlier.vertex);
            return Err(self.context.cut_one_of(preferred, number));
        }
        let kept = &self.body.kept;
        let mut variables: Vec<_> = index.iter().flat_map(Affine::variables).collect();
        variables.sort_unstable();
        let is_computed_once =
            self.fraction == 1.0 && variables == *kept && self.body.iterations(kept) <= self.vertex(number).size();
        if self.is_in_reduction || !is_computed_once {
            return Err(Obstacle::Cut(number));
        }
        Ok(())
    }

    /// Returns the last element-wise vertex of the body that needs more than one reduction.
    fn last_fused_norm(&self) -> Option<usize> {
        let graph = self.context.graph;
        let stored = self.context.stored;
        let is_norm = |number: &usize| {
            let is_elementwise = matches!(graph.pending_op(*number, stored), Some(Op::Map(_)));
            is_elementwise && graph.cost(*number, stored).reductions > 1
        };
        self.visits.iter().map(|visit| visit.vertex).filter(is_norm).max()
    }

    /// Fuses the operands of a reduction, a scan or a matmul.
    fn reduction_operands(&mut self, vertex: &Vertex, index: &[Affine]) -> Result<SmallVec<[Id; 3]>, Obstacle> {
        let was_in_reduction = self.is_in_reduction;
        self.is_in_reduction = true;
        let operands = self.operand_values(vertex, index);
        self.is_in_reduction = was_in_reduction;
        operands
    }

    /// Adds the value of a reduction, a scan or a matmul, and remembers which vertex it came from.
    fn add_reduction(&mut self, number: usize, value: Value<Affine>) -> Id {
        let id = self.body.push(value, self.vertex(number).dtype);
        self.reductions.push(Reduction { value: id, vertex: number });
        id
    }
}

/// Gives the index of a reduction's result the `rank` of its operand. If the reduced axes were dropped, it gets a 0 for
/// each.
fn with_reduced_axes(index: &[Affine], rank: usize, axes: Axes) -> Index {
    let mut full = Index::from(index);
    if index.len() < rank {
        for axis in (0..rank).filter(|axis| axes.has(*axis)) {
            full.insert(axis, Affine::default());
        }
    }
    full
}
