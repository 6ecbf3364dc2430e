//! Running folds: each segment's total first, then each segment's scan from the total of those before it.

use crate::array::backend::opencl::codegen::custom_function;
use crate::array::exec::{Arguments, GROUP, flag, target_of};
use crate::array::ir::{Array, Custom, Shape, dtype, shape};
use crate::array::ops::{Operand, check_expression};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// With fewer columns than this, turning them into rows is quicker than to go down them.
const FEW_COLUMNS: usize = 8;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Merge<'a> {
    Sum,
    Product,
    /// Of `a` and `b`.
    Custom(&'a Custom),
}

impl Merge<'_> {
    /// The kernel's `TYPE`, and the merge of `a` and `b`.
    fn code(&self, working: Scalar) -> (&'static str, &str) {
        // Unsigned numbers wrap where signed ones would be undefined.
        let wrapping = if dtype::is_inexact(working) { working } else { dtype::unsigned(working.size()) }.name();
        match self {
            Self::Custom(custom) => (dtype::computed_as(working).name(), &custom.expression),
            Self::Sum => (wrapping, "a + b"),
            Self::Product if dtype::is_complex(working) => {
                (wrapping, "(TYPE)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)")
            }
            Self::Product => (wrapping, "a * b"),
        }
    }

    fn source(self) -> String {
        let function = match self {
            Self::Custom(custom) => custom_function(custom, "merge", None),
            _ => "TYPE merge(TYPE a, TYPE b) { return EXPRESSION; }\n".into(),
        };
        function + include_str!("group_scan.cl") + include_str!("scan.cl")
    }
}

impl Array {
    /// Running sums or products. With no axis, over all elements in C order.
    pub fn accumulate(
        self: &Rc<Self>,
        merge: Merge,
        axis: Option<i64>,
        dtype: Option<Scalar>,
        has_initial: bool,
    ) -> Result<Rc<Self>> {
        let (array, axis) = self.scanned_axis(axis)?;
        let (array, result) = (array.astype(dtype.unwrap_or(self.dtype))?, dtype.unwrap_or(dtype::total(self.dtype)));
        let given = if result == Scalar::BFloat { array.astype(Scalar::Float)? } else { array };
        let run = |array: &Rc<Self>| array.scan_as_stored(axis, dtype::total(array.dtype), merge);
        let running = if merge == Merge::Sum { given.by_parts(run) } else { run(&given) }?.astype(result)?;
        let initial = running
            .filled_like(&running.resized(axis, has_initial.into()), Number::Int((merge == Merge::Product).into()))?;
        Self::concat(&[initial, running], axis as i64)
    }

    fn scanned_axis(self: &Rc<Self>, axis: Option<i64>) -> Result<(Rc<Self>, usize)> {
        match axis {
            Some(axis) if self.shape.is_empty() => Ok((self.flatten()?, shape::axis("axis", axis, 1)?)),
            _ => self.along_or_flat(axis),
        }
    }

    /// A user's expression of `a` and `b` over the values in their order: every step's result, or only the last.
    pub fn fold_with(
        self: &Rc<Self>,
        expression: &[u8],
        initial: Option<Number>,
        axis: Option<i64>,
        is_running: bool,
    ) -> Result<Rc<Self>> {
        let given =
            initial.map_or(self.dtype, |initial| self.session.supported(dtype::promote_weak(self.dtype, initial)));
        let merged = |a: Operand, b: &Rc<Self>, dtype| {
            Self::map(expression, &[(b"a", a), (b"b", Operand::Array(b.clone()))], dtype)
        };
        // This finds a mistake in the expression, and whether it makes floats of integers.
        let sample = self.astype(given)?;
        let result = merged(Operand::Array(sample.clone()), &sample, None)?.dtype;
        let working = if dtype::is_short_float(result) { Scalar::Float } else { result };
        let (array, axis) = self.astype(working)?.scanned_axis(axis)?;
        let parameters = ["a", "b"].map(|name| (name.into(), working)).into();
        let custom = Custom::new(check_expression(expression)?, parameters, working);
        let folded = match initial {
            _ if is_running => array.scan_as_stored(axis, working, Merge::Custom(&custom))?,
            _ if array.shape[axis] > 0 => {
                array.total_in_order(axis, Merge::Custom(&custom))?.squeeze(Some(&[axis as i64]))?
            }
            Some(initial) => {
                return array
                    .filled_like(&array.resized(axis, 1), initial)?
                    .squeeze(Some(&[axis as i64]))?
                    .astype(result);
            }
            None => return Err(Error::value("initial", "must be given for an empty axis")),
        };
        initial
            .map_or(Ok(folded.clone()), |initial| merged(Operand::Number(initial), &folded, Some(working)))?
            .astype(result)
    }

    /// The axes are taken as they lie in memory, so that a transposed array need not be turned.
    fn scan_as_stored(self: &Rc<Self>, axis: usize, dtype: Scalar, merge: Merge) -> Result<Rc<Self>> {
        let mut order: Shape = (0..self.shape.len()).collect();
        let strides = self.part(0)?.view()?.layout.strides;
        order.sort_by_key(|axis| std::cmp::Reverse(strides[*axis].unsigned_abs()));
        let place = |axis| order.iter().position(|other| *other == axis).expect("all axes are there");
        self.permuted(&order)?
            .scan(place(axis), dtype, merge)?
            .permuted(&(0..order.len()).map(place).collect::<Shape>())
    }

    /// Dense, with one axis each for those before and after `axis`.
    fn around(&self, axis: usize) -> Result<Rc<Self>> {
        let shape =
            [&self.shape[..axis], &self.shape[axis..=axis], &self.shape[axis + 1..]].map(|axes| axes.iter().product());
        Ok(Self::of_storage(&self.session, self.dtype, &shape, self.dense()?))
    }

    pub(super) fn scan(self: &Rc<Self>, axis: usize, dtype: Scalar, merge: Merge) -> Result<Rc<Self>> {
        if self.size() == 0 {
            return Self::constant(&self.session, dtype, &self.shape, Number::Int(0));
        }
        let inner = self.shape[axis + 1..].iter().product();
        if target_of(&self.session).is_gpu && (2..FEW_COLUMNS).contains(&inner) && self.shape[axis] > 64 {
            let [running] = self.by_rows(axis, |rows| Ok([rows.scan(1, dtype, merge)?]))?;
            return Ok(running);
        }
        let values = self.around(axis)?;
        Self::with_retry(&self.session, || values.scan_middle(dtype, merge, false))?.reshaped(&self.shape)
    }

    /// The axis stays, with a length of 1.
    fn total_in_order(self: &Rc<Self>, axis: usize, merge: Merge) -> Result<Rc<Self>> {
        let (mut values, shape) = (self.around(axis)?, self.resized(axis, 1));
        if self.size() == 0 {
            return self.filled_like(&shape, Number::Int(0));
        }
        while values.shape[1] > 1 {
            values = Self::with_retry(&self.session, || values.scan_middle(self.dtype, merge, true))?;
        }
        values.reshaped(&shape)
    }

    /// Along the second of three dense axes: the running totals, or else each segment's own.
    fn scan_middle(self: &Rc<Self>, dtype: Scalar, merge: Merge, only_totals: bool) -> Result<Rc<Self>> {
        /// A shorter row would leave most of its place in local memory empty.
        const SHORTEST_SHARED: usize = 7;
        let (target, [outer, length, inner]) =
            (target_of(&self.session), [self.shape[0], self.shape[1], self.shape[2]]);
        let working = if dtype == Scalar::Half { Scalar::Float } else { dtype };
        let (row_segment, strip) =
            (target.pick(GROUP * 64 / working.size().max(4), 4096), target.pick(1, 256).min(inner));
        let strips = inner.div_ceil(strip);
        let (name, segment) = match inner {
            1 if target.has_large_groups() && length >= SHORTEST_SHARED => ("scan_by_group", row_segment),
            1 => ("scan_by_item", row_segment),
            _ if target.has_large_groups() => ("scan_columns", if outer * inner >= 1 << 17 { 1024 } else { 64 }),
            _ => ("scan_columns", if target.has_long_loops { 1024 } else { 16384 / strip }),
        };
        let (values, segments) = (self.dense()?, length.div_ceil(segment));
        let carried = match segments - 1 {
            whole if whole == 0 || only_totals => values.clone(),
            whole => {
                let totals = match merge {
                    Merge::Sum => self
                        .sliced(1, 0..whole * segment)?
                        .reshaped(&[outer, whole, segment, inner])?
                        .sum_as(2, working)?,
                    _ => self.astype(working)?.scan_middle(working, merge, true)?.sliced(1, 0..whole)?,
                };
                totals.scan(1, working, merge)?.dense()?
            }
        };
        let (units, cost) = (outer * segments * strips, length.min(segment) * strip);
        let (per_item, together) = match name {
            "scan_by_group" => ((segment / cost.next_power_of_two()).min(GROUP), GROUP),
            _ => (target.pick(1, (4096 / cost.max(16)).max(1)), 1),
        };
        let items = units.div_ceil(per_item) * together;
        let ((type_name, expression), row_segment) = (merge.code(working), row_segment.to_string());
        let given = if self.dtype == Scalar::Bool { Scalar::UChar } else { self.dtype };
        let defines = [
            ("TYPE", type_name),
            ("GIVEN", given.name()),
            ("IS_HALF", flag(dtype == Scalar::Half)),
            ("TOTALS", flag(only_totals)),
            ("HAS_TEAMS", flag(together > 1 && per_item > 1)),
            ("SEGMENT", &row_segment),
            ("MERGE", "merge"),
            ("EXPRESSION", expression),
        ];
        let (results, out) =
            Self::allocate(&self.session, dtype, &[outer, if only_totals { segments } else { length }, inner])?;
        let mut arguments = Arguments::counting(self.size());
        arguments.memory(&out).memory(&values).memory(&carried).indexes([units, per_item, segments, length]);
        if inner > 1 {
            arguments.indexes([segment, inner, strips]);
        }
        arguments.run_generated(self, name, merge, &|| merge.source(), &defines, items)?;
        Ok(results)
    }
}
