//! Functions of several ops that have a gradient of their own, which is quicker or more exact than that of their steps.

use super::op::Axes;
use super::windows::{Pool, Windows};
use crate::types::Number;

#[derive(Clone)]
pub enum Composite {
    Relu,
    /// The values, the lower bound and the upper one.
    Clip,
    Power {
        exponent: f64,
    },
    Softmax {
        axis: i64,
        is_logarithm: bool,
    },
    /// See `Array::standardized`.
    Standardize {
        first_axis: usize,
        eps: Number,
        is_centred: bool,
    },
    /// The variance, or with `is_root` the standard deviation. `degrees` is what the sum of the squares is divided by.
    Variance {
        axes: Axes,
        degrees: f64,
        is_root: bool,
    },
    /// The Euclidean norm.
    Length {
        axes: Axes,
    },
    Normalize {
        axis: i64,
    },
    EuclideanDistances,
    /// The images, the weights and perhaps the biases.
    Conv {
        windows: Windows,
        groups: usize,
    },
    Pool {
        pool: Pool,
        windows: Windows,
    },
    Determinant,
    LogDeterminant,
}
