//! Quantiles and histograms.

use crate::array::api::{Maker, Operand, Reduction};
use crate::array::graph::Operation::*;
use crate::array::graph::shape::{self, Shape, describe};
use crate::array::graph::{Array, dtype};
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
        Maker { session: self.session.clone(), dtype: Some(dtype) }.of_bytes(&[bytes.len() / dtype.size()], &bytes)
    }

    /// Interpolated between the two nearest values. The result's first axis runs over `fractions`.
    pub fn quantiles(
        self: &Rc<Self>,
        fractions: &[f64],
        axes: Option<&[i64]>,
        keepdims: bool,
        skips_nan: bool,
    ) -> Result<Rc<Self>> {
        if let Some(given) = fractions.iter().find(|fraction| !(0.0..=1.0).contains(*fraction)) {
            return Err(Error::value("q", format!("must be between 0 and 1, {given:?} given")));
        } else if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a quantile", self.dtype, ""));
        }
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
                rows.step(Equal, &rows)?.reduce(Reduction::Sum, Some(1), true)?.step_by(Subtract, Int(1))?,
            );
            let places = self
                .listing(wide, fractions.iter().map(|fraction| Float(*fraction)))?
                .times(&last.step_by(Maximum, Int(0))?.astype(wide)?)?;
            let below = places.applied(Floor)?;
            (below.astype(Long)?.step(Minimum, &last)?, places.minus(&below)?.astype(working)?)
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
        let (low, high) = (at(&below)?, at(&below.step_by(Add, Int(1))?)?);
        let between = low.times(&share.scalar(Int(1))?.minus(&share)?)?.plus(&high.times(&share)?)?;
        let mut values =
            share.step_by(Equal, Int(0))?.step(LogicalOr, &low.step(Equal, &high)?)?.select(&low, &between)?;
        if !skips_nan {
            values = sorted.sliced(1, length - 1..length)?.unary(IsNan)?.select(&nan, &values)?;
        }
        let values = values.astype(result)?.swapped(0, 1)?.reshaped(&shape)?;
        // The sorted copy can go.
        values.evaluate().map(|()| values)
    }

    fn check_real(&self, what: &str) -> Result<()> {
        if dtype::is_complex(self.dtype) { Err(dtype::unsupported(what, self.dtype, "")) } else { Ok(()) }
    }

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
            None => list.extremes()?.map(|extreme| dtype::rounded(working, extreme)),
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
        let scaled = values.step_by(Subtract, Float(low))?.step_by(Multiply, Float(bins as f64 / (high - low)))?;
        let nearest = scaled
            .step_by(Add, Float(0.5))?
            .astype(Scalar::Int)?
            .step_by(Maximum, Int(0))?
            .step_by(Minimum, Int(bins as i64))?;
        let bin = nearest.minus(&values.step(Less, &table.gathered(0, &nearest)?)?.astype(Scalar::Int)?)?;
        let is_inside = values
            .step_by(GreaterOrEqual, Float(edges[0]))?
            .step(LogicalAnd, &values.step_by(LessOrEqual, Float(edges[bins]))?)?;
        let bin = is_inside.select(
            &bin.step_by(Minimum, Int(bins as i64 - 1))?.step_by(Maximum, Int(0))?,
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
        } else if !edges.sliced(0, 1..count)?.step(GreaterOrEqual, &edges.sliced(0, 0..count - 1)?)?.is_all_true()? {
            return Err(Error::value("bins", "must rise"));
        }
        let list = Operand::Array(self.flatten()?);
        let is_last = Self::binary(Equal, &list, &Operand::Array(edges.sliced(0, count - 1..count)?))?;
        let places = edges.search_sorted(&list, true, None)?;
        let places = is_last.select(&places.scalar(Int(count as i64 - 1))?, &places)?;
        Ok([places.count_into(count + 1)?.sliced(0, 1..count)?, edges.clone()])
    }
}
