//! Builds the program for a whole graph. It fuses all that it can. Where fusion meets an obstacle, it first adds a stage
//! that stores the vertex in the way, and then tries again.

use super::body::Body;
use super::keep::Keep;
use super::lowering::Views;
use super::snapshot::{Memory, Snapshot, VertexSet};
use super::split::Scratch;
use super::target::{Target, needs_wide_index};
use super::value::Id;
use crate::array::ir::{Op, Strides};
use crate::array::schedule::fuse::{Context, Destination, Obstacle, fuse};
use crate::runtime::Storage;
use crate::types::Scalar;

/// All kernels that compute a graph.
///
/// Kernels refer to memory by slots. The slot of a vertex is its number. The slot after the last vertex is the graph's
/// destination, and those after that are the scratch memory of the current stage.
pub struct Program<Code> {
    /// The stages, in the order in which they run.
    pub stages: Vec<Stage<Code>>,
    /// The most elements that any one kernel passes over.
    pub work: usize,
}

/// One fused body.
pub struct Stage<Code> {
    /// What a backend runs for it.
    pub code: Code,
    /// The vertices that it stores in new memory, with their strides.
    pub results: Vec<(usize, Strides)>,
    pub scratch: Scratch,
    /// The ops that it computes.
    pub ops: Vec<Op>,
    /// The type and the shape of the largest array among those ops and their operands.
    pub largest: (Scalar, Vec<usize>),
}

/// A program under construction.
struct Scheduler<'a, L: Lowerer> {
    graph: &'a Snapshot,
    lowerer: &'a L,
    target: Target,
    /// The vertices that the stages so far have stored.
    stored: VertexSet,
    /// The layout of each of those, by its number.
    memory: Vec<Option<Memory>>,
    keep: Keep,
    program: Program<L::Code>,
}

/// A backend's way to turn a body into its code.
pub trait Lowerer {
    type Code;

    fn target(&self) -> Target;

    /// The error is a reduction that would have to be split, but whose result is needed within the reduced loops.
    fn lower(&self, body: Body, views: Views) -> Result<Lowered<Self::Code>, Id>;

    /// Whether the code cannot run, and a smaller body's could.
    fn is_too_large(&self, code: &Self::Code) -> bool;
}

/// The code for one body, with the scratch memory that it needs.
pub struct Lowered<Code> {
    pub code: Code,
    pub scratch: Scratch,
}

impl<Code> Program<Code> {
    /// Schedules a graph for a backend.
    pub fn of(graph: &Snapshot, lowerer: &impl Lowerer<Code = Code>) -> Self {
        let mut scheduler = Scheduler {
            graph,
            lowerer,
            target: lowerer.target(),
            stored: VertexSet::default(),
            memory: vec![None; graph.vertices.len()],
            keep: graph.worth_keeping(),
            program: Self { stages: Vec::new(), work: 0 },
        };
        scheduler.compute(graph.last(), graph.destination.as_ref());
        scheduler.program
    }
}

impl<L: Lowerer> Scheduler<'_, L> {
    /// Adds a stage that stores `root`, after the stages for whatever has to be stored first.
    fn compute(&mut self, root: usize, destination: Option<&Memory>) {
        let stage = loop {
            let cut = match self.try_stage(root, destination) {
                Ok(stage) => break stage,
                Err(Obstacle::Cut(vertex)) => vertex,
                Err(Obstacle::TooLarge) => self.halfway_vertex(root).expect("one op on stored operands is small"),
            };
            let shared = self.graph.worth_sharing(cut, self.stored);
            self.keep.if_free = self.keep.if_free.union(shared);
            self.compute(cut, None);
        };
        for (number, strides) in &stage.results {
            self.mark_stored(*number, strides);
        }
        self.program.stages.push(stage);
    }

    /// Records that a vertex is in new memory, so that later stages load it.
    fn mark_stored(&mut self, number: usize, strides: &Strides) {
        let vertex = &self.graph.vertices[number];
        let bytes = vertex.size() * vertex.dtype.size();
        self.memory[number] = Some(Memory {
            strides: strides.clone(),
            misalignment: 0,
            has_slack: bytes + Storage::SLACK <= self.target.max_allocation,
            is_wide: needs_wide_index(vertex.size()),
        });
        self.stored.insert(number);
    }

    /// Returns the pending vertex that comes closest to needing half of the vertices that `root` needs.
    fn halfway_vertex(&self, root: usize) -> Option<usize> {
        let graph_size = |number| self.graph.reachable(number, self.stored).iter().count();
        let half = graph_size(root) / 2;
        let reachable = self.graph.reachable(root, self.stored);
        let candidates =
            reachable.iter().filter(|number| *number != root && self.graph.is_pending(*number, self.stored));
        candidates.min_by_key(|number| graph_size(*number).abs_diff(half))
    }

    /// Tries to compute `root` in one stage, from what is stored so far.
    fn try_stage(&mut self, root: usize, destination: Option<&Memory>) -> Result<Stage<L::Code>, Obstacle> {
        let graph = self.graph;
        let context =
            Context { graph, root, stored: self.stored, memory: &self.memory, keep: self.keep, target: &self.target };
        let destination_slot = graph.vertices.len();
        let fused = fuse(&context, destination.map(|memory| Destination { slot: destination_slot, memory }))?;

        let body = fused.body;
        let iterations = body.iterations(&body.kept).saturating_mul(body.iterations(&body.reduced));
        self.program.work = self.program.work.max(iterations);

        let Lowered { code, scratch } = match self.lowerer.lower(body, Views { graph, destination }) {
            Ok(lowered) => lowered,
            Err(value) => {
                let reduction = fused.reductions.iter().find(|reduction| reduction.value == value);
                let vertex = reduction.expect("each reduction has a vertex").vertex;
                return Err(Obstacle::Cut(context.latest_cut(vertex, root)));
            }
        };
        if self.lowerer.is_too_large(&code) && self.halfway_vertex(root).is_some() {
            return Err(Obstacle::TooLarge);
        }

        let reachable = graph.reachable(root, self.stored);
        let ops = reachable.iter().filter_map(|number| graph.pending_op(number, self.stored));
        let vertices = reachable.iter().map(|number| &graph.vertices[number]);
        let largest = vertices.max_by_key(|vertex| vertex.size()).expect("the root is reachable");
        Ok(Stage {
            code,
            results: fused.results,
            scratch,
            ops: ops.cloned().collect(),
            largest: (largest.dtype, largest.shape.to_vec()),
        })
    }
}
