//! Writes a whole element-wise kernel or reduction: the loops over a group's tile, with each pass in them.
//! The macros `FIND_TILE` and `FIND_LANES` of `frame.cl` define the variables that the loops use.

use super::frame;
use super::library::Library;
use super::pass::{COLUMN_BLOCK, Pass};
use super::reduction::{Role, assign};
use super::writer::{Team, Writer};
use crate::array::schedule::{Form, Kernel};

/// A CPU's row reduction adds up this many vectors before it adds them to a total, which keeps a long sum accurate.
const ROW_BLOCK: usize = 32;
/// A GPU's reduced loop is unrolled if the kernel has at most this many lines.
const MAX_UNROLLED_LINES: usize = 24;
/// The loop over the vectors of a CPU's strip of columns.
const EACH_COLUMN: &str = "for (INDEX column = 0, x = begin_x; x < end_x; column++, x += WIDTH)";

pub fn source(kernel: &Kernel) -> String {
    let passes = Pass::all(kernel);
    let mut writer = Writer::new(kernel, Library::new(kernel.target));
    for statement in frame::unbundle(kernel) {
        writer.write(&statement);
    }
    writer.write("FIND_TILE");
    writer.declare_scans();
    match kernel.form {
        Form::RowReduce | Form::ColumnReduce if kernel.target.is_gpu => writer.by_teams(&passes),
        Form::ColumnReduce => {
            let each_z = "for (INDEX z = tile_z * span_z; z < min(tile_z * span_z + span_z, length_z); z++)";
            writer.block(each_z, |writer| writer.by_strips(&passes));
        }
        Form::Elementwise | Form::Matmul | Form::RowReduce => writer.by_rows(&passes),
    }
    let heading = frame::heading(kernel, writer.library);
    let parameters = frame::declare(&frame::parameters(kernel));
    format!("{heading}KERNEL fused({parameters}) {{\n{}}}\n", writer.text)
}

impl Writer<'_> {
    /// Writes an element-wise kernel, or a CPU's row reduction. Each work-item goes through its rows by itself.
    fn by_rows(&mut self, passes: &[Pass]) {
        self.block("for (INDEX y = first_y; y < end_y; y += height)", |writer| {
            for pass in passes {
                writer.hoist_invariants(pass);
                writer.start_states(pass, Role::LANES);
                if pass.sums_floats() {
                    writer.row_in_blocks(pass);
                } else {
                    writer.loop_along_x(pass, Role::LANES, "first_x", "end_x");
                }
                writer.merge_lanes(pass);
            }
            writer.store_results("");
        });
    }

    /// Reduces a row in blocks of `ROW_BLOCK` vectors, and merges each block into `Role::LANES`.
    fn row_in_blocks(&mut self, pass: &Pass) {
        let each_block = format!("for (INDEX from = begin_x; from < end_x; from += {ROW_BLOCK} * WIDTH)");
        let block_end = format!("min(from + {ROW_BLOCK} * WIDTH, end_x)");
        self.block(&each_block, |writer| {
            writer.start_states(pass, Role::BLOCK);
            writer.loop_along_x(pass, Role::BLOCK, "from", &block_end);
            writer.merge_states(pass, Role::LANES, Role::BLOCK, writer.kernel.width);
        });
    }

    /// Writes a CPU's column reduction. It takes a few rows at a time over a whole strip of columns, so that memory is
    /// read in long runs.
    fn by_strips(&mut self, passes: &[Pass]) {
        let width = self.kernel.width;
        let strip_length = format!("[{}]", Kernel::STRIP);
        let column_total = Role::TOTAL.at("[column]");
        let each_block = format!("for (INDEX from = begin_y; from < end_y; from += {COLUMN_BLOCK}) {EACH_COLUMN}");
        let each_row = format!("ROLLED for (INDEX y = from; y < min(from + {COLUMN_BLOCK}, end_y); y++)");
        for pass in passes {
            for state in &pass.states {
                self.declare_arrays(state, Role::TOTAL.at(&strip_length), "", width);
                let reset = assign(&state.names(column_total), &state.identity(width));
                self.write(&format!("{EACH_COLUMN} {{ {reset} }}"));
            }
            self.block(&each_block, |writer| {
                writer.write("FIND_LANES");
                writer.hoist_invariants(pass);
                writer.start_states(pass, Role::BLOCK);
                writer.block(&each_row, |writer| writer.iteration(pass, Role::BLOCK));
                writer.merge_states(pass, column_total, Role::BLOCK, width);
            });
        }
        self.block(EACH_COLUMN, |writer| {
            writer.write("FIND_LANES");
            writer.store_results("");
        });
    }

    /// Writes a GPU's reduction, in which a team of work-items shares each result.
    fn by_teams(&mut self, passes: &[Pass]) {
        let is_row = self.kernel.form == Form::RowReduce;
        let total_width = if is_row { 1 } else { self.kernel.width };
        for state in passes.iter().flat_map(|pass| &pass.states) {
            self.declare_arrays(state, Role::SHARED.at("[GROUP]"), "local ", total_width);
        }

        // Work-items past the end take a valid position all the same, since they must reach the barriers.
        let kept = if is_row { 'y' } else { 'x' };
        let find_lanes = if is_row { "" } else { " FIND_LANES" };
        self.write(&format!("const bool is_inside = first_{kept} < end_{kept};"));
        self.write(&format!("const INDEX {kept} = is_inside ? first_{kept} : begin_{kept};{find_lanes}"));

        let Team { rank, stride, .. } = self.team();
        for (number, pass) in passes.iter().enumerate() {
            self.reduce_own_share(pass);
            if pass.states.is_empty() {
                continue;
            }
            self.merge_team(pass, total_width);
            // In a later pass, every member needs the totals of the team's first.
            if number + 1 < passes.len() {
                let first_member = format!("[item - {rank} * {stride}]");
                self.write("barrier(CLK_LOCAL_MEM_FENCE);");
                self.copy_states(pass, Role::TOTAL, Role::SHARED.at(&first_member));
            }
        }
        self.store_results(&format!("if (is_inside && {rank} == 0)"));
    }

    /// Writes the loop in which a GPU's work-item reduces its own elements into `Role::TOTAL`.
    fn reduce_own_share(&mut self, pass: &Pass) {
        let is_row = self.kernel.form == Form::RowReduce;
        let role = if is_row { Role::LANES } else { Role::TOTAL };
        self.hoist_invariants(pass);
        self.start_states(pass, role);
        if !pass.scans.is_empty() {
            self.loop_in_lockstep(pass, role);
        } else if is_row {
            self.loop_along_x(pass, role, "first_x", "(is_inside ? end_x : 0)");
        } else {
            let pragma = self.unroll_pragma();
            let each_row = format!("{pragma}for (INDEX y = first_y; y < (is_inside ? end_y : 0); y += height)");
            self.block(&each_row, |writer| writer.iteration(pass, role));
        }
        if is_row {
            self.merge_lanes(pass);
        }
    }

    /// Merges the totals of a team in a tree, through local memory. The first member ends up with the result.
    fn merge_team(&mut self, pass: &Pass, width: usize) {
        let Team { rank, size, stride } = self.team();
        let own_state = Role::SHARED.at("[item]");
        let partner = format!("[item + step * {stride}]");
        self.copy_states(pass, own_state, Role::TOTAL);
        self.block(&format!("for (uint step = {size} >> 1; step > 0; step >>= 1)"), |writer| {
            writer.write("barrier(CLK_LOCAL_MEM_FENCE);");
            writer.block(&format!("if ({rank} < step)"), |writer| {
                writer.merge_states(pass, Role::TOTAL, Role::SHARED.at(&partner), width);
                writer.copy_states(pass, own_state, Role::TOTAL);
            });
        });
    }

    /// Writes a GPU's reduced loop where it has scans. All work-items take every iteration, since scans have barriers.
    fn loop_in_lockstep(&mut self, pass: &Pass, role: Role) {
        let is_row = self.kernel.form == Form::RowReduce;
        let counter = if is_row { 'x' } else { 'y' };
        let step = if is_row { "breadth * WIDTH" } else { "height" };
        self.block(&format!("ROLLED for (INDEX from = 0; from < end_{counter}; from += {step})"), |writer| {
            writer.write(&format!("const bool is_live = is_inside && from + first_{counter} < end_{counter};"));
            writer.write(&format!("const INDEX {counter} = is_live ? from + first_{counter} : 0;"));
            if is_row {
                writer.write("FIND_LANES");
            }
            // This defines the scans outside the branch that follows.
            for scan in &pass.scans {
                writer.operand(*scan, writer.kernel.width);
            }
            writer.block("if (is_live)", |writer| writer.iteration(pass, role));
        });
    }

    /// Writes the loop of `x` between two C expressions.
    fn loop_along_x(&mut self, pass: &Pass, role: Role, begin: &str, end: &str) {
        let pragma = self.unroll_pragma();
        self.block(&format!("{pragma}for (INDEX x = {begin}; x < {end}; x += breadth * WIDTH)"), |writer| {
            writer.write("FIND_LANES");
            writer.iteration(pass, role);
        });
    }

    /// Returns the pragma for the inner loop. A GPU's small reduction is unrolled so that it has several loads in flight.
    /// Any other loop would only take longer to compile.
    fn unroll_pragma(&self) -> &'static str {
        let kernel = self.kernel;
        let is_gpu_reduction = kernel.target.is_gpu && kernel.form != Form::Elementwise;
        if is_gpu_reduction && kernel.lines.len() <= MAX_UNROLLED_LINES { "_Pragma(\"unroll 2\") " } else { "ROLLED " }
    }

    /// Stores the results that follow all passes. `guard` is an `if` with its condition, or empty.
    fn store_results(&mut self, guard: &str) {
        let outputs: Vec<_> = self.kernel.outputs.iter().filter(|output| !output.is_inner).collect();
        if !outputs.is_empty() {
            self.block(guard, |writer| writer.write_stores(outputs));
        }
    }
}
