//! Decision trees, and the leaves that rows of features reach in them.

use super::create::CreateOptions;
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, ArrayType, Primitive, TreeNode};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::Scalar;
use bytemuck::cast_slice;
use std::rc::Rc;

/// Trees that have been checked, so that every walk stays within them and ends.
pub struct Forest {
    nodes: Rc<Array>,
    thresholds: Rc<Array>,
    roots: Rc<Array>,
    /// The columns that a row must have.
    features: usize,
}

impl Forest {
    /// Each node has a threshold. They are compared as floats if all of them are exactly that, and else as doubles.
    pub fn new(session: &Rc<Session>, nodes: &[TreeNode], thresholds: &[f64], roots: &[u32]) -> Result<Self> {
        assert_eq!(nodes.len(), thresholds.len());
        check_trees(nodes, roots)?;
        let array = |dtype, shape: &[usize], bytes: &[u8]| {
            CreateOptions { session: session.clone(), dtype: Some(dtype) }.of_bytes(shape, bytes)
        };
        let floats: Vec<f32> = thresholds.iter().map(|threshold| *threshold as f32).collect();
        let are_floats = floats.iter().zip(thresholds).all(|(float, double)| f64::from(*float) == *double);
        Ok(Self {
            nodes: array(Scalar::UInt, &[nodes.len(), 4], cast_slice(nodes))?,
            thresholds: match are_floats {
                true => array(Scalar::Float, &[nodes.len()], cast_slice(&floats))?,
                false => array(Scalar::Double, &[nodes.len()], cast_slice(thresholds))?,
            },
            roots: array(Scalar::UInt, &[roots.len()], cast_slice(roots))?,
            features: nodes.iter().map(|node| node.feature as usize + 1).max().unwrap_or(1),
        })
    }

    /// Gives `[rows, trees]`: the number of the node at which each walk ends.
    pub fn leaves(&self, rows: &Rc<Array>) -> Result<Rc<Array>> {
        rows.check_same_context(&self.nodes)?;
        if rows.shape.len() != 2 || rows.shape[1] < self.features {
            let given = describe(&rows.shape);
            return Err(Error::value("", format!("the trees need rows of {} features, {given} given", self.features)));
        }
        let dtype = if rows.dtype == Scalar::Float { self.thresholds.dtype } else { Scalar::Double };
        let operands = [&rows.astype(dtype)?, &self.nodes, &self.thresholds.astype(dtype)?, &self.roots];
        let result = ArrayType::new(Scalar::Int, &[rows.shape[0], self.roots.size()]);
        let leaves = Array::call_one(Primitive::FindLeaves, &operands, result)?;
        Ok(leaves.with_bounds(Some([0, self.thresholds.size() as i64 - 1])))
    }
}

/// Checks that all nodes are there, and that no branch leads back to itself.
fn check_trees(nodes: &[TreeNode], roots: &[u32]) -> Result<()> {
    let mut named = nodes.iter().flat_map(|node| &node.children).chain(roots);
    if roots.is_empty() || nodes.len() > i32::MAX as usize || named.any(|node| *node as usize >= nodes.len()) {
        return Err(Error::value("", "a tree lacks one of its nodes"));
    }
    let children_of = |number: usize| {
        let children = nodes[number].children.map(|child| child as usize);
        children.into_iter().filter(move |_| children != [number; 2])
    };
    let mut parents = vec![0_usize; nodes.len()];
    for child in (0..nodes.len()).flat_map(children_of) {
        parents[child] += 1;
    }
    // Taking away the nodes that have no parent leaves just the cycles.
    let mut orphans: Vec<usize> = (0..nodes.len()).filter(|node| parents[*node] == 0).collect();
    while let Some(node) = orphans.pop() {
        for child in children_of(node) {
            parents[child] -= 1;
            if parents[child] == 0 {
                orphans.push(child);
            }
        }
    }
    if parents.iter().any(|count| *count > 0) { Err(Error::value("", "a tree has a cycle")) } else { Ok(()) }
}
