//! A scan within a fused kernel's reduced loop.
//!
//! Each iteration of the loop scans a run of values, and then combines it with `carry`, the last result of the iteration before.
//! Runs are scanned by Sklansky's method, which joins two halves by combining the left one's last result with all of the
//! right one's. So a running sum of values that are not negative never falls, however it is rounded. No identity is
//! needed, and the function need not commute.

use super::library::vector;
use super::writer::{Team, Writer};
use crate::array::ir::Function;
use crate::array::schedule::{Form, Id, Kernel, Value};
use crate::types::Scalar;

/// A scan among a kernel's lines.
struct Scan<'a> {
    line: Id,
    combine: &'a Function,
    dtype: Scalar,
}

/// Returns the scans that a pass needs for the lines `roots`, each after those that it needs itself.
pub fn scans_needed(kernel: &Kernel, roots: &[Id]) -> Vec<Id> {
    let mut is_needed = vec![false; kernel.lines.len()];
    for &root in roots {
        is_needed[root] = true;
    }
    for (id, line) in kernel.lines.iter().enumerate().rev() {
        // What is not inner has been finished by an earlier pass.
        if is_needed[id] && line.is_inner {
            for need in line.needs() {
                is_needed[need] = true;
            }
        }
    }
    let is_scan = |id: &Id| is_needed[*id] && matches!(kernel.lines[*id].value, Value::Scan(..));
    (0..kernel.lines.len()).filter(is_scan).collect()
}

impl Writer<'_> {
    /// Returns the lanes of a carry: one for a row, and a whole vector for neighbouring columns.
    fn carry_width(&self) -> usize {
        if self.kernel.form == Form::RowReduce { 1 } else { self.kernel.width }
    }

    /// Declares each scan's carry, and on a GPU the local memory through which a team shares its results.
    pub fn declare_scans(&mut self) {
        let kernel = self.kernel;
        for (id, line) in kernel.lines.iter().enumerate() {
            if !matches!(line.value, Value::Scan(..)) {
                continue;
            }
            let ty = vector(line.dtype, self.carry_width());
            if self.has_strips() {
                self.write(&format!("{ty} carry{id}[{}];", Kernel::STRIP));
            } else {
                self.write(&format!("{ty} carry{id} = 0;"));
            }
            if kernel.target.is_gpu {
                self.write(&format!("local {ty} shared{id}[GROUP];"));
            }
        }
    }

    /// Writes one iteration of the scan at `line`, and gives the variable that holds its results.
    pub fn scan(&mut self, line: Id, combine: &Function, operand: Id) -> String {
        let scan = Scan { line, combine, dtype: self.kernel.lines[line].dtype };
        let width = self.kernel.width;
        let values = self.operand(operand, width);
        self.write(&format!("{} run{line} = {values};", vector(scan.dtype, width)));

        let is_row = self.kernel.form == Form::RowReduce;
        let is_gpu = self.kernel.target.is_gpu;
        if is_row {
            self.scan_lanes(&scan);
        }
        let last = if is_row && width > 1 { format!("run{line}.s{:x}", width - 1) } else { format!("run{line}") };
        if is_gpu {
            self.scan_team(&scan, &last);
        }

        let carry = if self.has_strips() { format!("carry{line}[column]") } else { format!("carry{line}") };
        let is_later_iteration = if is_gpu {
            "from > 0"
        } else if is_row {
            "x > 0"
        } else {
            "y > 0"
        };
        let carried = self.prepend(&scan, &carry);
        self.write(&format!("if ({is_later_iteration}) {carried}"));
        if is_gpu {
            let Team { rank, size, stride } = self.team();
            self.write(&format!("if ({size} > 1) {{"));
            self.write(&format!("    if ({rank} == {size} - 1) shared{line}[item] = {last};"));
            self.write("    barrier(CLK_LOCAL_MEM_FENCE);");
            self.write("}");
            self.write(&format!(
                "{carry} = {size} > 1 ? shared{line}[item + ({size} - 1 - {rank}) * {stride}] : {last};"
            ));
        } else {
            self.write(&format!("{carry} = {last};"));
        }
        format!("run{line}")
    }

    /// Returns the combination of two vectors, or of two numbers.
    fn combined(&mut self, scan: &Scan, left: String, right: String, width: usize) -> String {
        self.library.apply(scan.combine, &[(left, scan.dtype), (right, scan.dtype)], scan.dtype, width)
    }

    /// Returns a statement that combines an earlier result with every lane of the run.
    fn prepend(&mut self, scan: &Scan, earlier: &str) -> String {
        let run = format!("run{}", scan.line);
        let width = self.kernel.width;
        let earlier = format!("(({})({earlier}))", vector(scan.dtype, width));
        format!("{run} = {};", self.combined(scan, earlier, run.clone(), width))
    }

    /// Scans the lanes of the run's vector.
    fn scan_lanes(&mut self, scan: &Scan) {
        let run = format!("run{}", scan.line);
        let width = self.kernel.width;
        if self.kernel.target.is_gpu {
            // A GPU computes lanes one by one in any case.
            for lane in 1..width {
                let next = self.combined(scan, format!("{run}.s{:x}", lane - 1), format!("{run}.s{lane:x}"), 1);
                self.write(&format!("{run}.s{lane:x} = {next};"));
            }
            return;
        }
        let ty = vector(scan.dtype, width);
        for level in 0..width.ilog2() {
            // At each level the lanes form blocks of two halves, and each right half takes in the end of its left half.
            let half = 1 << level;
            let mut left_ends = format!("{run}.s");
            let mut lanes = Vec::new();
            for lane in 0..width {
                let block_start = lane / (2 * half) * (2 * half);
                left_ends += &format!("{:x}", block_start + half - 1);
                let source = if lane < block_start + half { &run } else { "joined" };
                lanes.push(format!("{source}.s{lane:x}"));
            }
            let joined = self.combined(scan, left_ends, run.clone(), width);
            self.write(&format!("{{ {ty} joined = {joined}; {run} = ({ty})({}); }}", lanes.join(", ")));
        }
    }

    /// Scans the runs of a team's work-items. Each writes to its place in local memory at most once in an iteration.
    fn scan_team(&mut self, scan: &Scan, last: &str) {
        let Team { rank, size, stride } = self.team();
        let shared = format!("shared{}", scan.line);
        let left = format!("{shared}[item - (({rank} & (side - 1)) + 1) * {stride}]");
        let joined = self.prepend(scan, &left);
        self.block(&format!("for (uint side = 1; side < {size}; side *= 2)"), |writer| {
            writer.write(&format!("if (({rank} & (2 * side - 1)) == side - 1) {shared}[item] = {last};"));
            writer.write("barrier(CLK_LOCAL_MEM_FENCE);");
            writer.write(&format!("if ({rank} & side) {joined}"));
        });
    }
}
