//! Quantiles, along axes and by group. Each is interpolated between the two nearest values.

use super::bincount::narrowest_unsigned;
use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, Shape};
use crate::array::ir::{Array, ReduceOp, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar::{self, Long};
use std::rc::Rc;

/// Where quantiles lie among sorted values.
struct Ranks {
    /// The position of the value at or below each quantile.
    below: Rc<Array>,
    /// The share of the way from that value to the next, in the working type.
    weight: Rc<Array>,
}

impl Array {
    /// The result's first axis runs over `fractions`.
    pub fn quantiles(
        self: &Rc<Self>,
        fractions: &[f64],
        axes: Option<&[i64]>,
        keepdims: bool,
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        check_fractions(fractions)?;
        self.check_real("a quantile")?;
        let axes = self.axes("axis", axes)?;
        let [result, working] = self.statistic_types(None)?;
        let mut shape = Shape::from_slice(&[fractions.len()]);
        for (axis, length) in self.shape.iter().enumerate() {
            if !axes.contains(&axis) {
                shape.push(*length);
            } else if keepdims {
                shape.push(1);
            }
        }
        shape::check("", &shape)?;
        if shape.contains(&0) || self.size() == 0 {
            return self.nan_as(working)?.astype(result)?.broadcast_to(&shape);
        }
        let rows = self.rows_over(&axes)?;
        let values =
            row_quantiles(&rows, fractions, working, skips_nan)?.astype(result)?.swapped(0, 1)?.reshaped(&shape)?;
        // Once they are computed, the sorted copy can go.
        values.evaluate()?;
        Ok(values)
    }

    /// The quantiles of each group's rows. The result's first axis runs over `fractions`, and its second over the groups.
    pub fn quantiles_by(
        self: &Rc<Self>,
        labels: &Rc<Self>,
        count: Option<usize>,
        fractions: &[f64],
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        check_fractions(fractions)?;
        self.check_real("a quantile")?;
        let labels = labels.as_labels()?;
        let count = self.count_groups(&labels, count)?;
        let [result, working] = self.statistic_types(None)?;
        let mut shape = self.resized(0, count);
        shape.insert(0, fractions.len());
        shape::check("", &shape)?;
        if shape.contains(&0) || self.size() == 0 {
            return self.nan_as(working)?.astype(result)?.broadcast_to(&shape);
        }
        let table = self.reshaped(&[self.shape[0], self.size() / self.shape[0]])?;
        let values = group_quantiles(&table, &labels, count, fractions, working, skips_nan)?
            .astype(result)?
            .swapped(1, 2)?
            .reshaped(&shape)?;
        // Once they are computed, the sorted copy can go.
        values.evaluate()?;
        Ok(values)
    }

    fn nan_as(&self, float: Scalar) -> Result<Rc<Self>> {
        Self::constant(&self.session, float, &[], Float(f64::NAN))
    }
}

fn check_fractions(fractions: &[f64]) -> Result<()> {
    match fractions.iter().find(|fraction| !(0.0..=1.0).contains(*fraction)) {
        Some(given) => Err(Error::value("q", format!("must be between 0 and 1, {given:?} given"))),
        None => Ok(()),
    }
}

/// The quantiles of a matrix's rows, as `[rows, fractions]`.
fn row_quantiles(rows: &Rc<Array>, fractions: &[f64], working: Scalar, skips_nan: bool) -> Result<Rc<Array>> {
    let [row_count, length] = rows.dims();
    let ranks = if skips_nan && dtype::is_float(rows.dtype) {
        Ranks::among_numbers(rows, fractions, working)?
    } else {
        Ranks::among_all(rows, fractions, working)?
    };
    let below = ranks.below.broadcast_to(&[row_count, fractions.len()])?;
    let sorted = rows.partitioned(&below)?;
    let low = sorted.gathered_along(1, &below)?.astype(working)?;
    let high = sorted.gathered_along(1, &below.scalar_op(Add, Int(1))?)?.astype(working)?;
    let values = interpolate(&low, &high, &ranks.weight)?;
    if skips_nan {
        return Ok(values);
    }
    // NaN sorts to the end of its row.
    let has_nan = sorted.sliced(1, length - 1..length)?.unary(IsNan)?;
    has_nan.select(&rows.nan_as(working)?, &values)
}

/// The quantiles of each group in each column of a table, as `[fractions, columns, groups]`.
fn group_quantiles(
    table: &Rc<Array>,
    labels: &Rc<Array>,
    count: usize,
    fractions: &[f64],
    working: Scalar,
    skips_nan: bool,
) -> Result<Rc<Array>> {
    let [rows, columns] = table.dims();
    let sorted = sort_within_groups(&table.swapped(0, 1)?, labels, count)?;
    let sorted = sorted.broadcast_to(&[fractions.len(), columns, rows])?;
    let sizes = labels.count_into(count)?;
    let starts = sizes.cumsum(None, None, false)?.minus(&sizes)?;

    // These are `[columns, groups]`.
    let is_number = table.binary_op(Equal, table)?;
    let numbers = is_number.fold_groups(labels, count, ReduceOp::Sum)?.swapped(0, 1)?;
    let last = numbers.scalar_op(Subtract, Int(1))?.scalar_op(Maximum, Int(0))?;

    let ranks = Ranks::up_to(&last, &upload_fractions(table, fractions)?.with_trailing_axes(2)?, working)?;
    let value_at = |rank: &Rc<Array>| {
        let position = rank.binary_op(Minimum, &last)?.plus(&starts)?;
        // An empty group may start past the last row.
        let position = position.scalar_op(Minimum, Int(rows as i64 - 1))?;
        sorted.gathered_along(2, &position)?.astype(working)
    };
    let low = value_at(&ranks.below)?;
    let high = value_at(&ranks.below.scalar_op(Add, Int(1))?)?;
    let values = interpolate(&low, &high, &ranks.weight)?;

    let mut is_defined = numbers.scalar_op(Greater, Int(0))?;
    if !skips_nan {
        is_defined = is_defined.binary_op(LogicalAnd, &numbers.binary_op(Equal, &sizes)?)?;
    }
    is_defined.select(&values, &table.nan_as(working)?)
}

/// Sorts each row of a matrix by its elements' labels, and within a label by value, with NaN last.
fn sort_within_groups(rows: &Rc<Array>, labels: &Rc<Array>, count: usize) -> Result<Rc<Array>> {
    let by_value = rows.argsort(1, false)?;
    // A sort takes a pass for each byte of its keys. It is stable, so the values keep their order.
    let keys = labels.astype(narrowest_unsigned(count))?.gathered(0, &by_value)?;
    let by_label = keys.argsort(1, false)?;
    rows.gathered_along(1, &by_value.gathered_along(1, &by_label)?)
}

impl Ranks {
    /// Among all values of each row. The length is known, so the host works these out.
    fn among_all(rows: &Array, fractions: &[f64], working: Scalar) -> Result<Self> {
        let last = (rows.shape[1] - 1) as f64;
        let places: Vec<f64> = fractions.iter().map(|fraction| fraction * last).collect();
        let below = rows.listing(Long, places.iter().map(|place| Int(*place as i64)))?;
        let weight = rows.listing(working, places.iter().map(|place| Float(place.fract())))?;
        Ok(Self { below, weight })
    }

    /// Among the values of each row that are not NaN. A row that has none gets -1, which is its last NaN.
    fn among_numbers(rows: &Rc<Array>, fractions: &[f64], working: Scalar) -> Result<Self> {
        let numbers = rows.binary_op(Equal, rows)?.sum(ReduceOptions::along(&[1]).keepdims())?;
        let last = numbers.scalar_op(Subtract, Int(1))?;
        let ranks = Self::up_to(&last.scalar_op(Maximum, Int(0))?, &upload_fractions(rows, fractions)?, working)?;
        Ok(Self { below: ranks.below.binary_op(Minimum, &last)?, weight: ranks.weight })
    }

    /// Among the positions from 0 to `last`, which broadcasts with the fractions.
    fn up_to(last: &Rc<Array>, fractions: &Rc<Array>, working: Scalar) -> Result<Self> {
        let places = fractions.times(&last.astype(fractions.dtype)?)?;
        let below = places.unary_op(Floor)?;
        let weight = places.minus(&below)?;
        Ok(Self { below: below.astype(Long)?, weight: weight.astype(working)? })
    }
}

fn upload_fractions(beside: &Array, fractions: &[f64]) -> Result<Rc<Array>> {
    beside.listing(Scalar::Double, fractions.iter().copied().map(Float))
}

/// The value at a share `weight` of the way from `low` to `high`. An infinity counts only where it has a share.
fn interpolate(low: &Rc<Array>, high: &Rc<Array>, weight: &Rc<Array>) -> Result<Rc<Array>> {
    let low_weight = weight.scalar(Int(1))?.minus(weight)?;
    let between = low.times(&low_weight)?.plus(&high.times(weight)?)?;
    let is_at_low = weight.scalar_op(Equal, Int(0))?;
    let mut are_equal = low.binary_op(Equal, high)?;
    if low.is_traced() {
        // Equal neighbours share the gradient.
        are_equal = are_equal.and(low.unary(IsInf)?)?;
    }
    is_at_low.binary_op(LogicalOr, &are_equal)?.select(low, &between)
}
