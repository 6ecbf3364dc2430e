//! Norms, distances and covariances.

use super::reduce::{Reducing, Reduction};
use crate::array::engine::target_of;
use crate::array::graph::Operation::*;
use crate::array::graph::shape::describe;
use crate::array::graph::{Array, dtype};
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
    /// As floats of at least 32 bits, or as it is if it is complex.
    pub(in crate::array) fn inexact(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.astype(dtype::computed_as(dtype::quotient(self.dtype)))
    }

    fn squared_magnitude(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.parts().map_or_else(|| self.applied(Square), |[re, im]| re.applied(Square)?.plus(&im.applied(Square)?))
    }

    pub fn vector_norm(self: &Rc<Self>, axes: Option<&[i64]>, keepdims: bool, order: f64) -> Result<Rc<Self>> {
        let (values, how) = (self.inexact()?, Reducing { axes, keepdims, ..Default::default() });
        let (sizes, sum) = (values.applied(Absolute)?, |values: Rc<Self>| values.reduced(Reduction::Sum, how));
        let norm = match order {
            _ if order.is_nan() => return Err(Error::value("ord", "must not be NaN")),
            2.0 => sum(values.squared_magnitude()?)?.applied(Sqrt),
            1.0 => sum(sizes),
            0.0 => values.reduced(Reduction::Count, how),
            f64::INFINITY if self.size() == 0 => sum(sizes),
            f64::INFINITY => sizes.reduced(Reduction::Max, how),
            f64::NEG_INFINITY => sizes.reduced(Reduction::Min, how),
            _ => sum(sizes.step_by(Power, Float(order))?)?.step_by(Power, Float(order.recip())),
        };
        norm?.astype(dtype::part_of(dtype::quotient(self.dtype)))
    }

    /// Scaled to a length of 1 along an axis. Zeros stay zeros.
    pub fn normalize(self: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let values = self.inexact()?;
        let norm = values.vector_norm(Some(&[axis]), true, 2.0)?;
        let divisor = norm.step_by(Equal, Int(0))?.select(&norm.scalar(Int(1))?, &norm)?;
        values.by_parts(|part| part.over(&divisor))?.astype(dtype::quotient(self.dtype))
    }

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
        let result = dtype::quotient(dtype::promote(self.dtype, other.dtype));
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
        let (a, b, target) = (self.astype(working)?, other.astype(working)?, target_of(&self.session));
        let norms = |points: &Rc<Self>| points.applied(Square)?.reduce(Reduction::Sum, Some(-1), true);
        let products = |a: &Rc<Self>, b: &Rc<Self>| a.matmul(&b.matrix_transpose()?, None, false);
        let is_small =
            depth <= 8 || rows.min(columns) <= 4 || rows.saturating_mul(columns).saturating_mul(depth) <= 1 << 24;
        let distances = match metric {
            Metric::Cosine => {
                let lengths = norms(&a)?.applied(Sqrt)?.times(&norms(&b)?.applied(Sqrt)?.matrix_transpose()?)?;
                let apart = a.scalar(Int(1))?.minus(&products(&a, &b)?.over(&lengths)?)?;
                apart.step_by(Maximum, Int(0))?.step_by(Minimum, Int(2))?
            }
            Metric::Euclidean if !is_small => {
                // |a|² + |b|² - 2ab cancels for near points. A common origin among them and wide sums keep their digits.
                let wide = if target.has_fast_doubles() { Scalar::Double } else { working };
                let origin =
                    b.sliced(b.shape.len() - 2, 0..columns.min(64))?.reduce(Reduction::Mean, Some(-2), true)?;
                let origin = origin.applied(IsFinite)?.select(&origin, &origin.scalar(Int(0))?)?.astype(wide)?;
                origin.evaluate()?;
                let (a, b) = (a.astype(wide)?.minus(&origin)?, b.astype(wide)?.minus(&origin)?);
                let squares = products(&a, &b)?
                    .step_by(Multiply, Int(-2))?
                    .plus(&norms(&a)?)?
                    .plus(&norms(&b)?.matrix_transpose()?)?;
                squares.astype(working)?.step_by(Maximum, Int(0))?.applied(Sqrt)?
            }
            _ => {
                let differences = a.expand_dims(&[-2])?.minus(&b.expand_dims(&[-3])?)?;
                differences.vector_norm(Some(&[-1]), false, if metric == Metric::Manhattan { 1.0 } else { 2.0 })?
            }
        };
        distances.astype(result)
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
        let (count, result) = (all.shape[1], dtype::quotient(all.dtype));
        let values = match dtype::is_integer(all.dtype) && count > 0 {
            true => all.distance_from(&all.sliced(1, 0..1)?, all.widest_float())?,
            false => all.inexact()?,
        };
        let mean = values.reduce(Reduction::Mean, Some(1), true)?;
        mean.evaluate()?;
        let centred = values.minus(&mean)?;
        let sums = centred.matmul(&centred.conj()?.swapped(0, 1)?, None, false)?;
        sums.evaluate()?;
        let scaled = match ddof {
            Some(ddof) => sums.by_parts(|part| part.step_by(Divide, Float((count as f64 - ddof).max(0.0))))?,
            None => {
                let spread = sums.part(0)?.diagonal(0)?.applied(Sqrt)?;
                sums.by_parts(|part| {
                    part.over(&spread)?.over(&spread.with_axis(1)?)?.step_by(Maximum, Int(-1))?.step_by(Minimum, Int(1))
                })?
            }
        };
        scaled.astype(result)?.squeeze(None)
    }
}
