//! The methods that change an array's shape, order or type.

use super::arguments::{ArrayLike, Ints, Lengths, OneOrMore, Word, arrays_of, listed};
use super::{DType, Made, NDArray, list};
use crate::array::{Margin, Shape, broadcast_shapes};
use crate::php::bridge::*;
use crate::types::{Invalid, Number};
use std::rc::Rc;

/// As `numpy.pad()` takes them: one for all sides, a pair for all axes, or a pair for each axis.
struct Widths(Vec<[usize; 2]>);

impl FromArg<'_> for Widths {
    const TYPE: PhpType = OneOrMore::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let pair = |list: Array| match Lengths::of(list)?.0[..] {
            [both] => Ok([both; 2]),
            [before, after] => Ok([before, after]),
            _ => Err(Invalid::value("", "must be one width, or the two before and after an axis").into()),
        };
        Ok(Self(match arg.val().array() {
            Some(list) if list.values().any(|item| item.array().is_some()) => {
                list.convert("", |_, item| pair(item.expect_array()?))?
            }
            Some(list) => vec![pair(list)?],
            None => vec![[usize::from_arg(arg)?; 2]],
        }))
    }
}

/// A number of equal parts, or the positions to cut at.
enum Sections {
    Count(usize),
    Cuts(Vec<i64>),
}

impl FromArg<'_> for Sections {
    const TYPE: PhpType = OneOrMore::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.val().array() {
            Some(cuts) => cuts.convert("", |_, cut| cut.expect_int()).map(Self::Cuts),
            None => usize::from_arg(arg).map(Self::Count),
        }
    }
}

callables! {
    METHODS, Throw;

    fn astype[this: Rc<NDArray>](dtype: DType) -> Made {
        Ok(New(this.astype(dtype.0)?))
    }

    fn reshape[this: Rc<NDArray>](shape: Ints) -> Made {
        Ok(New(this.reshape(&shape.0)?))
    }

    fn flatten[this: Rc<NDArray>]() -> Made {
        Ok(New(this.flatten()?))
    }

    fn expandDims[this: Rc<NDArray>](axis: OneOrMore = {0}) -> Made {
        Ok(New(this.expand_dims(&axis.0)?))
    }

    fn squeeze[this: Rc<NDArray>](axis: Option<OneOrMore> = null) -> Made {
        Ok(New(this.squeeze(listed(&axis))?))
    }

    fn transpose[this: Rc<NDArray>](axes: Option<Ints> = null) -> Made {
        Ok(New(this.transpose(axes.as_ref().map(|axes| &axes.0[..]))?))
    }

    fn matrixTranspose[this: Rc<NDArray>]() -> Made {
        Ok(New(this.matrix_transpose()?))
    }

    fn moveaxis[this: Rc<NDArray>](source: OneOrMore, destination: OneOrMore) -> Made {
        Ok(New(this.move_axes(&source.0, &destination.0)?))
    }

    fn flip[this: Rc<NDArray>](axis: Option<OneOrMore> = null) -> Made {
        Ok(New(this.flip(listed(&axis))?))
    }

    fn roll[this: Rc<NDArray>](shift: OneOrMore, axis: Option<OneOrMore> = null) -> Made {
        Ok(New(this.roll(&shift.0, listed(&axis))?))
    }

    fn broadcastTo[this: Rc<NDArray>](shape: Lengths) -> Made {
        Ok(New(this.broadcast_to(&shape.0)?))
    }

    fn broadcastArrays(arrays: Array) -> Vec<Made> {
        let arrays = arrays_of(arrays)?;
        let shape = arrays.iter().try_fold(Shape::new(), |all, array| broadcast_shapes(&all, &array.shape))?;
        arrays.iter().map(|array| Ok(New(array.broadcast_to(&shape)?))).collect()
    }

    fn broadcastShapes(shapes: Array) -> Vec<usize> {
        let shapes: Vec<_> = shapes.convert("shapes", |_, shape| Lengths::of(shape.expect_array()?))?;
        Ok(shapes.iter().try_fold(Shape::new(), |all, shape| broadcast_shapes(&all, &shape.0))?.to_vec())
    }

    fn tile[this: Rc<NDArray>](repetitions: OneOrMore) -> Made {
        let times: std::result::Result<Vec<_>, _> = repetitions.0.into_iter().map(unsigned).collect();
        Ok(New(this.tile(&times.map_err(|invalid| invalid.of("repetitions"))?)?))
    }

    fn repeat[this: Rc<NDArray>](repeats: ArrayLike, axis: Option<i64> = null) -> Made {
        Ok(New(match repeats.0.int() {
            Some(times) => this.repeat_each(unsigned(times).map_err(|invalid| invalid.of("repeats"))?, axis),
            None => this.repeat(&repeats.array(&this, "repeats")?, axis),
        }?))
    }

    fn concat(arrays: Array, axis: Option<i64> = {0}) -> Made {
        let arrays = arrays_of(arrays)?;
        let flat = || arrays.iter().map(|array| array.flatten()).collect::<std::result::Result<Vec<_>, _>>();
        Ok(New(axis.map_or_else(|| NDArray::concat(&flat()?, 0), |axis| NDArray::concat(&arrays, axis))?))
    }

    fn stack(arrays: Array, axis: i64 = 0) -> Made {
        Ok(New(NDArray::stack(&arrays_of(arrays)?, axis)?))
    }

    fn unstack[this: Rc<NDArray>](axis: i64 = 0) -> Vec<Made> {
        Ok(list(this.unstack(axis)?))
    }

    fn split[this: Rc<NDArray>](sections: Sections, axis: i64 = 0) -> Vec<Made> {
        Ok(list(match sections {
            Sections::Count(count) => this.split_evenly(count, axis),
            Sections::Cuts(cuts) => this.split_at(&cuts, axis),
        }?))
    }

    fn pad[this: Rc<NDArray>](padWidth: Widths, mode: Word = {"constant"}, constantValues: Real = {0}) -> Made {
        use Margin::*;
        let (value, count): (Number, _) = (constantValues.0, this.shape.len());
        let modes = [("constant", Constant(value)), ("edge", Edge), ("reflect", Reflect), ("symmetric", Symmetric), ("wrap", Wrap)];
        let widths = match padWidth.0[..] {
            [all] => vec![all; count],
            _ if padWidth.0.len() == count => padWidth.0,
            _ => return Err(Invalid::value("padWidth", format!("must have a pair for each of {count} axes, {} given", padWidth.0.len())).into()),
        };
        Ok(New(this.pad(&widths, mode.among("mode", modes)?)?))
    }

    fn slidingWindow[this: Rc<NDArray>](windowShape: OneOrMore, axis: Option<OneOrMore> = null) -> Made {
        Ok(New(this.sliding_window(&windowShape.0, listed(&axis))?))
    }

    fn tril[this: Rc<NDArray>](k: i64 = 0) -> Made {
        Ok(New(this.triangle(k, false)?))
    }

    fn triu[this: Rc<NDArray>](k: i64 = 0) -> Made {
        Ok(New(this.triangle(k, true)?))
    }
}
