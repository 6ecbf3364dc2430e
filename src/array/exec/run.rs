//! Finding a graph's plan, and launching its kernels.

use super::capture::CapturedGraph;
use crate::array::backend::opencl::{Binding, Key, fused_key, launch_fused, target_of};
use crate::array::ir::{Array, Layout, Node, Op, View, dtype};
use crate::array::schedule::{Hold, Launch, Program, Stage};
use crate::cl::Result;
use crate::runtime::Lru;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_PLANS: usize = 256;
/// A launch takes about as long as a pass over this many elements.
const LAUNCH_WORK: usize = 1 << 16;

struct Prepared {
    plan: Program,
    /// For each launch of all stages.
    keys: Vec<Key>,
}

thread_local! {
    static PLANS: RefCell<Lru<Vec<u8>, Rc<Prepared>>> = RefCell::default();
}

impl CapturedGraph {
    fn prepare(&self, root: &Array) -> Rc<Prepared> {
        let target = target_of(&root.session);
        let key = Key::of((&self.snapshot, target));
        PLANS.with_borrow_mut(|plans| plans.get(key.bytes())).unwrap_or_else(|| {
            let plan = Program::of(&self.snapshot, target);
            let keys = plan.stages.iter().flat_map(|stage| &stage.launches).map(fused_key).collect();
            let prepared = Rc::new(Prepared { plan, keys });
            PLANS.with_borrow_mut(|plans| plans.insert(key.bytes().to_vec(), prepared.clone(), 1, MAX_PLANS));
            prepared
        })
    }

    /// Each array that is stored becomes a buffer: `root` too, unless it goes to a destination.
    pub fn run(&self, root: &Array, destination: Option<&View>) -> Result<()> {
        let prepared = self.prepare(root);
        self.run_stages(root, destination, &prepared, prepared.plan.stages.len())
    }

    /// The first half of the stages, or the only one.
    pub fn run_earliest(&self, root: &Array) -> Result<()> {
        let prepared = self.prepare(root);
        self.run_stages(root, None, &prepared, (prepared.plan.stages.len() / 2).max(1))
    }

    fn run_stages(&self, root: &Array, destination: Option<&View>, prepared: &Prepared, count: usize) -> Result<()> {
        let Prepared { plan, keys } = prepared;
        let (session, vertices, mut keys) = (&root.session, &self.snapshot.vertices, keys.iter());
        for stage in &plan.stages[..count] {
            let mut written: SmallVec<[(usize, View); 2]> = SmallVec::new();
            for (vertex, strides) in &stage.results {
                let storage = session.allocate(vertices[*vertex].size() * vertices[*vertex].dtype.size())?;
                written.push((*vertex, View { storage, layout: Layout { offset: 0, strides: strides.clone() } }));
            }
            written.extend(destination.map(|view| (vertices.len(), view.clone())));
            for (slot, (dtype, length)) in (vertices.len() + 1..).zip(&stage.scratch) {
                written.push((slot, View::dense(session.allocate(length * dtype.size())?, &[])));
            }
            for (launch, key) in stage.launches.iter().zip(&mut keys) {
                self.launch(root, stage, launch, key, &written)?;
            }
            for (vertex, view) in written.into_iter().take(stage.results.len()) {
                self.with_array(root, vertex, |array| array.node.replace(Node::Buffer(view)));
            }
        }
        if count < plan.stages.len() {
            return Ok(());
        }
        for (array, _) in
            self.arrays.iter().zip(vertices).filter(|(_, vertex)| !matches!(vertex.hold, Hold::None | Hold::Dropped))
        {
            array
                .upgrade()
                .inspect(|array| array.spent.update(|spent| spent.saturating_add(plan.work.max(LAUNCH_WORK))));
        }
        Ok(())
    }

    /// Nothing, for an array that is gone since its users were computed.
    fn with_array<T>(&self, root: &Array, vertex: usize, work: impl FnOnce(&Array) -> T) -> Option<T> {
        match self.arrays.get(vertex) {
            Some(array) => array.upgrade().map(|array| work(&array)),
            None => Some(work(root)),
        }
    }

    fn launch(&self, root: &Array, stage: &Stage, launch: &Launch, key: &Key, written: &[(usize, View)]) -> Result<()> {
        let bind = |slot: usize| match written.iter().find(|(other, _)| *other == slot) {
            Some((_, view)) => Binding::of_view(view),
            None => self
                .with_array(root, slot, |array| match &*array.node.borrow() {
                    Node::Buffer(view) => Binding::of_view(view),
                    Node::Const(bits) => Binding::Constant(*bits),
                    _ => unreachable!("a kernel's inputs come first"),
                })
                .expect("a pending array holds its operands"),
        };
        launch_fused(&root.session, launch, key, bind, &|| label(stage))
    }
}

/// A stage's row in a profile, such as `sub, exp, sum: Float32 [64, 1000]`.
fn label(Stage { steps, largest: (dtype, shape), .. }: &Stage) -> String {
    let mut names = Vec::new();
    for name in steps.iter().map(Op::name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let names = if names.is_empty() { "copy".into() } else { names.join(", ") };
    format!("{names}: {} {shape:?}", dtype::name(*dtype))
}
