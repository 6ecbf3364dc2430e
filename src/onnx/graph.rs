//! A model's graph as a list of steps, and running it.
//!
//! A step is *static* if it depends only on constants and on shapes. It is computed on the host, and its outputs are
//! kept until one of its inputs changes. So constants are folded once, and arithmetic on shapes once for each new shape.

use super::function::{Function, Inputs, Outputs};
use super::signature::Port;
use super::softmax_axis::SoftmaxAxis;
use super::value::{Identity, Value};
use crate::array::{Shape, on_host};
use crate::cl;
use crate::runtime::Session;
use crate::types::excerpt;
use anyhow::{Context, Result, ensure};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

/// The number of a value within its graph.
pub type Slot = usize;

/// This slot holds `Value::Absent`, for the inputs that a node leaves out. Outputs that it leaves out have it too.
pub const ABSENT: Slot = 0;

/// A larger result that depends on shapes is not kept, since it could take any amount of a worker's memory.
const MAX_KEPT_ELEMENTS: usize = 1 << 14;

pub struct Graph {
    pub slot_count: usize,
    /// The declared inputs, and then the values that it captures from enclosing graphs.
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// What each output is declared as, if that is a type of ours.
    pub output_ports: Vec<Option<Port>>,
    pub constants: Vec<(Slot, Value)>,
    /// Each comes after those whose outputs it uses.
    pub steps: Vec<Step>,
}

pub struct Step {
    pub operator: &'static str,
    pub name: String,
    pub function: Function,
    /// The node's own inputs, and then as many as it has `captured` for its subgraphs.
    pub inputs: Vec<Slot>,
    pub captured: usize,
    pub outputs: Vec<Slot>,
    pub dependence: Dependence,
    /// For a softmax, its axis.
    pub softmax: Option<SoftmaxAxis>,
    pub last_run: RefCell<Option<LastRun>>,
}

/// What a value depends on. The first two make it static.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    Constants,
    Shapes,
    Data,
}

/// Whether an operator looks only at the shape of its input.
pub fn reads_only_shape(operator: &str) -> bool {
    matches!(operator, "Shape" | "Size")
}

/// What a static step was last given, and what it gave.
pub struct LastRun {
    shape: Shape,
    inputs: Vec<Identity>,
    outputs: Outputs,
}

impl Graph {
    /// Gives all outputs for the declared inputs and the captured values.
    pub fn run(&self, session: &Rc<Session>, inputs: Vec<Value>, captured: &[Value]) -> Result<Vec<Value>> {
        self.run_for(&self.outputs, session, inputs, captured)
    }

    /// Runs just the steps that the `wanted` values need.
    pub fn run_for(
        &self,
        wanted: &[Slot],
        session: &Rc<Session>,
        inputs: Vec<Value>,
        captured: &[Value],
    ) -> Result<Vec<Value>> {
        let declared = self.inputs.len() - captured.len();
        ensure!(inputs.len() == declared, "its graph takes {declared} inputs, and gets {}", inputs.len());
        host_threads::check_time().map_err(cl::Error::from)?;
        let mut slots = Slots { values: vec![Value::Absent; self.slot_count], uses: self.count_uses(wanted) };
        for (slot, value) in self.inputs.iter().zip(inputs.into_iter().chain(captured.iter().cloned())) {
            slots.put(*slot, value);
        }
        for (slot, value) in &self.constants {
            slots.put(*slot, value.clone());
        }
        for step in &self.steps {
            if !step.is_needed(&slots.uses) {
                continue;
            }
            let inputs: SmallVec<[Value; 4]> = step.inputs.iter().map(|slot| slots.take(*slot)).collect();
            let outputs = step.run(session, &inputs).with_context(|| step.label())?;
            for (slot, value) in step.outputs.iter().zip(outputs) {
                slots.put(*slot, value);
            }
        }
        Ok(wanted.iter().map(|slot| slots.take(*slot)).collect())
    }

    /// Counts how often each value is used on the way to the `wanted` ones.
    pub fn count_uses(&self, wanted: &[Slot]) -> Vec<usize> {
        let mut uses = vec![0; self.slot_count];
        for slot in wanted {
            uses[*slot] += 1;
        }
        for step in self.steps.iter().rev() {
            if step.is_needed(&uses) {
                for slot in &step.inputs {
                    uses[*slot] += 1;
                }
            }
        }
        uses
    }
}

/// The values of one run. Each is let go at its last use, since the scheduler may store an array that is still held.
struct Slots {
    values: Vec<Value>,
    uses: Vec<usize>,
}

impl Slots {
    fn put(&mut self, slot: Slot, value: Value) {
        if slot != ABSENT && self.uses[slot] > 0 {
            self.values[slot] = value;
        }
    }

    fn take(&mut self, slot: Slot) -> Value {
        self.uses[slot] -= 1;
        if self.uses[slot] == 0 { std::mem::take(&mut self.values[slot]) } else { self.values[slot].clone() }
    }
}

impl Step {
    fn is_needed(&self, uses: &[usize]) -> bool {
        self.outputs.iter().any(|slot| *slot != ABSENT && uses[*slot] > 0)
    }

    fn label(&self) -> String {
        if self.name.is_empty() { self.operator.into() } else { format!("{} {}", self.operator, excerpt(&self.name)) }
    }

    fn run(&self, session: &Rc<Session>, inputs: &[Value]) -> Result<Outputs> {
        let (shape, key) = match self.dependence {
            Dependence::Data => return self.compute(session, inputs),
            _ if reads_only_shape(self.operator) => (&inputs[0].elements()?.shape[..], &[][..]),
            _ => (&[][..], inputs),
        };
        if let Some(last) = &*self.last_run.borrow()
            && *last.shape == *shape
            && last.inputs.iter().zip(key).all(|(earlier, input)| earlier.is_of(input))
        {
            return Ok(last.outputs.clone());
        }
        let outputs = on_host(|| self.compute(session, inputs))?;
        if self.dependence == Dependence::Shapes && outputs.iter().any(|output| output.size() > MAX_KEPT_ELEMENTS) {
            return Ok(outputs);
        }
        let outputs = on_host(|| outputs.into_iter().map(Value::settled).collect::<Result<Outputs>>())?;
        let inputs = key.iter().map(Identity::of).collect();
        self.last_run.replace(Some(LastRun { shape: shape.into(), inputs, outputs: outputs.clone() }));
        Ok(outputs)
    }

    fn compute(&self, session: &Rc<Session>, inputs: &[Value]) -> Result<Outputs> {
        let (values, captured) = inputs.split_at(inputs.len() - self.captured);
        let outputs = (self.function)(&Inputs { session, values, captured })?;
        ensure!(outputs.len() >= self.outputs.len(), "it has {} outputs, not {}", outputs.len(), self.outputs.len());
        Ok(outputs)
    }
}
