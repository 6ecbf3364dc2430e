//! Quantiles, along axes and by group.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::ReduceOp;
use crate::array::ir::shape::{self, Shape};
use crate::array::ir::{Array, dtype};
use crate::array::ops::{CreateOptions, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar::{self, Long};
use std::rc::Rc;

impl Array {
    /// A list from the host, on this array's device.
    pub(in crate::array) fn listing(
        &self,
        dtype: Scalar,
        values: impl IntoIterator<Item = Number>,
    ) -> Result<Rc<Self>> {
        let encode =
            |value| dtype::constant_bits(dtype, value).unwrap_or_default().to_le_bytes().into_iter().take(dtype.size());
        let bytes: Vec<u8> = values.into_iter().flat_map(encode).collect();
        CreateOptions { session: self.session.clone(), dtype: Some(dtype) }
            .of_bytes(&[bytes.len() / dtype.size()], &bytes)
    }

    /// Interpolated between the two nearest values. The result's first axis runs over `fractions`.
    pub fn quantiles(
        self: &Rc<Self>,
        fractions: &[f64],
        axes: Option<&[i64]>,
        keepdims: bool,
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        check_fractions(fractions)?;
        self.check_real("a quantile")?;
        let (axes, [result, working]) = (self.axes("axis", axes)?, self.statistic_types(None)?);
        let (rows, kept) = self.rows_over(&axes)?;
        let kept_whole =
            self.shape.iter().enumerate().map(|(axis, length)| if axes.contains(&axis) { 1 } else { *length });
        let shape: Shape =
            [fractions.len()].into_iter().chain(if keepdims { kept_whole.collect() } else { kept }).collect();
        shape::check("", &shape)?;
        let (length, nan) = (rows.shape[1], Self::constant(&self.session, working, &[], Float(f64::NAN))?);
        if shape.contains(&0) || length == 0 {
            return nan.astype(result)?.broadcast_to(&shape);
        }
        let (below, share) = if skips_nan && dtype::is_float(self.dtype) {
            let (wide, last) = (
                self.widest_float(),
                rows.binary_op(Equal, &rows)?
                    .sum(ReduceOptions::along(&[1]).keepdims())?
                    .scalar_op(Subtract, Int(1))?,
            );
            let places = self
                .listing(wide, fractions.iter().map(|fraction| Float(*fraction)))?
                .times(&last.scalar_op(Maximum, Int(0))?.astype(wide)?)?;
            let below = places.unary_op(Floor)?;
            (below.astype(Long)?.binary_op(Minimum, &last)?, places.minus(&below)?.astype(working)?)
        } else {
            let places = || fractions.iter().map(|fraction| fraction * (length - 1) as f64);
            (
                self.listing(Long, places().map(|place| Int(place as i64)))?,
                self.listing(working, places().map(|place| Float(place.fract())))?,
            )
        };
        let below = below.broadcast_to(&[rows.shape[0], fractions.len()])?;
        let sorted = rows.partitioned(&below)?;
        let at = |places: &Rc<Self>| sorted.picked(1, places)?.astype(working);
        let mut values = interpolated(&at(&below)?, &at(&below.scalar_op(Add, Int(1))?)?, &share)?;
        if !skips_nan {
            values = sorted.sliced(1, length - 1..length)?.unary(IsNan)?.select(&nan, &values)?;
        }
        let values = values.astype(result)?.swapped(0, 1)?.reshaped(&shape)?;
        // The sorted copy can go.
        values.evaluate().map(|()| values)
    }

    /// Of each group's rows. The result's first axis runs over `fractions`, and its second over the groups.
    pub fn quantiles_by(
        self: &Rc<Self>,
        labels: &Rc<Self>,
        count: Option<usize>,
        fractions: &[f64],
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        check_fractions(fractions)?;
        self.check_real("a quantile")?;
        let labels = &labels.as_labels()?;
        let count = self.count_groups(labels, count)?;
        let [result, working] = self.statistic_types(None)?;
        let shape: Shape = [fractions.len()].into_iter().chain(self.resized(0, count)).collect();
        shape::check("", &shape)?;
        let nan = Self::constant(&self.session, working, &[], Float(f64::NAN))?;
        if shape.contains(&0) || self.size() == 0 {
            return nan.astype(result)?.broadcast_to(&shape);
        }
        let table = self.reshaped(&[self.shape[0], self.size() / self.shape[0]])?;
        let sorted = table.swapped(0, 1)?.sorted_within_groups(labels, count)?;
        // These are [columns, groups].
        let numbers = table.binary_op(Equal, &table)?.fold_groups(labels, count, ReduceOp::Sum)?.swapped(0, 1)?;
        let sizes = labels.count_into(count)?;
        let starts = sizes.cumsum(None, None, false)?.minus(&sizes)?;
        let last = numbers.scalar_op(Subtract, Int(1))?.scalar_op(Maximum, Int(0))?;
        // And these [fractions, columns, groups].
        let wide = self.widest_float();
        let listed = self.listing(wide, fractions.iter().map(|fraction| Float(*fraction)))?;
        let places = listed.expand_dims(&[1, 2])?.times(&last.astype(wide)?)?;
        let below = places.unary_op(Floor)?;
        let share = places.minus(&below)?.astype(working)?;
        let below = below.astype(Long)?;
        let each_fraction = sorted.broadcast_to(&[fractions.len(), sorted.shape[0], sorted.shape[1]])?;
        let at = |offsets: &Rc<Self>| {
            let positions = offsets.binary_op(Minimum, &last)?.plus(&starts)?;
            each_fraction.picked(2, &positions.scalar_op(Minimum, Int(self.shape[0] as i64 - 1))?)?.astype(working)
        };
        let values = interpolated(&at(&below)?, &at(&below.scalar_op(Add, Int(1))?)?, &share)?;
        let mut is_defined = numbers.scalar_op(Greater, Int(0))?;
        if !skips_nan {
            is_defined = is_defined.binary_op(LogicalAnd, &numbers.binary_op(Equal, &sizes)?)?;
        }
        let values = is_defined.select(&values, &nan)?.astype(result)?.swapped(1, 2)?.reshaped(&shape)?;
        // The sorted copy can go.
        values.evaluate().map(|()| values)
    }

    /// Each row of a matrix by its elements' labels, and within a label by value, with NaN last.
    fn sorted_within_groups(self: &Rc<Self>, labels: &Rc<Self>, count: usize) -> Result<Rc<Self>> {
        let by_value = self.argsort(1, false)?;
        // A sort takes a pass for each byte of its keys. It is stable, so the values keep their order.
        let narrowest = dtype::unsigned((count.ilog2() as usize / 8 + 1).next_power_of_two());
        let by_label = labels.astype(narrowest)?.gathered(0, &by_value)?.argsort(1, false)?;
        self.picked(1, &by_value.picked(1, &by_label)?)
    }

    pub(super) fn check_real(&self, what: &str) -> Result<()> {
        if dtype::is_complex(self.dtype) { Err(dtype::unsupported(what, self.dtype, "")) } else { Ok(()) }
    }
}

fn check_fractions(fractions: &[f64]) -> Result<()> {
    match fractions.iter().find(|fraction| !(0.0..=1.0).contains(*fraction)) {
        Some(given) => Err(Error::value("q", format!("must be between 0 and 1, {given:?} given"))),
        None => Ok(()),
    }
}

/// That share of the way from `low` to `high`. An infinity counts only where it has a share.
fn interpolated(low: &Rc<Array>, high: &Rc<Array>, share: &Rc<Array>) -> Result<Rc<Array>> {
    let between = low.times(&share.scalar(Int(1))?.minus(share)?)?.plus(&high.times(share)?)?;
    share.scalar_op(Equal, Int(0))?.binary_op(LogicalOr, &low.binary_op(Equal, high)?)?.select(low, &between)
}
