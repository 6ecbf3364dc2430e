//! Sums, means and extremes of the rows of each group.

use crate::array::exec::{Arguments, GROUP, flag, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::array::ops::Reduction;
use crate::cl::{Error, Result};
use crate::runtime::Storage;
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Long, UInt, ULong};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Gathering {
    Sum,
    Min,
    Max,
}

/// One fold of a dense matrix's rows.
struct Job<'a> {
    values: Rc<Array>,
    labels: &'a Array,
    count: usize,
    how: Gathering,
    /// The type that it is computed in.
    working: Scalar,
}

impl Job<'_> {
    fn slots(&self) -> usize {
        self.count * self.values.shape[1]
    }

    /// The values that a group of work-items takes, and the bytes of each one's table in `fold_by_item`.
    const SHARE: usize = 1024;
    const TABLE: usize = 128;

    fn run(&self, name: &str, arguments: &Arguments, items: usize) -> Result<()> {
        let (working, is_min) = (self.working, self.how == Gathering::Min);
        let identity = match (self.how, dtype::integer_limits(working)) {
            (Gathering::Sum, _) => "(TYPE)0".into(),
            (_, Some(limits)) => format!("(TYPE){}UL", limits[usize::from(is_min)] as u64),
            (_, None) => format!("(TYPE){}INFINITY", if is_min { "" } else { "-" }),
        };
        let defines = [
            ("TYPE", working.name()),
            ("BITS", dtype::unsigned(working.size()).name()),
            ("GIVEN", dtype::computed_as(self.values.dtype).name()),
            ("LABEL", dtype::computed_as(self.labels.dtype).name()),
            ("IDENTITY", &identity),
            ("IS_SUM", flag(self.how == Gathering::Sum)),
            ("IS_MIN", flag(is_min)),
            ("IS_FLOAT", flag(dtype::is_float(working))),
            ("IS_SIGNED", flag(dtype::is_float(working) || dtype::is_signed(working))),
            ("SHARE", &Self::SHARE.to_string()),
            ("FEW", &(Self::TABLE / working.size()).to_string()),
        ];
        arguments.run(&self.values, name, &[include_str!("groups.cl")], &defines, items)
    }

    fn arguments<'a>(&self, reach: usize) -> Arguments<'a> {
        Arguments::counting(reach.max(self.values.size()).max(2 * self.slots()))
    }

    fn items_for(&self, elements: usize) -> usize {
        elements.div_ceil(Self::SHARE) * target_of(&self.values.session).pick(GROUP, 1)
    }

    /// A kernel over the values, which writes to `out`.
    fn pass(&self, name: &str, out: &Storage, table: Option<&Storage>, numbers: &[usize], items: usize) -> Result<()> {
        let (values, labels) = (self.values.dense()?, self.labels.dense()?);
        let mut arguments = self.arguments(out.mem.size / self.working.size());
        arguments.memory(out).memory(&values).memory(&labels).indexes([
            self.values.shape[0],
            self.values.shape[1],
            self.count,
        ]);
        table.into_iter().fold(&mut arguments, Arguments::memory);
        numbers.iter().copied().fold(&mut arguments, Arguments::index);
        self.run(name, &arguments, items)
    }

    fn fold(&self) -> Result<Rc<Array>> {
        let (session, [rows, columns]) = (&self.values.session, [self.values.shape[0], self.values.shape[1]]);
        let (target, count) = (target_of(session), self.count);
        let (name, shape, axis, number, items) = if !target.is_gpu && target.has_long_loops {
            let share = rows.div_ceil(target.compute_units.min(rows / count.max((1 << 14) / columns + 1)).max(1));
            ("fold_apart", [rows.div_ceil(share), count, columns], 0, share, rows.div_ceil(share))
        } else if target.has_large_groups() && count * self.working.size() <= Self::TABLE && target.has_long_loops {
            let lanes = (target.compute_units * 1024 / columns).min(rows / 32).max(1);
            ("fold_by_item", [count, lanes, columns], 1, lanes, lanes * columns)
        } else {
            return self.fold_atomically();
        };
        let (tables, out) = Array::allocate(session, self.working, &shape)?;
        self.pass(name, &out, None, &[number], items)?;
        let reduction = [Reduction::Sum, Reduction::Min, Reduction::Max][self.how as usize];
        tables.reduce(reduction, Some(axis), false)
    }

    fn fold_atomically(&self) -> Result<Rc<Array>> {
        let (session, slots, items) = (&self.values.session, self.slots(), self.items_for(self.values.size()));
        let zeros = |dtype, length| Array::constant(session, dtype, &[length], Int(0))?.copy();
        let (is_sum, is_float, words) =
            (self.how == Gathering::Sum, dtype::is_float(self.working), self.working.size() / 4);
        let passes = if is_sum { usize::from(is_float) } else { words };
        let keys = zeros(UInt, (passes * slots).max(1))?;
        (0..passes).try_for_each(|pass| self.pass("raise_keys", &keys, None, &[pass], items))?;
        let (results, out) = Array::allocate(session, self.working, &[slots])?;
        if !is_sum {
            self.run("decode_keys", self.arguments(0).memory(&out).memory(&keys).index(slots), self.items_for(slots))?;
            return Ok(results);
        }
        let (room, copies) = (61 - self.values.shape[0].ilog2() as usize, ((1 << 16) / slots).clamp(1, 32));
        let sums = zeros(ULong, copies * slots * if is_float { words } else { 1 })?;
        self.pass("add_exactly", &sums, Some(&keys), &[room, copies], items)?;
        let mut arguments = self.arguments(0);
        arguments.memory(&out).memory(&sums).memory(&keys).indexes([slots, room, copies]);
        self.run("decode_sums", &arguments, self.items_for(slots)).map(|()| results)
    }
}

impl Array {
    /// The labels are checked. A sum is of a wide type, and the extreme of no values is the type's opposite one.
    pub(super) fn fold_groups(self: &Rc<Self>, labels: &Self, count: usize, how: Gathering) -> Result<Rc<Self>> {
        let shape = self.resized(0, count);
        shape::check("", &shape)?;
        let target = target_of(&self.session);
        let given = if dtype::is_short_float(self.dtype) { Scalar::Float } else { self.dtype };
        let working = match how {
            Gathering::Sum if !dtype::is_float(given) => ULong,
            Gathering::Sum if !target.is_gpu && target.has_long_loops => self.widest_float(),
            _ if given.size() < 4 => Scalar::Int,
            _ => given,
        };
        let result = if how == Gathering::Sum && working == ULong { dtype::total(given) } else { working };
        if self.size() == 0 || count == 0 {
            return Self::constant(&self.session, result, &shape, Int(0));
        }
        let values = self.astype(given)?.reshaped(&[self.shape[0], self.size() / self.shape[0]])?;
        let job = Job { values, labels, count, how, working };
        Self::with_retry(&self.session, || job.fold())?.astype(result)?.reshaped(&shape)
    }

    /// A list in which each value of this one stands at its position. `positions` is a permutation.
    pub(super) fn placed_at(self: &Rc<Self>, positions: &Self) -> Result<Rc<Self>> {
        let job = Job {
            values: self.with_axis(1)?,
            labels: positions,
            count: self.size(),
            how: Gathering::Max,
            working: self.dtype,
        };
        let (placed, out) = Self::allocate(&self.session, self.dtype, &self.shape)?;
        if self.size() > 0 {
            Self::with_retry(&self.session, || job.pass("place", &out, None, &[], job.items_for(self.size())))?;
        }
        Ok(placed)
    }

    /// One more than the largest of these integers, none of which may be negative.
    pub(super) fn count_of_labels(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        if self.size() == 0 {
            return Ok(0);
        }
        // Callers need it dense. Left until then, a second call would find a new layout and compile again.
        self.dense()?;
        // Without its sign a negative value is the largest.
        let unsigned = dtype::unsigned(self.dtype.size());
        let largest = self.astype(unsigned)?.reduce(Reduction::Max, None, false)?.only_integer()?;
        if largest < 0 || dtype::is_signed(self.dtype) && largest >> (8 * unsigned.size() - 1) != 0 {
            let subject = if argument.is_empty() { "the array " } else { "" };
            return Err(Error::value(argument, format!("{subject}must hold no negative value")));
        }
        self.bounds.set(Some([0, largest]));
        Ok(largest as usize + 1)
    }

    /// As `count_of_labels()`, for a result with a place for each. Too many are probably ids.
    pub(super) fn count_of_places(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        let count = self.count_of_labels(argument)?;
        if count > self.session.device().max_allocation / size_of::<i64>() {
            let subject = if argument.is_empty() { "the array " } else { "" };
            let problem = format!("holds {}, and the result has a place for each number up to that", count - 1);
            return Err(Error::value(argument, format!("{subject}{problem}; number ids from 0 with uniqueInverse()")));
        }
        Ok(count)
    }

    /// As the numbers of groups. A table's column has them as floats, which must be whole and so not NULL.
    pub(super) fn as_labels(self: &Rc<Self>) -> Result<Rc<Self>> {
        if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a group's number", self.dtype, ""));
        } else if !dtype::is_float(self.dtype) {
            return Ok(self.clone());
        }
        let Some(odd) = self.first_changed_as(Long)? else { return self.astype(Long) };
        let advice = "number other keys with uniqueInverse(equalNan: true)";
        Err(Error::value("groups", format!("must hold whole numbers, {odd} given; {advice}")))
    }

    /// Checks the integer labels of this array's rows, and gives the number of groups.
    pub(super) fn count_groups(&self, labels: &Rc<Self>, count: Option<usize>) -> Result<usize> {
        self.need_axes(1)?;
        self.check_same_context(labels)?;
        if labels.shape[..] != self.shape[..1] {
            return Err(Error::value(
                "groups",
                format!("must be a list of {} numbers, the shape {} given", self.shape[0], describe(&labels.shape)),
            ));
        }
        let is_known =
            |count: &usize| labels.bounds.get().is_some_and(|[least, most]| least >= 0 && (most as usize) < *count);
        let needed = count.filter(is_known).map_or_else(|| labels.count_of_places("groups"), Ok)?;
        match count {
            Some(count) if count < needed => {
                Err(Error::value("groups", format!("must be less than $count ({count}), {} given", needed - 1)))
            }
            _ => shape::check(if count.is_some() { "count" } else { "" }, &[count.unwrap_or(needed)])
                .map(|()| count.unwrap_or(needed)),
        }
    }

    /// `reduction` is a sum, a mean, a least or a greatest value.
    pub fn reduce_by(
        self: &Rc<Self>,
        labels: &Rc<Self>,
        count: Option<usize>,
        reduction: Reduction,
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        let labels = &labels.as_labels()?;
        let count = self.count_groups(labels, count)?;
        let skips_nan = skips_nan && dtype::is_inexact(self.dtype);
        let filled = |filler: f64| {
            if skips_nan { self.unary_op(IsNan)?.select(&self.scalar(Float(filler))?, self) } else { Ok(self.clone()) }
        };
        let sums = || filled(0.0)?.by_parts(|part| part.fold_groups(labels, count, Gathering::Sum));
        let sizes = || match skips_nan {
            true => self.binary_op(Equal, self)?.fold_groups(labels, count, Gathering::Sum),
            false => labels.count_into(count)?.expand_dims(&(1..self.shape.len() as i64).collect::<Vec<_>>()),
        };
        match reduction {
            Reduction::Sum => sums()?.astype(dtype::total(self.dtype)),
            Reduction::Mean if dtype::is_inexact(self.dtype) => {
                let sizes = sizes()?;
                let add_up = |values: Rc<Self>| values.fold_groups(labels, count, Gathering::Sum);
                let means = filled(0.0)?.by_parts(|part| {
                    let sums = add_up(part.clone())?;
                    // Only a sum that is not finite is worth a second pass.
                    if sums.unary_op(IsInf)?.unary_op(LogicalNot)?.is_all_true()? {
                        sums.over(&sizes.astype(sums.dtype)?)
                    } else {
                        part.inexact()?.means_in_range(&sizes, add_up)
                    }
                });
                means?.astype(self.dtype)
            }
            Reduction::Mean => {
                let sum = |values: &Rc<Self>| values.fold_groups(labels, count, Gathering::Sum)?.astype(Long);
                self.mean_of_integers(sum, &sizes()?, self.widest_float())
            }
            _ if dtype::is_complex(self.dtype) => Err(dtype::unsupported("an extreme", self.dtype, "")),
            _ => {
                let (how, far) = if reduction == Reduction::Min {
                    (Gathering::Min, f64::INFINITY)
                } else {
                    (Gathering::Max, f64::NEG_INFINITY)
                };
                let extremes = filled(far)?.fold_groups(labels, count, how)?;
                if let Some(limits) =
                    dtype::integer_limits(self.dtype).or((self.dtype == Scalar::Bool).then_some([0, 1]))
                {
                    let (bound, toward) =
                        if how == Gathering::Min { (limits[1], Minimum) } else { (limits[0], Maximum) };
                    let extremes = if self.size() == 0 {
                        extremes.filled_like(&extremes.shape, Int(bound as i64))?
                    } else {
                        extremes
                    };
                    return extremes.scalar_op(toward, Int(bound as i64))?.astype(self.dtype);
                }
                extremes.evaluate()?;
                if self.size() > 0 && extremes.scalar_op(NotEqual, Float(far))?.is_all_true()? {
                    return extremes.astype(self.dtype);
                }
                sizes()?.astype(Scalar::Bool)?.select(&extremes, &extremes.scalar(Float(f64::NAN))?)?.astype(self.dtype)
            }
        }
    }
}
