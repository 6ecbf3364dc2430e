//! Matrices of covariances and of correlation coefficients.

use super::reduce::ReduceOptions;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// The covariances of this array's variables and then the other's, or their correlations if `ddof` is `None`.
    /// `in_rows` tells whether each variable is a row or a column.
    pub fn covariance(self: &Rc<Self>, other: Option<&Rc<Self>>, in_rows: bool, ddof: Option<f64>) -> Result<Rc<Self>> {
        let mut parts = vec![self.variables_as_rows(in_rows)?];
        let observations = parts[0].shape[1];
        if let Some(other) = other {
            let more = other.variables_as_rows(in_rows)?;
            if more.shape[1] != observations {
                return Err(Error::value(
                    "other",
                    format!("must hold {observations} observations, {} given", more.shape[1]),
                ));
            }
            parts.push(more);
        }
        let variables = Self::concat(&parts, 0)?;
        let scatter = ScatterMatrix::of(&variables)?;
        let result = match ddof {
            Some(ddof) => scatter.covariances((observations as f64 - ddof).max(0.0))?,
            None => scatter.correlations()?,
        };
        result.astype(variables.statistic_type())?.squeeze(None)
    }

    fn variables_as_rows(self: &Rc<Self>, in_rows: bool) -> Result<Rc<Self>> {
        match self.shape.len() {
            1 => self.with_axis(0),
            2 if in_rows => Ok(self.clone()),
            2 => self.swapped(0, 1),
            _ => {
                let message =
                    format!("the array must have one or two axes, but its shape is {}", describe(&self.shape));
                Err(Error::value("", message))
            }
        }
    }
}

/// For each pair of variables, the sum of the products of their deviations from their means.
struct ScatterMatrix {
    sums: Rc<Array>,
    /// A column of what each variable was divided by to keep the sums in range, or a single 1.
    units: Rc<Array>,
}

impl ScatterMatrix {
    fn of(variables: &Rc<Array>) -> Result<Self> {
        let each_row = ReduceOptions::along(&[1]).keepdims();
        // Integers are measured from their first value before they become floats, which would round them.
        let values = if dtype::is_integer(variables.dtype) && variables.shape[1] > 0 {
            variables.distance_from(&variables.sliced(1, 0..1)?, Scalar::Double)?
        } else {
            variables.inexact()?
        };
        let means = values.mean(each_row)?;
        means.evaluate()?;
        let sums = gram_matrix(&values.minus(&means)?)?;
        if sums.part(0)?.diagonal(0)?.are_squares_in_range()? {
            let units = Array::constant(&sums.session, dtype::part_of(sums.dtype), &[1, 1], Int(1))?;
            return Ok(Self { sums, units });
        }

        // Each variable is measured by its largest value.
        let units = values.unary(Absolute)?.power_of_two_scale(each_row)?;
        units.evaluate()?;
        let in_units = |array: &Rc<Array>| array.by_parts(|part| part.times(&units.unary_op(Reciprocal)?));
        let deviations = in_units(&values)?.minus(&in_units(&means)?)?;
        Ok(Self { sums: gram_matrix(&deviations)?, units })
    }

    fn covariances(&self, degrees_of_freedom: f64) -> Result<Rc<Array>> {
        self.sums.by_parts(|part| {
            let column_units = self.units.swapped(0, 1)?;
            let smaller_unit = self.units.binary_op(Minimum, &column_units)?;
            let larger_unit = self.units.binary_op(Maximum, &column_units)?;
            // The smaller unit goes first, and so in the same order for both halves of the matrix.
            part.scalar_op(Divide, Float(degrees_of_freedom))?.times(&smaller_unit)?.times(&larger_unit)
        })
    }

    fn correlations(&self) -> Result<Rc<Array>> {
        let norms = self.sums.part(0)?.diagonal(0)?.unary_op(Sqrt)?;
        self.sums.by_parts(|part| {
            let correlations = part.divided_by(&norms)?.divided_by(&norms.with_axis(1)?)?;
            correlations.scalar_op(Maximum, Int(-1))?.scalar_op(Minimum, Int(1))
        })
    }
}

/// Computes the dot products of all pairs of rows.
fn gram_matrix(rows: &Rc<Array>) -> Result<Rc<Array>> {
    let sums = rows.matmul_plain(&rows.adjoint()?)?;
    sums.evaluate()?;
    Ok(sums)
}
