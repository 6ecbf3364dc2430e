//! The statements of one pass over the reduced loop. A softmax, for example, has three passes: one for the maximum, one
//! for the sum, and one that stores the results. `loops` puts the loops around these statements.

use super::library::vector;
use super::reduction::{Role, State, assign};
use super::scan::scans_needed;
use super::writer::{Writer, stored_as};
use crate::array::ir::{ReduceOp, dtype};
use crate::array::schedule::{Access, Form, Id, IndexExpr, Kernel, Level, Output, Value};

/// A CPU's column reduction adds up this many rows before it adds them to a total, which keeps a long sum accurate.
pub const COLUMN_BLOCK: usize = 8;

/// What one pass over the reduced loop does.
pub struct Pass<'a> {
    /// The reductions that it computes.
    pub states: Vec<State>,
    /// The stores that it makes in each iteration.
    outputs: Vec<&'a Output>,
    /// The lines of the scans that those need.
    pub scans: Vec<Id>,
    is_first: bool,
}

impl<'a> Pass<'a> {
    /// Returns the passes of a kernel that have something to do.
    pub fn all(kernel: &'a Kernel) -> Vec<Self> {
        let last = kernel.lines.iter().map(|line| line.pass).max().unwrap_or(0);
        let mut passes: Vec<_> = (0..=last).map(|number| Self::new(kernel, number)).collect();
        passes.retain(|pass| !pass.states.is_empty() || !pass.outputs.is_empty());
        passes
    }

    fn new(kernel: &'a Kernel, number: usize) -> Self {
        let mut pass = Self { states: Vec::new(), outputs: Vec::new(), scans: Vec::new(), is_first: number == 0 };
        for (id, line) in kernel.lines.iter().enumerate() {
            // The `pass` of a reduction's line is the first in which its result can be used.
            if let Value::Reduce(op, operands) = &line.value
                && line.pass == number + 1
            {
                let types = operands.iter().map(|operand| kernel.lines[*operand].dtype).collect();
                pass.states.push(State { line: id, op: *op, operands: operands.to_vec(), types });
            }
        }
        for output in &kernel.outputs {
            if output.is_inner && kernel.lines[output.value].pass == number {
                pass.outputs.push(output);
            }
        }
        pass.scans = scans_needed(kernel, &pass.roots());
        pass
    }

    /// Returns the lines that the pass reduces or stores.
    fn roots(&self) -> Vec<Id> {
        let reduced = self.states.iter().flat_map(|state| &state.operands).copied();
        let stored = self.outputs.iter().map(|output| output.value);
        reduced.chain(stored).collect()
    }

    /// Whether it adds up floats, so that the order of its merges changes the rounding.
    pub fn sums_floats(&self) -> bool {
        self.states
            .iter()
            .any(|state| matches!(state.op, ReduceOp::Sum | ReduceOp::Moments) && dtype::is_float(state.types[0]))
    }
}

impl Writer<'_> {
    /// Computes before the inner loop what does not change within it.
    pub fn hoist_invariants(&mut self, pass: &Pass) {
        let mut is_visited = vec![false; self.kernel.lines.len()];
        for id in pass.roots() {
            self.hoist(id, &mut is_visited);
        }
    }

    /// Declares the states of a role, and gives them the state of no elements.
    pub fn start_states(&mut self, pass: &Pass, role: Role) {
        let width = self.kernel.width;
        for state in &pass.states {
            self.write(&state.declare(&state.names(role), &state.identity(width), width));
        }
    }

    /// Declares the states of a role as arrays, whose length is the role's subscript. `space` qualifies their type.
    pub fn declare_arrays(&mut self, state: &State, role: Role, space: &str, width: usize) {
        for (dtype, name) in state.types.iter().zip(state.names(role)) {
            self.write(&format!("{space}{} {name};", vector(*dtype, width)));
        }
    }

    pub fn copy_states(&mut self, pass: &Pass, to: Role, from: Role) {
        for state in &pass.states {
            self.write(&assign(&state.names(to), &state.names(from)));
        }
    }

    pub fn merge_states(&mut self, pass: &Pass, into: Role, from: Role, width: usize) {
        for state in &pass.states {
            let statement = state.merge(&mut self.library, &state.names(into), &state.names(from), width);
            self.write(&statement);
        }
    }

    /// Reduces the lanes of `Role::LANES` to the scalars of `Role::TOTAL`, by halving the vectors again and again.
    pub fn merge_lanes(&mut self, pass: &Pass) {
        let mut name = String::from(Role::LANES.name);
        let mut width = self.kernel.width;
        while width > 1 {
            width /= 2;
            let half_name = format!("half{width}_");
            let whole = Role::named(&name);
            let half = Role::named(&half_name);
            for state in &pass.states {
                self.write(&state.declare(&state.names(half), &state.names(whole.at(".lo")), width));
            }
            self.merge_states(pass, half, whole.at(".hi"), width);
            name = half_name;
        }
        for state in &pass.states {
            self.write(&state.declare(&state.names(Role::TOTAL), &state.names(Role::named(&name)), 1));
        }
    }

    /// Writes one iteration of the inner loop. It merges its values into the states of `role`, and makes its stores.
    pub fn iteration(&mut self, pass: &Pass, role: Role) {
        let width = self.kernel.width;
        for state in &pass.states {
            let values: Vec<_> = state.operands.iter().map(|id| self.operand(*id, width)).collect();
            self.write(&state.declare(&state.names(Role::NEXT), &values, width));
            if self.kernel.form == Form::RowReduce && width > 1 {
                self.mask_lanes_past_end(state);
            }
        }
        if !self.kernel.target.is_gpu && width > 1 && pass.is_first && !pass.states.is_empty() {
            self.prefetch();
        }
        self.merge_states(pass, role, Role::NEXT, width);
        self.write_stores(pass.outputs.iter().copied());
    }

    /// Gives the lanes past the end of a row the state of no elements.
    fn mask_lanes_past_end(&mut self, state: &State) {
        let width = self.kernel.width;
        let names = state.names(Role::NEXT);
        let identity = state.identity(width);
        let mut masked = Vec::new();
        for (part, dtype) in state.types.iter().enumerate() {
            let selection = format!("convert_$I(LANES < (uint)live) ? {} : {}", names[part], identity[part]);
            masked.push(self.library.expand(&selection, *dtype, width));
        }
        self.write(&format!("if (live < WIDTH) {{ {} }}", assign(&names, &masked)));
    }

    /// Asks a CPU for the memory that later iterations will load, which takes a third off a long reduction on a Xeon.
    fn prefetch(&mut self) {
        let kernel = self.kernel;
        for line in kernel.lines.iter().filter(|line| line.is_inner && line.pass == 0) {
            let Value::Load(parameter, at, Access::Packed) = &line.value else { continue };
            // Any index but a loop's counter may jump, or be known only within a branch.
            if at.terms.iter().any(|term| kernel.lines[term.variable].level().is_none()) {
                continue;
            }
            let pitch = row_pitch(kernel, at);
            let address = self.location(*parameter, at, Access::Packed);
            let call = match kernel.form {
                Form::RowReduce => format!("@read_ahead({address}, length_x, length_y, {pitch});"),
                _ => format!("@read_below({address}, end_x - begin_x, length_y, {pitch}, {COLUMN_BLOCK});"),
            };
            let call = self.library.expand(&call, stored_as(line.dtype), kernel.width);
            self.write(&call);
        }
    }
}

/// Returns an expression for the coefficient of `y` in an address.
fn row_pitch(kernel: &Kernel, at: &IndexExpr) -> String {
    let row_term = at.terms.iter().find(|term| kernel.lines[term.variable].level() == Some(Level::Y));
    match row_term.and_then(|term| term.coefficient) {
        Some(parameter) => format!("p{parameter}"),
        None => "0".into(),
    }
}
