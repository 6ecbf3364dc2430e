//! The cotangent of one array, while its uses add to it.

use super::moves::Patch;
use crate::array::ir::Array;
use crate::cl::Result;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Total {
    sum: Option<Rc<Array>>,
    /// Those of slices are collected, since an array is often cut into parts that together cover it once.
    patches: Vec<Patch>,
}

impl Total {
    pub fn add(&mut self, share: Rc<Array>) -> Result<()> {
        self.sum = Some(match self.sum.take() {
            // Short floats would soon stop growing.
            Some(sum) => sum.widened()?.plus(&share.widened()?)?,
            None => share,
        });
        Ok(())
    }

    pub fn add_patch(&mut self, patch: Patch, shape: &[usize]) -> Result<()> {
        if *patch.values.shape == *shape {
            return self.add(patch.values);
        }
        self.patches.push(patch);
        Ok(())
    }

    /// Gives the cotangent of an array of `shape`, or `None` if nothing has added to it.
    pub fn finish(mut self, shape: &[usize]) -> Result<Option<Rc<Array>>> {
        let mut patches = std::mem::take(&mut self.patches);
        let first_cut = patches.first().and_then(|patch| patch.cut_axes(shape).next());
        if let Some(axis) = first_cut {
            patches.sort_by_key(|patch| patch.corner[axis]);
            patches = self.add_side_by_side(patches, axis, shape)?;
        }
        for patch in patches {
            self.add(patch.surrounded(shape)?)?;
        }
        Ok(self.sum)
    }

    /// Joins the patches that are cut along `axis` alone and do not overlap. Gives the others back.
    fn add_side_by_side(&mut self, patches: Vec<Patch>, axis: usize, shape: &[usize]) -> Result<Vec<Patch>> {
        let mut others = Vec::new();
        let mut parts = Vec::new();
        let mut end = 0;
        for patch in patches {
            if patch.corner[axis] < end || !patch.cut_axes(shape).eq([axis]) {
                others.push(patch);
                continue;
            }
            parts.push(patch.values.zeros_of(&patch.values.resized(axis, patch.corner[axis] - end))?);
            end = patch.corner[axis] + patch.values.shape[axis];
            parts.push(patch.values);
        }
        if let Some(last) = parts.last() {
            parts.push(last.zeros_of(&last.resized(axis, shape[axis] - end))?);
            self.add(Array::concat(&parts, axis as i64)?)?;
        }
        Ok(others)
    }
}
