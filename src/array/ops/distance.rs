//! Distances and covariances.

use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, Summand, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Euclidean,
    Cosine,
    Manhattan,
}

impl Array {
    /// From each row of this matrix to each row of the other.
    pub fn cdist(self: &Rc<Self>, other: &Rc<Self>, metric: Metric) -> Result<Rc<Self>> {
        self.check_same_context(other)?;
        if self.shape.len() == 1 && other.shape.len() > 1 {
            return self.with_axis(0)?.cdist(other, metric)?.squeeze(Some(&[-2]));
        } else if other.shape.len() == 1 && self.shape.len() > 1 {
            return self.cdist(&other.with_axis(0)?, metric)?.squeeze(Some(&[-1]));
        } else if self.shape.len() == 1 && other.shape.len() == 1 {
            return self.with_axis(0)?.cdist(other, metric)?.squeeze(None);
        }
        let result = self.session.supported(dtype::statistic(self.common_type([other])));
        let (Some((_, &[rows, depth])), Some((_, &[columns, others]))) =
            (self.shape.split_last_chunk(), other.shape.split_last_chunk())
        else {
            return Err(Error::value("", "an array without axes holds no points"));
        };
        if depth != others {
            let (own, other) = (describe(&self.shape), describe(&other.shape));
            return Err(Error::value(
                "",
                format!("the points of {own} and {other} have {depth} and {others} coordinates"),
            ));
        } else if dtype::is_complex(result) {
            return Err(dtype::unsupported("cdist()", result, ""));
        }
        let working = dtype::computed_as(result);
        let (a, b) = (self.astype(working)?, other.astype(working)?);
        // With few points on one side the work is one pass over the other, which must not become two.
        let is_one_pass = rows.min(columns) <= 4;
        let distances = match metric {
            Metric::Cosine => a.cosine_distances(&b)?,
            Metric::Manhattan => a.sum_over_pairs_of_rows(&b, Summand::AbsoluteDifference)?,
            Metric::Euclidean if is_one_pass => {
                a.expand_dims(&[-2])?.minus(&b.expand_dims(&[-3])?)?.vector_norm(Some(&[-1]), false, 2.0)?
            }
            Metric::Euclidean => a.euclidean_distances(&b)?,
        };
        distances.astype(result)
    }

    fn sum_over_pairs_of_rows(self: &Rc<Self>, other: &Rc<Self>, summand: Summand) -> Result<Rc<Self>> {
        self.expand_dims(&[-2])?.sum_of_pairs(&other.expand_dims(&[-3])?, 1, summand, self.dtype)
    }

    /// From the coordinates' differences. A matrix product would give |a|² + |b|² - 2ab, which cancels for near points.
    fn euclidean_distances(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        // The largest coordinate is brought to where the sums of squares just fit, which leaves the most room below.
        let top = 2_f64.powi(if self.dtype == Scalar::Double { 496 } else { 48 });
        let largest = self
            .power_of_two_scale(ReduceOptions::ALL_AXES)?
            .binary_op(Maximum, &other.power_of_two_scale(ReduceOptions::ALL_AXES)?)?;
        let scale = largest.scalar(Float(top))?.over(&largest.scalar_op(Maximum, Float(top.recip()))?)?;
        scale.evaluate()?;
        let squares = self.times(&scale)?.sum_over_pairs_of_rows(&other.times(&scale)?, Summand::SquaredDifference)?;
        squares.unary_op(Sqrt)?.times(&scale.unary_op(Reciprocal)?)
    }

    /// Half the squared distance between the directions. 1 minus their product would cancel for near ones.
    fn cosine_distances(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        // That of a row of zeros is NaN, as it has none.
        let directions = |points: &Rc<Self>| {
            // A catalog gets the form with the fewest steps, which needs its lengths to fit the type.
            if points.size() > 1 << 20 {
                return points.times(&points.vector_norm(Some(&[-1]), true, 2.0)?.unary_op(Reciprocal)?);
            }
            let directions = points.normalize(-1)?;
            points.any(ReduceOptions::along(&[-1]).keepdims())?.select(&directions, &points.scalar(Float(f64::NAN))?)
        };
        let squares = directions(self)?.sum_over_pairs_of_rows(&directions(other)?, Summand::SquaredDifference)?;
        squares.scalar_op(Multiply, Float(0.5))?.scalar_op(Minimum, Int(2))
    }

    /// A matrix with a row for each variable.
    fn variables(self: &Rc<Self>, in_rows: bool) -> Result<Rc<Self>> {
        match self.shape.len() {
            1 => self.with_axis(0),
            2 if in_rows => Ok(self.clone()),
            2 => self.swapped(0, 1),
            _ => Err(Error::value(
                "",
                format!("the array must have one or two axes, but its shape is {}", describe(&self.shape)),
            )),
        }
    }

    /// Of this array's variables and then the other's. `ddof` is `None` for correlations.
    pub fn covariance(self: &Rc<Self>, other: Option<&Rc<Self>>, in_rows: bool, ddof: Option<f64>) -> Result<Rc<Self>> {
        let parts =
            [self].into_iter().chain(other).map(|array| array.variables(in_rows)).collect::<Result<Vec<_>>>()?;
        if let [a, b] = &parts[..]
            && a.shape[1] != b.shape[1]
        {
            return Err(Error::value("other", format!("must hold {} observations, {} given", a.shape[1], b.shape[1])));
        }
        let all = Self::concat(&parts, 0)?;
        let (count, result) = (all.shape[1], all.statistic_type());
        let values = match dtype::is_integer(all.dtype) && count > 0 {
            true => all.distance_from(&all.sliced(1, 0..1)?, all.widest_float())?,
            false => all.inexact()?,
        };
        let mean = values.mean(ReduceOptions::along(&[1]).keepdims())?;
        mean.evaluate()?;
        let centred = values.minus(&mean)?;
        let sums_of_products = |rows: &Rc<Self>| {
            let sums = rows.matmul(&rows.conj()?.swapped(0, 1)?, None, false)?;
            sums.evaluate().map(|()| sums)
        };
        let mut sums = sums_of_products(&centred)?;
        let mut units = Self::constant(&self.session, dtype::part_of(sums.dtype), &[1, 1], Int(1))?;
        if !sums.part(0)?.diagonal(0)?.are_squares_in_range()? {
            // Each variable is measured by its largest value.
            units = values.unary(Absolute)?.power_of_two_scale(ReduceOptions {
                axes: Some(&[1]),
                keepdims: true,
                ..ReduceOptions::ALL_AXES
            })?;
            units.evaluate()?;
            let measured = |array: &Rc<Self>| array.by_parts(|part| part.times(&units.unary_op(Reciprocal)?));
            sums = sums_of_products(&measured(&values)?.minus(&measured(&mean)?)?)?;
        }
        let scaled = match ddof {
            Some(ddof) => sums.by_parts(|part| {
                let covariances = part.scalar_op(Divide, Float((count as f64 - ddof).max(0.0)))?;
                let [row_units, column_units] = [units.clone(), units.swapped(0, 1)?];
                // The smaller unit goes first, and in the same order for both halves of the matrix.
                let smaller = covariances.times(&row_units.binary_op(Minimum, &column_units)?)?;
                smaller.times(&row_units.binary_op(Maximum, &column_units)?)
            })?,
            None => {
                let spread = sums.part(0)?.diagonal(0)?.unary_op(Sqrt)?;
                sums.by_parts(|part| {
                    part.over(&spread)?
                        .over(&spread.with_axis(1)?)?
                        .scalar_op(Maximum, Int(-1))?
                        .scalar_op(Minimum, Int(1))
                })?
            }
        };
        scaled.astype(result)?.squeeze(None)
    }
}
