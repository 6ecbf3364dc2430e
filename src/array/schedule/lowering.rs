//! Translates a body's values into a kernel's lines.
//!
//! Every size becomes a parameter here. A parameter and its argument are always added together, so the kernel's
//! declaration and its binding cannot disagree.

use super::affine::{Affine, Term};
use super::body::Body;
use super::kernel::{Argument, Form, IndexExpr, IndexTerm, Kernel, Launch, Level, Line, Output, Parameter};
use super::snapshot::{Kind, Memory, Snapshot};
use super::target::Target;
use super::value::{Access, Id, Value};
use crate::array::ir::{ReduceOp, dtype};
use smallvec::SmallVec;

/// Tells which slots are views of existing memory. All others are new memory, which is taken to be aligned and padded.
#[derive(Clone, Copy)]
pub struct Views<'a> {
    pub graph: &'a Snapshot,
    /// The graph's destination, if this kernel writes to it.
    pub destination: Option<&'a Memory>,
}

impl Views<'_> {
    /// The slot after the graph's vertices is its destination, and those after that are scratch memory.
    pub fn first_scratch_slot(&self) -> usize {
        self.graph.vertices.len() + 1
    }

    fn get(&self, slot: usize) -> Option<&Memory> {
        if slot == self.graph.vertices.len() {
            return self.destination;
        }
        match &self.graph.vertices.get(slot)?.kind {
            Kind::Input(memory) => Some(memory),
            _ => None,
        }
    }
}

/// The body's loop for each `Level`.
#[derive(Clone, Copy)]
pub struct Counters {
    pub x: Id,
    pub y: Id,
    pub z: Id,
    pub part: Id,
}

impl Counters {
    fn level_of(&self, id: Id) -> Level {
        match id {
            _ if id == self.x => Level::X,
            _ if id == self.y => Level::Y,
            _ if id == self.z => Level::Z,
            _ if id == self.part => Level::Part,
            _ => unreachable!("all other loops have been flattened"),
        }
    }
}

/// The two numbers by which a kernel divides: `(n * multiplier) >> shift` is exact for all `n` below 2^31. A kernel with
/// 64-bit indexes does a real division, and `multiplier` is then the divisor itself.
pub struct Reciprocal {
    pub multiplier: i64,
    pub shift: i64,
}

impl Reciprocal {
    pub fn of(divisor: usize, is_wide: bool) -> Self {
        if is_wide {
            return Self { multiplier: divisor as i64, shift: 0 };
        }
        let shift = 31 + divisor.next_power_of_two().ilog2();
        let multiplier = (1_u64 << shift).div_ceil(divisor as u64);
        Self { multiplier: multiplier as i64, shift: shift.into() }
    }
}

/// A kernel under construction.
pub struct Lowering<'a> {
    body: &'a Body,
    counters: Counters,
    views: Views<'a>,
    pub kernel: Kernel,
    pub arguments: Vec<Argument>,
    /// The line of each of the body's values that has been lowered.
    line_of_value: Vec<Option<Id>>,
}

impl<'a> Lowering<'a> {
    pub fn new(body: &'a Body, counters: Counters, views: Views<'a>, target: Target, form: Form, width: usize) -> Self {
        let kernel = Kernel {
            target,
            form,
            group: 1,
            width,
            is_spaced: false,
            is_wide: body.is_wide,
            parameters: Vec::new(),
            lines: Vec::new(),
            outputs: Vec::new(),
            matmul: None,
        };
        Self { body, counters, views, kernel, arguments: Vec::new(), line_of_value: vec![None; body.values.len()] }
    }

    /// Lowers the stores and all that they need. `sizes` are the values of `Kernel::size_names` after `first_group`.
    pub fn finish(mut self, sizes: &[i64], groups: usize) -> Launch {
        let first_group = 0;
        self.add_number(first_group);
        let size_count = self.kernel.size_names().len() - 1;
        for size in &sizes[..size_count] {
            self.add_number(*size);
        }

        for store in &self.body.stores {
            let value = self.line(store.value);
            let dtype = self.body.dtypes[store.value];
            let parameter = self.slot_parameter(Parameter::Output(dtype), store.slot);
            let (at, access) = self.address(store.slot, &store.at, false);
            let is_inner = store.is_inner || self.kernel.form == Form::Elementwise;
            self.kernel.outputs.push(Output { parameter, at, access, value, is_inner });
        }
        Launch { kernel: self.kernel, arguments: self.arguments, groups, groups_at_once: groups }
    }

    /// Returns the line for one of the body's values. The first call for a value lowers it, after all that it needs.
    pub fn line(&mut self, id: Id) -> Id {
        if let Some(line) = self.line_of_value[id] {
            return line;
        }
        let value = self.lower_value(id);
        let line = self.classify(id, value);
        let number = self.kernel.lines.len();
        self.kernel.lines.push(line);
        self.line_of_value[id] = Some(number);
        number
    }

    fn lines(&mut self, ids: &[Id]) -> SmallVec<[Id; 3]> {
        ids.iter().map(|id| self.line(*id)).collect()
    }

    /// Replaces a value's operands by their lines, and its numbers by parameters.
    fn lower_value(&mut self, id: Id) -> Value<IndexExpr> {
        let dtype = self.body.dtypes[id];
        match &self.body.values[id] {
            Value::Loop(_) => Value::Loop(self.counters.level_of(id) as usize),
            Value::Quotient(at, divisor) => {
                let dividend = if at.offset == 0 { self.index_with_offset(at, None) } else { self.index(at) };
                let reciprocal = Reciprocal::of(*divisor, self.kernel.is_wide);
                let multiplier = self.add_number(reciprocal.multiplier);
                self.add_number(reciprocal.shift);
                Value::Quotient(dividend, multiplier)
            }
            Value::Bounded(at, last, boundary) => {
                let at = self.index(at);
                let last = self.add_number(*last as i64);
                Value::Bounded(at, last, *boundary)
            }
            Value::Position(operand, length) => {
                let operand = self.line(*operand);
                let length = self.add_number(*length as i64);
                Value::Position(operand, length)
            }
            Value::Const(vertex) => {
                let parameter = Parameter::Scalar(dtype::computed_as(dtype));
                Value::Const(self.add_parameter(parameter, Argument::Const(*vertex)))
            }
            Value::Iota(at) => Value::Iota(self.index(at)),
            Value::Load(slot, at, _) => {
                let parameter = self.slot_parameter(Parameter::Input(dtype), *slot);
                let (at, access) = self.address(*slot, at, true);
                Value::Load(parameter, at, access)
            }
            Value::Map(function, operands) => Value::Map(function.clone(), self.lines(operands)),
            Value::Choose(parts) => {
                let mut lowered = SmallVec::new();
                for [clamp, part] in parts {
                    lowered.push([self.line(*clamp), self.line(*part)]);
                }
                Value::Choose(lowered)
            }
            // A matmul's operands are lowered separately.
            Value::Reduce(op @ ReduceOp::Matmul(_), _) => Value::Reduce(*op, SmallVec::new()),
            Value::Reduce(op, operands) => Value::Reduce(*op, self.lines(operands)),
            Value::Scan(combine, operand, at) => {
                let operand = self.line(*operand);
                let at = self.index_with_offset(at, None);
                Value::Scan(combine.clone(), operand, at)
            }
            Value::State(reduction, part) => Value::State(self.line(*reduction), *part),
        }
    }

    /// Makes a line of a lowered value. It finds out whether the value is a vector, and where it can be computed.
    fn classify(&mut self, id: Id, value: Value<IndexExpr>) -> Line {
        let mut line = Line { value, dtype: self.body.dtypes[id], varies: false, is_inner: false, pass: 0 };

        // Most values inherit all three properties from those that they need.
        let needs: SmallVec<[Id; 8]> = line.needs().collect();
        for need in needs {
            let needed = &self.kernel.lines[need];
            line.varies |= needed.varies;
            line.is_inner |= needed.is_inner;
            line.pass = line.pass.max(needed.pass);
        }

        let has_lanes = self.kernel.width > 1;
        match &self.body.values[id] {
            Value::Loop(_) => {
                let inner_loop = if self.kernel.form == Form::ColumnReduce { self.counters.y } else { self.counters.x };
                line.varies = has_lanes && id == self.counters.x;
                line.is_inner = id == inner_loop;
            }
            Value::Reduce(..) => {
                line.varies = has_lanes && self.kernel.form != Form::RowReduce;
                line.is_inner = false;
                line.pass += 1;
            }
            Value::Scan(..) => line.varies = has_lanes,
            // Aligned lanes never straddle a multiple of the vector's width, so all have the same quotient.
            Value::Quotient(at, divisor) if line.varies && divisor % self.kernel.width == 0 => {
                line.varies = !self.is_aligned(at, 0);
            }
            _ => {}
        }
        line
    }

    /// Adds a parameter with its argument, and returns its number.
    fn add_parameter(&mut self, parameter: Parameter, argument: Argument) -> usize {
        self.kernel.parameters.push(parameter);
        self.arguments.push(argument);
        self.arguments.len() - 1
    }

    fn add_number(&mut self, number: i64) -> usize {
        self.add_parameter(Parameter::Index, Argument::Number(number))
    }

    /// Returns the parameter for a slot of memory, which all loads or stores of that slot share.
    fn slot_parameter(&mut self, parameter: Parameter, slot: usize) -> usize {
        match self.arguments.iter().position(|argument| *argument == Argument::Slot(slot)) {
            Some(known) => known,
            None => self.add_parameter(parameter, Argument::Slot(slot)),
        }
    }

    /// Lowers an index expression.
    fn index(&mut self, at: &Affine) -> IndexExpr {
        let offset = self.add_number(at.offset);
        self.index_with_offset(at, Some(offset))
    }

    /// Lowers the terms of an index expression, and gives it the parameter `offset` in the place of its own offset.
    fn index_with_offset(&mut self, at: &Affine, offset: Option<usize>) -> IndexExpr {
        let mut terms = SmallVec::new();
        for term in &at.terms {
            let variable = self.line(term.variable);
            // The coefficient of a loop other than `x` is a parameter even if it is 1.
            let is_loop = matches!(self.body.values[term.variable], Value::Loop(_));
            let is_outer_loop = is_loop && term.variable != self.counters.x;
            let needs_parameter = term.coefficient != 1 || is_outer_loop;
            let coefficient = if needs_parameter { Some(self.add_number(term.coefficient)) } else { None };
            terms.push(IndexTerm { variable, coefficient });
        }
        IndexExpr { offset, terms }
    }

    /// Lowers the address of a load or a store, and finds out how its lanes lie in memory.
    fn address(&mut self, slot: usize, at: &Affine, is_load: bool) -> (IndexExpr, Access) {
        let Counters { x, y, .. } = self.counters;
        let mut at = at.clone();
        // A single element gets a term for `x` too, so that it runs the same kernel as many elements.
        if self.body.length(x) == 1 {
            at = at.plus(&Affine::variable(x), 1);
        }
        let access = self.access(slot, &at, is_load);
        // Likewise a single row gets a term for `y`, so that it runs the same kernel as several rows.
        if self.kernel.form != Form::ColumnReduce && !at.uses(y) {
            let position = at.terms.partition_point(|term| term.variable < y);
            at.terms.insert(position, Term { variable: y, coefficient: 0 });
        }

        let offset = self.add_parameter(Parameter::Index, Argument::Offset(slot, at.offset));
        let mut index = self.index_with_offset(&at, Some(offset));
        // A strided access takes its stride as a parameter, even if that is 1.
        if access == Access::Strided
            && let Some(position) = at.variables().position(|id| id == x)
            && index.terms[position].coefficient.is_none()
        {
            index.terms[position].coefficient = Some(self.add_number(1));
        }
        (index, access)
    }

    /// Finds out how the lanes of an address lie in memory.
    fn access(&mut self, slot: usize, at: &Affine, is_load: bool) -> Access {
        if let Some(term) = self.only_varying_term(at) {
            let is_unit_stride = term.coefficient == 1;
            if term.variable == self.counters.x {
                let is_packed = is_unit_stride && self.allows_whole_vectors(slot, at, is_load);
                return if is_packed { Access::Packed } else { Access::Strided };
            }
            if is_unit_stride && !self.kernel.target.is_gpu && self.is_bounded_run(term.variable) {
                return Access::Clamped;
            }
        }
        if at.variables().any(|id| self.varies(id)) { Access::Scattered } else { Access::Uniform }
    }

    /// Whether contiguous lanes may be accessed as one vector. A load may run past the last element, so it needs slack
    /// in the buffer. A GPU also needs the address to be aligned.
    fn allows_whole_vectors(&mut self, slot: usize, at: &Affine, is_load: bool) -> bool {
        let view = self.views.get(slot);
        let has_slack = view.is_none_or(|view| view.has_slack);
        let misalignment = view.map_or(0, |view| view.misalignment);
        if is_load && !has_slack {
            return false;
        }
        !self.kernel.target.is_gpu || self.is_aligned(at, misalignment)
    }

    /// Whether one of the body's values differs from lane to lane. This lowers the value.
    fn varies(&mut self, id: Id) -> bool {
        let line = self.line(id);
        self.kernel.lines[line].varies
    }

    /// Whether the lanes of `at + misalignment` are consecutive, and start at a multiple of the vector's width.
    fn is_aligned(&mut self, at: &Affine, misalignment: u8) -> bool {
        let x = self.counters.x;
        let width = self.kernel.width as i64;
        let start = at.offset.wrapping_add(misalignment.into());
        if self.kernel.is_spaced || at.coefficient(x) != 1 || start % width != 0 {
            return false;
        }
        for term in &at.terms {
            if term.variable != x && (term.coefficient % width != 0 || self.varies(term.variable)) {
                return false;
            }
        }
        true
    }

    /// Returns the term that differs from lane to lane, if there is exactly one.
    fn only_varying_term(&mut self, at: &Affine) -> Option<Term> {
        let mut found = None;
        for term in &at.terms {
            if self.varies(term.variable) {
                if found.is_some() {
                    return None;
                }
                found = Some(*term);
            }
        }
        found
    }

    /// Whether a value is a bounded index whose lanes are consecutive before they are bounded.
    fn is_bounded_run(&mut self, id: Id) -> bool {
        let Value::Bounded(at, ..) = &self.body.values[id] else { return false };
        self.only_varying_term(at) == Some(Term { variable: self.counters.x, coefficient: 1 })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_reciprocal_divides_exactly(bits in 0..31u32, divisor in 0..1u64 << 31, n in 0..1u64 << 31) {
            let divisor = (divisor >> bits).max(1);
            let reciprocal = super::Reciprocal::of(divisor as usize, false);
            prop_assert!(reciprocal.multiplier <= u32::MAX.into());
            let multiple = n / divisor * divisor;
            for n in [n, multiple, multiple.max(1) - 1, (1 << 31) - 1] {
                prop_assert_eq!((n * reciprocal.multiplier as u64) >> reciprocal.shift, n / divisor);
            }
        }
    }
}
