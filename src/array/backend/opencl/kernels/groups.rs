//! The kernels that reduce rows by their group. Each gives the same bits on every run.

use crate::array::backend::opencl::launch::{Arguments, GROUP, flag};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType, ReduceOp, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Number::Int;
use crate::types::Scalar::{self, UInt, ULong};
use std::rc::Rc;

/// The values that one work-group takes in the kernels that use atomic operations.
const SHARE: usize = 1024;
/// The bytes of each work-item's table in `fold_by_item`.
const TABLE_BYTES: usize = 128;

/// See `Primitive::ReduceByGroup`.
pub fn reduce(values: &Rc<Array>, labels: &Array, op: ReduceOp, result: &ArrayType) -> Result<Rc<Array>> {
    let job = Job { values, labels, count: result.shape[0], op, working: result.dtype };
    let target = target_of(&values.session);
    let fits_table = job.count * job.working.size() <= TABLE_BYTES;
    if !target.is_gpu && target.has_long_loops {
        job.reduce_with_a_table_for_each_core()
    } else if target.has_large_groups() && target.has_long_loops && fits_table {
        job.reduce_with_a_table_for_each_item()
    } else if op == ReduceOp::Sum {
        job.add_atomically()
    } else {
        job.pick_extremes_atomically()
    }
}

/// See `Primitive::Permute`.
pub fn permute(list: &Rc<Array>, positions: &Array) -> Result<Rc<Array>> {
    let values = &list.with_axis(1)?;
    let job = Job { values, labels: positions, count: list.size(), op: ReduceOp::Max, working: list.dtype };
    let (placed, out) = Array::allocate(&list.session, list.dtype, &list.shape)?;
    job.run_over_values("place", &out, None, &[], job.items_for(list.size()))?;
    Ok(placed)
}

/// One reduction of a matrix's rows.
struct Job<'a> {
    values: &'a Rc<Array>,
    labels: &'a Array,
    /// The number of groups.
    count: usize,
    op: ReduceOp,
    /// The type that it is computed in.
    working: Scalar,
}

impl Job<'_> {
    fn rows(&self) -> usize {
        self.values.shape[0]
    }

    fn columns(&self) -> usize {
        self.values.shape[1]
    }

    /// The number of results.
    fn slots(&self) -> usize {
        self.count * self.columns()
    }

    /// Each core of a CPU reduces its share of the rows, and the tables are then merged.
    fn reduce_with_a_table_for_each_core(&self) -> Result<Rc<Array>> {
        // A table is worth having only for at least as many rows as it has itself.
        let fewest_rows = self.count.max((1 << 14) / self.columns() + 1);
        let cores = target_of(&self.values.session).compute_units.min(self.rows() / fewest_rows).max(1);
        let share = self.rows().div_ceil(cores);
        let items = self.rows().div_ceil(share);
        let (tables, out) = Array::allocate(&self.values.session, self.working, &[items, self.count, self.columns()])?;
        self.run_over_values("fold_apart", &out, None, &[share], items)?;
        tables.reduce_axis(self.op, 0)
    }

    /// For few groups, each work-item of a GPU has a table for one column in local memory.
    fn reduce_with_a_table_for_each_item(&self) -> Result<Rc<Array>> {
        let compute_units = target_of(&self.values.session).compute_units;
        let lanes = (compute_units * 1024 / self.columns()).min(self.rows() / 32).max(1);
        let (tables, out) = Array::allocate(&self.values.session, self.working, &[self.count, lanes, self.columns()])?;
        self.run_over_values("fold_by_item", &out, None, &[lanes], lanes * self.columns())?;
        tables.reduce_axis(self.op, 1)
    }

    fn pick_extremes_atomically(&self) -> Result<Rc<Array>> {
        let keys = self.raise_keys(self.working.size() / 4)?;
        let (results, out) = self.allocate_results()?;
        let mut arguments = self.arguments(0);
        arguments.memory(&out).memory(&keys).index(self.slots());
        self.run("decode_keys", &arguments, self.items_for(self.slots()))?;
        Ok(results)
    }

    /// Floats are added as fixed-point numbers, whose order cannot matter. Each result's largest exponent sets their unit.
    fn add_atomically(&self) -> Result<Rc<Array>> {
        let is_float = dtype::is_float(self.working);
        let exponents = self.raise_keys(usize::from(is_float))?;
        // The bits that a value may have, so that the sum of all rows still fits 64.
        let room = 61 - self.rows().ilog2() as usize;
        // With few slots, several copies of the table keep the work-items from queueing at one address.
        let copies = ((1 << 16) / self.slots()).clamp(1, 32);
        let limbs = if is_float { self.working.size() / 4 } else { 1 };
        let sums = self.zeros(ULong, copies * self.slots() * limbs)?;
        let items = self.items_for(self.values.size());
        self.run_over_values("add_exactly", &sums, Some(&exponents), &[room, copies], items)?;

        let (results, out) = self.allocate_results()?;
        let mut arguments = self.arguments(0);
        arguments.memory(&out).memory(&sums).memory(&exponents).indexes([self.slots(), room, copies]);
        self.run("decode_sums", &arguments, self.items_for(self.slots()))?;
        Ok(results)
    }

    /// The greatest key of each slot, which takes a pass for each of its 32-bit `words`.
    fn raise_keys(&self, words: usize) -> Result<Rc<Storage>> {
        let keys = self.zeros(UInt, (words * self.slots()).max(1))?;
        for word in 0..words {
            self.run_over_values("raise_keys", &keys, None, &[word], self.items_for(self.values.size()))?;
        }
        Ok(keys)
    }

    fn zeros(&self, dtype: Scalar, length: usize) -> Result<Rc<Storage>> {
        Array::constant(&self.values.session, dtype, &[length], Int(0))?.copy()
    }

    fn allocate_results(&self) -> Result<(Rc<Array>, Rc<Storage>)> {
        Array::allocate(&self.values.session, self.working, &[self.count, self.columns()])
    }

    /// The work-items for so many values or slots.
    fn items_for(&self, elements: usize) -> usize {
        elements.div_ceil(SHARE) * target_of(&self.values.session).pick(GROUP, 1)
    }

    /// An empty list, with an index type that can count `reach` elements and all of this job's.
    fn arguments<'a>(&self, reach: usize) -> Arguments<'a> {
        Arguments::counting(reach.max(self.values.size()).max(2 * self.slots()))
    }

    /// Runs a kernel that reads the values and the labels, and writes to `out`.
    fn run_over_values(
        &self,
        name: &str,
        out: &Storage,
        table: Option<&Storage>,
        numbers: &[usize],
        items: usize,
    ) -> Result<()> {
        let values = self.values.dense()?;
        let labels = self.labels.dense()?;
        let mut arguments = self.arguments(out.mem.size / self.working.size());
        arguments.memory(out).memory(&values).memory(&labels).indexes([self.rows(), self.columns(), self.count]);
        if let Some(table) = table {
            arguments.memory(table);
        }
        for number in numbers {
            arguments.index(*number);
        }
        self.run(name, &arguments, items)
    }

    fn run(&self, name: &str, arguments: &Arguments, items: usize) -> Result<()> {
        let working = self.working;
        let is_min = self.op == ReduceOp::Min;
        let identity = match (self.op, dtype::integer_limits(working)) {
            (ReduceOp::Sum, _) => "(TYPE)0".into(),
            (_, Some(limits)) => format!("(TYPE){}UL", limits[usize::from(is_min)] as u64),
            (_, None) => format!("(TYPE){}INFINITY", if is_min { "" } else { "-" }),
        };
        let defines = [
            ("TYPE", working.name()),
            ("BITS", dtype::unsigned(working.size()).name()),
            ("GIVEN", dtype::computed_as(self.values.dtype).name()),
            ("LABEL", dtype::computed_as(self.labels.dtype).name()),
            ("IDENTITY", &identity),
            ("IS_SUM", flag(self.op == ReduceOp::Sum)),
            ("IS_MIN", flag(is_min)),
            ("IS_FLOAT", flag(dtype::is_float(working))),
            ("IS_SIGNED", flag(dtype::is_float(working) || dtype::is_signed(working))),
            ("SHARE", &SHARE.to_string()),
            ("FEW", &(TABLE_BYTES / working.size()).to_string()),
        ];
        arguments.run(self.values, name, &[include_str!("groups.cl")], &defines, items)
    }
}
