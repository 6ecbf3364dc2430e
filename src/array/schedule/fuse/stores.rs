//! The entry point of fusion. It makes the loops over a result, and the stores that write it.

use super::builder::{Builder, Reduction, Visit};
use super::context::{Context, Obstacle};
use crate::array::ir::{Layout, Op, Strides, shape};
use crate::array::schedule::affine::{Affine, Index};
use crate::array::schedule::body::{Body, Store, in_memory_order};
use crate::array::schedule::snapshot::Memory;
use crate::array::schedule::unroll;
use crate::array::schedule::value::Id;
use smallvec::smallvec;

/// Existing memory that the root must be written to.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub slot: usize,
    pub memory: &'a Memory,
}

/// The result of fusion.
pub struct Fused {
    pub body: Body,
    /// The vertices that the body stores in new memory, with their strides.
    pub results: Vec<(usize, Strides)>,
    pub reductions: Vec<Reduction>,
}

/// Fuses the context's root into one body. Without a destination, the root goes to new memory.
pub fn fuse(context: &Context, destination: Option<Destination>) -> Result<Fused, Obstacle> {
    let subject = subject_of(context, destination);
    let Some(axis) = context.graph.axis_to_unroll(subject, context.stored) else {
        return fuse_subject(context, subject, None, destination);
    };
    let unrolled = fuse_subject(context, subject, Some(axis), destination);
    if unrolled.is_ok() {
        return unrolled;
    }

    let looped = fuse_subject(context, subject, None, destination);
    // If something must be stored first either way, the smaller array is chosen.
    if let Err(Obstacle::Cut(unrolled_cut)) = unrolled
        && let Err(Obstacle::Cut(looped_cut)) = looped
        && unrolled_cut < subject
        && context.graph.vertices[unrolled_cut].size() < context.graph.vertices[looped_cut].size()
    {
        return unrolled;
    }
    looped
}

/// Returns the vertex whose shape the loops run over. That is the root, unless the root is a reshape that is written in
/// C order: writing its operand in C order gives the same memory, with simpler loops.
fn subject_of(context: &Context, destination: Option<Destination>) -> usize {
    let root = &context.graph.vertices[context.root];
    if !matches!(root.op(), Some(Op::Reshape)) {
        return context.root;
    }
    if let Some(destination) = destination {
        let layout = Layout { offset: 0, strides: destination.memory.strides.clone() };
        if !layout.is_in_order(&root.shape) {
            return context.root;
        }
    }
    root.operand(0)
}

/// Fuses `subject`. An `unrolled` axis gets a store for each of its positions, and no loop.
fn fuse_subject(
    context: &Context,
    subject: usize,
    unrolled: Option<usize>,
    destination: Option<Destination>,
) -> Result<Fused, Obstacle> {
    let shape = &context.graph.vertices[subject].shape;
    let mut builder = Builder::new(context);
    builder.body.is_wide = destination.is_some_and(|destination| destination.memory.is_wide);
    let index = add_kept_loops(&mut builder.body, shape, unrolled);

    let store_indexes = unroll::each_index(&index, shape, unrolled.as_slice());
    let mut values = Vec::new();
    for store_index in &store_indexes {
        match builder.value(subject, store_index.clone()) {
            Ok(value) => values.push(value),
            Err(Obstacle::Cut(vertex)) => return Err(Obstacle::Cut(context.latest_cut(vertex, subject))),
            Err(Obstacle::TooLarge) => return Err(Obstacle::TooLarge),
        }
    }

    let mut fused = Fused { body: builder.body, results: Vec::new(), reductions: builder.reductions };
    let order = fused.loop_order(values[0], builder.matmul.is_some());
    let is_reshape = subject != context.root;
    let strides = match destination {
        _ if is_reshape => shape::contiguous(shape),
        Some(destination) => destination.memory.strides.clone(),
        None if unrolled.is_some() => shape::contiguous(shape),
        None => fused.dense_strides(&index, &order),
    };
    let slot = destination.map_or(context.root, |destination| destination.slot);
    for (store_index, value) in store_indexes.iter().zip(values) {
        fused.add_store(slot, store_index, &strides, value);
    }
    if destination.is_none() {
        let root_shape = &context.graph.vertices[context.root].shape;
        let root_strides = if is_reshape { shape::contiguous(root_shape) } else { strides };
        fused.results.push((context.root, root_strides));
    }
    fused.store_kept_vertices(context, &builder.visits, &order)?;
    Ok(fused)
}

/// Adds a loop for each axis that is longer than 1 and not unrolled. Returns the index that they run through.
fn add_kept_loops(body: &mut Body, shape: &[usize], unrolled: Option<usize>) -> Index {
    let mut index = Index::new();
    for (axis, &length) in shape.iter().enumerate() {
        if length == 1 || Some(axis) == unrolled {
            index.push(Affine::default());
        } else {
            let counter = body.add_loop(length);
            body.kept.push(counter);
            index.push(Affine::variable(counter));
        }
    }
    index
}

impl Fused {
    /// Adds a store for each vertex that is worth keeping, if the body computes all of it anyway.
    fn store_kept_vertices(&mut self, context: &Context, visits: &[Visit], order: &[Id]) -> Result<(), Obstacle> {
        for vertex in context.keep.if_free.iter() {
            if vertex == context.root || context.stored.contains(vertex) {
                continue;
            }
            let shape = &context.graph.vertices[vertex].shape;
            let uses: Vec<_> = visits.iter().filter(|visit| visit.vertex == vertex).collect();
            if let Some(visit) = uses.iter().find(|visit| self.covers(shape, &visit.index)) {
                let strides = self.dense_strides(&visit.index, order);
                self.add_store(vertex, &visit.index, &strides, visit.value);
                self.results.push((vertex, strides));
            } else if !uses.is_empty() && context.keep.always.contains(vertex) {
                return Err(Obstacle::Cut(vertex));
            }
        }
        Ok(())
    }

    /// Chooses the order in which the loops nest in a result's memory, outermost first. It follows the inputs, so that a
    /// transposed array is not transposed back for nothing.
    fn loop_order(&self, result: Id, has_matmul: bool) -> Vec<Id> {
        let mut c_order = self.body.all_loops();
        c_order.sort_unstable();
        if has_matmul {
            return c_order;
        }
        let loads = self.body.main_loads([result]);
        let has_input_in_c_order = loads.iter().any(|at| in_memory_order(&c_order, at) == c_order);
        match loads.first() {
            Some(at) if !has_input_in_c_order => in_memory_order(&c_order, at),
            _ => c_order,
        }
    }

    /// Whether `index` meets each element of `shape` exactly once, as either the kept loops or all loops run.
    fn covers(&self, shape: &[usize], index: &[Affine]) -> bool {
        let body = &self.body;
        for (at, &length) in index.iter().zip(shape) {
            if length != 1 && body.loop_over(at, length).is_none() {
                return false;
            }
        }
        let loops = body.loops_of(index);
        // Two axes that share a loop meet only their diagonal.
        if loops.len() != shape.iter().filter(|length| **length != 1).count() {
            return false;
        }
        let uses_all_loops = loops.len() == body.kept.len() + body.reduced.len();
        loops == body.kept || (uses_all_loops && body.matmul().is_none())
    }

    /// Returns the strides of a dense array in which the loops nest in `order`. The index must be of plain counters.
    fn dense_strides(&self, index: &[Affine], order: &[Id]) -> Strides {
        let mut strides: Strides = smallvec![0; index.len()];
        let mut stride = 1;
        for &id in order.iter().rev() {
            if let Some(axis) = index.iter().position(|at| at.uses(id)) {
                strides[axis] = stride;
                stride *= self.body.length(id) as isize;
            }
        }
        strides
    }

    fn add_store(&mut self, slot: usize, index: &[Affine], strides: &[isize], value: Id) {
        let loops = self.body.loops_of(index);
        let is_inner = loops.iter().any(|id| self.body.reduced.contains(id));
        self.body.stores.push(Store { slot, at: Affine::address(index, strides), value, is_inner });
    }
}
