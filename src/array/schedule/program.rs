//! The kernels for a whole graph. It fuses all that it can, and where it meets an obstacle stores that vertex first.

use super::blocking::Blocking;
use super::body::{Body, Id};
use super::fuse::{Fused, Fuser, Obstacle};
use super::keep::Keep;
use super::kernel::{Kernel, Parameter};
use super::lower::{Launch, Views, lower};
use super::matmul::lower_matmul;
use super::snapshot::{Kind, Memory, Set, Snapshot};
use super::split::Scratch;
use super::target::{Target, needs_wide_index};
use super::tiling::Tiling;
use crate::array::ir::{Op, Strides};
use crate::runtime::Storage;
use crate::types::Scalar;

pub struct Program {
    pub stages: Vec<Stage>,
    /// The most elements that a kernel passes over.
    pub work: usize,
}

/// One fused body. A slot of memory is a vertex's number; the next is the destination, and then comes the scratch.
pub struct Stage {
    pub launches: Vec<Launch>,
    /// The vertices that it stores in new memory, with their strides.
    pub results: Vec<(usize, Strides)>,
    pub scratch: Scratch,
    /// The steps that it takes, and the largest array among them and their operands.
    pub steps: Vec<Op>,
    pub largest: (Scalar, Vec<usize>),
}

struct Planner<'a> {
    graph: &'a Snapshot,
    target: Target,
    memory: Vec<Option<Memory>>,
    stored: Set,
    keep: Keep,
    plan: Program,
}

impl Program {
    pub fn of(graph: &Snapshot, target: Target) -> Self {
        let (memory, plan) = (vec![None; graph.vertices.len()], Self { stages: Vec::new(), work: 0 });
        let mut planner = Planner { graph, target, memory, stored: Set::default(), keep: graph.worth_keeping(), plan };
        planner.compute(graph.vertices.len() - 1, graph.destination.as_ref());
        planner.plan
    }
}

impl Planner<'_> {
    fn compute(&mut self, root: usize, destination: Option<&Memory>) {
        let stage = loop {
            let first = match self.attempt(root, destination) {
                Ok(stage) => break stage,
                Err(Obstacle::Cut(vertex)) => vertex,
                Err(Obstacle::TooLarge) => self.middle(root).expect("a step on leaves is small"),
            };
            self.keep.if_free = self.keep.if_free.union(self.graph.worth_sharing(first, self.stored));
            self.compute(first, None);
        };
        for (vertex, strides) in &stage.results {
            let (size, dtype) = (self.graph.vertices[*vertex].size(), self.graph.vertices[*vertex].dtype);
            let (is_wide, has_slack) =
                (needs_wide_index(size), size * dtype.size() + Storage::SLACK <= self.target.max_allocation);
            self.memory[*vertex] = Some(Memory { strides: strides.clone(), misalignment: 0, has_slack, is_wide });
            self.stored = self.stored.with(*vertex);
        }
        self.plan.stages.push(stage);
    }

    /// The pending vertex that best halves a graph.
    fn middle(&self, root: usize) -> Option<usize> {
        let count = |vertex| self.graph.reach(vertex, self.stored).iter().count();
        let (half, below) =
            (count(root) / 2, self.graph.reach(root, self.stored).iter().filter(|vertex| *vertex != root));
        let pending = below.filter(|vertex| self.graph.vertices[*vertex].is_op() && !self.stored.has(*vertex));
        pending.min_by_key(|vertex| count(*vertex).abs_diff(half))
    }

    fn attempt(&mut self, root: usize, destination: Option<&Memory>) -> Result<Stage, Obstacle> {
        let (graph, slots) = (self.graph, self.graph.vertices.len());
        let fuser =
            Fuser { graph, memory: &self.memory, stored: self.stored, keep: self.keep, root, target: &self.target };
        let Fused { body, results, reductions } = fuser.fuse(destination.map(|memory| (slots, memory)))?;
        self.plan.work = self.plan.work.max(body.turns(&body.kept).saturating_mul(body.turns(&body.reduced)));
        let views = |slot: usize| match graph.vertices.get(slot).map(|vertex| &vertex.kind) {
            Some(Kind::Input(memory)) => Some(memory),
            _ => destination.filter(|_| slot == slots),
        };
        let (launches, scratch) = self.launches(body, &views).map_err(|id| {
            let (_, vertex) = reductions.iter().find(|(other, _)| *other == id).expect("it is a vertex's");
            Obstacle::Cut(fuser.lift(*vertex, root))
        })?;
        if !launches.iter().all(|launch| self.has_room_for(launch)) && self.middle(root).is_some() {
            return Err(Obstacle::TooLarge);
        }
        let reach = graph.reach(root, self.stored);
        let step = |vertex: usize| match &graph.vertices[vertex].kind {
            Kind::Op(step) if !self.stored.has(vertex) => Some(step.clone()),
            _ => None,
        };
        let largest = reach.iter().map(|vertex| &graph.vertices[vertex]).max_by_key(|vertex| vertex.size());
        let largest = largest.map(|vertex| (vertex.dtype, vertex.shape.to_vec())).expect("the root is reached");
        Ok(Stage { launches, results, scratch, steps: reach.iter().filter_map(step).collect(), largest })
    }

    /// A body's kernels and their scratch memory, or a reduction that is too long to be used where it is.
    fn launches<'a>(&self, mut body: Body, views: Views<'a>) -> Result<(Vec<Launch>, Scratch), Id> {
        let (mut launches, mut scratch, slot) = (Vec::new(), Vec::new(), self.graph.vertices.len() + 1);
        let limited = |mut launch: Launch, work: f64| {
            launch.groups_at_once = self.target.groups_at_once(launch.groups, work);
            launch
        };
        if let Some(blocking) = Blocking::of(&body, &self.target) {
            let work = body.work(&self.target);
            if blocking.parts() == 1 {
                launches.push(limited(lower_matmul(body, &blocking, None, self.target, views), work));
                return Ok((launches, scratch));
            }
            let halves = body.split(blocking.parts(), [Vec::new(), blocking.kept()], Vec::new(), slot);
            launches.push(limited(lower_matmul(halves.first, &blocking, Some(halves.part), self.target, views), work));
            body = halves.second;
            scratch = halves.scratch;
        } else {
            body.expand_dot();
        }
        loop {
            let tiling = Tiling::of(&body, &self.target);
            let work = body.work(&self.target);
            let is_whole = tiling.parts() == 1 && tiling.deferred(&body).is_empty();
            if is_whole && !tiling.wants_epilogue_apart(&body, &self.target) {
                launches.push(limited(lower(body, &tiling, None, self.target, views), work));
                return Ok((launches, scratch));
            }
            if let Some(reduction) = body.reduction_used_within() {
                return Err(reduction);
            }
            let halves =
                body.split(tiling.parts(), tiling.around_parts(), tiling.deferred(&body), slot + scratch.len());
            launches.push(limited(lower(halves.first, &tiling, Some(halves.part), self.target, views), work));
            scratch.extend(halves.scratch);
            body = halves.second;
        }
    }

    fn has_room_for(&self, Launch { kernel, .. }: &Launch) -> bool {
        let indexes = kernel.parameters.iter().filter(|parameter| **parameter == Parameter::Index).count();
        let bundled = indexes.next_multiple_of(Kernel::BUNDLE) * if kernel.is_wide { 8 } else { 4 };
        bundled + 8 * (kernel.parameters.len() - indexes) <= self.target.parameter_space
    }
}
