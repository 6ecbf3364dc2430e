//! Builds the program for a whole graph. It fuses all that it can. Where fusion meets an obstacle, it first adds a stage
//! that stores the vertex in the way, and then tries again.

use super::body::Body;
use super::keep::Keep;
use super::kernel::Launch;
use super::lower::lower;
use super::lowering::Views;
use super::snapshot::{Memory, Snapshot, VertexSet};
use super::split::Scratch;
use super::target::{Target, needs_wide_index};
use super::value::Id;
use crate::array::ir::{Op, Strides};
use crate::array::schedule::fuse::{Context, Destination, Obstacle, fuse};
use crate::array::schedule::matmul::{Blocking, lower_matmul};
use crate::array::schedule::tiling::Tiling;
use crate::runtime::Storage;
use crate::types::Scalar;

/// All kernels that compute a graph.
///
/// Kernels refer to memory by slots. The slot of a vertex is its number. The slot after the last vertex is the graph's
/// destination, and those after that are the scratch memory of the current stage.
pub struct Program {
    /// The stages, in the order in which they run.
    pub stages: Vec<Stage>,
    /// The most elements that any one kernel passes over.
    pub work: usize,
}

/// The kernels for one fused body. There is more than one if a reduction was split.
pub struct Stage {
    pub launches: Vec<Launch>,
    /// The vertices that it stores in new memory, with their strides.
    pub results: Vec<(usize, Strides)>,
    pub scratch: Scratch,
    /// The ops that it computes.
    pub ops: Vec<Op>,
    /// The type and the shape of the largest array among those ops and their operands.
    pub largest: (Scalar, Vec<usize>),
}

/// A program under construction.
struct Scheduler<'a> {
    graph: &'a Snapshot,
    target: Target,
    /// The vertices that the stages so far have stored.
    stored: VertexSet,
    /// The layout of each of those, by its number.
    memory: Vec<Option<Memory>>,
    keep: Keep,
    program: Program,
}

/// The kernels of one stage.
#[derive(Default)]
struct Kernels {
    launches: Vec<Launch>,
    scratch: Scratch,
}

impl Program {
    /// Schedules a graph for a device.
    pub fn of(graph: &Snapshot, target: Target) -> Self {
        let mut scheduler = Scheduler {
            graph,
            target,
            stored: VertexSet::default(),
            memory: vec![None; graph.vertices.len()],
            keep: graph.worth_keeping(),
            program: Self { stages: Vec::new(), work: 0 },
        };
        scheduler.compute(graph.last(), graph.destination.as_ref());
        scheduler.program
    }
}

impl Scheduler<'_> {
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
    fn try_stage(&mut self, root: usize, destination: Option<&Memory>) -> Result<Stage, Obstacle> {
        let graph = self.graph;
        let context =
            Context { graph, root, stored: self.stored, memory: &self.memory, keep: self.keep, target: &self.target };
        let destination_slot = graph.vertices.len();
        let fused = fuse(&context, destination.map(|memory| Destination { slot: destination_slot, memory }))?;

        let body = fused.body;
        let iterations = body.iterations(&body.kept).saturating_mul(body.iterations(&body.reduced));
        self.program.work = self.program.work.max(iterations);

        let kernels = match self.kernels(body, Views { graph, destination }) {
            Ok(kernels) => kernels,
            Err(value) => {
                let reduction = fused.reductions.iter().find(|reduction| reduction.value == value);
                let vertex = reduction.expect("each reduction has a vertex").vertex;
                return Err(Obstacle::Cut(context.latest_cut(vertex, root)));
            }
        };
        let space = self.target.parameter_space;
        let has_too_many_arguments = kernels.launches.iter().any(|launch| launch.kernel.parameter_space() > space);
        if has_too_many_arguments && self.halfway_vertex(root).is_some() {
            return Err(Obstacle::TooLarge);
        }

        let reachable = graph.reachable(root, self.stored);
        let ops = reachable.iter().filter_map(|number| graph.pending_op(number, self.stored));
        let vertices = reachable.iter().map(|number| &graph.vertices[number]);
        let largest = vertices.max_by_key(|vertex| vertex.size()).expect("the root is reachable");
        Ok(Stage {
            launches: kernels.launches,
            results: fused.results,
            scratch: kernels.scratch,
            ops: ops.cloned().collect(),
            largest: (largest.dtype, largest.shape.to_vec()),
        })
    }

    /// Tiles and lowers a body, and splits it for as long as its reduction is too long for one group.
    ///
    /// The error is a reduction that would have to be split, but whose result is needed within the reduced loops.
    fn kernels(&self, mut body: Body, views: Views) -> Result<Kernels, Id> {
        let target = self.target;
        let first_scratch_slot = self.graph.vertices.len() + 1;
        let mut kernels = Kernels::default();

        if let Some(blocking) = Blocking::of(&body, &target) {
            let work = body.work(&target);
            if blocking.parts() == 1 {
                kernels.push(lower_matmul(body, &blocking, None, target, views), work);
                return Ok(kernels);
            }
            let halves = body.split(blocking.split(), first_scratch_slot);
            kernels.push(lower_matmul(halves.first, &blocking, Some(halves.part), target, views), work);
            kernels.scratch = halves.scratch;
            body = halves.second;
        } else {
            body.expand_matmul();
        }

        loop {
            let tiling = Tiling::of(&body, &target);
            let work = body.work(&target);
            let Some(split) = tiling.split(&body, &target) else {
                kernels.push(lower(body, &tiling, None, target, views), work);
                return Ok(kernels);
            };
            if let Some(reduction) = body.reduction_used_within() {
                return Err(reduction);
            }
            let halves = body.split(split, first_scratch_slot + kernels.scratch.len());
            kernels.push(lower(halves.first, &tiling, Some(halves.part), target, views), work);
            kernels.scratch.extend(halves.scratch);
            body = halves.second;
        }
    }
}

impl Kernels {
    /// Adds a launch, and limits how many of its groups run at once. `work` is that of all its groups.
    fn push(&mut self, mut launch: Launch, work: f64) {
        launch.groups_at_once = launch.kernel.target.groups_at_once(launch.groups, work);
        self.launches.push(launch);
    }
}
