//! Histograms.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, dtype};
use crate::array::ops::Operand;
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// The counts in bins of one width, and their edges. The last bin includes its upper edge.
    pub fn histogram(self: &Rc<Self>, bins: usize, range: Option<[f64; 2]>) -> Result<[Rc<Self>; 2]> {
        const MAX_BINS: usize = 1 << 24;
        self.check_real("histogram()")?;
        if !(1..=MAX_BINS).contains(&bins) {
            return Err(Error::value("bins", format!("must be between 1 and {MAX_BINS}, {bins} given")));
        }
        let ([result, working], list) = (self.statistic_types(None)?, self.flatten()?);
        let [mut low, mut high] = match range {
            Some(range) => range,
            None if list.size() == 0 => [0.0, 1.0],
            None => list.astype(working)?.read_min_max()?.map(Number::as_f64),
        };
        if !(low.is_finite() && high.is_finite() && low <= high) {
            return Err(match range {
                Some(_) => Error::value("range", format!("must be finite and rise, [{low:?}, {high:?}] given")),
                None => {
                    Error::value("range", format!("must be given, since the values reach from {low:?} to {high:?}"))
                }
            });
        } else if low == high {
            (low, high) = (low - 0.5, high + 0.5);
        }
        // As NumPy rounds them, so that a value on an edge falls to the same side.
        let own = |value: f64| if range.is_none() { dtype::rounded(working, Float(value)) } else { value };
        let step = own(own(high - low) / bins as f64);
        let edges = (0..bins).map(|bin| own(own(bin as f64 * step) + low)).chain([high]);
        let edges: Vec<_> = edges
            .map(|edge| dtype::rounded(if dtype::is_float(self.dtype) { result } else { working }, Float(edge)))
            .collect();
        if edges.windows(2).any(|pair| pair[0] >= pair[1]) {
            return Err(Error::value(
                "bins",
                format!("must be few enough to differ between {low:?} and {high:?}, {bins} given"),
            ));
        }
        let (table, values) = (self.listing(working, edges.iter().map(|edge| Float(*edge)))?, list.astype(working)?);
        // The nearest edge is found despite any rounding, and tells the bin exactly.
        let scaled = values.scalar_op(Subtract, Float(low))?.scalar_op(Multiply, Float(bins as f64 / (high - low)))?;
        let nearest = scaled
            .scalar_op(Add, Float(0.5))?
            .astype(Scalar::Int)?
            .scalar_op(Maximum, Int(0))?
            .scalar_op(Minimum, Int(bins as i64))?;
        let bin = nearest.minus(&values.binary_op(Less, &table.gathered(0, &nearest)?)?.astype(Scalar::Int)?)?;
        let is_inside = values
            .scalar_op(GreaterOrEqual, Float(edges[0]))?
            .binary_op(LogicalAnd, &values.scalar_op(LessOrEqual, Float(edges[bins]))?)?;
        let bin = is_inside.select(
            &bin.scalar_op(Minimum, Int(bins as i64 - 1))?.scalar_op(Maximum, Int(0))?,
            &bin.scalar(Int(bins as i64))?,
        )?;
        let narrowest = dtype::unsigned((bins.ilog2() as usize / 8 + 1).next_power_of_two());
        drop((scaled, nearest, is_inside, values));
        Ok([bin.astype(narrowest)?.count_into(bins + 1)?.sliced(0, 0..bins)?, table.astype(result)?])
    }

    pub fn histogram_between(self: &Rc<Self>, edges: &Rc<Self>) -> Result<[Rc<Self>; 2]> {
        self.check_real("histogram()")?;
        let count = edges.size();
        if edges.shape.len() != 1 || count < 2 {
            return Err(Error::value(
                "bins",
                format!("must be a list of 2 edges or more, the shape {} given", describe(&edges.shape)),
            ));
        } else if !edges
            .sliced(0, 1..count)?
            .binary_op(GreaterOrEqual, &edges.sliced(0, 0..count - 1)?)?
            .is_all_true()?
        {
            return Err(Error::value("bins", "must rise"));
        }
        let list = Operand::Array(self.flatten()?);
        let is_last = Self::binary(Equal, &list, &Operand::Array(edges.sliced(0, count - 1..count)?))?;
        let places = edges.search_sorted(&list, true, None)?;
        let places = is_last.select(&places.scalar(Int(count as i64 - 1))?, &places)?;
        Ok([places.count_into(count + 1)?.sliced(0, 1..count)?, edges.clone()])
    }
}
