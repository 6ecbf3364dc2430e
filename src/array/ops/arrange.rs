//! The standard's ways to arrange an array, as moves, gathers and concatenations.

use super::operand::Operand;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, Op, ViewMap, dtype};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::Number::{self, Int};
use crate::types::Scalar;
use smallvec::smallvec;
use std::rc::Rc;

/// The most arrays that one call gives.
const MAX_PARTS: usize = 1 << 20;

/// What lies beyond an array's ends, as `numpy.pad()` names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    Constant(Number),
    Edge,
    Reflect,
    Symmetric,
    Wrap,
}

impl Array {
    pub(in crate::array) fn axis(&self, given: i64) -> Result<usize> {
        shape::axis("axis", given, self.shape.len())
    }

    /// All of them, if none is given.
    pub(in crate::array) fn axes(&self, argument: &'static str, given: Option<&[i64]>) -> Result<Shape> {
        given.map_or(Ok((0..self.shape.len()).collect()), |axes| shape::axes(argument, axes, self.shape.len()))
    }

    pub(in crate::array) fn need_axes(&self, least: usize) -> Result<()> {
        if self.shape.len() >= least {
            return Ok(());
        }
        let wanted = if least == 1 { "an axis".into() } else { format!("{least} axes or more") };
        Err(Error::value("", format!("the array must have {wanted}, but its shape is {}", describe(&self.shape))))
    }

    /// Checks that the array is a list.
    pub(super) fn need_one_axis(&self) -> Result<()> {
        if self.shape.len() == 1 {
            return Ok(());
        }
        Err(Error::value("", format!("the array must have one axis, but its shape is {}", describe(&self.shape))))
    }

    /// Checks the shape of an array that a script passed as `argument`.
    pub(super) fn check_shape(&self, argument: &'static str, shape: &[usize]) -> Result<()> {
        if *self.shape == *shape {
            return Ok(());
        }
        Err(Error::value(argument, format!("must have the shape {}, {} given", describe(shape), describe(&self.shape))))
    }

    /// Refuses complex values. `what` names the operation in the message.
    pub(super) fn check_real(&self, what: &str) -> Result<()> {
        if dtype::is_complex(self.dtype) { Err(dtype::unsupported(what, self.dtype, "")) } else { Ok(()) }
    }

    /// The lengths of an array that is known to have `N` axes.
    pub(in crate::array) fn dims<const N: usize>(&self) -> [usize; N] {
        self.shape[..].try_into().expect("the number of axes is known")
    }

    pub(in crate::array) fn resized(&self, axis: usize, length: usize) -> Shape {
        let mut shape = self.shape.clone();
        shape[axis] = length;
        shape
    }

    /// 0, 1, 2 and so on, on this array's device.
    pub(in crate::array) fn counting(&self, length: usize) -> Rc<Self> {
        Self::iota(&self.session, &[length], &[1]).within(Some([0, length as i64 - 1]))
    }

    pub(in crate::array) fn filled_like(&self, shape: &[usize], value: Number) -> Result<Rc<Self>> {
        shape::check("", shape).and_then(|()| Self::constant(&self.session, self.dtype, shape, value))
    }

    pub fn flatten(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.reshaped(&[self.size()])
    }

    /// With no axis, all elements in C order.
    pub(in crate::array) fn along_or_flat(self: &Rc<Self>, axis: Option<i64>) -> Result<(Rc<Self>, usize)> {
        axis.map_or_else(|| Ok((self.flatten()?, 0)), |axis| Ok((self.clone(), self.axis(axis)?)))
    }

    /// A matrix whose rows run over `axes`, and the shape of the other axes.
    pub(in crate::array) fn rows_over(self: &Rc<Self>, axes: &[usize]) -> Result<(Rc<Self>, Shape)> {
        let kept: Shape = (0..self.shape.len()).filter(|axis| !axes.contains(axis)).collect();
        let lengths = |axes: &[usize]| axes.iter().map(|axis| self.shape[*axis]).collect::<Shape>();
        let shape = [lengths(&kept).iter().product(), lengths(axes).iter().product()];
        Ok((self.permuted(&[&kept, axes].concat())?.reshaped(&shape)?, lengths(&kept)))
    }

    pub fn broadcast_to(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        shape::check("shape", shape)?;
        if !shape::broadcast(&self.shape, shape).is_ok_and(|both| *both == *shape) {
            let (own, given) = (describe(&self.shape), describe(shape));
            return Err(Error::value("shape", format!("must be one that {own} broadcasts to, {given} given")));
        }
        self.moved(ViewMap::broadcast(&self.shape, shape.len()), shape.into())
    }

    /// The axes count in the result.
    pub fn expand_dims(self: &Rc<Self>, axes: &[i64]) -> Result<Rc<Self>> {
        let count = self.shape.len() + axes.len();
        let (new, mut old) = (shape::axes("axis", axes, count)?, self.shape.iter());
        let shape: Shape =
            (0..count).filter_map(|axis| if new.contains(&axis) { Some(1) } else { old.next().copied() }).collect();
        shape::check("", &shape).and_then(|()| self.reshaped(&shape))
    }

    pub fn squeeze(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let named = self.axes("axis", axes)?;
        if let Some(axis) = named.iter().find(|axis| axes.is_some() && self.shape[**axis] != 1) {
            return Err(Error::value(
                "axis",
                format!("must have a length of 1, but axis {axis} has {}", self.shape[*axis]),
            ));
        }
        let kept = self.shape.iter().enumerate().filter(|(axis, length)| **length != 1 || !named.contains(axis));
        self.reshaped(&kept.map(|(_, length)| *length).collect::<Shape>())
    }

    pub fn flip(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let flipped = self.axes("axis", axes)?;
        let pick = |(along, length): (usize, &usize)| match flipped.contains(&along) && *length > 1 {
            true => AxisMap { start: length - 1, along, step: -1 },
            false => AxisMap::all(along),
        };
        self.moved(ViewMap(self.shape.iter().enumerate().map(pick).collect()), self.shape.clone())
    }

    /// The rows and the columns.
    pub(in crate::array) fn matrix_size(&self) -> Result<[usize; 2]> {
        self.need_axes(2).map(|()| [self.shape[self.shape.len() - 2], self.shape[self.shape.len() - 1]])
    }

    /// The axes before those of the matrices.
    pub(in crate::array) fn batch(&self) -> &[usize] {
        &self.shape[..self.shape.len() - 2]
    }

    pub fn matrix_transpose(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.need_axes(2).and_then(|()| self.swapped(self.shape.len() - 2, self.shape.len() - 1))
    }

    pub fn move_axes(self: &Rc<Self>, from: &[i64], to: &[i64]) -> Result<Rc<Self>> {
        let (from, to) = (self.axes("source", Some(from))?, self.axes("destination", Some(to))?);
        if from.len() != to.len() {
            return Err(Error::value(
                "destination",
                format!("must name {} axes as $source does, {} given", from.len(), to.len()),
            ));
        }
        let mut others = (0..self.shape.len()).filter(|axis| !from.contains(axis));
        let source = |place| to.iter().position(|to| *to == place).map(|at| from[at]).or_else(|| others.next());
        self.permuted(&(0..self.shape.len()).filter_map(source).collect::<Shape>())
    }

    pub fn roll(self: &Rc<Self>, shifts: &[i64], axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let Some(axes) = axes else { return self.flatten()?.roll(shifts, Some(&[0]))?.reshaped(&self.shape) };
        let count = shape::broadcast(&[shifts.len()], &[axes.len()])
            .map_err(|_| Error::value("shift", format!("must be one int or {}, {} given", axes.len(), shifts.len())))?
            [0];
        shifts.iter().cycle().zip(axes.iter().cycle()).take(count).try_fold(self.clone(), |array, (shift, axis)| {
            let axis = array.axis(*axis)?;
            let length = array.shape[axis];
            match shift.rem_euclid(length.max(1) as i64) as usize {
                0 => Ok(array),
                shift => Self::record(Op::Roll { axis, shift }, array.dtype, array.shape.clone(), smallvec![array]),
            }
        })
    }

    pub fn unstack(self: &Rc<Self>, axis: i64) -> Result<Vec<Rc<Self>>> {
        let (length, axes) = (self.shape[self.axis(axis)?], [axis]);
        let parts = if length == 0 { Vec::new() } else { self.split_evenly(length, axis)? };
        parts.iter().map(|part| part.squeeze(Some(&axes))).collect()
    }

    pub fn split_evenly(self: &Rc<Self>, count: usize, axis: i64) -> Result<Vec<Rc<Self>>> {
        let length = self.shape[self.axis(axis)?];
        if count == 0 || !length.is_multiple_of(count) {
            return Err(Error::value("sections", format!("must divide the axis's length of {length}, {count} given")));
        } else if count > MAX_PARTS {
            return Err(Error::value(
                "",
                format!("the result must have at most {MAX_PARTS} arrays, {count} asked for"),
            ));
        }
        self.split_at(&(1..count).map(|part| (part * (length / count)) as i64).collect::<Vec<_>>(), axis)
    }

    pub fn split_at(self: &Rc<Self>, cuts: &[i64], axis: i64) -> Result<Vec<Rc<Self>>> {
        let axis = self.axis(axis)?;
        let length = self.shape[axis] as i64;
        let bound = |cut: &i64| (if *cut < 0 { cut + length } else { *cut }).clamp(0, length) as usize;
        let bounds: Vec<_> = [&0].into_iter().chain(cuts).chain([&length]).map(bound).collect();
        bounds.windows(2).map(|ends| self.sliced(axis, ends[0]..ends[1].max(ends[0]))).collect()
    }

    /// `widths` holds what goes before and after each axis.
    pub fn pad(self: &Rc<Self>, widths: &[[usize; 2]], margin: Margin) -> Result<Rc<Self>> {
        let mut padded = widths.iter().enumerate().filter(|(_, widths)| **widths != [0; 2]);
        padded.try_fold(self.clone(), |array, (axis, &[before, after])| {
            let length = array.shape[axis];
            let shape = array.resized(axis, length.saturating_add(before).saturating_add(after));
            shape::check("", &shape)?;
            let side = |width: usize, start: i64| match margin {
                Margin::Constant(value) => Operand::Number(value)
                    .written_as(&array.session, array.dtype, "constantValues")?
                    .broadcast_to(&array.resized(axis, width)),
                _ if length == 0 => Err(Error::value("mode", "must be \"constant\" for an empty axis")),
                _ => array
                    .gathered(axis, &margin.fold(&array.counting(width).scalar_op(Add, Int(start))?, length as i64)?),
            };
            Self::concat(&[side(before, -(before as i64))?, array.clone(), side(after, length as i64)?], axis as i64)
        })
    }

    pub(in crate::array) fn pad_with_zeros(self: &Rc<Self>, axis: usize, widths: [usize; 2]) -> Result<Rc<Self>> {
        let mut all = vec![[0; 2]; self.shape.len()];
        all[axis] = widths;
        self.pad(&all, Margin::Constant(Int(0)))
    }

    /// Each window's elements lie along a new last axis.
    pub fn sliding_window(self: &Rc<Self>, sizes: &[i64], axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let axes = axes.map_or(self.axes("axis", None), |axes| axes.iter().map(|axis| self.axis(*axis)).collect())?;
        if sizes.len() != axes.len() {
            return Err(Error::value(
                "windowShape",
                format!("must have a length for each of {} axes, {} given", axes.len(), describe(sizes)),
            ));
        }
        axes.iter().zip(sizes).try_fold(self.clone(), |array, (&axis, &size)| {
            let length = array.shape[axis];
            if !(0..=length as i64).contains(&size) {
                return Err(Error::value("windowShape", format!("must be between 0 and {length}, {size} given")));
            }
            let mut shape = array.resized(axis, length + 1 - size as usize);
            shape.push(size as usize);
            shape::check("", &shape)?;
            Self::record(Op::Window { axis, stride: 1, dilation: 1 }, array.dtype, shape, smallvec![array])
        })
    }

    /// Zeros on one side of diagonal `k`, which counts upwards.
    pub fn triangle(self: &Rc<Self>, k: i64, is_upper: bool) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let diagonals = Self::iota(&self.session, &self.shape[self.shape.len() - 2..], &[-1, 1]);
        diagonals
            .scalar_op(if is_upper { GreaterOrEqual } else { LessOrEqual }, Int(k))?
            .select(self, &self.scalar(Int(0))?)
    }

    /// Of the last two axes.
    pub fn diagonal(self: &Rc<Self>, offset: i64) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        let (along, starts) =
            (self.shape.len() - 2, [offset.min(0), offset.max(0)].map(|start| start.unsigned_abs() as usize));
        let length = self.shape[along].saturating_sub(starts[0]).min(self.shape[along + 1].saturating_sub(starts[1]));
        let picks = (0..along).map(AxisMap::all).chain(starts.map(|start| AxisMap { start, along, step: 1 }));
        self.moved(ViewMap(picks.collect()), self.shape[..along].iter().copied().chain([length]).collect())
    }

    /// With `is_cartesian` the first array runs along the second axis, and the second along the first.
    pub fn meshgrid(arrays: &[Rc<Self>], is_cartesian: bool) -> Result<Vec<Rc<Self>>> {
        let place = |axis: usize| if is_cartesian && arrays.len() > 1 && axis < 2 { 1 - axis } else { axis };
        let shape: Shape = (0..arrays.len()).map(|axis| arrays[place(axis)].size()).collect();
        shape::check("", &shape)?;
        let spread = |(axis, array): (usize, &Rc<Self>)| {
            array.flatten()?.moved(ViewMap(vec![AxisMap::all(place(axis))]), shape.clone())
        };
        arrays.iter().enumerate().map(spread).collect()
    }

    /// The differences of neighbours, taken `order` times, after `ends` have been added.
    pub fn diff(self: &Rc<Self>, axis: i64, order: usize, ends: [Option<Operand>; 2]) -> Result<Rc<Self>> {
        let along = self.axis(axis)?;
        let widen = |end: Operand| match end
            .typed(&self.session, Operand::common_type(&self.session, &[&Operand::Array(self.clone()), &end]))?
        {
            one if one.shape.is_empty() => one.broadcast_to(&self.resized(along, 1)),
            array => Ok(array),
        };
        let [before, after] = ends.map(|end| end.filter(|_| order > 0).map(widen));
        let parts = before.into_iter().chain([Ok(self.clone())]).chain(after).collect::<Result<Vec<_>>>()?;
        let whole = Self::concat(&parts, axis)?;
        let operation = if whole.dtype == Scalar::Bool { NotEqual } else { Subtract };
        (0..order.min(whole.shape[along])).try_fold(whole, |array, turn| {
            // Each turn doubles the reads of a fused expression.
            if turn > 0 && turn % 3 == 0 {
                array.evaluate()?;
            }
            let length = array.shape[along];
            array.sliced(along, 1..length)?.binary_op(operation, &array.sliced(along, 0..length - 1)?)
        })
    }

    /// The array of `re + im × i`.
    pub fn complex(re: &Operand, im: &Operand, session: &Rc<Session>) -> Result<Rc<Self>> {
        let common = Operand::float_type(session, &[re, im]);
        if dtype::is_complex(common) {
            return Err(dtype::unsupported("complex()", common, "; its parts must be real"));
        }
        let real = dtype::part_of(dtype::complex(common));
        let parts = [re.typed(session, real)?, im.typed(session, real)?];
        parts[0].check_same_context(&parts[1])?;
        let shape = shape::broadcast(&parts[0].shape, &parts[1].shape)?;
        Self::of_parts(|part| parts[part].broadcast_to(&shape))
    }
}

impl Margin {
    /// Brings positions into an axis of that length.
    fn fold(self, positions: &Rc<Array>, length: i64) -> Result<Rc<Array>> {
        let mirrored = |period: i64, turn: i64| {
            let position = positions.scalar_op(Mod, Int(period.max(1)))?;
            position.binary_op(Minimum, &position.scalar(Int(turn))?.minus(&position)?)
        };
        match self {
            Self::Reflect => mirrored(2 * length - 2, 2 * length - 2),
            Self::Symmetric => mirrored(2 * length, 2 * length - 1),
            Self::Wrap => positions.scalar_op(Mod, Int(length)),
            _ => positions.scalar_op(Maximum, Int(0))?.scalar_op(Minimum, Int(length - 1)),
        }
    }
}
