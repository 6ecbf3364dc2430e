//! Scans of a long axis. Each segment's total comes first, and then each segment is scanned from the total before it.

use crate::array::backend::opencl::codegen::custom_function;
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{GROUP, Generated, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ElementwiseOp, Function, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Scalar;
use std::rc::Rc;

/// With fewer columns than this, a GPU is quicker to transpose them into rows than to go down them.
const FEW_COLUMNS: usize = 8;
/// A shorter row would leave most of its place in local memory empty.
const SHORTEST_SHARED_ROW: usize = 7;

/// See `Primitive::Scan`.
pub fn scan(values: &Rc<Array>, combine: &Function, dtype: Scalar) -> Result<Rc<Array>> {
    let is_gpu = target_of(&values.session).is_gpu;
    if is_gpu && (2..FEW_COLUMNS).contains(&values.shape[2]) && values.shape[1] > 64 {
        let transposed = values.swapped(1, 2)?;
        let rows = transposed.reshaped(&[values.size() / values.shape[1], values.shape[1], 1])?;
        return Job::new(&rows, combine, dtype).scan()?.reshaped(&transposed.shape)?.swapped(1, 2);
    }
    Job::new(values, combine, dtype).scan()
}

/// See `Primitive::ReduceInOrder`.
pub fn reduce_in_order(values: &Rc<Array>, combine: &Function) -> Result<Rc<Array>> {
    let mut totals = values.clone();
    while totals.shape[1] > 1 {
        totals = Job::new(&totals, combine, values.dtype).run(None)?;
    }
    Ok(totals)
}

/// One scan along the middle axis of `[outer, length, inner]`.
struct Job<'a> {
    values: &'a Rc<Array>,
    combine: &'a Function,
    /// The type of the results.
    dtype: Scalar,
    /// The type that they are computed in.
    working: Scalar,
    kernel: &'static str,
    /// The length of a segment where `inner` is 1, which is a constant of the kernels.
    row_segment: usize,
    /// The length of this job's segments.
    segment: usize,
    /// How many neighbouring columns a work-item takes.
    strip: usize,
}

impl<'a> Job<'a> {
    fn new(values: &'a Rc<Array>, combine: &'a Function, dtype: Scalar) -> Self {
        let target = target_of(&values.session);
        let [outer, length, inner] = [values.shape[0], values.shape[1], values.shape[2]];
        let working = if dtype == Scalar::Half { Scalar::Float } else { dtype };
        let row_segment = target.gpu_or_cpu(GROUP * 64 / working.size().max(4), 4096);
        let strip = target.gpu_or_cpu(1, 256).min(inner);
        let (kernel, segment) = match inner {
            1 if target.has_large_groups() && length >= SHORTEST_SHARED_ROW => ("scan_by_group", row_segment),
            1 => ("scan_by_item", row_segment),
            _ if target.has_large_groups() => ("scan_columns", if outer * inner >= 1 << 17 { 1024 } else { 64 }),
            _ => ("scan_columns", if target.has_long_loops { 1024 } else { 16384 / strip }),
        };
        Self { values, combine, dtype, working, kernel, row_segment, segment, strip }
    }

    fn segments(&self) -> usize {
        self.values.shape[1].div_ceil(self.segment)
    }

    fn is_sum(&self) -> bool {
        *self.combine == Function::Table(ElementwiseOp::Add)
    }

    fn scan(&self) -> Result<Rc<Array>> {
        let stored = self.values.dense()?;
        // The last segment's total is not needed.
        let full = self.segments() - 1;
        if full == 0 {
            return self.run(Some(&stored));
        }
        let totals = if self.is_sum() {
            let in_segments = [self.values.shape[0], full, self.segment, self.values.shape[2]];
            self.values.sliced(1, 0..full * self.segment)?.reshaped(&in_segments)?.sum_as(2, self.working)?
        } else {
            let values = self.values.astype(self.working)?;
            Job::new(&values, self.combine, self.working).run(None)?.sliced(1, 0..full)?
        };
        let carried = totals.scan(1, self.working, self.combine.clone())?.dense()?;
        self.run(Some(&carried))
    }

    /// With the running totals of the segments it gives the whole scan, and without them each segment's own total.
    fn run(&self, carried: Option<&Storage>) -> Result<Rc<Array>> {
        let target = target_of(&self.values.session);
        let [outer, length, inner] = [self.values.shape[0], self.values.shape[1], self.values.shape[2]];
        let segments = self.segments();
        let strips = inner.div_ceil(self.strip);
        // A unit is one segment of one strip. Small ones share a work-item, or in `scan_by_group` a work-group.
        let units = outer * segments * strips;
        let unit_size = length.min(self.segment) * self.strip;
        let is_by_group = self.kernel == "scan_by_group";
        let units_each = if is_by_group {
            (self.segment / unit_size.next_power_of_two()).min(GROUP)
        } else {
            target.gpu_or_cpu(1, (4096 / unit_size.max(16)).max(1))
        };
        let items = units.div_ceil(units_each) * if is_by_group { GROUP } else { 1 };

        let given = if self.values.dtype == Scalar::Bool { Scalar::UChar } else { self.values.dtype };
        let merge = MergeFunction { combine: self.combine, working: self.working };
        let mut spec = KernelSpec::new(self.kernel, WorkGroup::large(&target), self.values.size());
        spec.define_type("TYPE", self.kernel_type());
        spec.define_type("GIVEN", given);
        spec.define_flag("IS_HALF", self.dtype == Scalar::Half);
        spec.define_flag("TOTALS", carried.is_none());
        spec.define_flag("HAS_TEAMS", is_by_group && units_each > 1);
        spec.define_flag("IS_FLOAT_SUM", self.is_sum() && dtype::is_float(self.working));
        spec.define_number("SEGMENT", self.row_segment);
        spec.add_generated(&merge);
        spec.add_file(include_str!("group_scan.cl"));
        spec.add_file(include_str!("scan.cl"));

        let values = self.values.dense()?;
        let shape = [outer, if carried.is_some() { length } else { segments }, inner];
        let (results, out) = Array::allocate(&self.values.session, self.dtype, &shape)?;
        let mut launch = KernelLaunch::new(&spec);
        launch
            .buffer("out", &out)
            .buffer("values", &values)
            .buffer("carried", carried.unwrap_or(&values))
            .index("units", units)
            .index("per_item", units_each)
            .index("segments", segments)
            .index("length", length);
        if inner > 1 {
            launch.index("segment", self.segment).index("columns", inner).index("strips", strips);
        }
        launch.run(self.values, items)?;
        Ok(results)
    }

    /// The kernels' `TYPE`. Sums and products of integers are unsigned, since signed ones would not wrap around.
    fn kernel_type(&self) -> Scalar {
        match self.combine {
            Function::Table(ElementwiseOp::Add | ElementwiseOp::Multiply) if !dtype::is_inexact(self.working) => {
                dtype::unsigned(self.working.size())
            }
            _ => dtype::computed_as(self.working),
        }
    }
}

/// The kernels' function `merge()`, which combines two values of the type `working`.
#[derive(Hash)]
struct MergeFunction<'a> {
    combine: &'a Function,
    working: Scalar,
}

impl Generated for MergeFunction<'_> {
    fn generate(&self) -> String {
        let expression = match self.combine {
            Function::Custom(custom) => return custom_function(custom, "merge", None),
            Function::Table(ElementwiseOp::Maximum) => "(a > b) | (a != a) ? a : b",
            Function::Table(ElementwiseOp::Minimum) => "(a < b) | (a != a) ? a : b",
            Function::Table(ElementwiseOp::Add) => "a + b",
            _ if dtype::is_complex(self.working) => "(TYPE)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)",
            _ => "a * b",
        };
        format!("TYPE merge(TYPE a, TYPE b) {{ return {expression}; }}\n")
    }
}
