//! Histograms. As in NumPy, each bin includes its lower edge, and the last one its upper edge too.

use super::bincount::narrowest_unsigned;
use super::operand::Operand;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Number::{self, Float, Int};
use crate::types::Scalar;
use std::rc::Rc;

const MAX_BINS: usize = 1 << 24;

impl Array {
    /// The counts in bins of one width, and their edges. The bins cover `range`, or else all values.
    pub fn histogram(self: &Rc<Self>, bins: usize, range: Option<[f64; 2]>) -> Result<[Rc<Self>; 2]> {
        self.check_real("histogram()")?;
        if range.is_none() {
            self.refuse_gradient("histogram()")?;
        }
        if !(1..=MAX_BINS).contains(&bins) {
            return Err(Error::value("bins", format!("must be between 1 and {MAX_BINS}, {bins} given")));
        }
        let [result, working] = self.statistic_types(None)?;
        let list = self.flatten()?;
        let [low, high] = histogram_range(&list, working, range)?;

        // The edges are rounded as NumPy rounds them, so that a value on an edge falls to the same side.
        let arithmetic_type = if range.is_none() { working } else { Scalar::Double };
        let edge_type = if dtype::is_float(self.dtype) { result } else { working };
        let edges = even_edges([low, high], bins, arithmetic_type, edge_type);
        if edges.windows(2).any(|pair| pair[0] >= pair[1]) {
            let message = format!("must be few enough to differ between {low:?} and {high:?}, {bins} given");
            return Err(Error::value("bins", message));
        }
        let table = self.listing(working, edges.iter().copied().map(Float))?;
        let numbers = bin_numbers(&list.astype(working)?, [low, high], &edges, &table)?;
        let counts = numbers.astype(narrowest_unsigned(bins))?.count_into(bins + 1)?;
        Ok([counts.sliced(0, 0..bins)?, table.astype(result)?])
    }

    /// The counts between the given edges, and those edges.
    pub fn histogram_between(self: &Rc<Self>, edges: &Rc<Self>) -> Result<[Rc<Self>; 2]> {
        self.check_real("histogram()")?;
        let count = edges.size();
        if edges.shape.len() != 1 || count < 2 {
            let message = format!("must be a list of 2 edges or more, the shape {} given", describe(&edges.shape));
            return Err(Error::value("bins", message));
        }
        if !edges.sliced(0, 1..count)?.binary_op(GreaterOrEqual, &edges.sliced(0, 0..count - 1)?)?.is_all_true()? {
            return Err(Error::value("bins", "must rise"));
        }
        let list = Operand::Array(self.flatten()?);
        let last_edge = Operand::Array(edges.sliced(0, count - 1..count)?);
        let is_on_last_edge = Self::binary(Equal, &list, &last_edge)?;
        // Place 0 is for the values below all edges, and place `count` for those above.
        let places = edges.search_sorted(&list, true, None)?;
        let places = is_on_last_edge.select(&places.scalar(Int(count as i64 - 1))?, &places)?;
        let counts = places.count_into(count + 1)?;
        Ok([counts.sliced(0, 1..count)?, edges.clone()])
    }
}

/// Checks the given range, or reads that of the values. One without a width gets a width of 1.
fn histogram_range(list: &Rc<Array>, working: Scalar, given: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let [low, high] = match given {
        Some(range) => range,
        None if list.size() == 0 => [0.0, 1.0],
        None => list.astype(working)?.read_min_max()?.map(Number::as_f64),
    };
    if !(low.is_finite() && high.is_finite() && low <= high) {
        let message = match given {
            Some(_) => format!("must be finite and rise, [{low:?}, {high:?}] given"),
            None => format!("must be given, since the values reach from {low:?} to {high:?}"),
        };
        return Err(Error::value("range", message));
    }
    Ok(if low == high { [low - 0.5, high + 0.5] } else { [low, high] })
}

/// The edges of bins of one width. Each step of their arithmetic is rounded to one type, and each edge to another.
fn even_edges([low, high]: [f64; 2], bins: usize, arithmetic_type: Scalar, edge_type: Scalar) -> Vec<f64> {
    let round = |value: f64| dtype::rounded(arithmetic_type, Float(value));
    let width = round(round(high - low) / bins as f64);
    let mut edges = Vec::with_capacity(bins + 1);
    for bin in 0..bins {
        let edge = round(round(bin as f64 * width) + low);
        edges.push(dtype::rounded(edge_type, Float(edge)));
    }
    edges.push(dtype::rounded(edge_type, Float(high)));
    edges
}

/// The bin of each value, or one past the last bin for a value outside. `table` holds the edges on the device.
fn bin_numbers(values: &Rc<Array>, [low, high]: [f64; 2], edges: &[f64], table: &Rc<Array>) -> Result<Rc<Array>> {
    let bins = edges.len() - 1;
    // The nearest edge is found despite any rounding, and a comparison with it tells the bin exactly.
    let scaled = values.scalar_op(Subtract, Float(low))?.scalar_op(Multiply, Float(bins as f64 / (high - low)))?;
    let rounded = scaled.scalar_op(Add, Float(0.5))?.astype(Scalar::Int)?;
    let nearest = rounded.scalar_op(Maximum, Int(0))?.scalar_op(Minimum, Int(bins as i64))?;
    let is_below_nearest = values.binary_op(Less, &table.gathered(0, &nearest)?)?;
    let bin = nearest.minus(&is_below_nearest.astype(Scalar::Int)?)?;
    let bin = bin.scalar_op(Minimum, Int(bins as i64 - 1))?.scalar_op(Maximum, Int(0))?;

    let is_above_start = values.scalar_op(GreaterOrEqual, Float(edges[0]))?;
    let is_below_end = values.scalar_op(LessOrEqual, Float(edges[bins]))?;
    let is_inside = is_above_start.binary_op(LogicalAnd, &is_below_end)?;
    is_inside.select(&bin, &bin.scalar(Int(bins as i64))?)
}
