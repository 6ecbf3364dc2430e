//! A whole kernel: its loops, and a pass over the reduced one for each round of reductions.

use super::frame;
use super::library::{Library, vector};
use super::reduction::{State, assign};
use super::scan::scans_needed;
use super::writer::{Writer, stored_as};
use crate::array::ir::{ReduceOp, dtype};
use crate::array::schedule::{Access, Form, Id, Kernel, Level, Output, Value};

/// A CPU adds up this many vectors before it adds them to a total, which keeps a long sum accurate.
const ALONG_BLOCK: usize = 32;
const ACROSS_BLOCK: usize = 8;

/// What one pass over the reduced loop does.
struct Pass<'a> {
    states: Vec<State>,
    outputs: Vec<&'a Output>,
    /// The lines of the scans that those need.
    scans: Vec<Id>,
    is_first: bool,
}

pub fn source(kernel: &Kernel) -> String {
    let mut writer = Writer::new(kernel, Library::new(kernel.target));
    let last = kernel.lines.iter().map(|line| line.pass).max().unwrap_or(0);
    let passes: Vec<_> = (0..=last).map(|number| Pass::of(kernel, number)).collect();
    let passes: Vec<_> = passes.into_iter().filter(|pass| pass.states.len() + pass.outputs.len() > 0).collect();
    frame::unbundle(kernel).iter().for_each(|statement| writer.write(statement));
    writer.write("FIND_TILE");
    writer.declare_scans();
    match (kernel.form, kernel.target.is_gpu) {
        (Form::Elementwise | Form::Matmul, _) | (Form::RowReduce, false) => writer.by_rows(&passes),
        (Form::ColumnReduce, false) => writer
            .block("for (INDEX z = tile_z * span_z; z < min(tile_z * span_z + span_z, length_z); z++)", |writer| {
                writer.by_strips(&passes)
            }),
        (_, true) => writer.by_teams(&passes),
    }
    let (heading, parameters) = (frame::heading(kernel, writer.library), frame::declare(&frame::parameters(kernel)));
    format!("{heading}KERNEL fused({parameters}) {{\n{}}}\n", writer.text)
}

impl<'a> Pass<'a> {
    fn of(kernel: &'a Kernel, number: usize) -> Self {
        let states = kernel.lines.iter().enumerate().filter_map(|(id, line)| match &line.value {
            Value::Reduce(fold, parts) if line.pass == number + 1 => Some(State {
                line: id,
                fold: *fold,
                types: parts.iter().map(|part| kernel.lines[*part].dtype).collect(),
            }),
            _ => None,
        });
        let outputs =
            kernel.outputs.iter().filter(|output| output.is_inner && kernel.lines[output.value].pass == number);
        let states: Vec<_> = states.collect();
        let outputs: Vec<_> = outputs.collect();
        let reduced = states.iter().flat_map(|state| kernel.lines[state.line].value.operands()).copied();
        let scans = scans_needed(kernel, reduced.chain(outputs.iter().map(|output| output.value)));
        Self { states, outputs, scans, is_first: number == 0 }
    }

    /// Whether the order of its merges changes the rounding.
    fn rounds(&self) -> bool {
        self.states
            .iter()
            .any(|state| matches!(state.fold, ReduceOp::Sum | ReduceOp::Moments) && dtype::is_float(state.types[0]))
    }
}

impl Writer<'_> {
    /// Each work-item by itself, row after row.
    fn by_rows(&mut self, passes: &[Pass]) {
        self.block("for (INDEX y = first_y; y < end_y; y += height)", |writer| {
            for pass in passes {
                writer.prepare(pass);
                writer.start(pass, "lanes");
                if pass.rounds() {
                    writer.block(
                        &format!("for (INDEX from = begin_x; from < end_x; from += {ALONG_BLOCK} * WIDTH)"),
                        |writer| {
                            writer.start(pass, "block");
                            writer.along(pass, "block", "from", &format!("min(from + {ALONG_BLOCK} * WIDTH, end_x)"));
                            writer.merge(pass, ["lanes", ""], ["block", ""], writer.kernel.width);
                        },
                    );
                } else {
                    writer.along(pass, "lanes", "first_x", "end_x");
                }
                writer.merge_lanes(pass);
            }
            writer.conclude("");
        });
    }

    /// A CPU's columns: a few rows at a time over a whole strip, so that memory is read in long runs.
    fn by_strips(&mut self, passes: &[Pass]) {
        const COLUMNS: &str = "for (INDEX column = 0, x = begin_x; x < end_x; column++, x += WIDTH)";
        let width = self.kernel.width;
        for pass in passes {
            for state in &pass.states {
                for (dtype, name) in state.types.iter().zip(state.names("total", "")) {
                    self.write(&format!("{} {name}[{}];", vector(*dtype, width), Kernel::STRIP));
                }
                self.write(&format!(
                    "{COLUMNS} {{ {} }}",
                    assign(&state.names("total", "[column]"), &state.identity(width))
                ));
            }
            self.block(
                &format!("for (INDEX from = begin_y; from < end_y; from += {ACROSS_BLOCK}) {COLUMNS}"),
                |writer| {
                    writer.write("FIND_LANES");
                    writer.prepare(pass);
                    writer.start(pass, "block");
                    let rows = format!("ROLLED for (INDEX y = from; y < min(from + {ACROSS_BLOCK}, end_y); y++)");
                    writer.block(&rows, |writer| writer.turn(pass, "block"));
                    writer.merge(pass, ["total", "[column]"], ["block", ""], width);
                },
            );
        }
        self.block(COLUMNS, |writer| {
            writer.write("FIND_LANES");
            writer.conclude("");
        });
    }

    /// A GPU's work-items share a result in teams. Those past the end repeat a valid place, for the barriers' sake.
    fn by_teams(&mut self, passes: &[Pass]) {
        let is_along = self.kernel.form == Form::RowReduce;
        let width = if is_along { 1 } else { self.kernel.width };
        for state in passes.iter().flat_map(|pass| &pass.states) {
            for (dtype, name) in state.types.iter().zip(state.names("space", "[GROUP]")) {
                self.write(&format!("local {} {name};", vector(*dtype, width)));
            }
        }
        let own = if is_along { 'y' } else { 'x' };
        let [place, team, unit] = self.team();
        self.write(&format!("const bool is_inside = first_{own} < end_{own};"));
        self.write(&format!(
            "const INDEX {own} = is_inside ? first_{own} : begin_{own};{}",
            if is_along { "" } else { " FIND_LANES" }
        ));
        for (number, pass) in passes.iter().enumerate() {
            self.prepare(pass);
            let role = if is_along { "lanes" } else { "total" };
            self.start(pass, role);
            if !pass.scans.is_empty() {
                self.in_lockstep(pass, role);
            } else if is_along {
                self.along(pass, role, "first_x", "(is_inside ? end_x : 0)");
            } else {
                let rows =
                    format!("{}for (INDEX y = first_y; y < (is_inside ? end_y : 0); y += height)", self.unrolling());
                self.block(&rows, |writer| writer.turn(pass, role));
            }
            if is_along {
                self.merge_lanes(pass);
            }
            if pass.states.is_empty() {
                continue;
            }
            let copy = |writer: &mut Self, to: [&str; 2], from: [&str; 2]| {
                for state in &pass.states {
                    writer.write(&assign(&state.names(to[0], to[1]), &state.names(from[0], from[1])));
                }
            };
            copy(self, ["space", "[item]"], ["total", ""]);
            self.block(&format!("for (uint step = {team} >> 1; step > 0; step >>= 1)"), |writer| {
                writer.write("barrier(CLK_LOCAL_MEM_FENCE);");
                writer.block(&format!("if ({place} < step)"), |writer| {
                    writer.merge(pass, ["total", ""], ["space", &format!("[item + step * {unit}]")], width);
                    copy(writer, ["space", "[item]"], ["total", ""]);
                });
            });
            if number + 1 < passes.len() {
                self.write("barrier(CLK_LOCAL_MEM_FENCE);");
                copy(self, ["total", ""], ["space", &format!("[item - {place} * {unit}]")]);
            }
        }
        self.conclude(&format!("if (is_inside && {place} == 0)"));
    }

    /// A GPU's reduced loop where it has scans. All work-items take every turn, since scans have barriers.
    fn in_lockstep(&mut self, pass: &Pass, role: &str) {
        let is_row = self.kernel.form == Form::RowReduce;
        let (counter, step) = if is_row { ('x', "breadth * WIDTH") } else { ('y', "height") };
        self.block(&format!("ROLLED for (INDEX from = 0; from < end_{counter}; from += {step})"), |writer| {
            writer.write(&format!("const bool is_live = is_inside && from + first_{counter} < end_{counter};"));
            writer.write(&format!("const INDEX {counter} = is_live ? from + first_{counter} : 0;"));
            if is_row {
                writer.write("FIND_LANES");
            }
            for scan in &pass.scans {
                writer.operand(*scan, writer.kernel.width);
            }
            writer.block("if (is_live)", |writer| writer.turn(pass, role));
        });
    }

    /// A GPU needs several loads in flight, and anything else would only take longer to compile.
    fn unrolling(&self) -> &'static str {
        let is_worth =
            self.kernel.target.is_gpu && self.kernel.form != Form::Elementwise && self.kernel.lines.len() <= 24;
        if is_worth { "_Pragma(\"unroll 2\") " } else { "ROLLED " }
    }

    fn inputs(&self, state: &State) -> Vec<Id> {
        self.kernel.lines[state.line].value.operands().into()
    }

    /// Computes before the inner loop what does not change within it.
    fn prepare(&mut self, pass: &Pass) {
        let mut met = vec![false; self.kernel.lines.len()];
        let inputs: Vec<_> = pass.states.iter().flat_map(|state| self.inputs(state)).collect();
        inputs
            .into_iter()
            .chain(pass.outputs.iter().map(|output| output.value))
            .for_each(|id| self.hoist(id, &mut met));
    }

    fn start(&mut self, pass: &Pass, role: &str) {
        for state in &pass.states {
            self.write(&state.declare(&state.names(role, ""), &state.identity(self.kernel.width), self.kernel.width));
        }
    }

    fn merge(&mut self, pass: &Pass, into: [&str; 2], from: [&str; 2], width: usize) {
        for state in &pass.states {
            let merge =
                state.merge(&mut self.library, &state.names(into[0], into[1]), &state.names(from[0], from[1]), width);
            self.write(&merge);
        }
    }

    fn along(&mut self, pass: &Pass, role: &str, from: &str, to: &str) {
        self.block(&format!("{}for (INDEX x = {from}; x < {to}; x += breadth * WIDTH)", self.unrolling()), |writer| {
            writer.write("FIND_LANES");
            writer.turn(pass, role);
        });
    }

    /// One turn of the inner loop, which merges its values into the states of `role`.
    fn turn(&mut self, pass: &Pass, role: &str) {
        let width = self.kernel.width;
        for state in &pass.states {
            let values: Vec<_> = self.inputs(state).into_iter().map(|id| self.operand(id, width)).collect();
            let names = state.names("next", "");
            self.write(&state.declare(&names, &values, width));
            if self.kernel.form == Form::RowReduce && width > 1 {
                let parts = state.types.iter().zip(&names).zip(state.identity(width));
                let masked = parts.map(|((dtype, name), none)| {
                    self.library.expand(&format!("convert_$I(LANES < (uint)live) ? {name} : {none}"), *dtype, width)
                });
                let masked: Vec<_> = masked.collect();
                self.write(&format!("if (live < WIDTH) {{ {} }}", assign(&names, &masked)));
            }
        }
        if !self.kernel.target.is_gpu && width > 1 && pass.is_first && !pass.states.is_empty() {
            self.read_ahead();
        }
        self.merge(pass, [role, ""], ["next", ""], width);
        let stores: Vec<_> = pass.outputs.iter().map(|output| self.store(output)).collect();
        stores.iter().for_each(|store| self.write(store));
    }

    /// Asks a CPU for the memory that later turns will load, which takes a third off a long reduction on a Xeon.
    fn read_ahead(&mut self) {
        let kernel = self.kernel;
        let level = |id: &Id| if let Value::Loop(level) = kernel.lines[*id].value { Some(level) } else { None };
        for line in kernel.lines.iter().filter(|line| line.is_inner && line.pass == 0) {
            let Value::Load(parameter, at, Access::Packed) = &line.value else { continue };
            // Any other index may jump, or be known only within a branch.
            if at.terms.iter().any(|(id, _)| level(id).is_none()) {
                continue;
            }
            let pitch = at.terms.iter().find(|(id, _)| level(id) == Some(Level::Y as usize)).and_then(|term| term.1);
            let pitch = pitch.map_or("0".into(), |pitch| format!("p{pitch}"));
            let (_, place) = self.place(*parameter, at, Access::Packed);
            let call = match kernel.form {
                Form::RowReduce => format!("@read_ahead({place}, length_x, length_y, {pitch});"),
                _ => format!("@read_below({place}, end_x - begin_x, length_y, {pitch}, {ACROSS_BLOCK});"),
            };
            let call = self.library.expand(&call, stored_as(line.dtype), kernel.width);
            self.write(&call);
        }
    }

    /// From the states of `lanes` to scalar totals, half by half.
    fn merge_lanes(&mut self, pass: &Pass) {
        let (mut role, mut width) = (String::from("lanes"), self.kernel.width);
        while width > 1 {
            width /= 2;
            let half = format!("half{width}_");
            for state in &pass.states {
                self.write(&state.declare(&state.names(&half, ""), &state.names(&role, ".lo"), width));
            }
            self.merge(pass, [&half, ""], [&role, ".hi"], width);
            role = half;
        }
        for state in &pass.states {
            self.write(&state.declare(&state.names("total", ""), &state.names(&role, ""), 1));
        }
    }

    /// Stores the results that follow all passes.
    fn conclude(&mut self, condition: &str) {
        let outputs: Vec<_> = self.kernel.outputs.iter().filter(|output| !output.is_inner).collect();
        if !outputs.is_empty() {
            self.block(condition, |writer| {
                let stores: Vec<_> = outputs.iter().map(|output| writer.store(output)).collect();
                stores.iter().for_each(|store| writer.write(store));
            });
        }
    }
}
