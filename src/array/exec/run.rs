//! Finding the program for a captured graph, and launching its kernels.

use super::capture::CapturedGraph;
use crate::array::backend::opencl::{Binding, Key, fused_key, launch_fused, target_of};
use crate::array::ir::{Array, ArrayInternals, Layout, Node, Op, View, dtype};
use crate::array::schedule::{Hold, Program, Stage};
use crate::cl::Result;
use crate::runtime::{Lru, Session};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_CACHED_PROGRAMS: usize = 256;
/// A launch takes about as long as a pass over this many elements.
const LAUNCH_WORK: usize = 1 << 16;

struct CachedProgram {
    program: Program,
    /// For each stage, the cache key of each launch's kernel.
    kernel_keys: Vec<Vec<Key>>,
}

/// The memory that a stage writes to, with the number of each slot. The stage's results come first.
type Outputs = SmallVec<[(usize, View); 2]>;

thread_local! {
    /// The programs, by the key of their graph and their target.
    static PROGRAMS: RefCell<Lru<Vec<u8>, Rc<CachedProgram>>> = RefCell::default();
}

impl CapturedGraph {
    /// Runs the whole graph. Each array that is stored becomes a buffer: `root` too, unless it goes to a destination.
    pub fn run(&self, root: &Array, destination: Option<&View>) -> Result<()> {
        let cached = self.find_program(&root.session);
        self.run_stages(root, destination, &cached, cached.program.stages.len())
    }

    /// Runs the first half of the stages, or the only one.
    pub fn run_first_half(&self, root: &Array) -> Result<()> {
        let cached = self.find_program(&root.session);
        let count = (cached.program.stages.len() / 2).max(1);
        self.run_stages(root, None, &cached, count)
    }

    /// Returns this graph's program from the cache, and schedules it first if need be.
    fn find_program(&self, session: &Session) -> Rc<CachedProgram> {
        let target = target_of(session);
        let key = Key::of((&self.snapshot, target));
        if let Some(cached) = PROGRAMS.with_borrow_mut(|programs| programs.get(key.bytes())) {
            return cached;
        }
        let program = Program::of(&self.snapshot, target);
        let mut kernel_keys = Vec::new();
        for stage in &program.stages {
            kernel_keys.push(stage.launches.iter().map(fused_key).collect());
        }
        let cached = Rc::new(CachedProgram { program, kernel_keys });
        PROGRAMS
            .with_borrow_mut(|programs| programs.insert(key.bytes().to_vec(), cached.clone(), 1, MAX_CACHED_PROGRAMS));
        cached
    }

    /// Runs the first `count` stages of a program.
    fn run_stages(&self, root: &Array, destination: Option<&View>, cached: &CachedProgram, count: usize) -> Result<()> {
        let CachedProgram { program, kernel_keys } = cached;
        for (stage, keys) in program.stages[..count].iter().zip(kernel_keys) {
            self.run_stage(root, destination, stage, keys)?;
        }
        if count == program.stages.len() {
            self.charge_held_arrays(program.work.max(LAUNCH_WORK));
        }
        Ok(())
    }

    fn run_stage(&self, root: &Array, destination: Option<&View>, stage: &Stage, keys: &[Key]) -> Result<()> {
        let outputs = self.allocate_outputs(&root.session, destination, stage)?;
        for (launch, key) in stage.launches.iter().zip(keys) {
            launch_fused(&root.session, launch, key, |slot| self.bind(root, &outputs, slot), &|| label(stage))?;
        }
        for (vertex, view) in outputs.into_iter().take(stage.results.len()) {
            self.with_array(root, vertex, |array| array.set_node(Node::Buffer(view)));
        }
        Ok(())
    }

    /// Allocates a stage's results and its scratch memory. See `Stage` for the numbers of the slots.
    fn allocate_outputs(&self, session: &Session, destination: Option<&View>, stage: &Stage) -> Result<Outputs> {
        let vertices = &self.snapshot.vertices;
        let mut outputs = Outputs::new();
        for (number, strides) in &stage.results {
            let vertex = &vertices[*number];
            let storage = session.allocate(vertex.size() * vertex.dtype.size())?;
            let layout = Layout { offset: 0, strides: strides.clone() };
            outputs.push((*number, View { storage, layout }));
        }
        let destination_slot = vertices.len();
        if let Some(view) = destination {
            outputs.push((destination_slot, view.clone()));
        }
        for (number, (dtype, length)) in stage.scratch.iter().enumerate() {
            let storage = session.allocate(length * dtype.size())?;
            outputs.push((destination_slot + 1 + number, View::dense(storage, &[])));
        }
        Ok(outputs)
    }

    /// Returns what a slot stands for in this run: one of the stage's outputs, or else a buffer or a constant of the
    /// graph.
    fn bind(&self, root: &Array, outputs: &Outputs, slot: usize) -> Binding {
        for (output_slot, view) in outputs {
            if *output_slot == slot {
                return Binding::of_view(view);
            }
        }
        self.with_array(root, slot, bind_input).expect("a pending array holds its operands")
    }

    /// Adds `work` to what has been spent on each array that is held outside this graph.
    fn charge_held_arrays(&self, work: usize) {
        for (array, vertex) in self.arrays.iter().zip(&self.snapshot.vertices) {
            let is_held = !matches!(vertex.hold, Hold::None | Hold::Dropped);
            if is_held && let Some(array) = array.upgrade() {
                array.work_spent().update(|spent| spent.saturating_add(work));
            }
        }
    }

    /// Calls `work` with a vertex's array. Returns `None` for one that was freed when its users were computed.
    fn with_array<T>(&self, root: &Array, vertex: usize, work: impl FnOnce(&Array) -> T) -> Option<T> {
        let Some(array) = self.arrays.get(vertex) else { return Some(work(root)) };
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
fn label(stage: &Stage) -> String {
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
