//! How a transform of some length is done: in passes of small factors, or as Bluestein's convolution.

use super::butterfly;
use crate::array::backend::opencl::{Arguments, Key, flag, target_of};
use crate::array::ir::{Array, ElementwiseOp, View, dtype, shape};
use crate::array::ops::{CreateOptions, Margin};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::{Number, Scalar};
use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::rc::Rc;

const MAX_RADIX: usize = 16;
/// The length of the table of fine steps.
const FINE: usize = 1024;

/// As few factors as can be, none above `most`, and all alike. `None` if a prime factor is too large for a butterfly.
fn factors(length: usize, most: usize) -> Option<Vec<usize>> {
    let (mut left, mut primes) = (length, Vec::new());
    for prime in [13, 11, 7, 5, 3, 2] {
        while left.is_multiple_of(prime) {
            primes.push(prime);
            left /= prime;
        }
    }
    let spread = |count: usize| {
        let mut factors = vec![1; count];
        for prime in &primes {
            factors.sort();
            factors[0] *= prime;
        }
        factors.sort_by(|a, b| b.cmp(a));
        (factors[0] <= most).then_some(factors)
    };
    (1..=primes.len()).filter(|_| left == 1).find_map(spread)
}

/// The fast memory of a work-group, in complex values, and the columns that it should take at least.
fn tile(target: &Target, real: Scalar) -> (usize, usize) {
    let lanes = if target.has_vectors && !target.is_gpu { 64 / real.size() } else { 1 };
    match target.has_large_groups() {
        true => ((if target.local_memory >= 40 << 10 { 16 << 10 } else { 8 << 10 }) / real.size(), 32 / real.size()),
        false if target.has_long_loops => ((target.local_memory / 4 / real.size()).min(2048 * lanes), lanes),
        false => (256, lanes),
    }
}

/// One dense plane of values: its memory, where it starts, and the distance between its elements.
type Plane = (Rc<Storage>, usize, usize);

impl Array {
    /// A list of complex numbers of this array's precision, which the session keeps.
    fn table(&self, key: (&str, usize), make: impl FnOnce() -> Result<Rc<Self>>) -> Result<Rc<Storage>> {
        self.session.table(&Key::of((key, dtype::part_of(self.dtype))).0, || make()?.dense())
    }

    /// Clockwise, for each fraction of a circle.
    fn roots(&self, fractions: impl Iterator<Item = [usize; 2]>) -> Result<Rc<Self>> {
        let real = dtype::part_of(self.dtype);
        let parts = fractions.flat_map(|[turn, whole]| {
            // Whole quarters are turned exactly.
            let (quarters, rest) = (4 * turn / whole % 4, 4 * turn % whole);
            let (sine, cosine) = (TAU / 4.0 * rest as f64 / whole as f64).sin_cos();
            [[cosine, -sine], [-sine, -cosine], [-cosine, sine], [sine, cosine]][quarters]
        });
        let bytes: Vec<u8> = if real == Scalar::Double {
            parts.flat_map(f64::to_le_bytes).collect()
        } else {
            parts.flat_map(|part| (part as f32).to_le_bytes()).collect()
        };
        CreateOptions { session: self.session.clone(), dtype: Some(dtype::complex(real)) }
            .of_bytes(&[bytes.len() / 2 / real.size()], &bytes)
    }

    /// The real and the imaginary parts. A real array has only the one.
    fn planes(self: &Rc<Self>) -> Result<Vec<Plane>> {
        let parts = self.parts().map_or(vec![self.clone()], Vec::from);
        let dense = shape::contiguous(&self.shape);
        let paired = |View { storage, layout }| {
            let mut axes = self.shape.iter().zip(&dense).zip(&layout.strides);
            axes.all(|((length, dense), own)| *length == 1 || *own == 2 * dense).then_some((
                storage,
                layout.offset as usize,
                2,
            ))
        };
        let pairs: Option<Vec<_>> = parts.iter().map(|part| part.stored().and_then(paired)).collect();
        pairs.map_or_else(
            || parts.iter().map(|part| part.in_order().map(|(storage, offset)| (storage, offset, 1))).collect(),
            Ok,
        )
    }

    /// The first `keep` values of the forward transform along an axis, times `scale`. The array is not empty.
    pub(super) fn transformed(self: &Rc<Self>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Self>> {
        let (length, inner) = (self.shape[axis], self.shape[axis + 1..].iter().product::<usize>());
        if length == 1 {
            return self
                .astype(dtype::complex(self.dtype))?
                .by_parts(|part| part.scalar_op(ElementwiseOp::Multiply, Number::Float(scale)));
        }
        Self::with_retry(&self.session, || {
            let target = target_of(&self.session);
            let (room, least) = tile(&target, dtype::part_of(self.dtype));
            let is_whole = length <= room / if inner == 1 && target.has_large_groups() { 1 } else { least };
            match factors(length, if is_whole { length } else { (room / least).min(512) }) {
                Some(lengths) => self.transformed_in_passes(axis, &lengths, keep, scale),
                None => self.transformed_by_chirp(axis, keep, scale),
            }
        })
    }

    fn transformed_in_passes(
        self: &Rc<Self>,
        axis: usize,
        lengths: &[usize],
        keep: usize,
        scale: f64,
    ) -> Result<Rc<Self>> {
        let (session, real, target) = (&self.session, dtype::part_of(self.dtype), target_of(&self.session));
        let (whole, inner) = (self.shape[axis], self.shape[axis + 1..].iter().product::<usize>());
        let steps = || (0..FINE).chain((0..whole).step_by(FINE)).map(|turn| [turn, whole]);
        let roots = (lengths.len() > 1).then(|| self.table(("roots", whole), || self.roots(steps()))).transpose()?;
        let (mut planes, mut done, (room, lanes)) = (self.planes()?, 1, tile(&target, real));
        for &length in lengths {
            let (is_last, radices) =
                (done * length == whole, factors(length, MAX_RADIX).expect("its primes are small"));
            let stages: Vec<_> =
                radices.iter().scan(1, |done, radix| Some((*radix, std::mem::replace(done, *done * radix)))).collect();
            let row = |&(radix, done): &(usize, usize)| {
                (0..radix).flat_map(move |k| (0..length / radix / done).map(move |p| [k * p * done, length]))
            };
            let twiddles = self.table(("twiddles", length), || self.roots(stages.iter().flat_map(row)))?;
            let (columns, width, stride) = (self.size() / length, whole / length * inner, done * inner);
            let pitch = if is_last { keep } else { whole } * inner;
            let out = || session.allocate(self.size() / (whole * inner) * pitch * real.size());
            let (re, im, [first, last]) = (out()?, out()?, [&planes[0], &planes[planes.len() - 1]]);
            let mut arguments = Arguments::counting(first.1.max(last.1) + 2 * self.size());
            arguments
                .memory(&re)
                .memory(&im)
                .memory(&first.0)
                .memory(&last.0)
                .memory(&twiddles)
                .memory(roots.as_ref().unwrap_or(&twiddles));
            arguments.indexes([first.1, last.1, first.2, planes.len() - 1, columns, width, stride, done, pitch]);
            arguments.value(
                real,
                dtype::constant_bits(real, Number::Float(if is_last { scale } else { 1.0 })).unwrap_or_default(),
            );
            // Short transforms pad their rows the most. Whole rows need no neighbours for their loads to be merged, so
            // they are faster in smaller tiles, of which more run at once.
            let fitting = (room / length).min(room * 9 / 8 / ((length + length / 16) | 1));
            let taken =
                target.pick(if width == 1 && stride == 1 { (room / 2 / length).max(1) } else { fitting }, lanes);
            let (vector, pair) = (
                format!(
                    "{}{}",
                    real.name(),
                    if lanes > 1 && !target.is_gpu { lanes.to_string() } else { String::new() }
                ),
                dtype::complex(real),
            );
            let gather: Vec<_> = (0..taken.min(lanes)).map(|lane| format!("(from)[places[{lane}] * step]")).collect();
            let listed: String = stages.iter().map(|(radix, done)| format!("STAGE({radix}, {done}) ")).collect();
            let defines = [
                ("REAL", real.name()),
                ("PAIR", pair.name()),
                ("T", &vector),
                ("GATHER(from, places, step)", &format!("(T)({})", gather.join(", "))),
                ("LENGTH", &length.to_string()),
                ("COLUMNS", &taken.to_string()),
                ("FINE", &FINE.to_string()),
                ("STAGES", &listed),
                ("READS_ALONG", flag(width == 1 && target.is_gpu)),
                ("WRITES_ALONG", flag(stride == 1 && target.is_gpu)),
                ("IS_LAST_PASS", flag(is_last)),
            ];
            let source = || {
                let functions = BTreeSet::from_iter(&radices)
                    .into_iter()
                    .map(|radix| butterfly::function(*radix, real == Scalar::Double));
                functions.chain([include_str!("pass.cl").into()]).collect()
            };
            arguments.run_generated(
                self,
                "fft_pass",
                (&radices, real),
                &source,
                &defines,
                columns.div_ceil(taken) * target.pick(target.group, 1),
            )?;
            drop(arguments);
            (planes, done) = (vec![(re, 0, 1), (im, 0, 1)], done * length);
        }
        Self::of_parts(|part| Ok(Self::of_storage(session, real, &self.resized(axis, keep), planes[part].0.clone())))
    }

    /// As Bluestein's convolution with a chirp, which is done at a length that is a power of two.
    fn transformed_by_chirp(self: &Rc<Self>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Self>> {
        let (length, complex) = (self.shape[axis], dtype::complex(self.dtype));
        let padded = (2 * length - 1).next_power_of_two();
        let squares = || (0..length as u128).map(|k| [(k * k % (2 * length as u128)) as usize, 2 * length]);
        let chirp = Self::of_storage(
            &self.session,
            complex,
            &[length],
            self.table(("chirp", length), || self.roots(squares()))?,
        );
        let spectrum = self.table(("spectrum", length), || {
            let (rising, gap) = (chirp.conj()?, chirp.filled_like(&[padded + 1 - 2 * length], Number::Int(0))?);
            Self::concat(&[rising.clone(), gap, rising.sliced(0, 1..length)?.flip(None)?], 0)?.transformed(
                0,
                padded,
                1.0 / padded as f64,
            )
        })?;
        let along = |list: Rc<Self>| list.expand_dims(&(1..(self.shape.len() - axis) as i64).collect::<Vec<_>>());
        let mut margins = vec![[0; 2]; self.shape.len()];
        margins[axis][1] = padded - length;
        let spread =
            self.astype(complex)?.times(&along(chirp.clone())?)?.pad(&margins, Margin::Constant(Number::Int(0)))?;
        let filtered = spread.transformed(axis, padded, 1.0)?.times(&along(Self::of_storage(
            &self.session,
            complex,
            &[padded],
            spectrum,
        ))?)?;
        filtered.mirrored()?.transformed(axis, keep, scale)?.mirrored()?.times(&along(chirp.sliced(0, 0..keep)?)?)
    }

    /// With its two parts exchanged, which before and after a transform makes that the inverse one.
    pub(super) fn mirrored(self: &Rc<Self>) -> Result<Rc<Self>> {
        Self::of_parts(|part| self.part(1 - part))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_few_and_alike() {
        assert_eq!(factors(1000, 16), Some(vec![10; 3]));
        assert_eq!(factors(1 << 24, 512), Some(vec![256; 3]));
        assert_eq!(factors(13 * 13 * 2, 16), Some(vec![13, 13, 2]));
        assert_eq!(factors(34, 512), None);
    }
}
