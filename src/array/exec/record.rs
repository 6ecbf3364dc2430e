//! Adding a step to the graph, which stays small enough to compile and to keep.

use crate::array::ir::{
    Array, ElementwiseOp, Function, GraphSize, Node, Op, Operands, Shape, ViewMap, Walk, bounds_of, dtype, shape,
};
use crate::cl::Result;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::cell::Cell;
use std::rc::Rc;

const MAX_NODES: usize = 96;
/// Past this many buffers a graph is likely a running total, which must not keep every input in memory.
const FEW_BUFFERS: usize = 8;

thread_local! {
    static FUSES: Cell<bool> = const { Cell::new(true) };
}

/// Without fusion each step is computed as it is recorded.
pub fn set_fusion(fuses: bool) {
    FUSES.set(fuses);
}

impl Node {
    /// The size of the graph below this new node. If that would be too large, enough of it is computed first.
    pub(super) fn limit_graph_size(&self) -> Result<GraphSize> {
        let operands = self.operands();
        let own = self.own_graph_size();
        let most_bytes = operands[0].session.device().global_memory / 8;
        let fits =
            |size: GraphSize| size.nodes <= MAX_NODES && (size.buffers <= FEW_BUFFERS || size.bytes <= most_bytes);
        // This quick sum counts a shared operand twice, and one that has been computed since as it was.
        let mut size = operands.iter().fold(own, |sum, operand| sum + operand.graph_size());
        while !fits(size) {
            let walk = Walk::new();
            size = own;
            for operand in operands {
                walk.visit(operand, &mut |_, node| size = size + node.own_graph_size());
            }
            let pending = operands.iter().filter(|operand| operand.is_pending());
            match pending.max_by_key(|operand| operand.graph_size()) {
                Some(largest) if !fits(size) => largest.evaluate_earliest()?,
                _ => break,
            }
        }
        Ok(size)
    }
}

impl Array {
    pub(in crate::array) fn record(
        mut step: Op,
        dtype: Scalar,
        shape: Shape,
        mut operands: Operands,
    ) -> Result<Rc<Self>> {
        if dtype::is_complex(operands[0].dtype) {
            return Self::record_complex(step, shape, operands);
        }
        let first = operands[0].clone();
        let keeps_values = step.is_view() || matches!(step, Op::Gather { .. } | Op::Roll { .. });
        let bounds = first.bounds.get().filter(|_| keeps_values);
        if shape.contains(&0) {
            return Ok(Self::new(&first.session, dtype, shape, Node::Const(0)));
        }
        first.settle();
        if let Some(node) = Node::viewing(&first, &step, &shape) {
            return Ok(Self::new(&first.session, dtype, shape, node).within(bounds));
        }
        match (&step, &*first.node.borrow()) {
            (Op::View(next), Node::Op(Op::View(earlier), source)) => {
                (step, operands) = (Op::View(earlier.then(next)), source.clone())
            }
            (Op::Reshape, Node::Op(Op::Reshape, source)) => operands = source.clone(),
            _ => {}
        }
        drop(first);
        let may_outweigh_inputs = matches!(step, Op::Reduce { .. } | Op::Matmul { .. } | Op::Gather { .. });
        let array = Self::pending(dtype, shape, Node::Op(step, operands))?.within(bounds);
        if may_outweigh_inputs {
            array.track_pending_reduction();
        }
        Ok(array)
    }

    /// A new array that waits for `node`.
    pub(super) fn pending(dtype: Scalar, shape: Shape, node: Node) -> Result<Rc<Self>> {
        let session = node.operands()[0].session.clone();
        let graph_size = node.limit_graph_size()?;
        let array = Self::new(&session, dtype, shape, node);
        array.graph_size.set(graph_size);
        array.evaluate_unless_lazy()?;
        Ok(array)
    }

    /// Without fusion, each op is computed as soon as it is recorded.
    pub(super) fn evaluate_unless_lazy(&self) -> Result<()> {
        if FUSES.get() { Ok(()) } else { self.evaluate() }
    }

    pub(in crate::array) fn apply(function: Function, dtype: Scalar, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let first = operands[0];
        first.session.check_supports(dtype)?;
        if dtype::is_complex(dtype) || operands.iter().any(|operand| dtype::is_complex(operand.dtype)) {
            return Self::apply_complex(function, dtype, operands);
        }
        let mut shape = first.shape.clone();
        for operand in &operands[1..] {
            first.check_same_context(operand)?;
            if operand.shape != shape && !operand.shape.is_empty() {
                shape = shape::broadcast(&shape, &operand.shape)?;
            }
        }
        // A reshape that comes last costs no index arithmetic.
        if let Some(sources) = Self::before_reshape(operands) {
            return Self::apply(function, dtype, &sources.iter().collect::<Vec<_>>())?.reshaped(&shape);
        }
        let bounds = if let Function::Table(op) = function { bounds_of(op, dtype, operands) } else { None };
        let result = Self::record(Op::Map(function), dtype, shape, operands.iter().copied().cloned().collect())?;
        Ok(result.within(bounds))
    }

    /// The operands as they were, if one is a pending reshape and the others have no axes.
    fn before_reshape(operands: &[&Rc<Self>]) -> Option<Operands> {
        let mut shaped = operands.iter().enumerate().filter(|(_, operand)| !operand.shape.is_empty());
        let (place, only) = shaped.next().filter(|_| shaped.next().is_none())?;
        let Node::Op(Op::Reshape, source) = &*only.node.borrow() else { return None };
        let mut sources: Operands = operands.iter().copied().cloned().collect();
        sources[place] = source[0].clone();
        Some(sources)
    }

    /// An operation between this array and one of its type.
    pub(in crate::array) fn binary_op(self: &Rc<Self>, operation: ElementwiseOp, other: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Function::Table(operation), operation.gives(self.dtype), &[self, other])
    }

    pub(in crate::array) fn scalar_op(self: &Rc<Self>, operation: ElementwiseOp, number: Number) -> Result<Rc<Self>> {
        self.binary_op(operation, &self.scalar(number)?)
    }

    /// A function of one value, in this array's type.
    pub(in crate::array) fn unary_op(self: &Rc<Self>, operation: ElementwiseOp) -> Result<Rc<Self>> {
        Self::apply(Function::Table(operation), operation.gives(self.dtype), &[self])
    }

    pub(in crate::array) fn plus(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Add, other)
    }

    pub(in crate::array) fn minus(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Subtract, other)
    }

    pub(in crate::array) fn times(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Multiply, other)
    }

    pub(in crate::array) fn over(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.binary_op(ElementwiseOp::Divide, other)
    }

    pub(in crate::array) fn select(self: &Rc<Self>, then: &Rc<Self>, otherwise: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Function::Table(ElementwiseOp::Where), then.dtype, &[self, then, otherwise])
    }

    pub fn astype(self: &Rc<Self>, dtype: Scalar) -> Result<Rc<Self>> {
        if dtype == self.dtype {
            return Ok(self.clone());
        }
        // The bounds still hold where no value changes.
        let fits = |[least, most]: &[i128; 2]| match dtype {
            Scalar::Long | Scalar::Int => {
                dtype::integer_limits(dtype).is_some_and(|own| own[0] <= *least && *most <= own[1])
            }
            _ => false,
        };
        let bounds = self.known_range().filter(fits).map(|range| range.map(|end| end as i64));
        Ok(Self::apply(Function::Cast, dtype, &[self])?.within(bounds))
    }

    pub(in crate::array) fn moved(self: &Rc<Self>, picks: ViewMap, shape: Shape) -> Result<Rc<Self>> {
        if shape == self.shape && picks.changes_nothing(&shape) {
            return Ok(self.clone());
        }
        Self::record(Op::View(picks), self.dtype, shape, smallvec![self.clone()])
    }

    /// `shape` has this array's size.
    pub(in crate::array) fn reshaped(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        match ViewMap::between(&self.shape, shape) {
            Some(picks) => self.moved(picks, shape.into()),
            None => Self::record(Op::Reshape, self.dtype, shape.into(), smallvec![self.clone()]),
        }
    }

    /// The result's axes are this array's, in that order.
    pub(in crate::array) fn permuted(self: &Rc<Self>, order: &[usize]) -> Result<Rc<Self>> {
        self.moved(ViewMap::permutation(order), order.iter().map(|axis| self.shape[*axis]).collect())
    }

    /// The values at valid `positions` along an axis, whose other indexes are this array's too.
    pub(in crate::array) fn picked(self: &Rc<Self>, axis: usize, positions: &Rc<Self>) -> Result<Rc<Self>> {
        let operands = smallvec![self.clone(), positions.clone()];
        Self::record(Op::Gather { axis, is_along: true }, self.dtype, positions.shape.clone(), operands)
    }

    /// The positions' axes take the place of `axis`. One out of range counts as the nearest end.
    pub(in crate::array) fn gathered(self: &Rc<Self>, axis: usize, positions: &Rc<Self>) -> Result<Rc<Self>> {
        let shape: Shape = [&self.shape[..axis], &positions.shape, &self.shape[axis + 1..]].concat().into();
        shape::check("", &shape)?;
        Self::record(
            Op::Gather { axis, is_along: false },
            self.dtype,
            shape,
            smallvec![self.clone(), positions.clone()],
        )
    }

    pub(in crate::array) fn swapped(self: &Rc<Self>, a: usize, b: usize) -> Result<Rc<Self>> {
        let mut order: Shape = (0..self.shape.len()).collect();
        order.swap(a, b);
        self.permuted(&order)
    }

    pub(in crate::array) fn sliced(self: &Rc<Self>, axis: usize, range: std::ops::Range<usize>) -> Result<Rc<Self>> {
        let mut shape = self.shape.clone();
        shape[axis] = range.len();
        self.moved(ViewMap::from(shape.len(), axis, range.start), shape)
    }
}
