//! Fusing all that a vertex needs into one body, or finding a vertex that has to be stored first.

use super::affine::Affine;
use super::body::{Access, Body, Boundary, Id, Store, Value, in_memory_order};
use super::keep::Keep;
use super::snapshot::{Kind, Memory, Set, Snapshot, Vertex};
use super::target::{Target, needs_wide_index};
use super::unroll::{self, SHORT_AXIS};
use crate::array::ir::{Axes, Function, Layout, Op, ReduceOp, Strides, Summand, shape};
use smallvec::{SmallVec, smallvec};

/// These bound the time that a kernel takes to compile.
const MAX_VALUES: usize = 320;
const MAX_REDUCTIONS: usize = 6;
/// Work that is quicker to repeat than to store: some arithmetic on two `float`s from memory.
const CHEAP_ARITHMETIC: usize = 12;
const CHEAP_TRAFFIC: usize = 40;

pub(super) type Index = SmallVec<[Affine; 4]>;

pub(super) enum Obstacle {
    /// This vertex must be in memory first.
    Cut(usize),
    TooLarge,
}

pub(super) struct Fused {
    pub body: Body,
    /// The vertices that it stores in new memory, with their strides.
    pub results: Vec<(usize, Strides)>,
    /// The vertex of each reduction's value.
    pub reductions: Vec<(Id, usize)>,
}

pub(super) struct Fuser<'a> {
    pub graph: &'a Snapshot,
    /// The layout of each vertex that is in memory.
    pub memory: &'a [Option<Memory>],
    pub stored: Set,
    pub keep: Keep,
    pub root: usize,
    pub target: &'a Target,
}

struct Progress<'a> {
    given: &'a Fuser<'a>,
    body: Body,
    seen: Vec<(usize, Index, Id)>,
    /// How many elements of each vertex the body computes.
    computed: Vec<f64>,
    /// The share of the loops' turns that reaches this far, which is less than 1 within a concatenation.
    share: f64,
    /// How many reductions have been met.
    begun: usize,
    /// Whether this is within a reduction's or a product's operand.
    is_within: bool,
    /// The vertex of the body's product.
    dot: Option<usize>,
    reductions: Vec<(Id, usize)>,
}

impl Fuser<'_> {
    /// `destination` is a slot of memory and its layout.
    pub fn fuse(&self, destination: Option<(usize, &Memory)>) -> Result<Fused, Obstacle> {
        let root = &self.graph.vertices[self.root];
        let is_in_order =
            |memory: &Memory| Layout { offset: 0, strides: memory.strides.clone() }.is_in_order(&root.shape);
        // To write a reshaped array in C order is to write its source so, with simpler loops.
        let is_reshape =
            matches!(root.kind, Kind::Op(Op::Reshape)) && destination.is_none_or(|(_, to)| is_in_order(to));
        let subject = if is_reshape { usize::from(root.operands[0]) } else { self.root };

        let Some(axis) = self.graph.axis_to_unroll(subject, self.stored) else {
            return self.fuse_subject(subject, None, destination);
        };
        let obstacle = match self.fuse_subject(subject, Some(axis), destination) {
            Ok(fused) => return Ok(fused),
            Err(obstacle) => obstacle,
        };
        let size = |vertex: usize| self.graph.vertices[vertex].size();
        match (obstacle, self.fuse_subject(subject, None, destination)) {
            // Either way something must be stored first, so the smaller array is.
            (Obstacle::Cut(one), Err(Obstacle::Cut(other))) if one < subject && size(one) < size(other) => {
                Err(Obstacle::Cut(one))
            }
            (_, outcome) => outcome,
        }
    }

    /// Fuses `subject`, which is the root or what that reshapes. An `unrolled` axis gets a store for each of its
    /// indexes, and no loop.
    fn fuse_subject(
        &self,
        subject: usize,
        unrolled: Option<usize>,
        destination: Option<(usize, &Memory)>,
    ) -> Result<Fused, Obstacle> {
        let shape = &self.graph.vertices[subject].shape;
        let mut progress = Progress::new(self);
        progress.body.is_wide = destination.is_some_and(|(_, memory)| memory.is_wide);
        let mut index = Index::new();
        for (axis, length) in shape.iter().enumerate() {
            let has_loop = *length != 1 && Some(axis) != unrolled;
            index.push(if has_loop { Affine::variable(progress.body.add_loop(*length)) } else { Affine::default() });
        }
        progress.body.kept = index.iter().flat_map(Affine::variables).collect();

        let mut values = Vec::new();
        for index in unroll::each_index(&index, shape, unrolled.as_slice()) {
            match progress.value(subject, index.clone()) {
                Ok(value) => values.push((index, value)),
                Err(Obstacle::Cut(vertex)) => return Err(Obstacle::Cut(self.lift(vertex, subject))),
                Err(Obstacle::TooLarge) => return Err(Obstacle::TooLarge),
            }
        }

        let Progress { body, seen, reductions, dot, .. } = progress;
        let mut fused = Fused { body, results: Vec::new(), reductions };
        let order = fused.loop_order(values[0].1, dot.is_some());
        let is_reshape = subject != self.root;
        let strides = match destination {
            _ if is_reshape => shape::contiguous(shape),
            Some((_, memory)) => memory.strides.clone(),
            None if unrolled.is_some() => shape::contiguous(shape),
            None => fused.strides(&index, &order),
        };
        let slot = destination.map_or(self.root, |(slot, _)| slot);
        for (index, value) in &values {
            fused.store(slot, index, &strides, *value);
        }
        if destination.is_none() {
            let root_shape = &self.graph.vertices[self.root].shape;
            fused.results.push((self.root, if is_reshape { shape::contiguous(root_shape) } else { strides }));
        }
        self.store_kept_vertices(&mut fused, &seen, &order)?;
        Ok(fused)
    }

    /// Adds a store for each vertex that is worth keeping, if the kernel computes all of it in any case.
    fn store_kept_vertices(
        &self,
        fused: &mut Fused,
        seen: &[(usize, Index, Id)],
        order: &[Id],
    ) -> Result<(), Obstacle> {
        for vertex in self.keep.if_free.iter().filter(|vertex| *vertex != self.root && !self.stored.has(*vertex)) {
            let mut uses = seen.iter().filter(|(other, ..)| *other == vertex).peekable();
            let is_used = uses.peek().is_some();
            match uses.find(|(_, index, _)| fused.covers(&self.graph.vertices[vertex], index)) {
                Some((_, index, value)) => {
                    let strides = fused.strides(index, order);
                    fused.store(vertex, index, &strides, *value);
                    fused.results.push((vertex, strides));
                }
                None if is_used && self.keep.always.has(vertex) => return Err(Obstacle::Cut(vertex)),
                None => {}
            }
        }
        Ok(())
    }
}

impl Fused {
    /// The order in which the loops nest in a result's memory. It follows the inputs, so that a transposed array is
    /// not transposed back for nothing.
    fn loop_order(&self, value: Id, has_matmul: bool) -> Vec<Id> {
        let mut loops: Vec<_> = self.body.kept.iter().chain(&self.body.reduced).copied().collect();
        loops.sort_unstable();
        let orders: Vec<_> = self.body.main_loads([value]).iter().map(|at| in_memory_order(&loops, at)).collect();
        match orders.first() {
            Some(first) if !has_matmul && !orders.contains(&loops) => first.clone(),
            _ => loops,
        }
    }

    /// Whether the loops, or the kept ones alone, meet each element of the vertex just once.
    fn covers(&self, vertex: &Vertex, index: &[Affine]) -> bool {
        let Body { kept, reduced, .. } = &self.body;
        let is_counter = |(at, length): (&Affine, &usize)| {
            let mut loops = kept.iter().chain(reduced);
            *length == 1 || loops.any(|id| *at == Affine::variable(*id) && self.body.length(*id) == *length)
        };
        let loops = self.body.loops_of(index);
        let has_all = loops.len() == kept.len() + reduced.len() && self.body.dot().is_none();
        index.iter().zip(&vertex.shape).all(is_counter) && (loops == *kept || has_all)
    }

    /// Dense strides for an index of plain counters, with the loops nested in `order`.
    fn strides(&self, index: &[Affine], order: &[Id]) -> Strides {
        let (mut strides, mut next): (Strides, _) = (smallvec![0; index.len()], 1);
        for id in order.iter().rev() {
            if let Some(axis) = index.iter().position(|at| at.factor(*id) != 0) {
                strides[axis] = next;
                next *= self.body.length(*id) as isize;
            }
        }
        strides
    }

    fn store(&mut self, slot: usize, index: &[Affine], strides: &[isize], value: Id) {
        let is_inner = self.body.loops_of(index).iter().any(|id| self.body.reduced.contains(id));
        self.body.stores.push(Store { slot, at: Affine::dot(index, strides), value, is_inner });
    }
}

impl<'a> Progress<'a> {
    fn new(given: &'a Fuser<'a>) -> Self {
        Self {
            given,
            body: Body::default(),
            seen: Vec::new(),
            computed: vec![0.0; given.root + 1],
            share: 1.0,
            begun: 0,
            is_within: false,
            dot: None,
            reductions: Vec::new(),
        }
    }

    /// Whether the body would compute a vertex's elements more than once.
    fn is_recomputed(&self, number: usize) -> bool {
        self.computed[number] > 1.5 * self.given.graph.vertices[number].size() as f64
    }

    /// How often the body has a vertex's code, this use included. The copies for an unrolled axis count as one.
    fn copies_of(&self, number: usize, index: &[Affine]) -> usize {
        let shape = &self.given.graph.vertices[number].shape;
        let is_unrolled = |at: &Affine, axis: usize| shape[axis] <= SHORT_AXIS && at.terms.is_empty();
        let are_alike = |a: &[Affine], b: &[Affine]| {
            (0..shape.len())
                .all(|axis| a[axis] == b[axis] || is_unrolled(&a[axis], axis) && is_unrolled(&b[axis], axis))
        };
        let mut distinct = vec![index];
        for (_, other, _) in self.seen.iter().filter(|(other, ..)| *other == number) {
            if !distinct.iter().any(|known| are_alike(known, other)) {
                distinct.push(other);
            }
        }
        distinct.len()
    }

    fn value(&mut self, number: usize, mut index: Index) -> Result<Id, Obstacle> {
        let Fuser { graph, memory, .. } = self.given;
        let vertex = &graph.vertices[number];
        for (at, _) in index.iter_mut().zip(&vertex.shape).filter(|(_, length)| **length == 1) {
            *at = Affine::default();
        }
        if matches!(vertex.kind, Kind::Const) {
            index.clear();
        }
        if let Some((.., id)) = self.seen.iter().find(|(other, at, _)| *other == number && *at == index) {
            return Ok(*id);
        }
        if self.body.values.len() > MAX_VALUES {
            return Err(Obstacle::TooLarge);
        }
        self.body.is_wide |= needs_wide_index(vertex.size());
        let id = match (&memory[number], &vertex.kind) {
            (Some(memory), _) | (_, Kind::Input(memory)) => {
                self.body.is_wide |= memory.is_wide;
                self.body.push(Value::Load(number, Affine::dot(&index, &memory.strides), Access::Uniform), vertex.dtype)
            }
            (_, Kind::Const) => self.body.push(Value::Const(number), vertex.dtype),
            (_, Kind::Iota(layout)) => {
                self.body.is_wide |= layout.reach(&vertex.shape).iter().any(|end| needs_wide_index(end.unsigned_abs()));
                let at = Affine::number(layout.offset as i64).plus(&Affine::dot(&index, &layout.strides), 1);
                self.body.push(Value::Iota(at), vertex.dtype)
            }
            (_, Kind::Op(step)) => {
                self.count(number, step, &index)?;
                // A gather may want only a few of its elements.
                let is_within = self.is_within && self.computed[number] >= 0.25 * vertex.size() as f64;
                self.step(number, step, &index).map_err(|obstacle| match obstacle {
                    // As a whole it takes one kernel, and its reductions would take one each.
                    Obstacle::Cut(first) if is_within && graph.is_norm(number, first, self.given.stored) => {
                        Obstacle::Cut(number)
                    }
                    other => other,
                })?
            }
        };
        self.seen.push((number, index, id));
        Ok(id)
    }

    /// Objects to a dear vertex whose elements would be computed more than once, or whose code would be written often.
    fn count(&mut self, number: usize, step: &Op, index: &[Affine]) -> Result<(), Obstacle> {
        let Body { kept, reduced, .. } = &self.body;
        let is_outer = !reduced.is_empty() && self.body.loops_of(index).iter().all(|id| kept.contains(id));
        let turns = self.body.turns(kept) as f64 * if is_outer { 1.0 } else { self.body.turns(reduced) as f64 };
        self.computed[number] += self.share * turns;
        let is_repeated = self.is_recomputed(number);
        let copies = self.copies_of(number, index);
        if !is_repeated && copies <= 2
            || matches!(step, Op::View(_) | Op::Window { .. } | Op::Roll { .. } | Op::Scan { .. })
        {
            return Ok(());
        }
        // A reduction decides for itself, and what follows from it is computed once for a row.
        let cost = self.given.graph.cost(number, self.given.stored);
        let is_cheap = cost.arithmetic * copies.max(2) <= 2 * CHEAP_ARITHMETIC && cost.traffic <= CHEAP_TRAFFIC;
        let is_cheap = is_cheap && (copies <= 2 || !matches!(step, Op::Concat { .. }));
        // But within a product, one with a vector too, each would take a kernel, where a softmax or a norm takes one.
        let is_factor = self.is_within && (self.dot.is_some() || is_repeated);
        let stays = (is_cheap || cost.reductions > 0) && !(is_factor && cost.reductions > 1);
        if stays { Ok(()) } else { Err(Obstacle::Cut(number)) }
    }

    fn broadcast(&mut self, operand: usize, index: &[Affine]) -> Result<Id, Obstacle> {
        self.value(operand, index[index.len() - self.given.graph.vertices[operand].shape.len()..].into())
    }

    fn step(&mut self, number: usize, step: &Op, index: &Index) -> Result<Id, Obstacle> {
        let vertices = &self.given.graph.vertices;
        let (vertex, first) = (&vertices[number], usize::from(vertices[number].operands[0]));
        match *step {
            Op::Map(ref function) => {
                let operands =
                    vertex.operands().map(|operand| self.broadcast(operand, index)).collect::<Result<_, _>>()?;
                Ok(self.body.push(Value::Map(function.clone(), operands), vertex.dtype))
            }
            Op::View(ref picks) => {
                let picked = picks.0.iter().map(|pick| match pick.step {
                    0 => Affine::number(pick.start as i64),
                    step => Affine::number(pick.start as i64).plus(&index[pick.along], step as i64),
                });
                self.value(first, picked.collect())
            }
            Op::Reshape => {
                let flat = Affine::dot(index, &shape::contiguous(&vertex.shape));
                let index = self.body.unflatten(&flat, &vertices[first].shape);
                self.value(first, index)
            }
            Op::Window { axis, stride, dilation } => {
                let (within, index) = index.split_last().expect("a window has an axis");
                let mut index = Index::from(index);
                index[axis] = Affine::default().plus(&index[axis], stride as i64).plus(within, dilation as i64);
                self.value(first, index)
            }
            Op::Gather { axis, is_along } => {
                let positions = usize::from(vertex.operands[1]);
                let own = axis..axis + if is_along { 1 } else { vertices[positions].shape.len() };
                let given = self.value(positions, if is_along { index.clone() } else { index[own.clone()].into() })?;
                let position =
                    Affine::variable(self.body.variable(Value::Position(given, vertices[first].shape[axis])));
                self.value(first, [&index[..axis], &[position], &index[own.end..]].concat().into())
            }
            Op::Concat { axis } => {
                let (mut parts, mut start, share) = (SmallVec::new(), 0, self.share);
                for operand in vertex.operands() {
                    let (length, mut inner) = (vertices[operand].shape[axis], index.clone());
                    let clamp = self.body.variable(Value::Bounded(
                        Affine::number(-start).plus(&index[axis], 1),
                        length - 1,
                        Boundary::Clamp,
                    ));
                    inner[axis] = Affine::variable(clamp);
                    self.share = share * length as f64 / vertex.shape[axis] as f64;
                    parts.push([clamp, self.value(operand, inner)?]);
                    start += length as i64;
                }
                self.share = share;
                Ok(self.body.push(Value::Choose(parts), vertex.dtype))
            }
            Op::Roll { axis, shift } => {
                let length = vertex.shape[axis];
                let source = Affine::number((length - shift) as i64).plus(&index[axis], 1);
                let mut index = index.clone();
                index[axis] = Affine::variable(self.body.variable(Value::Bounded(source, length - 1, Boundary::Wrap)));
                self.value(first, index)
            }
            Op::Scan { axis, ref combine } => self.scan(number, axis, combine, index),
            Op::Reduce { fold, axes } if self.given.graph.is_short_reduction(number) && !self.is_recomputed(number) => {
                self.reduce_unrolled(number, fold, axes, index)
            }
            Op::Reduce { fold, axes } => self.reduce(number, fold, axes, index),
            Op::Matmul { axes, summand } => self.dot(number, axes, summand, index),
        }
    }

    /// A scan fuses where its axis is read in order by one loop, which then becomes the kernel's reduced loop.
    fn scan(&mut self, number: usize, axis: usize, combine: &Function, index: &Index) -> Result<Id, Obstacle> {
        let vertex = &self.given.graph.vertices[number];
        let body = &mut self.body;
        let is_whole_axis = |id: &Id| index[axis] == Affine::variable(*id) && body.length(*id) == vertex.shape[axis];
        let Some(counter) = body.kept.iter().chain(&body.reduced).copied().find(is_whole_axis) else {
            return Err(Obstacle::Cut(number));
        };
        let mut others = index.clone();
        others.remove(axis);
        let is_axis_apart = !body.loops_of(&others).contains(&counter);
        let suits_loops = self.dot.is_none() && (body.reduced.is_empty() || body.reduced == [counter]);
        let is_computed_once = self.share == 1.0 && body.turns(&body.kept) * body.turns(&body.reduced) <= vertex.size();
        self.begun += 1;
        if !(is_axis_apart && suits_loops && is_computed_once) || self.begun > MAX_REDUCTIONS {
            return Err(Obstacle::Cut(number));
        }
        body.kept.retain(|id| *id != counter);
        body.reduced = vec![counter];
        let operand = self.within(vertex, index)?[0];
        let id = self.body.push(Value::Scan(combine.clone(), operand, index[axis].clone()), vertex.dtype);
        self.reductions.push((id, number));
        Ok(id)
    }

    /// A product has its kernel's loops to itself, and all that follows it is its epilogue.
    fn dot(&mut self, number: usize, axes: usize, summand: Summand, index: &Index) -> Result<Id, Obstacle> {
        let (vertices, kept) = (&self.given.graph.vertices, &self.body.kept);
        let (vertex, whole) = (&vertices[number], &vertices[usize::from(vertices[number].operands[0])].shape);
        if let Some((_, other)) = self.reductions.first() {
            // A norm that came first, as a residual, is stored whole rather than reduction by reduction.
            let Fuser { graph, stored, .. } = self.given;
            let is_norm = |seen: &usize| {
                matches!(vertices[*seen].kind, Kind::Op(Op::Map(_)))
                    && !stored.has(*seen)
                    && graph.cost(*seen, *stored).reductions > 1
            };
            let norm = self.seen.iter().map(|(seen, ..)| *seen).filter(is_norm).max();
            return Err(self.either(norm.unwrap_or(*other), number));
        }
        let mut variables: Vec<_> = index.iter().flat_map(Affine::variables).collect();
        variables.sort_unstable();
        if self.is_within || self.share != 1.0 || variables != *kept || self.body.turns(kept) > vertex.size() {
            return Err(Obstacle::Cut(number));
        }
        if let Some(operand) = self.given.operand_to_store(number, axes, summand) {
            return Err(Obstacle::Cut(operand));
        }
        let mut inner = index.clone();
        for length in &whole[whole.len() - axes..] {
            let counter = (*length > 1).then(|| self.body.add_loop(*length));
            self.body.reduced.extend(counter);
            inner.push(counter.map(Affine::variable).unwrap_or_default());
        }
        self.dot = Some(number);
        let factors = self.within(vertex, &inner)?;
        let id = self.body.push(Value::Reduce(ReduceOp::Dot(summand), factors), vertex.dtype);
        self.reductions.push((id, number));
        Ok(self.body.push(Value::State(id, 0), vertex.dtype))
    }

    /// Of two reductions or products that cannot share a kernel, the one to store: that which the other needs, or else `lesser`.
    fn either(&self, lesser: usize, other: usize) -> Obstacle {
        let needs_other = self.given.graph.reach(lesser, self.given.stored).has(other);
        Obstacle::Cut(if needs_other { other } else { lesser })
    }

    /// A reduction's operands.
    fn within(&mut self, vertex: &Vertex, index: &[Affine]) -> Result<SmallVec<[Id; 3]>, Obstacle> {
        let was_within = std::mem::replace(&mut self.is_within, true);
        let operands = vertex.operands().map(|part| self.broadcast(part, index)).collect();
        self.is_within = was_within;
        operands
    }

    /// A short reduction as element-wise ops, which need no loop and so fuse into any kernel.
    fn reduce_unrolled(&mut self, number: usize, op: ReduceOp, axes: Axes, index: &Index) -> Result<Id, Obstacle> {
        let vertices = &self.given.graph.vertices;
        let vertex = &vertices[number];
        let whole = &vertices[usize::from(vertex.operands[0])].shape;
        let reduced_axes: Vec<_> = (0..whole.len()).filter(|axis| axes.has(*axis)).collect();
        let mut first = index.clone();
        if first.len() < whole.len() {
            reduced_axes.iter().for_each(|axis| first.insert(*axis, Affine::default()));
        }
        let combine = Function::Table(unroll::combining_op(op).expect("it is a short reduction"));
        let parts = if let ReduceOp::Sums { count, .. } = op { count } else { 1 };

        let mut totals = SmallVec::<[Id; 3]>::new();
        for index in unroll::each_index(&first, whole, &reduced_axes) {
            let values = vertex.operands().map(|operand| self.broadcast(operand, &index));
            let values: SmallVec<[Id; 3]> = values.collect::<Result<_, _>>()?;
            if totals.is_empty() {
                totals = values;
                continue;
            }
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

    fn reduce(&mut self, number: usize, fold: ReduceOp, axes: Axes, index: &Index) -> Result<Id, Obstacle> {
        let vertices = &self.given.graph.vertices;
        let (vertex, whole) = (&vertices[number], &vertices[usize::from(vertices[number].operands[0])].shape);
        let is_looped = |axis: &usize| axes.has(*axis) && whole[*axis] > 1;
        let lengths: Vec<_> = (0..whole.len()).filter(is_looped).map(|axis| whole[axis]).collect();
        if let Some(dot) = self.dot.filter(|_| !lengths.is_empty()) {
            return Err(self.either(number, dot));
        }
        self.begun += 1;
        if self.begun > MAX_REDUCTIONS {
            return Err(Obstacle::Cut(number));
        } else if !lengths.is_empty() && !self.admit(vertex, index, &lengths) {
            return Err(self.reductions.last().map_or(Obstacle::Cut(number), |(_, other)| self.either(number, *other)));
        }
        let (mut outer, mut loops) = (index.iter(), self.body.reduced.iter());
        let inner = (0..whole.len()).map(|axis| {
            let own = if !axes.has(axis) || index.len() == whole.len() { outer.next() } else { None };
            let counter = is_looped(&axis).then(|| loops.next()).flatten();
            counter.map(|id| Affine::variable(*id)).or(own.cloned()).unwrap_or_default()
        });
        let inner: Index = inner.collect();
        let operands = self.within(vertex, &inner)?;
        let (state_fold, parts) = match fold {
            ReduceOp::Sums { count, .. } => (ReduceOp::Sum, count),
            _ => (fold, operands.len()),
        };
        // Over one element, that is the final state.
        let mut results = operands.clone();
        if !lengths.is_empty() {
            let id = self.body.push(Value::Reduce(state_fold, operands[..parts].into()), vertex.dtype);
            self.reductions.push((id, number));
            let used = if state_fold == fold { parts - 1..parts } else { 0..parts };
            used.for_each(|part| results[part] = self.body.push(Value::State(id, part), vertex.dtype));
        }
        Ok(match fold {
            ReduceOp::Sums { finish, .. } => self.body.push(Value::Map(Function::Table(finish), results), vertex.dtype),
            _ => results[parts - 1],
        })
    }

    /// Whether a reduction over `lengths` can share this kernel's reduced loops. The first one makes them: from the
    /// loops that its result is broadcast along, or else anew.
    fn admit(&mut self, vertex: &Vertex, index: &[Affine], lengths: &[usize]) -> bool {
        let (used, body) = (self.body.loops_of(index), &mut self.body);
        if body.reduced.is_empty() {
            (body.kept, body.reduced) = body.kept.iter().partition(|id| used.contains(id));
            if body.reduced.is_empty() {
                body.reduced = lengths.iter().map(|length| body.add_loop(*length)).collect();
            }
        }
        let has_lengths = body.reduced.iter().map(|id| body.length(*id)).eq(lengths.iter().copied());
        has_lengths && used == body.kept && body.turns(&body.kept) <= vertex.size() && self.share == 1.0
    }
}

impl Fuser<'_> {
    /// A pending operand of a large matmul that a GPU had better store first. Every tile would compute it anew, and
    /// tensor cores would wait for it, since they copy straight from memory only what lies there.
    fn operand_to_store(&self, matmul: usize, axes: usize, summand: Summand) -> Option<usize> {
        /// Below this many multiplications, one more launch costs more than it saves.
        const LARGE: f64 = (1_u64 << 31) as f64;
        let vertices = &self.graph.vertices;
        let first = &vertices[usize::from(vertices[matmul].operands[0])];
        let depth: usize = first.shape[first.shape.len() - axes..].iter().product();
        let multiplications = vertices[matmul].size() as f64 * depth as f64;
        if !self.target.is_gpu || multiplications < LARGE {
            return None;
        }
        let has_tensor_cores = self.target.hardware.has_tensor_cores_for(first.dtype, vertices[matmul].dtype, summand);
        let many_uses = if has_tensor_cores { 128.0 } else { 2048.0 };
        let is_worth_storing = |source: &usize| {
            let vertex = &vertices[*source];
            let is_pending = vertex.is_op() && !self.stored.has(*source);
            let fits = vertex.size() <= self.target.max_allocation / 4 / vertex.dtype.size();
            is_pending && fits && multiplications >= many_uses * vertex.size() as f64
        };
        vertices[matmul].operands().map(|operand| self.graph.behind_views(operand, self.stored)).find(is_worth_storing)
    }

    /// The furthest step, at a vertex's size, that all of its uses lead into. Storing that instead lets the steps
    /// between, such as the division of a mean or a product's activation, run in its kernel.
    pub fn lift(&self, vertex: usize, subject: usize) -> usize {
        let (vertices, reach) = (&self.graph.vertices, self.graph.reach(self.root, self.stored));
        let pending = reach.iter().filter(|user| *user > vertex && !self.stored.has(*user));
        let uses = |user: usize, any: Set| vertices[user].operands().any(|operand| any.has(operand));
        let (mut last, mut furthest, mut behind) = (vertex, vertex, Set::default());
        for user in pending.clone() {
            if !uses(user, behind.with(last)) {
                continue;
            }
            let is_like =
                matches!(vertices[user].kind, Kind::Op(Op::Map(_))) && vertices[user].size() == vertices[vertex].size();
            if !is_like || [subject, self.root].contains(&user) || self.keep.always.has(last) {
                break;
            }
            (behind, last) = (behind.with(last), user);
            if !pending.clone().any(|later| later > user && uses(later, behind)) {
                furthest = user;
            }
        }
        furthest
    }
}
