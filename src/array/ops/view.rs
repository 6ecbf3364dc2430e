//! The same elements in another arrangement. Most of these copy nothing.

use super::index::Index;
use super::operand::Operand;
use crate::array::ir::Array;
use crate::array::ir::shape::{self, Shape, describe};
use crate::cl::{Error, Result};
use crate::types::Number;
use std::rc::Rc;

impl Array {
    /// One length may be -1, for whatever is left.
    pub fn reshape(self: &Rc<Self>, lengths: &[i64]) -> Result<Rc<Self>> {
        let mut shape: Shape = lengths.iter().map(|length| length.unsigned_abs() as usize).collect();
        shape::check("shape", &shape)?;
        let (known, mut open) = (shape.iter().product::<usize>(), (0..shape.len()).filter(|axis| lengths[*axis] < 0));
        let fits = match (open.next(), open.next()) {
            (None, _) => known == self.size(),
            (Some(axis), None) if lengths[axis] == -1 && known > 0 => {
                shape[axis] = self.size() / known;
                self.size().is_multiple_of(known)
            }
            _ => false,
        };
        if !fits {
            let (size, own) = (self.size(), describe(&self.shape));
            return Err(Error::value(
                "shape",
                format!("must hold the {size} elements of {own}, {} given", describe(lengths)),
            ));
        }
        self.reshaped(&shape)
    }

    pub fn transpose(self: &Rc<Self>, axes: Option<&[i64]>) -> Result<Rc<Self>> {
        let count = self.shape.len();
        let Some(axes) = axes else { return self.permuted(&(0..count).rev().collect::<Shape>()) };
        let order: Option<Shape> = axes.iter().take(count + 1).map(|axis| shape::position(*axis, count)).collect();
        match order.filter(|order| order.len() == count && (0..count).all(|axis| order.contains(&axis))) {
            Some(order) => self.permuted(&order),
            None => {
                Err(Error::value("axes", format!("must name each of the {count} axes once, {} given", describe(axes))))
            }
        }
    }

    /// Runs `work` on a matrix whose rows lie along `axis`, and gives each result the other axes back.
    pub(in crate::array) fn by_rows<const N: usize>(
        self: &Rc<Self>,
        axis: usize,
        work: impl FnOnce(Rc<Self>) -> Result<[Rc<Self>; N]>,
    ) -> Result<[Rc<Self>; N]> {
        let last = self.shape.len() - 1;
        let turned = self.swapped(axis, last)?;
        let mut shape = turned.shape.clone();
        let mut results = work(turned.reshaped(&[shape[..last].iter().product(), shape[last]])?)?;
        for result in &mut results {
            shape[last] = result.shape[1];
            *result = result.reshaped(&shape)?.swapped(axis, last)?;
        }
        Ok(results)
    }

    pub(in crate::array) fn with_axis(self: &Rc<Self>, axis: usize) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape.insert(axis, 1);
        self.reshaped(&shape)
    }

    /// Appends `count` axes of length 1.
    pub(in crate::array) fn with_trailing_axes(self: &Rc<Self>, count: usize) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape.resize(self.shape.len() + count, 1);
        self.reshaped(&shape)
    }

    pub fn index(self: &Rc<Self>, index: &Index) -> Result<Rc<Self>> {
        index.select(&self.shape).and_then(|(shape, picks)| self.moved(picks, shape))
    }

    /// A copy in which the indexed part holds `value`.
    pub fn with(self: &Rc<Self>, index: &Index, value: &Operand) -> Result<Rc<Self>> {
        let value = value.written_as(&self.session, self.dtype, "value")?;
        self.check_same_context(&value)?;
        let (shape, part) = index.select(&self.shape)?;
        let value = value.trimmed_for(&shape)?;
        self.updated(part, shape, value)
    }

    /// Without leading axes of length 1 that `shape` lacks. It must broadcast to that.
    fn trimmed_for(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        let spare = self
            .shape
            .iter()
            .take(self.shape.len().saturating_sub(shape.len()))
            .take_while(|length| **length == 1)
            .count();
        if !shape::broadcast(shape, &self.shape[spare..]).is_ok_and(|both| *both == *shape) {
            return Err(Error::value(
                "value",
                format!("must fit the shape {}, {} given", describe(shape), describe(&self.shape)),
            ));
        }
        self.reshaped(&self.shape[spare..])
    }

    /// As the values to write to a part of that shape.
    pub(in crate::array) fn fitted(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        self.trimmed_for(shape)?.broadcast_to(shape)
    }

    pub fn concat(arrays: &[Rc<Self>], axis: i64) -> Result<Rc<Self>> {
        let first = first_of(arrays)?;
        let axis = shape::axis("axis", axis, first.shape.len())?;
        let mut shape = first.shape.clone();
        shape[axis] = 0;
        for array in arrays {
            first.check_same_context(array)?;
            let agrees = |other| other == axis || array.shape[other] == shape[other];
            if array.shape.len() != shape.len() || !(0..shape.len()).all(agrees) {
                return Err(mismatch(first, array, &format!("that differ only along axis {axis}")));
            }
            shape[axis] += array.shape[axis];
            shape::check("", &shape)?;
        }
        let typed = || arrays.iter().filter(|array| !array.is_untyped.get());
        let Some(dtype) = typed().next().map(|first| first.common_type(typed())) else {
            let empty = first.filled_like(&shape, Number::Int(0))?;
            empty.is_untyped.set(true);
            return Ok(empty);
        };
        let parts = arrays.iter().filter(|array| array.size() > 0).map(|array| array.astype(dtype));
        match &parts.collect::<Result<Vec<_>>>()?[..] {
            [] => Self::constant(&first.session, dtype, &shape, Number::Int(0)),
            parts => Self::join(parts, axis, shape),
        }
    }

    pub fn stack(arrays: &[Rc<Self>], axis: i64) -> Result<Rc<Self>> {
        let first = first_of(arrays)?;
        let new = shape::axis("axis", axis, first.shape.len() + 1)?;
        if let Some(other) = arrays.iter().find(|array| array.shape != first.shape) {
            return Err(mismatch(first, other, "that are the same"));
        }
        Self::concat(&arrays.iter().map(|array| array.with_axis(new)).collect::<Result<Vec<_>>>()?, new as i64)
    }
}

fn first_of(arrays: &[Rc<Array>]) -> Result<&Rc<Array>> {
    arrays.first().ok_or_else(|| Error::value("arrays", "must not be empty"))
}

fn mismatch(a: &Array, b: &Array, rule: &str) -> Error {
    Error::value("arrays", format!("must have shapes {rule}, {} and {} given", describe(&a.shape), describe(&b.shape)))
}
