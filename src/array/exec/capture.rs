//! Capturing a pending graph: it is split into the plain data that is scheduled, and the arrays whose buffers and
//! constants are bound to the kernels.

use crate::array::ir::{Array, ArrayInternals, Node, View, Walk};
use crate::array::schedule::{Hold, Kind, Memory, Snapshot, Vertex, needs_wide_index};
use crate::runtime::Storage;
use crate::types::Scalar;
use smallvec::SmallVec;
use std::rc::{Rc, Weak};

/// The graph that computes one array, which is called its root.
pub(super) struct CapturedGraph {
    pub snapshot: Snapshot,
    /// The array of each vertex but the root. They are weak, so that each is freed as soon as its users are computed.
    pub arrays: Vec<Weak<Array>>,
}

/// The graph cannot be captured yet, since this array in it waits for an update or a primitive.
pub(super) struct MustRunFirst(pub Rc<Array>);

impl CapturedGraph {
    /// Captures the graph of `root`, which itself waits for no update or primitive.
    pub fn of(root: &Array, destination: Option<&View>) -> Result<Self, MustRunFirst> {
        let max_vertices = root.graph_size().nodes;
        let destination = destination.map(|view| describe_memory(view, root.dtype, &root.shape));
        let snapshot = Snapshot { vertices: Vec::with_capacity(max_vertices), destination };
        let mut graph = Self { snapshot, arrays: Vec::with_capacity(max_vertices) };
        graph.add_vertex(root, &Walk::new())?;

        graph.mark_held_arrays(root.session.largest_array().min(root.session.memory_size() / 8));
        Ok(graph)
    }

    /// Adds a vertex for `array` after those of its operands, and returns its number.
    fn add_vertex(&mut self, array: &Array, walk: &Walk) -> Result<usize, MustRunFirst> {
        let node = array.node();
        let mut operands = SmallVec::new();
        for operand in node.operands() {
            let number = self.add_operand(operand, walk)?;
            operands.push(number as u8);
        }
        let kind = match &*node {
            Node::Buffer(view) => Kind::Input(describe_memory(view, array.dtype, &array.shape)),
            Node::Const(_) => Kind::Const,
            Node::Iota(layout) => Kind::Iota(layout.clone()),
            Node::Op(op, _) => Kind::Op(op.clone()),
            Node::Update(..) | Node::Call(..) => unreachable!("updates and primitives have run"),
            Node::Complex(_) => unreachable!("only its parts are operands"),
        };
        let vertices = &mut self.snapshot.vertices;
        vertices.push(Vertex { dtype: array.dtype, shape: array.shape.clone(), kind, operands, hold: Hold::None });
        Ok(vertices.len() - 1)
    }

    /// Returns the number of an operand's vertex, which is added first if it is not there yet.
    fn add_operand(&mut self, operand: &Rc<Array>, walk: &Walk) -> Result<usize, MustRunFirst> {
        if let Some(number) = walk.number_of(operand) {
            return Ok(number);
        }
        if operand.is_unfusible() {
            return Err(MustRunFirst(operand.clone()));
        }
        operand.fold_views();
        let number = self.add_vertex(operand, walk)?;
        self.arrays.push(Rc::downgrade(operand));
        walk.mark(operand, number);
        Ok(number)
    }

    /// Tells the scheduler which pending arrays of at most `max_bytes` may be wanted again. An array is held by a
    /// script or by another graph if it has more references than this graph has uses of it.
    fn mark_held_arrays(&mut self, max_bytes: usize) {
        let mut uses: SmallVec<[usize; 32]> = SmallVec::from_elem(0, self.arrays.len());
        for vertex in &self.snapshot.vertices {
            for operand in &vertex.operands {
                uses[usize::from(*operand)] += 1;
            }
        }
        for (number, array) in self.arrays.iter().enumerate() {
            // This is read before the upgrade, which adds a reference.
            let is_held = array.strong_count() > uses[number];
            let Some(array) = array.upgrade() else { continue };
            if array.is_pending() && array.byte_size() <= max_bytes {
                self.snapshot.vertices[number].hold = hold_of(&array, is_held);
            }
        }
    }
}

fn hold_of(array: &Array, is_held: bool) -> Hold {
    let work_spent = array.work_spent().get();
    if !is_held {
        return if work_spent == 0 { Hold::None } else { Hold::Dropped };
    }
    if work_spent == 0 {
        Hold::Held
    } else if work_spent < array.size() {
        Hold::Repeated
    } else {
        Hold::Overdue
    }
}

/// Returns all that a program may depend on of a view. That leaves out its buffer and its exact offset.
fn describe_memory(view: &View, dtype: Scalar, shape: &[usize]) -> Memory {
    let [_, last_place] = view.layout.reach(shape);
    let end = last_place as usize + 1;
    Memory {
        strides: view.layout.strides.clone(),
        misalignment: (view.layout.offset % 16) as u8,
        has_slack: end * dtype.size() + Storage::SLACK <= view.storage.size,
        is_wide: needs_wide_index(end),
    }
}
