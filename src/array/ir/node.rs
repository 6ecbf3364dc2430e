//! What a single node tells about itself, and the views that need no op.

use super::graph::{Array, Call, GraphSize, Node};
use super::layout::Layout;
use super::op::Op;
use super::shape;
use super::view::View;
use crate::runtime::{Session, Storage};
use std::rc::Rc;

impl Node {
    /// Returns the arrays that it waits for. Only a pending node has any.
    pub fn operands(&self) -> &[Rc<Array>] {
        match self {
            Self::Op(_, operands) | Self::Update(_, operands) | Self::Call(_, operands) => operands,
            Self::Buffer(_) | Self::Const(_) | Self::Iota(_) | Self::Complex(_) => &[],
        }
    }

    /// Returns the session of a pending node's result.
    pub fn session(&self) -> &Rc<Session> {
        Array::session_of(self.operands())
    }

    /// Returns the operand of a view op, which only shows that array in another arrangement.
    pub fn view_source(&self) -> Option<&Rc<Array>> {
        match self {
            Self::Op(op, operands) if op.is_view() => operands.first(),
            _ => None,
        }
    }

    /// Returns the memory of a node that has been computed.
    pub fn storage(&self) -> Option<&Rc<Storage>> {
        match self {
            Self::Buffer(view) => Some(&view.storage),
            _ => None,
        }
    }

    /// Returns what this node adds to the size of a graph, without its operands.
    pub fn size_alone(&self) -> GraphSize {
        match self {
            Self::Buffer(view) => GraphSize { nodes: 1, buffers: 1, bytes: view.storage.size },
            Self::Call(..) => GraphSize { nodes: Call::NODES, buffers: 0, bytes: 0 },
            _ => GraphSize { nodes: 1, buffers: 0, bytes: 0 },
        }
    }

    /// Applies a view op to a buffer, a constant or an iota, and returns the same kind of node with the new `shape`.
    /// Returns `None` for any other op or source, and for a reshape that needs a copy.
    pub fn folded_view(source: &Array, op: &Op, shape: &[usize]) -> Option<Self> {
        if !op.is_view() {
            return None;
        }
        match &*source.node.borrow() {
            Self::Buffer(view) => {
                let layout = layout_after(op, &view.layout, &source.shape, shape)?;
                Some(Self::Buffer(View { storage: view.storage.clone(), layout }))
            }
            Self::Iota(layout) => layout_after(op, layout, &source.shape, shape).map(Self::Iota),
            Self::Const(bits) => Some(Self::Const(*bits)),
            _ => None,
        }
    }
}

/// Returns the layout of a view op's result, or `None` for a reshape that no strides can express.
fn layout_after(op: &Op, layout: &Layout, old_shape: &[usize], new_shape: &[usize]) -> Option<Layout> {
    match op {
        Op::View(map) => Some(layout.mapped(map, new_shape.len())),
        Op::Window { axis, stride, dilation } => Some(layout.windowed(*axis, *stride, *dilation)),
        _ => {
            let strides = shape::restride(old_shape, &layout.strides, new_shape)?;
            Some(Layout { offset: layout.offset, strides })
        }
    }
}
