//! Checks of an array's axes, shape and type that many functions share, and small questions about its shape.

use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};

impl Array {
    /// Checks the argument `$axis`, which counts from the end if it is negative.
    pub fn axis(&self, given: i64) -> Result<usize> {
        shape::axis("axis", given, self.shape.len())
    }

    /// Checks a list of distinct axes. `None` stands for all of them.
    pub(in crate::array) fn axes(&self, argument: &'static str, given: Option<&[i64]>) -> Result<Shape> {
        match given {
            Some(axes) => shape::axes(argument, axes, self.shape.len()),
            None => Ok((0..self.shape.len()).collect()),
        }
    }

    /// Checks that the array has at least this many axes.
    pub fn need_axes(&self, least: usize) -> Result<()> {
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

    /// Checks that the array holds matrices, and gives their rows and columns.
    pub(in crate::array) fn matrix_size(&self) -> Result<[usize; 2]> {
        self.need_axes(2)?;
        let rank = self.shape.len();
        Ok([self.shape[rank - 2], self.shape[rank - 1]])
    }

    /// The lengths of the axes before those of the matrices.
    pub(in crate::array) fn batch(&self) -> &[usize] {
        &self.shape[..self.shape.len() - 2]
    }

    /// The lengths of an array that is known to have `N` axes.
    pub(in crate::array) fn dims<const N: usize>(&self) -> [usize; N] {
        self.shape[..].try_into().expect("the number of axes is known")
    }

    /// The lengths of some axes, in their given order.
    pub(super) fn lengths_of(&self, axes: &[usize]) -> Shape {
        axes.iter().map(|axis| self.shape[*axis]).collect()
    }

    /// This array's shape, with another length for one axis.
    pub fn resized(&self, axis: usize, length: usize) -> Shape {
        let mut shape = self.shape.clone();
        shape[axis] = length;
        shape
    }
}
