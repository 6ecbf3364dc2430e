//! Walks down the graph from the root, and adds a value to the body for each vertex at each index that it is needed at.

use super::context::{Context, Obstacle};
use crate::array::ir::{Layout, Op, ViewMap, shape};
use crate::array::schedule::affine::{Affine, Index};
use crate::array::schedule::body::Body;
use crate::array::schedule::snapshot::{Kind, Memory, Vertex};
use crate::array::schedule::target::needs_wide_index;
use crate::array::schedule::value::{Access, Boundary, Id, Value};
use smallvec::SmallVec;

/// The most values in a body. This bounds the time that a kernel takes to compile.
const MAX_VALUES: usize = 320;
/// A norm is stored as a whole only if the body needs at least this fraction of its elements. A gather may need few.
const MIN_NEEDED_FRACTION: f64 = 0.25;

/// A vertex that has been fused at some index.
pub struct Visit {
    pub vertex: usize,
    pub index: Index,
    pub value: Id,
}

/// A reduction, a scan or a matmul of the body, with the vertex that it came from.
pub struct Reduction {
    pub value: Id,
    pub vertex: usize,
}

/// A body under construction. A `number` in its methods is that of a vertex.
pub struct Builder<'a> {
    pub context: &'a Context<'a>,
    pub body: Body,
    /// All that has been fused so far. A vertex that is needed twice at the same index is computed once.
    pub visits: Vec<Visit>,
    /// How many elements of each vertex the body computes, repetitions included.
    pub computed_elements: Vec<f64>,
    /// The fraction of the loops' iterations that reach the current vertex. It is less than 1 within a concatenation.
    pub fraction: f64,
    /// Whether the current vertex is part of an operand of a reduction, a scan or a matmul.
    pub is_in_reduction: bool,
    /// How many reductions and scans the walk has entered, finished or not.
    pub reductions_entered: usize,
    /// The reductions that are finished.
    pub reductions: Vec<Reduction>,
    /// The vertex of the body's matmul, once the walk has entered it.
    pub matmul: Option<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            body: Body::default(),
            visits: Vec::new(),
            computed_elements: vec![0.0; context.root + 1],
            fraction: 1.0,
            is_in_reduction: false,
            reductions_entered: 0,
            reductions: Vec::new(),
            matmul: None,
        }
    }

    pub fn vertex(&self, number: usize) -> &'a Vertex {
        &self.context.graph.vertices[number]
    }

    /// Returns the value of a vertex at an index, and adds it to the body if it is not there yet.
    pub fn value(&mut self, number: usize, index: Index) -> Result<Id, Obstacle> {
        let vertex = self.vertex(number);
        let index = normalized(index, vertex);
        if let Some(visit) = self.visits.iter().find(|visit| visit.vertex == number && visit.index == index) {
            return Ok(visit.value);
        }
        if self.body.values.len() > MAX_VALUES {
            return Err(Obstacle::TooLarge);
        }

        self.body.is_wide |= needs_wide_index(vertex.size());
        let value = if let Some(memory) = &self.context.memory[number] {
            self.load(number, memory, &index)
        } else {
            match &vertex.kind {
                Kind::Input(memory) => self.load(number, memory, &index),
                Kind::Const => self.body.push(Value::Const(number), vertex.dtype),
                Kind::Iota(layout) => self.iota(vertex, layout, &index),
                Kind::Op(op) => self.pending_value(number, op, &index)?,
            }
        };
        self.visits.push(Visit { vertex: number, index, value });
        Ok(value)
    }

    /// Returns the values of all of a vertex's operands, each broadcast to `index`.
    pub fn operand_values(&mut self, vertex: &Vertex, index: &[Affine]) -> Result<SmallVec<[Id; 3]>, Obstacle> {
        let mut values = SmallVec::new();
        for operand in vertex.operands() {
            let missing_axes = index.len() - self.vertex(operand).shape.len();
            let value = self.value(operand, Index::from(&index[missing_axes..]))?;
            values.push(value);
        }
        Ok(values)
    }

    fn load(&mut self, number: usize, memory: &Memory, index: &[Affine]) -> Id {
        self.body.is_wide |= memory.is_wide;
        let address = Affine::address(index, &memory.strides);
        self.body.push(Value::Load(number, address, Access::Uniform), self.vertex(number).dtype)
    }

    fn iota(&mut self, vertex: &Vertex, layout: &Layout, index: &[Affine]) -> Id {
        for end in layout.reach(&vertex.shape) {
            self.body.is_wide |= needs_wide_index(end.unsigned_abs());
        }
        let address = Affine::address(index, &layout.strides);
        let at = Affine::number(layout.offset as i64).plus(&address, 1);
        self.body.push(Value::Iota(at), vertex.dtype)
    }

    /// Fuses a vertex that has to be computed, unless it is better stored.
    fn pending_value(&mut self, number: usize, op: &Op, index: &Index) -> Result<Id, Obstacle> {
        self.count_elements(number, index);
        if self.is_better_stored(number, op, index) {
            return Err(Obstacle::Cut(number));
        }
        let size = self.vertex(number).size() as f64;
        let is_mostly_needed = self.computed_elements[number] >= MIN_NEEDED_FRACTION * size;
        let may_store_whole = self.is_in_reduction && is_mostly_needed;

        let outcome = self.op_value(number, op, index);
        // A norm takes one kernel if it is stored as a whole, whereas its reductions would take one each.
        if let Err(Obstacle::Cut(cut)) = outcome
            && may_store_whole
            && self.context.graph.is_norm(number, cut, self.context.stored)
        {
            return Err(Obstacle::Cut(number));
        }
        outcome
    }

    /// Translates one op. Those that only move elements add no value: they ask for their operand at another index.
    fn op_value(&mut self, number: usize, op: &Op, index: &Index) -> Result<Id, Obstacle> {
        let vertex = self.vertex(number);
        let source = vertex.operand(0);
        match *op {
            Op::Map(ref function) => {
                let operands = self.operand_values(vertex, index)?;
                Ok(self.body.push(Value::Map(function.clone(), operands), vertex.dtype))
            }
            Op::View(ref map) => self.value(source, view_index(map, index)),
            Op::Reshape => {
                let flat = Affine::address(index, &shape::contiguous(&vertex.shape));
                let source_index = self.body.unflatten(&flat, &self.vertex(source).shape);
                self.value(source, source_index)
            }
            Op::Window { axis, stride, dilation } => self.value(source, window_index(index, axis, stride, dilation)),
            Op::Gather { axis, is_along } => self.gather(vertex, axis, is_along, index),
            Op::Concat { axis } => self.concat(vertex, axis, index),
            Op::Roll { axis, shift } => self.roll(vertex, axis, shift, index),
            Op::Scan { axis, ref combine } => self.scan(number, axis, combine, index),
            Op::Reduce { op, axes } => {
                if self.context.graph.is_short_reduction(number) && !self.is_recomputed(number) {
                    self.reduce_unrolled(number, op, axes, index)
                } else {
                    self.reduce(number, op, axes, index)
                }
            }
            Op::Matmul { axes, summand } => self.matmul(number, axes, summand, index),
        }
    }

    /// Computes the position first, and then the source's element at that position.
    fn gather(&mut self, vertex: &Vertex, axis: usize, is_along: bool, index: &Index) -> Result<Id, Obstacle> {
        let source = vertex.operand(0);
        let positions = vertex.operand(1);
        // The result's axes from `axis` up to `end` stand in the place of the source's one axis.
        let end = if is_along { axis + 1 } else { axis + self.vertex(positions).shape.len() };
        let positions_index = if is_along { index.clone() } else { Index::from(&index[axis..end]) };
        let integer = self.value(positions, positions_index)?;

        let length = self.vertex(source).shape[axis];
        let position = self.body.add_variable(Value::Position(integer, length));
        let source_index = [&index[..axis], &[Affine::variable(position)], &index[end..]].concat();
        self.value(source, source_index.into())
    }

    /// Fuses each part at an index that is clamped to that part, and chooses the part whose index was in range.
    fn concat(&mut self, vertex: &Vertex, axis: usize, index: &Index) -> Result<Id, Obstacle> {
        let whole_fraction = self.fraction;
        let mut parts = SmallVec::new();
        let mut start = 0;
        for operand in vertex.operands() {
            let length = self.vertex(operand).shape[axis];
            let position = Affine::number(-start).plus(&index[axis], 1);
            let clamp = self.body.add_variable(Value::Bounded(position, length - 1, Boundary::Clamp));
            let mut part_index = index.clone();
            part_index[axis] = Affine::variable(clamp);

            self.fraction = whole_fraction * length as f64 / vertex.shape[axis] as f64;
            let value = self.value(operand, part_index)?;
            parts.push([clamp, value]);
            start += length as i64;
        }
        self.fraction = whole_fraction;
        Ok(self.body.push(Value::Choose(parts), vertex.dtype))
    }

    fn roll(&mut self, vertex: &Vertex, axis: usize, shift: usize, index: &Index) -> Result<Id, Obstacle> {
        let length = vertex.shape[axis];
        let position = Affine::number((length - shift) as i64).plus(&index[axis], 1);
        let wrapped = self.body.add_variable(Value::Bounded(position, length - 1, Boundary::Wrap));
        let mut source_index = index.clone();
        source_index[axis] = Affine::variable(wrapped);
        self.value(vertex.operand(0), source_index)
    }
}

/// Drops the parts of an index that make no difference to a vertex. An axis of length 1 is broadcast, so its position
/// is always 0, and a constant has no index at all.
fn normalized(mut index: Index, vertex: &Vertex) -> Index {
    if matches!(vertex.kind, Kind::Const) {
        return Index::new();
    }
    for (at, &length) in index.iter_mut().zip(&vertex.shape) {
        if length == 1 {
            *at = Affine::default();
        }
    }
    index
}

/// Translates an index of a view into one of its source.
fn view_index(map: &ViewMap, index: &[Affine]) -> Index {
    let mut source_index = Index::new();
    for axis_map in &map.0 {
        let mut position = Affine::number(axis_map.start as i64);
        if axis_map.step != 0 {
            position = position.plus(&index[axis_map.along], axis_map.step as i64);
        }
        source_index.push(position);
    }
    source_index
}

/// Translates an index of `Op::Window` into one of its source.
fn window_index(index: &[Affine], axis: usize, stride: usize, dilation: usize) -> Index {
    let (within_window, outer) = index.split_last().expect("a window has an axis");
    let window_start = Affine::default().plus(&outer[axis], stride as i64);
    let mut source_index = Index::from(outer);
    source_index[axis] = window_start.plus(within_window, dilation as i64);
    source_index
}
