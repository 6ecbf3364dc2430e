//! Running a captured graph's program, on the host or on the device.

use super::capture::CapturedGraph;
use super::estimate::Estimate;
use super::placement::{Memory, Missing, Side, Work, choose_side, on_device_or_else_host};
use super::programs::{DeviceProgram, device_program, host_program};
use crate::array::backend::opencl::{launch_fused, supports_graph, target_of};
use crate::array::backend::{Binding, Key};
use crate::array::ir::{Array, ArrayInternals, Layout, Node, Op, View, dtype};
use crate::array::schedule::{Hold, Program, Stage, Target};
use crate::cl::Result;
use crate::runtime::{DeviceSession, Session};
use once_cell::unsync::OnceCell;
use smallvec::SmallVec;
use std::rc::Rc;

/// A launch takes about as long as a pass over this many elements.
const LAUNCH_WORK: usize = 1 << 16;
/// The result of a script's expression is stored by itself only up to this many bytes.
pub(in crate::array) const MAX_LONE_EXPRESSION: usize = 64 << 20;

/// The memory that a stage writes to, with the number of each slot. The stage's results come first.
type Outputs = SmallVec<[(usize, View); 2]>;

/// How much of a graph to run.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// All of it. Each array that is stored becomes a buffer: the root too, unless it goes to this destination.
    Whole(Option<&'a View>),
    /// The first half of its stages, or the only one.
    FirstHalf,
}

impl<'a> Goal<'a> {
    pub fn destination(self) -> Option<&'a View> {
        match self {
            Self::Whole(destination) => destination,
            Self::FirstHalf => None,
        }
    }
}

/// One run of a graph.
pub(super) struct Run<'a> {
    graph: &'a CapturedGraph,
    root: &'a Array,
    goal: Goal<'a>,
    device_program: OnceCell<Rc<DeviceProgram>>,
}

impl Work for Run<'_> {
    fn estimate(&self) -> Estimate {
        Estimate::of_graph(&self.graph.snapshot)
    }

    fn memory(&self) -> Memory {
        let storage_of = |vertex| self.with_array(vertex, |array| array.node().storage().cloned())?;
        let inputs = (0..self.graph.snapshot.vertices.len()).filter_map(storage_of).collect();
        Memory { inputs, destination: self.goal.destination().map(|view| view.storage.clone()) }
    }

    fn is_supported_by(&self, target: &Target) -> bool {
        supports_graph(target, &self.graph.snapshot)
    }

    fn largest_array(&self) -> usize {
        let vertices = &self.graph.snapshot.vertices;
        let results = self.device_program().program.stages.iter().flat_map(|stage| &stage.results);
        let stored = results.map(|(number, _)| vertices[*number].size() * vertices[*number].dtype.size());
        stored.max().unwrap_or(0)
    }

    fn missing_kernels(&self, device: &DeviceSession) -> Option<Missing> {
        let keys = self.device_program().kernel_keys.iter().flatten();
        let mut missing = keys.filter(|key| !device.has_kernel(key.bytes()));
        Some(Missing { key: Key::of(missing.next()?.bytes()), kernels: 1 + missing.count() })
    }
}

impl<'a> Run<'a> {
    pub fn new(graph: &'a CapturedGraph, root: &'a Array, goal: Goal<'a>) -> Self {
        Self { graph, root, goal, device_program: OnceCell::new() }
    }

    /// Runs the graph on the side that suits it. `again` captures and runs what is left of it.
    pub fn start(&self, again: impl FnOnce() -> Result<()>) -> Result<()> {
        let session = &self.root.session;
        let side = choose_side(session, self)?;
        let is_custom = |number: &usize| self.graph.snapshot.vertices[*number].op().is_some_and(Op::is_custom);
        match ((0..self.graph.snapshot.vertices.len()).find(is_custom), side) {
            (None, Side::Host) => self.on_host(),
            (None, Side::Device) => on_device_or_else_host(session, || self.on_device(), again),
            (Some(_), Side::Device) => self.on_device(),
            (Some(custom), Side::Host) => self.around_expression(custom, again),
        }
    }

    /// Runs a graph that belongs on the host but for a script's expression. The device gets that one vertex, so that it
    /// needs no other kernel than the one that `map()` has built.
    fn around_expression(&self, number: usize, again: impl FnOnce() -> Result<()>) -> Result<()> {
        let session = &self.root.session;
        session.open_for_expression()?;
        let vertex = &self.graph.snapshot.vertices[number];
        let is_large = vertex.size() * vertex.dtype.size() > MAX_LONE_EXPRESSION;
        if is_large && self.is_supported_by(&target_of(session)) {
            return self.on_device();
        }
        let first: Vec<_> = match self.graph.arrays.get(number) {
            Some(array) => array.upgrade().into_iter().collect(),
            None => self.root.node().operands().iter().filter(|operand| operand.is_pending()).cloned().collect(),
        };
        if first.is_empty() {
            return self.on_device();
        }
        for array in first {
            array.try_evaluate()?;
        }
        again()
    }

    fn on_host(&self) -> Result<()> {
        self.run_stages(&host_program(&self.graph.snapshot), |_, stage, bind| {
            self.root.session.timed(|| label(stage), || stage.code.run(bind))
        })
    }

    fn on_device(&self) -> Result<()> {
        let DeviceProgram { program, kernel_keys } = self.device_program();
        self.run_stages(program, |number, stage, bind| {
            for (launch, key) in stage.code.iter().zip(&kernel_keys[number]) {
                launch_fused(&self.root.session, launch, key, bind, &|| label(stage))?;
            }
            Ok(())
        })
    }

    fn device_program(&self) -> &DeviceProgram {
        self.device_program.get_or_init(|| device_program(&self.graph.snapshot, target_of(&self.root.session)))
    }

    /// Calls `run` with each stage's number, the stage, and a function that tells what each slot stands for.
    fn run_stages<Code>(
        &self,
        program: &Program<Code>,
        run: impl Fn(usize, &Stage<Code>, &dyn Fn(usize) -> Binding) -> Result<()>,
    ) -> Result<()> {
        let count = match self.goal {
            Goal::Whole(_) => program.stages.len(),
            Goal::FirstHalf => (program.stages.len() / 2).max(1),
        };
        for (number, stage) in program.stages[..count].iter().enumerate() {
            let outputs = self.allocate_outputs(&self.root.session, stage);
            run(number, stage, &|slot| self.bind(&outputs, slot))?;
            for (vertex, view) in outputs.into_iter().take(stage.results.len()) {
                self.with_array(vertex, |array| array.set_node(Node::Buffer(view)));
            }
        }
        if count == program.stages.len() {
            self.charge_held_arrays(program.work.max(LAUNCH_WORK));
        }
        Ok(())
    }

    /// Allocates a stage's results and its scratch memory. See `Stage` for the numbers of the slots.
    fn allocate_outputs<Code>(&self, session: &Session, stage: &Stage<Code>) -> Outputs {
        let vertices = &self.graph.snapshot.vertices;
        let mut outputs = Outputs::new();
        for (number, strides) in &stage.results {
            let vertex = &vertices[*number];
            let storage = session.allocate(vertex.size() * vertex.dtype.size());
            let layout = Layout { offset: 0, strides: strides.clone() };
            outputs.push((*number, View { storage, layout }));
        }
        let destination_slot = vertices.len();
        if let Some(view) = self.goal.destination() {
            outputs.push((destination_slot, view.clone()));
        }
        for (number, (dtype, length)) in stage.scratch.iter().enumerate() {
            let storage = session.allocate(length * dtype.size());
            outputs.push((destination_slot + 1 + number, View::dense(storage, &[])));
        }
        outputs
    }

    /// Returns what a slot stands for in this run: one of the stage's outputs, or else a buffer or a constant of the
    /// graph.
    fn bind(&self, outputs: &Outputs, slot: usize) -> Binding {
        for (output_slot, view) in outputs {
            if *output_slot == slot {
                return Binding::of_view(view);
            }
        }
        self.with_array(slot, bind_input).expect("a pending array holds its operands")
    }

    /// Adds `work` to what has been spent on each array that is held outside this graph.
    fn charge_held_arrays(&self, work: usize) {
        for (array, vertex) in self.graph.arrays.iter().zip(&self.graph.snapshot.vertices) {
            let is_held = !matches!(vertex.hold, Hold::None | Hold::Dropped);
            if is_held && let Some(array) = array.upgrade() {
                array.work_spent().update(|spent| spent.saturating_add(work));
            }
        }
    }

    /// Calls `work` with a vertex's array. Returns `None` for one that was freed when its users were computed.
    fn with_array<T>(&self, vertex: usize, work: impl FnOnce(&Array) -> T) -> Option<T> {
        let Some(array) = self.graph.arrays.get(vertex) else { return Some(work(self.root)) };
        let array = array.upgrade()?;
        Some(work(&array))
    }
}

fn bind_input(array: &Array) -> Binding {
    match &*array.node() {
        Node::Buffer(view) => Binding::of_view(view),
        Node::Const(bits) => Binding::Constant(*bits),
        _ => unreachable!("a kernel's inputs are computed before it"),
    }
}

/// Returns a stage's row in a profile, such as `sub, exp, sum: Float32 [64, 1000]`.
fn label<Code>(stage: &Stage<Code>) -> String {
    let mut names = Vec::new();
    for name in stage.ops.iter().map(Op::name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let names = if names.is_empty() { "copy".into() } else { names.join(", ") };
    let (dtype, shape) = &stage.largest;
    format!("{names}: {} {shape:?}", dtype::name(*dtype))
}
