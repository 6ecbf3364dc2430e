//! The kernels that reduce rows by their group. Each gives the same bits on every run.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, Generated, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayInternals, ArrayType, Node, Op, ReduceOp, dtype};
use crate::array::schedule::Hardware;
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar::{self, UInt, ULong};
use std::rc::Rc;

/// The values that one work-group takes in the kernels that use atomic operations.
const SHARE: usize = 1024;
/// The bytes of each work-item's table in `fold_by_item`.
const TABLE_BYTES: usize = 128;

/// The sorted rows that a work-item takes in `fold_runs`.
const CHUNK: usize = 64;

/// See `Primitive::ReduceByGroup`.
pub fn reduce(values: &Rc<Array>, labels: &Rc<Array>, op: ReduceOp, result: &ArrayType) -> Result<Rc<Array>> {
    let job = Job::new(values, labels, result.shape[0], op, result.dtype);
    let target = target_of(&values.session);
    let fits_table = job.count * job.working.size() <= TABLE_BYTES;
    // Sorting the labels costs about as much as the atomic operations on a few columns.
    let is_worth_sorting = job.columns() >= 16 && values.size() >= 1 << 20 && job.rows() <= i32::MAX as usize;
    if !target.is_gpu && target.has_long_loops {
        job.with_gather_fused().reduce_with_a_table_for_each_core()
    } else if target.has_large_groups() && target.has_long_loops && fits_table {
        job.reduce_with_a_table_for_each_item()
    } else if target.has_large_groups() && is_worth_sorting {
        job.with_gather_fused().reduce_in_sorted_order()
    } else if op == ReduceOp::Sum {
        job.add_atomically()
    } else {
        job.pick_extremes_atomically()
    }
}

/// See `Primitive::Permute`.
pub fn permute(list: &Rc<Array>, positions: &Rc<Array>) -> Result<Rc<Array>> {
    let job = Job::new(&list.with_axis(1)?, positions, list.size(), ReduceOp::Max, list.dtype);
    let (placed, out) = Array::allocate(&list.session, list.dtype, &list.shape)?;
    let inputs = job.inputs()?;
    let spec = job.spec("place", Some(&out));
    let mut launch = KernelLaunch::new(&spec);
    launch.buffer("out", &out);
    inputs.add_values(&mut launch);
    launch.run(&job.values, job.items_for(list.size()))?;
    Ok(placed)
}

/// One reduction of a matrix's rows.
#[derive(Clone)]
struct Job {
    values: Rc<Array>,
    /// The rows of `values` to reduce, where those are not simply all in order.
    positions: Option<Rc<Array>>,
    labels: Rc<Array>,
    /// The number of groups.
    count: usize,
    op: ReduceOp,
    /// The type that it is computed in.
    working: Scalar,
    identity: Identity,
    /// The 64-bit words of each fixed-point sum.
    limbs: usize,
}

impl Job {
    fn new(values: &Rc<Array>, labels: &Rc<Array>, count: usize, op: ReduceOp, working: Scalar) -> Self {
        let identity = Identity::of(op, working);
        Self { values: values.clone(), positions: None, labels: labels.clone(), count, op, working, identity, limbs: 1 }
    }

    /// Where the values are rows that have yet to be gathered from a smaller table, the kernel reads them from there.
    fn with_gather_fused(self) -> Self {
        let gathered = self.values.before_reshapes();
        let Node::Op(Op::Gather { axis: 0, is_along: false }, operands) = &*gathered.node() else { return self };
        let (table, positions) = (&operands[0], &operands[1]);
        if positions.shape[..] != [self.rows()] || table.shape[0] > self.rows() {
            return self;
        }
        match table.reshaped(&[table.shape[0], self.columns()]) {
            Ok(values) => Self { values, positions: Some(positions.clone()), ..self },
            Err(_) => self,
        }
    }

    fn rows(&self) -> usize {
        self.labels.size()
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
        let inputs = self.inputs()?;
        let spec = self.spec("fold_apart", Some(&out));
        let mut launch = KernelLaunch::new(&spec);
        launch.buffer("tables", &out);
        inputs.add_values(&mut launch);
        inputs.add_positions(&mut launch);
        launch.index("share", share);
        launch.run(&self.values, items)?;
        tables.reduce_axis(self.op, 0)
    }

    /// For few groups, each work-item of a GPU has a table for one column in local memory.
    fn reduce_with_a_table_for_each_item(&self) -> Result<Rc<Array>> {
        let compute_units = target_of(&self.values.session).compute_units;
        let lanes = (compute_units * 1024 / self.columns()).min(self.rows() / 32).max(1);
        let (tables, out) = Array::allocate(&self.values.session, self.working, &[self.count, lanes, self.columns()])?;
        let inputs = self.inputs()?;
        let spec = self.spec("fold_by_item", Some(&out));
        let mut launch = KernelLaunch::new(&spec);
        launch.buffer("tables", &out);
        inputs.add_values(&mut launch);
        launch.index("lanes", lanes);
        launch.run(&self.values, lanes * self.columns())?;
        tables.reduce_axis(self.op, 1)
    }

    /// For wide rows a GPU sorts the labels. It then reads each row once, with no atomic operation.
    fn reduce_in_sorted_order(&self) -> Result<Rc<Array>> {
        let session = &self.values.session;
        let label_bytes = (self.count.next_power_of_two().ilog2() as usize).div_ceil(8).next_power_of_two();
        let order = self.labels.astype(dtype::unsigned(label_bytes))?.argsort(0, false)?;
        let positions = match &self.positions {
            Some(positions) => positions.gathered(0, &order)?,
            None => order.clone(),
        };
        let mut job = Self { positions: Some(positions), labels: self.labels.gathered(0, &order)?, ..self.clone() };
        let out = Array::constant(session, self.working, &[self.slots()], self.identity.number())?.copy()?;
        loop {
            let chunks = job.rows().div_ceil(CHUNK);
            let (ends, ends_out) = Array::allocate(session, self.working, &[2 * chunks, self.columns()])?;
            let (labels, labels_out) = Array::allocate(session, self.labels.dtype, &[2 * chunks])?;
            job.fold_runs(&out, &ends_out, &labels_out)?;
            if chunks == 1 {
                return Ok(Array::of_storage(session, self.working, &[self.count, self.columns()], out));
            }
            job = Self::new(&ends, &labels, self.count, self.op, self.working);
        }
    }

    /// Reduces each chunk of the sorted rows. The groups at its two ends go to `ends`, for the next round.
    fn fold_runs(&self, out: &Storage, ends: &Storage, end_labels: &Storage) -> Result<()> {
        let inputs = self.inputs()?;
        let spec = self.spec("fold_runs", Some(out));
        let mut launch = KernelLaunch::new(&spec);
        launch.buffer("out", out);
        inputs.add_values(&mut launch);
        inputs.add_positions(&mut launch);
        launch.buffer("ends", ends).buffer("end_labels", end_labels);
        launch.run(&self.values, self.rows().div_ceil(CHUNK) * self.columns())
    }

    /// Whether an extreme's key has 64 bits, and the device can raise it with one atomic operation.
    fn has_wide_keys(&self) -> bool {
        let is_nvidia = matches!(target_of(&self.values.session).hardware, Hardware::Hopper | Hardware::Nvidia { .. });
        is_nvidia && self.op != ReduceOp::Sum && self.working.size() == 8
    }

    fn pick_extremes_atomically(&self) -> Result<Rc<Array>> {
        let keys = self.raise_keys(self.working.size() / 4)?;
        let (results, out) = self.allocate_results()?;
        KernelLaunch::new(&self.spec("decode_keys", None))
            .buffer("out", &out)
            .buffer("best", &keys)
            .index("slots", self.slots())
            .run(&self.values, self.items_for(self.slots()))?;
        Ok(results)
    }

    /// Floats are added as fixed-point numbers, whose order cannot matter. Each result's largest exponent sets their unit.
    fn add_atomically(&self) -> Result<Rc<Array>> {
        let is_float = dtype::is_float(self.working);
        let exponents = self.raise_keys(usize::from(is_float))?;
        let is_double = self.working == Scalar::Double;
        // Small groups leave so much room that one word holds all of a double's digits, which halves the atomic additions.
        let may_be_small = is_double && self.values.size() >= 1 << 20 && self.rows() / self.count <= 64;
        let largest_group = if may_be_small { self.labels.largest_group(self.count)? } else { self.rows() };
        // The bits that a value may have, so that the sum of a group still fits 64.
        let room = 61 - largest_group.ilog2() as usize;
        let limbs = if is_double && room <= f64::MANTISSA_DIGITS as usize { 2 } else { 1 };
        let job = Self { limbs, ..self.clone() };
        // With few slots, several copies of the table keep the work-items from queueing at one address.
        let copies = ((1 << 16) / self.slots()).clamp(1, 32);
        let sums = self.zeros(ULong, copies * self.slots() * limbs)?;
        let items = self.items_for(self.values.size());
        let inputs = job.inputs()?;
        let spec = job.spec("add_exactly", Some(&sums));
        let mut launch = KernelLaunch::new(&spec);
        launch.buffer("sums", &sums);
        inputs.add_values(&mut launch);
        launch.buffer("exponents", &exponents).index("room", room).index("copies", copies);
        launch.run(&job.values, items)?;

        let (results, out) = self.allocate_results()?;
        KernelLaunch::new(&job.spec("decode_sums", None))
            .buffer("out", &out)
            .buffer("sums", &sums)
            .buffer("exponents", &exponents)
            .index("slots", self.slots())
            .index("room", room)
            .index("copies", copies)
            .run(&self.values, self.items_for(self.slots()))?;
        Ok(results)
    }

    /// The greatest key of each slot, which takes a pass for each of its 32-bit `words`.
    fn raise_keys(&self, words: usize) -> Result<Rc<Storage>> {
        let keys = self.zeros(UInt, (words * self.slots()).max(1))?;
        let passes = if self.has_wide_keys() { 1 } else { words };
        for word in 0..passes {
            let inputs = self.inputs()?;
            let spec = self.spec("raise_keys", Some(&keys));
            let mut launch = KernelLaunch::new(&spec);
            launch.buffer("best", &keys);
            inputs.add_values(&mut launch);
            launch.index("pass", word);
            launch.run(&self.values, self.items_for(self.values.size()))?;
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
        elements.div_ceil(SHARE) * target_of(&self.values.session).gpu_or_cpu(GROUP, 1)
    }

    /// Puts the values, the labels and the positions in memory.
    fn inputs(&self) -> Result<Inputs<'_>> {
        let values = self.values.dense()?;
        let labels = self.labels.dense()?;
        // A parameter that the kernel does not read still needs some memory.
        let positions = self.positions.as_ref().unwrap_or(&self.labels).dense()?;
        Ok(Inputs { job: self, values, labels, positions })
    }

    /// Describes one of the kernels. Its index type can count all of this job's elements, and those of `table`.
    fn spec(&self, name: &'static str, table: Option<&Storage>) -> KernelSpec<'_> {
        let target = target_of(&self.values.session);
        let working = self.working;
        let table_size = table.map_or(0, |table| table.size / working.size());
        let input_size = self.values.size().max(self.rows() * self.columns());
        let reach = table_size.max(input_size).max(2 * self.slots());
        let position_type = self.positions.as_ref().map_or(Scalar::Long, |positions| positions.dtype);
        let mut spec = KernelSpec::new(name, WorkGroup::large(&target), reach);
        spec.define_type("TYPE", working);
        spec.define_type("BITS", dtype::unsigned(working.size()));
        spec.define_type("GIVEN", dtype::computed_as(self.values.dtype));
        spec.define_type("LABEL", dtype::computed_as(self.labels.dtype));
        spec.define_generated("IDENTITY", &self.identity);
        spec.define_flag("IS_SUM", self.op == ReduceOp::Sum);
        spec.define_flag("IS_MIN", self.op == ReduceOp::Min);
        spec.define_flag("IS_FLOAT", dtype::is_float(working));
        spec.define_flag("IS_SIGNED", dtype::is_float(working) || dtype::is_signed(working));
        spec.define_flag("IS_GATHERED", self.positions.is_some());
        spec.define_type("POSITION", position_type);
        spec.define_flag("HAS_WIDE_KEYS", self.has_wide_keys());
        spec.define_number("LIMBS", self.limbs);
        spec.define_number("CHUNK", CHUNK);
        spec.define_number("SHARE", SHARE);
        spec.define_number("FEW", TABLE_BYTES / working.size());
        spec.add_file(include_str!("groups.cl"));
        spec
    }
}

/// The memory that a job's kernels read.
struct Inputs<'a> {
    job: &'a Job,
    values: Rc<Storage>,
    labels: Rc<Storage>,
    positions: Rc<Storage>,
}

impl Inputs<'_> {
    /// Adds the arguments for `GROUP_PARAMETERS` in groups.cl.
    fn add_values<'a>(&'a self, launch: &mut KernelLaunch<'a, KernelSpec>) {
        launch
            .buffer("values", &self.values)
            .buffer("labels", &self.labels)
            .index("rows", self.job.rows())
            .index("columns", self.job.columns())
            .index("count", self.job.count);
    }

    /// Adds the arguments for `GATHER_PARAMETERS` in groups.cl.
    fn add_positions<'a>(&'a self, launch: &mut KernelLaunch<'a, KernelSpec>) {
        launch.buffer("positions", &self.positions).index("table_rows", self.job.values.shape[0]);
    }
}

/// The result for a group with no rows.
#[derive(Clone, Copy, Hash)]
enum Identity {
    Integer(i64),
    Infinity,
    NegativeInfinity,
}

impl Identity {
    fn of(op: ReduceOp, working: Scalar) -> Self {
        match (op, dtype::integer_limits(working)) {
            (ReduceOp::Sum, _) => Self::Integer(0),
            (ReduceOp::Min, Some([_, greatest])) => Self::Integer(greatest as i64),
            (ReduceOp::Min, None) => Self::Infinity,
            (_, Some([least, _])) => Self::Integer(least as i64),
            (_, None) => Self::NegativeInfinity,
        }
    }

    fn number(self) -> Number {
        match self {
            Self::Integer(integer) => Int(integer),
            Self::Infinity => Float(f64::INFINITY),
            Self::NegativeInfinity => Float(f64::NEG_INFINITY),
        }
    }
}

impl Generated for Identity {
    fn generate(&self) -> String {
        match *self {
            Self::Integer(integer) => format!("(TYPE){}UL", integer as u64),
            Self::Infinity => "(TYPE)INFINITY".into(),
            Self::NegativeInfinity => "(TYPE)-INFINITY".into(),
        }
    }
}
