//! The methods that change an array's shape, order or type.

use super::arguments::{IntList, IntOrList, Keyword, ShapeArg, arrays_of, axis_list};
use super::array_like::ArrayLike;
use super::class::{DType, NDArray, object_list};
use crate::array::{Margin, Shape, broadcast_shapes};
use crate::php::bridge::*;
use crate::types::Invalid;
use std::rc::Rc;

/// The widths of the padding before and after each axis.
///
/// As in `numpy.pad()`, a script gives one for all sides, a pair for all axes, or a pair for each axis.
struct PadWidths(Vec<[usize; 2]>);

impl FromArg<'_> for PadWidths {
    const TYPE: PhpType = IntOrList::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        let Some(list) = arg.value().array() else {
            let width = usize::from_arg(arg)?;
            return Ok(Self(vec![[width; 2]]));
        };
        let is_nested = list.values().any(|item| item.array().is_some());
        if !is_nested {
            return Ok(Self(vec![Self::pair(list)?]));
        }
        let pairs = list.convert("", |_, item| Self::pair(item.expect_array()?))?;
        Ok(Self(pairs))
    }
}

impl PadWidths {
    /// Reads the widths before and after one axis.
    fn pair(list: Array) -> Result<[usize; 2]> {
        let ShapeArg(widths) = ShapeArg::of(list)?;
        match widths[..] {
            [both] => Ok([both; 2]),
            [before, after] => Ok([before, after]),
            _ => Err(Invalid::value("", "must be one width, or the two before and after an axis").into()),
        }
    }

    /// Returns a pair for each of `ndim` axes.
    fn for_each_axis(self, ndim: usize) -> Result<Vec<[usize; 2]>> {
        if let [pair] = self.0[..] {
            return Ok(vec![pair; ndim]);
        }
        if self.0.len() != ndim {
            let message = format!("must have a pair for each of {ndim} axes, {} given", self.0.len());
            return Err(Invalid::value("padWidth", message).into());
        }
        Ok(self.0)
    }
}

/// The `$sections` of `split()`: a number of equal parts, or the positions to cut at.
enum Sections {
    Count(usize),
    Cuts(Vec<i64>),
}

impl FromArg<'_> for Sections {
    const TYPE: PhpType = IntOrList::TYPE;

    fn from_arg(arg: Arg) -> Result<Self> {
        match arg.value().array() {
            Some(cuts) => cuts.convert("", |_, cut| cut.expect_int()).map(Self::Cuts),
            None => usize::from_arg(arg).map(Self::Count),
        }
    }
}

callables! {
    METHODS, Throw;

    fn astype[this: Rc<NDArray>](dtype: DType) -> Object<NDArray> {
        Ok(Object(this.astype(dtype.0)?))
    }

    fn reshape[this: Rc<NDArray>](shape: IntList) -> Object<NDArray> {
        Ok(Object(this.reshape(&shape.0)?))
    }

    fn flatten[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.flatten()?))
    }

    fn expandDims[this: Rc<NDArray>](axis: IntOrList = {0}) -> Object<NDArray> {
        Ok(Object(this.expand_dims(&axis.0)?))
    }

    fn squeeze[this: Rc<NDArray>](axis: Option<IntOrList> = null) -> Object<NDArray> {
        Ok(Object(this.squeeze(axis_list(&axis))?))
    }

    fn transpose[this: Rc<NDArray>](axes: Option<IntList> = null) -> Object<NDArray> {
        let axes = axes.as_ref().map(IntList::as_slice);
        Ok(Object(this.transpose(axes)?))
    }

    fn matrixTranspose[this: Rc<NDArray>]() -> Object<NDArray> {
        Ok(Object(this.matrix_transpose()?))
    }

    fn moveaxis[this: Rc<NDArray>](source: IntOrList, destination: IntOrList) -> Object<NDArray> {
        Ok(Object(this.move_axes(&source.0, &destination.0)?))
    }

    fn flip[this: Rc<NDArray>](axis: Option<IntOrList> = null) -> Object<NDArray> {
        Ok(Object(this.flip(axis_list(&axis))?))
    }

    fn roll[this: Rc<NDArray>](shift: IntOrList, axis: Option<IntOrList> = null) -> Object<NDArray> {
        Ok(Object(this.roll(&shift.0, axis_list(&axis))?))
    }

    fn broadcastTo[this: Rc<NDArray>](shape: ShapeArg) -> Object<NDArray> {
        Ok(Object(this.broadcast_to(&shape.0)?))
    }

    fn broadcastArrays(arrays: Array) -> Vec<Object<NDArray>> {
        let arrays = arrays_of(arrays)?;
        let mut common = Shape::new();
        for array in &arrays {
            common = broadcast_shapes(&common, &array.shape)?;
        }
        let mut broadcast = Vec::new();
        for array in &arrays {
            broadcast.push(Object(array.broadcast_to(&common)?));
        }
        Ok(broadcast)
    }

    fn broadcastShapes(shapes: Array) -> Vec<usize> {
        let shapes: Vec<_> = shapes.convert("shapes", |_, shape| ShapeArg::of(shape.expect_array()?))?;
        let mut common = Shape::new();
        for shape in &shapes {
            common = broadcast_shapes(&common, &shape.0)?;
        }
        Ok(common.to_vec())
    }

    fn tile[this: Rc<NDArray>](repetitions: IntOrList) -> Object<NDArray> {
        let mut counts = Vec::new();
        for count in repetitions.0 {
            counts.push(unsigned(count).map_err(|invalid| invalid.of("repetitions"))?);
        }
        Ok(Object(this.tile(&counts)?))
    }

    fn repeat[this: Rc<NDArray>](repeats: ArrayLike, axis: Option<i64> = null) -> Object<NDArray> {
        if let Some(count) = repeats.0.int() {
            let count = unsigned(count).map_err(|invalid| invalid.of("repeats"))?;
            return Ok(Object(this.repeat_each(count, axis)?));
        }
        let counts = repeats.to_array_on(&this, "repeats")?;
        Ok(Object(this.repeat(&counts, axis)?))
    }

    fn concat(arrays: Array, axis: Option<i64> = {0}) -> Object<NDArray> {
        let arrays = arrays_of(arrays)?;
        if let Some(axis) = axis {
            return Ok(Object(NDArray::concat(&arrays, axis)?));
        }
        let mut flattened = Vec::new();
        for array in &arrays {
            flattened.push(array.flatten()?);
        }
        Ok(Object(NDArray::concat(&flattened, 0)?))
    }

    fn stack(arrays: Array, axis: i64 = 0) -> Object<NDArray> {
        let arrays = arrays_of(arrays)?;
        Ok(Object(NDArray::stack(&arrays, axis)?))
    }

    fn unstack[this: Rc<NDArray>](axis: i64 = 0) -> Vec<Object<NDArray>> {
        Ok(object_list(this.unstack(axis)?))
    }

    fn split[this: Rc<NDArray>](sections: Sections, axis: i64 = 0) -> Vec<Object<NDArray>> {
        let parts = match sections {
            Sections::Count(count) => this.split_evenly(count, axis)?,
            Sections::Cuts(cuts) => this.split_at(&cuts, axis)?,
        };
        Ok(object_list(parts))
    }

    fn pad[this: Rc<NDArray>](
        padWidth: PadWidths,
        mode: Keyword = {"constant"},
        constantValues: IntOrFloat = {0},
    ) -> Object<NDArray> {
        let widths = padWidth.for_each_axis(this.shape.len())?;
        let modes = [
            ("constant", Margin::Constant(constantValues.0)),
            ("edge", Margin::Edge),
            ("reflect", Margin::Reflect),
            ("symmetric", Margin::Symmetric),
            ("wrap", Margin::Wrap),
        ];
        let margin = mode.choose("mode", modes)?;
        Ok(Object(this.pad(&widths, margin)?))
    }

    fn slidingWindow[this: Rc<NDArray>](windowShape: IntOrList, axis: Option<IntOrList> = null) -> Object<NDArray> {
        Ok(Object(this.sliding_window(&windowShape.0, axis_list(&axis))?))
    }

    fn tril[this: Rc<NDArray>](k: i64 = 0) -> Object<NDArray> {
        let is_upper = false;
        Ok(Object(this.triangle(k, is_upper)?))
    }

    fn triu[this: Rc<NDArray>](k: i64 = 0) -> Object<NDArray> {
        let is_upper = true;
        Ok(Object(this.triangle(k, is_upper)?))
    }
}
