//! The distances between all pairs of points from two sets.

use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, Composite, Summand, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

/// With so few points on one side, the work is one pass over the other, which must not become two.
const FEW_POINTS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Euclidean,
    Cosine,
    Manhattan,
}

impl Array {
    /// The distance from each row of this matrix to each row of the other. A list is one point, and the result lacks
    /// its axis.
    pub fn cdist(self: &Rc<Self>, other: &Rc<Self>, metric: Metric) -> Result<Rc<Self>> {
        self.check_same_context(other)?;
        match (self.shape.len(), other.shape.len()) {
            (0, _) | (_, 0) => return Err(Error::value("", "an array without axes holds no points")),
            (1, 1) => return self.with_axis(0)?.cdist(other, metric)?.squeeze(None),
            (1, _) => return self.with_axis(0)?.cdist(other, metric)?.squeeze(Some(&[-2])),
            (_, 1) => return self.cdist(&other.with_axis(0)?, metric)?.squeeze(Some(&[-1])),
            _ => {}
        }
        let [a_points, a_coordinates] = self.matrix_size()?;
        let [b_points, b_coordinates] = other.matrix_size()?;
        if a_coordinates != b_coordinates {
            let shapes = format!("{} and {}", describe(&self.shape), describe(&other.shape));
            let message = format!("the points of {shapes} have {a_coordinates} and {b_coordinates} coordinates");
            return Err(Error::value("", message));
        }
        let result = dtype::statistic(self.common_type([other]));
        if dtype::is_complex(result) {
            return Err(dtype::unsupported("cdist()", result, ""));
        }
        let a = self.astype(dtype::computed_as(result))?;
        let b = other.astype(dtype::computed_as(result))?;
        let distances = match metric {
            Metric::Cosine => cosine_distances(&a, &b)?,
            Metric::Manhattan => sum_over_pairs_of_rows(&a, &b, Summand::AbsoluteDifference)?,
            Metric::Euclidean if a_points.min(b_points) <= FEW_POINTS => {
                let differences = a.expand_dims(&[-2])?.minus(&b.expand_dims(&[-3])?)?;
                differences.vector_norm(Some(&[-1]), false, 2.0)?
            }
            Metric::Euclidean => {
                Self::composite(Composite::EuclideanDistances, &[&a, &b], || euclidean_distances(&a, &b))?
            }
        };
        distances.astype(result)
    }
}

fn sum_over_pairs_of_rows(a: &Rc<Array>, b: &Rc<Array>, summand: Summand) -> Result<Rc<Array>> {
    a.expand_dims(&[-2])?.sum_of_pairs(&b.expand_dims(&[-3])?, 1, summand, a.dtype)
}

/// Adds up the coordinates' squared differences. A matmul would give |a|² + |b|² - 2ab, which cancels for near points.
fn euclidean_distances(a: &Rc<Array>, b: &Rc<Array>) -> Result<Rc<Array>> {
    let scale = scale_for_squares(a, b)?;
    scale.evaluate()?;
    let squares = sum_over_pairs_of_rows(&a.times(&scale)?, &b.times(&scale)?, Summand::SquaredDifference)?;
    squares.unary_op(Sqrt)?.times(&scale.unary_op(Reciprocal)?)
}

/// The factor that brings the largest coordinate to where the sums of squares just fit, which leaves the most room
/// below.
fn scale_for_squares(a: &Rc<Array>, b: &Rc<Array>) -> Result<Rc<Array>> {
    let ceiling = 2_f64.powi(if a.dtype == Scalar::Double { 496 } else { 48 });
    let a_largest = a.power_of_two_scale(ReduceOptions::ALL_AXES)?;
    let b_largest = b.power_of_two_scale(ReduceOptions::ALL_AXES)?;
    let largest = a_largest.binary_op(Maximum, &b_largest)?.scalar_op(Maximum, Float(ceiling.recip()))?;
    largest.scalar(Float(ceiling))?.divided_by(&largest)
}

/// Takes half the squared distance between the directions. 1 minus their dot product would cancel for near ones.
fn cosine_distances(a: &Rc<Array>, b: &Rc<Array>) -> Result<Rc<Array>> {
    let squares = sum_over_pairs_of_rows(&directions(a)?, &directions(b)?, Summand::SquaredDifference)?;
    squares.scalar_op(Multiply, Float(0.5))?.scalar_op(Minimum, Int(2))
}

/// Scales each point to a length of 1. A row of zeros has no direction, and becomes NaN.
fn directions(points: &Rc<Array>) -> Result<Rc<Array>> {
    // A catalog gets the form with the fewest ops, which needs its lengths to fit the type.
    if points.size() > 1 << 20 {
        let lengths = points.vector_norm(Some(&[-1]), true, 2.0)?;
        return points.times(&lengths.unary_op(Reciprocal)?);
    }
    let normalized = points.normalize(-1)?;
    let has_direction = points.any(ReduceOptions::along(&[-1]).keepdims())?;
    has_direction.select(&normalized, &points.scalar(Float(f64::NAN))?)
}
