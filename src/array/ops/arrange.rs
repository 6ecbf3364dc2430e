//! The same elements in another order: transposes, flips, rolls, diagonals and windows. None of them copies anything.

use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, Op, ViewMap};
use crate::cl::{Error, Result};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// Puts the axes in the given order, or else reverses them.
    pub fn transpose(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let rank = self.shape.len();
        let Some(axes) = axes else {
            let reversed: Shape = (0..rank).rev().collect();
            return self.permuted(&reversed);
        };
        if axes.len() == rank
            && let Ok(order) = shape::axes("axes", axes, rank)
        {
            return self.permuted(&order);
        }
        Err(Error::value("axes", format!("must name each of the {rank} axes once, {} given", describe(axes))))
    }

    pub fn matrix_transpose(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.need_axes(2)?;
        self.swapped(self.shape.len() - 2, self.shape.len() - 1)
    }

    /// Moves some axes to new places. The others keep their order.
    pub fn move_axes(self: &Rc<Self>, sources: &[i64], destinations: &[i64]) -> Result<Rc<Self>> {
        let sources = self.axes("source", Some(sources))?;
        let destinations = self.axes("destination", Some(destinations))?;
        if sources.len() != destinations.len() {
            let message = format!("must name {} axes as $source does, {} given", sources.len(), destinations.len());
            return Err(Error::value("destination", message));
        }
        let mut unmoved = (0..self.shape.len()).filter(|axis| !sources.contains(axis));
        let mut order = Shape::new();
        for place in 0..self.shape.len() {
            match destinations.iter().position(|destination| *destination == place) {
                Some(number) => order.push(sources[number]),
                None => order.extend(unmoved.next()),
            }
        }
        self.permuted(&order)
    }

    /// Reverses the named axes, or all.
    pub fn flip(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let flipped = self.axes("axis", axes)?;
        let mut maps = Vec::new();
        for (axis, &length) in self.shape.iter().enumerate() {
            let is_reversed = flipped.contains(&axis) && length > 1;
            maps.push(if is_reversed {
                AxisMap { start: length - 1, along: axis, step: -1 }
            } else {
                AxisMap::all(axis)
            });
        }
        self.viewed_through(ViewMap(maps), self.shape.clone())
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

    /// A diagonal of the last two axes. `offset` counts upwards from the main one.
    pub fn diagonal(self: &Rc<Self>, offset: i64) -> Result<Rc<Self>> {
        let [rows, columns] = self.matrix_size()?;
        let first_row = offset.min(0).unsigned_abs() as usize;
        let first_column = offset.max(0) as usize;
        let length = rows.saturating_sub(first_row).min(columns.saturating_sub(first_column));

        let along = self.batch().len();
        let mut maps: Vec<_> = (0..along).map(AxisMap::all).collect();
        maps.push(AxisMap { start: first_row, along, step: 1 });
        maps.push(AxisMap { start: first_column, along, step: 1 });
        let mut shape = Shape::from_slice(self.batch());
        shape.push(length);
        self.viewed_through(ViewMap(maps), shape)
    }

    /// All windows of these sizes along the named axes, or along all. Each window's elements lie along new last axes.
    pub fn sliding_window(self: &Rc<Self>, sizes: &[i64], axes: Option<&[i64]>) -> Result<Rc<Self>> {
        // An axis may be named twice.
        let axes: Shape = match axes {
            Some(axes) => axes.iter().map(|axis| self.axis(*axis)).collect::<Result<_>>()?,
            None => (0..self.shape.len()).collect(),
        };
        if sizes.len() != axes.len() {
            let message = format!("must have a length for each of {} axes, {} given", axes.len(), describe(sizes));
            return Err(Error::value("windowShape", message));
        }
        let mut windows = self.clone();
        for (&axis, &size) in axes.iter().zip(sizes) {
            let length = windows.shape[axis];
            if !(0..=length as i64).contains(&size) {
                return Err(Error::value("windowShape", format!("must be between 0 and {length}, {size} given")));
            }
            let mut shape = windows.resized(axis, length + 1 - size as usize);
            shape.push(size as usize);
            shape::check("", &shape)?;
            windows = Self::record(Op::Window { axis, stride: 1, dilation: 1 }, self.dtype, shape, smallvec![windows])?;
        }
        Ok(windows)
    }

    /// Broadcasts each list along an axis of its own. With `is_cartesian` the first runs along the second axis, and
    /// the second along the first.
    pub fn meshgrid(arrays: &[Rc<Self>], is_cartesian: bool) -> Result<Vec<Rc<Self>>> {
        let mut axes: Shape = (0..arrays.len()).collect();
        if is_cartesian && arrays.len() > 1 {
            axes.swap(0, 1);
        }
        let shape: Shape = axes.iter().map(|number| arrays[*number].size()).collect();
        shape::check("", &shape)?;
        let mut grids = Vec::new();
        for (array, axis) in arrays.iter().zip(axes) {
            grids.push(array.flatten()?.viewed_through(ViewMap(vec![AxisMap::all(axis)]), shape.clone())?);
        }
        Ok(grids)
    }
}
