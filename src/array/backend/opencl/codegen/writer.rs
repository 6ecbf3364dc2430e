//! Writes a kernel's lines as statements. Each line is written where it is first needed, and at most once in a scope.

use super::library::{Library, vector};
use crate::array::ir::{Function, dtype};
use crate::array::schedule::{Boundary, Form, Id, IndexExpr, Kernel, Value};
use crate::types::Scalar;

/// The body of a function under construction.
pub struct Writer<'a> {
    pub kernel: &'a Kernel,
    pub library: Library,
    pub text: String,
    /// For each line, whether its variable is in scope.
    is_defined: Vec<bool>,
    /// The level of indentation.
    indent: usize,
}

/// On a GPU, the work-items that share a result form a team. These are the C expressions that describe it.
pub struct Team {
    /// The work-item's position in its team.
    pub rank: &'static str,
    pub size: &'static str,
    /// The distance within the group between two neighbouring members.
    pub stride: &'static str,
}

/// Returns the type that memory holds. Short floats are loaded and stored as their bits.
pub fn stored_as(dtype: Scalar) -> Scalar {
    if dtype::is_short_float(dtype) { Scalar::UShort } else { dtype }
}

impl<'a> Writer<'a> {
    pub fn new(kernel: &'a Kernel, library: Library) -> Self {
        Self { kernel, library, text: String::new(), is_defined: vec![false; kernel.lines.len()], indent: 1 }
    }

    /// Writes one line of text.
    pub fn write(&mut self, statement: &str) {
        self.text += &"    ".repeat(self.indent);
        self.text += statement;
        self.text += "\n";
    }

    /// Writes a block in braces after `heading`. The lines that are defined within it go out of scope at its end.
    pub fn block(&mut self, heading: &str, inside: impl FnOnce(&mut Self)) {
        let defined_outside = self.is_defined.clone();
        self.write(format!("{heading} {{").trim_start());
        self.indent += 1;
        inside(self);
        self.indent -= 1;
        self.write("}");
        self.is_defined = defined_outside;
    }

    /// Whether this is a CPU's column reduction, whose totals are arrays with an element for each vector of a strip.
    pub fn has_strips(&self) -> bool {
        self.kernel.form == Form::ColumnReduce && !self.kernel.target.is_gpu
    }

    pub fn team(&self) -> Team {
        match self.kernel.form {
            Form::RowReduce => Team { rank: "place_x", size: "breadth", stride: "1" },
            _ => Team { rank: "place_y", size: "height", stride: "breadth" },
        }
    }

    /// Returns the number of lanes of a line's variable.
    pub fn width_of(&self, id: Id) -> usize {
        if self.kernel.lines[id].varies { self.kernel.width } else { 1 }
    }

    /// Defines all that a line needs from outside the inner loop. `is_visited` marks the lines that have been handled.
    pub fn hoist(&mut self, id: Id, is_visited: &mut [bool]) {
        if is_visited[id] {
            return;
        }
        is_visited[id] = true;
        let line = &self.kernel.lines[id];
        if line.is_inner {
            for need in line.needs() {
                self.hoist(need, is_visited);
            }
        } else {
            self.define(id);
        }
    }

    /// Returns an expression for a line's value with `width` lanes, and defines the line first if need be.
    pub fn operand(&mut self, id: Id, width: usize) -> String {
        self.define(id);
        if self.width_of(id) == width {
            return format!("v{id}");
        }
        let ty = vector(self.kernel.lines[id].dtype, width);
        format!("(({ty})v{id})")
    }

    /// Writes the definition of a line's variable, after all that it needs, unless it is in scope already.
    fn define(&mut self, id: Id) {
        if self.is_defined[id] {
            return;
        }
        let line = &self.kernel.lines[id];
        let width = self.width_of(id);
        let is_index = matches!(line.value, Value::Quotient(..) | Value::Bounded(..) | Value::Position(..));
        let ty = if is_index { self.unsigned_index(width) } else { vector(line.dtype, width) };
        let value = match &line.value {
            // The loops define these.
            Value::Loop(_) | Value::Reduce(..) => return,
            Value::Quotient(at, divisor) => self.quotient(at, *divisor, width),
            Value::Bounded(at, last, boundary) => self.bounded(id, at, *last, *boundary),
            Value::Position(operand, length) => self.position(id, *operand, *length),
            Value::Const(parameter) => format!("p{parameter}"),
            Value::Iota(at) => {
                let signed = self.signed_index(width);
                let index = self.index(at, width);
                format!("convert_{ty}(as_{signed}({index}))")
            }
            Value::Load(parameter, at, access) => self.load(*parameter, at, *access, line.dtype, width),
            Value::Map(function, operands) => self.map(id, function, operands),
            Value::Scan(combine, operand, _) => self.scan(id, combine, *operand),
            Value::State(reduction, part) => {
                let subscript = if self.has_strips() { "[column]" } else { "" };
                format!("total{reduction}_{part}{subscript}")
            }
            Value::Choose(parts) => {
                self.write(&format!("{ty} chosen{id} = 0;"));
                for [clamp, part] in parts {
                    self.choose(id, *clamp, *part);
                }
                format!("chosen{id}")
            }
        };
        self.write(&format!("{ty} v{id} = {value};"));
        self.is_defined[id] = true;
    }

    fn unsigned_index(&self, width: usize) -> String {
        vector(self.kernel.index_type(), width)
    }

    fn signed_index(&self, width: usize) -> String {
        vector(dtype::signed(self.kernel.index_type().size()), width)
    }

    /// Divides an index. With 32-bit indexes, the parameter `divisor` and the next one are a multiplier and a shift.
    fn quotient(&mut self, at: &IndexExpr, divisor: usize, width: usize) -> String {
        let dividend = self.index(at, width);
        if self.kernel.is_wide {
            return format!("{dividend} / p{divisor}");
        }
        let unsigned = self.unsigned_index(width);
        let wide = vector(Scalar::ULong, width);
        let shift = divisor + 1;
        format!("convert_{unsigned}(convert_{wide}({dividend}) * (ulong)p{divisor} >> (ulong)p{shift})")
    }

    /// Brings an index into range. The original stays in the variable `given{id}`, for `choose` to compare with.
    fn bounded(&mut self, id: Id, at: &IndexExpr, last: usize, boundary: Boundary) -> String {
        let width = self.width_of(id);
        let unsigned = self.unsigned_index(width);
        let signed = self.signed_index(width);
        let index = self.index(at, width);
        self.write(&format!("{unsigned} given{id} = {index};"));
        if self.is_run(id) {
            let first_lane = self.index(at, 1);
            let find = if boundary == Boundary::Wrap { "FIND_WRAPPED_RUN" } else { "FIND_RUN" };
            self.write(&format!("{find}({id}, {first_lane}, p{last})"));
        }
        match boundary {
            Boundary::Clamp => {
                format!("min(as_{unsigned}(max(as_{signed}(given{id}), ({signed})0)), ({unsigned})p{last})")
            }
            // Indexes are unsigned, so the difference is the smaller of the two exactly if it is not negative.
            Boundary::Wrap => format!("min(given{id}, given{id} - (p{last} + 1))"),
        }
    }

    /// Turns an integer into a position. As an unsigned number, a negative one gets smaller when the length is added.
    fn position(&mut self, id: Id, operand: Id, length: usize) -> String {
        let width = self.width_of(id);
        let unsigned = self.unsigned_index(width);
        let integer = self.operand(operand, width);
        self.write(&format!("{unsigned} given{id} = convert_{unsigned}({integer});"));
        format!("min(min(given{id}, given{id} + p{length}), ({unsigned})(p{length} - 1))")
    }

    fn map(&mut self, id: Id, function: &Function, operands: &[Id]) -> String {
        let width = self.width_of(id);
        let mut typed_operands = Vec::new();
        for &operand in operands {
            let text = self.operand(operand, width);
            typed_operands.push((text, self.kernel.lines[operand].dtype));
        }
        self.library.apply(function, &typed_operands, self.kernel.lines[id].dtype, width)
    }

    /// Writes one part of the concatenation at line `id`. The part is computed only if some lane lies in it.
    fn choose(&mut self, id: Id, clamp: Id, part: Id) {
        self.define(clamp);
        let width = self.width_of(id);
        let clamp_width = self.width_of(clamp);
        let is_run = self.is_run(clamp);
        let in_range = format!("given{clamp} == v{clamp}");
        let any_in_range = if is_run { format!("met{clamp}") } else { format!("ANY{clamp_width}({in_range})") };

        self.block(&format!("if ({any_in_range})"), |writer| {
            let value = writer.operand(part, width);
            let set_all_lanes = format!("chosen{id} = {value};");
            let set_some_lanes = format!("chosen{id} = convert_$I({in_range}) ? {value} : chosen{id};");
            let statement = if clamp_width == 1 {
                set_all_lanes
            } else if is_run {
                format!("if (whole{clamp}) {set_all_lanes} else {set_some_lanes}")
            } else {
                set_some_lanes
            };
            let statement = writer.library.expand(&statement, writer.kernel.lines[id].dtype, width);
            writer.write(&statement);
        });
    }

    /// Whether a line bounds consecutive indexes, so that a CPU can tell from the first lane whether all are in range.
    pub fn is_run(&self, id: Id) -> bool {
        let lines = &self.kernel.lines;
        if self.kernel.target.is_gpu || self.kernel.form == Form::Matmul {
            return false;
        }
        let Value::Bounded(at, ..) = &lines[id].value else { return false };
        let varying: Vec<_> = at.terms.iter().filter(|term| lines[term.variable].varies).collect();
        let [term] = varying[..] else { return false };
        term.coefficient.is_none() && lines[term.variable].level().is_some()
    }
}
