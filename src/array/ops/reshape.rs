//! The same elements in the same order, under another shape.

use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, ViewMap};
use crate::cl::{Error, Result};
use std::rc::Rc;

impl Array {
    /// One length may be -1, for whatever is left.
    pub fn reshape(self: &Rc<Self>, lengths: &[i64]) -> Result<Rc<Self>> {
        let mut shape: Shape = lengths.iter().map(|length| length.unsigned_abs() as usize).collect();
        shape::check("shape", &shape)?;
        let size = self.size();
        let known_size: usize = shape.iter().product();
        let open_axes: Shape = (0..lengths.len()).filter(|axis| lengths[*axis] < 0).collect();
        match open_axes[..] {
            [] if known_size == size => {}
            [axis] if lengths[axis] == -1 && known_size > 0 && size.is_multiple_of(known_size) => {
                shape[axis] = size / known_size;
            }
            _ => {
                let given = describe(lengths);
                let message = format!("must hold the {size} elements of {}, {given} given", describe(&self.shape));
                return Err(Error::value("shape", message));
            }
        }
        self.reshaped(&shape)
    }

    /// As `reshape`, with every length given.
    pub fn reshape_to(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        shape::check("shape", shape)?;
        self.reshape(&shape.iter().map(|length| *length as i64).collect::<Vec<_>>())
    }

    pub fn flatten(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.reshaped(&[self.size()])
    }

    /// Inserts axes of length 1. Their numbers count in the result.
    pub fn expand_dims(self: &Rc<Self>, axes: &[i64]) -> Result<Rc<Self>> {
        let mut new_axes = shape::axes("axis", axes, self.shape.len() + axes.len())?;
        new_axes.sort();
        let mut shape = self.shape.clone();
        for axis in new_axes {
            shape.insert(axis, 1);
        }
        shape::check("", &shape)?;
        self.reshaped(&shape)
    }

    /// Removes the named axes, which must have a length of 1, or else all that have.
    pub fn squeeze(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let named = self.axes("axis", axes)?;
        if axes.is_some()
            && let Some(&axis) = named.iter().find(|axis| self.shape[**axis] != 1)
        {
            return Err(Error::value(
                "axis",
                format!("must have a length of 1, but axis {axis} has {}", self.shape[axis]),
            ));
        }
        let mut shape = Shape::new();
        for (axis, &length) in self.shape.iter().enumerate() {
            if length != 1 || !named.contains(&axis) {
                shape.push(length);
            }
        }
        self.reshaped(&shape)
    }

    pub fn broadcast_to(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        shape::check("shape", shape)?;
        if !shape::broadcasts_to(&self.shape, shape) {
            let message =
                format!("must be one that {} broadcasts to, {} given", describe(&self.shape), describe(shape));
            return Err(Error::value("shape", message));
        }
        self.viewed_through(ViewMap::broadcast(&self.shape, shape.len()), shape.into())
    }

    /// Inserts one axis of length 1, at a valid place.
    pub(in crate::array) fn with_axis(self: &Rc<Self>, axis: usize) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape.insert(axis, 1);
        self.reshaped(&shape)
    }

    /// Appends `count` axes of length 1.
    pub fn with_trailing_axes(self: &Rc<Self>, count: usize) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape.resize(self.shape.len() + count, 1);
        self.reshaped(&shape)
    }

    /// The array to work on and the checked axis in it. With no axis, that is the list of all elements in C order.
    pub(in crate::array) fn along_or_flat(self: &Rc<Self>, axis: Option<i64>) -> Result<(Rc<Self>, usize)> {
        match axis {
            Some(axis) => Ok((self.clone(), self.axis(axis)?)),
            None => Ok((self.flatten()?, 0)),
        }
    }

    /// A matrix in which each row runs over `axes`. There is a row for each place on the other axes.
    pub(in crate::array) fn rows_over(self: &Rc<Self>, axes: &[usize]) -> Result<Rc<Self>> {
        let other_axes: Shape = (0..self.shape.len()).filter(|axis| !axes.contains(axis)).collect();
        let rows = self.lengths_of(&other_axes).iter().product();
        let columns = self.lengths_of(axes).iter().product();
        self.permuted(&[&other_axes, axes].concat())?.reshaped(&[rows, columns])
    }

    /// Runs `work` on a matrix whose rows lie along `axis`, and gives each result the other axes back.
    pub(in crate::array) fn by_rows<const N: usize>(
        self: &Rc<Self>,
        axis: usize,
        work: impl FnOnce(Rc<Self>) -> Result<[Rc<Self>; N]>,
    ) -> Result<[Rc<Self>; N]> {
        let last_axis = self.shape.len() - 1;
        let axis_last = self.swapped(axis, last_axis)?;
        let row_count = axis_last.shape[..last_axis].iter().product();
        let mut results = work(axis_last.reshaped(&[row_count, self.shape[axis]])?)?;
        for result in &mut results {
            let shape = axis_last.resized(last_axis, result.shape[1]);
            *result = result.reshaped(&shape)?.swapped(axis, last_axis)?;
        }
        Ok(results)
    }
}
