//! A kernel's lines as statements. Each is written where it is first needed, once in a scope.

use super::library::{Library, vector};
use crate::array::ir::dtype;
use crate::array::schedule::{Access, Boundary, Form, Id, Kernel, Level, Output, Sum, Value};
use crate::types::Scalar;

pub struct Writer<'a> {
    pub kernel: &'a Kernel,
    pub library: Library,
    pub text: String,
    /// The lines that are in scope.
    known: Vec<bool>,
    depth: usize,
}

/// The type that memory holds.
pub fn stored_as(dtype: Scalar) -> Scalar {
    if dtype::is_short_float(dtype) { Scalar::UShort } else { dtype }
}

impl<'a> Writer<'a> {
    pub fn new(kernel: &'a Kernel, library: Library) -> Self {
        Self { kernel, library, text: String::new(), known: vec![false; kernel.lines.len()], depth: 1 }
    }

    pub fn write(&mut self, statement: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth).chain([statement, "\n"]));
    }

    pub fn block(&mut self, heading: &str, inside: impl FnOnce(&mut Self)) {
        let known = self.known.clone();
        self.write(format!("{heading} {{").trim_start());
        self.depth += 1;
        inside(self);
        (self.depth, self.known) = (self.depth - 1, known);
        self.write("}");
    }

    /// Whether totals are arrays, with an element for each vector of a strip.
    pub fn has_strips(&self) -> bool {
        self.kernel.form == Form::ColumnReduce && !self.kernel.target.is_gpu
    }

    /// On a GPU, the work-items that share a result form a team. These are the names of a work-item's place in its
    /// team, of the team's size, and of the distance between two of its members in the group.
    pub fn team(&self) -> [&'static str; 3] {
        match self.kernel.form {
            Form::RowReduce => ["place_x", "breadth", "1"],
            _ => ["place_y", "height", "breadth"],
        }
    }

    fn width(&self, id: Id) -> usize {
        if self.kernel.lines[id].varies { self.kernel.width } else { 1 }
    }

    /// Writes all that a line needs from outside the inner loop.
    pub fn hoist(&mut self, id: Id, met: &mut [bool]) {
        let line = &self.kernel.lines[id];
        if !std::mem::replace(&mut met[id], true) {
            if line.is_inner { line.needs().for_each(|need| self.hoist(need, met)) } else { self.define(id) }
        }
    }

    /// A line's value, spread over `width` lanes.
    pub fn operand(&mut self, id: Id, width: usize) -> String {
        self.define(id);
        if self.width(id) == width {
            format!("v{id}")
        } else {
            format!("(({})v{id})", vector(self.kernel.lines[id].dtype, width))
        }
    }

    /// An index, for each lane or for the first.
    fn sum(&mut self, sum: &Sum, width: usize) -> String {
        let (mut scalars, mut vectors) = (Vec::from_iter(sum.offset.map(|offset| format!("p{offset}"))), Vec::new());
        for (id, factor) in &sum.terms {
            let is_vector = width > 1 && self.kernel.lines[*id].varies;
            let name = match self.kernel.lines[*id].value {
                Value::Loop(level) if level == Level::X as usize => if is_vector { "xs" } else { "x" }.into(),
                Value::Loop(level) if level == Level::Y as usize => "y".into(),
                Value::Loop(level) if level == Level::Z as usize => "z".into(),
                Value::Loop(level) if level == Level::Part as usize => match self.kernel.form {
                    Form::RowReduce => "tile_x",
                    Form::Matmul => "part",
                    _ => "tile_y",
                }
                .into(),
                _ => self.operand(*id, self.width(*id)),
            };
            let term = factor.map_or(name.clone(), |factor| format!("{name} * p{factor}"));
            if is_vector { vectors.push(term) } else { scalars.push(term) }
        }
        scalars.extend((!vectors.is_empty()).then(|| format!("({})", vectors.join(" + "))));
        format!("({})", scalars.join(" + "))
    }

    /// The name of the function for an access that is not uniform, and the arguments that say where.
    pub fn place(&mut self, parameter: usize, at: &Sum, access: Access) -> (&'static str, String) {
        let per_lane = matches!(access, Access::Clamped | Access::Scattered);
        let index = self.sum(at, if per_lane { self.kernel.width } else { 1 });
        match access {
            Access::Uniform => ("", format!("p{parameter}[{index}]")),
            Access::Packed => ("", format!("p{parameter} + {index}")),
            Access::Strided => {
                let stride = at.terms.iter().find(|(id, _)| self.kernel.lines[*id].varies).and_then(|term| term.1);
                ("_strided", format!("p{parameter} + {index}, p{} * gap", stride.expect("a stride is a parameter")))
            }
            Access::Clamped => ("_clamped", format!("p{parameter}, {index}")),
            Access::Scattered => ("_scattered", format!("p{parameter}, {index}")),
        }
    }

    /// The bits in memory.
    fn load(&mut self, parameter: usize, at: &Sum, access: Access, dtype: Scalar, width: usize) -> String {
        let (kind, place) = self.place(parameter, at, access);
        let live = if access == Access::Strided { ", live" } else { "" };
        let mut text = if access == Access::Uniform { place } else { format!("@load{kind}({place}{live})") };
        if let Some((clamp, _)) = at.terms.iter().find(|(id, _)| access == Access::Clamped && self.is_run(*id)) {
            let others =
                Sum { offset: at.offset, terms: at.terms.iter().copied().filter(|(id, _)| id != clamp).collect() };
            let start = format!("p{parameter} + ({} + first{clamp})", self.sum(&others, 1));
            text = format!("(whole{clamp} ? @load({start}) : {text})");
        }
        self.library.expand(&text, stored_as(dtype), width)
    }

    /// A line's value as memory holds it.
    pub fn bits(&mut self, id: Id, width: usize) -> String {
        let line = &self.kernel.lines[id];
        match &line.value {
            _ if !dtype::is_short_float(line.dtype) => self.operand(id, width),
            Value::Load(parameter, at, access) if self.width(id) == width => {
                self.load(*parameter, at, *access, line.dtype, width)
            }
            _ => {
                let text = format!("@to_{}({})", line.dtype.name(), self.operand(id, width));
                self.library.expand(&text, Scalar::Float, width)
            }
        }
    }

    /// A statement that stores a result, whose lines it writes first.
    pub fn store(&mut self, Output { parameter, at, access, value, .. }: &Output) -> String {
        let (dtype, width) =
            (self.kernel.lines[*value].dtype, if *access == Access::Uniform { 1 } else { self.kernel.width });
        let (value, (kind, place)) = (self.bits(*value, width), self.place(*parameter, at, *access));
        let text =
            if width == 1 { format!("{place} = {value};") } else { format!("@store{kind}({place}, {value}, live);") };
        self.library.expand(&text, stored_as(dtype), width)
    }

    fn define(&mut self, id: Id) {
        if self.known[id] {
            return;
        }
        let (line, width) = (&self.kernel.lines[id], self.width(id));
        let (unsigned, signed) =
            (vector(self.kernel.index_type(), width), vector(dtype::signed(self.kernel.index_type().size()), width));
        let own = vector(line.dtype, width);
        let (ty, value) = match &line.value {
            Value::Loop(_) | Value::Reduce(..) => return,
            Value::Quotient(at, by) => {
                let sum = self.sum(at, width);
                let wide = format!("convert_{}({sum})", vector(Scalar::ULong, width));
                let product = format!("convert_{unsigned}({wide} * (ulong)p{by} >> (ulong)p{})", by + 1);
                (unsigned, if self.kernel.is_wide { format!("{sum} / p{by}") } else { product })
            }
            Value::Bounded(at, last, boundary) => {
                let sum = self.sum(at, width);
                self.write(&format!("{unsigned} given{id} = {sum};"));
                if self.is_run(id) {
                    let first = self.sum(at, 1);
                    let find = if *boundary == Boundary::Wrap { "FIND_WRAPPED_RUN" } else { "FIND_RUN" };
                    self.write(&format!("{find}({id}, {first}, p{last})"));
                }
                let bounded = match boundary {
                    Boundary::Clamp => {
                        format!("min(as_{unsigned}(max(as_{signed}(given{id}), ({signed})0)), ({unsigned})p{last})")
                    }
                    // Indexes are unsigned, so the difference is the smaller one just if it is not negative.
                    Boundary::Wrap => format!("min(given{id}, given{id} - (p{last} + 1))"),
                };
                (unsigned, bounded)
            }
            Value::Scan(combine, of, _) => (own, self.scan(id, combine, *of)),
            Value::Position(of, length) => {
                let given = self.operand(*of, width);
                self.write(&format!("{unsigned} given{id} = convert_{unsigned}({given});"));
                (unsigned.clone(), format!("min(min(given{id}, given{id} + p{length}), ({unsigned})(p{length} - 1))"))
            }
            Value::Const(parameter) => (own, format!("p{parameter}")),
            Value::Iota(at) => (own.clone(), format!("convert_{own}(as_{signed}({}))", self.sum(at, width))),
            Value::Load(parameter, at, access) => {
                let bits = self.load(*parameter, at, *access, line.dtype, width);
                let widened = format!("@from_{}({bits})", line.dtype.name());
                (
                    own,
                    if dtype::is_short_float(line.dtype) {
                        self.library.expand(&widened, Scalar::Float, width)
                    } else {
                        bits
                    },
                )
            }
            Value::Map(function, operands) => {
                let typed = |id: &Id| (self.operand(*id, width), self.kernel.lines[*id].dtype);
                let operands: Vec<_> = operands.iter().map(typed).collect();
                (own, self.library.apply(function, &operands, line.dtype, width))
            }
            Value::State(of, part) => {
                (own, format!("total{of}_{part}{}", if self.has_strips() { "[column]" } else { "" }))
            }
            Value::Choose(parts) => {
                self.write(&format!("{own} chosen{id} = 0;"));
                parts.iter().for_each(|[clamp, part]| self.choose(id, *clamp, *part));
                (own, format!("chosen{id}"))
            }
        };
        self.write(&format!("{ty} v{id} = {value};"));
        self.known[id] = true;
    }

    /// A part of a concatenation is computed only where some lane is in it.
    fn choose(&mut self, id: Id, clamp: Id, part: Id) {
        self.define(clamp);
        let (inside, lanes, width) = (format!("given{clamp} == v{clamp}"), self.width(clamp), self.width(id));
        let is_run = self.is_run(clamp);
        let is_met = if is_run { format!("met{clamp}") } else { format!("ANY{lanes}({inside})") };
        self.block(&format!("if ({is_met})"), |writer| {
            let value = writer.operand(part, width);
            let all = format!("chosen{id} = {value};");
            let some = format!("chosen{id} = convert_$I({inside}) ? {value} : chosen{id};");
            let statement = match lanes {
                1 => all,
                _ if is_run => format!("if (whole{clamp}) {all} else {some}"),
                _ => some,
            };
            let statement = writer.library.expand(&statement, writer.kernel.lines[id].dtype, width);
            writer.write(&statement);
        });
    }

    /// Whether a line is a clamp of neighbouring indexes, so that a CPU can tell from the first where all of them lie.
    fn is_run(&self, id: Id) -> bool {
        let Kernel { lines, target, form, .. } = self.kernel;
        let Value::Bounded(at, ..) = &lines[id].value else { return false };
        let varying: Vec<_> = at.terms.iter().filter(|(id, _)| lines[*id].varies).collect();
        let is_x = matches!(varying[..], [(id, None)] if matches!(lines[*id].value, Value::Loop(_)));
        is_x && !target.is_gpu && *form != Form::Matmul
    }
}
