//! How long the host would take over some work.
//!
//! The rates are those of two ordinary cores. They are constants and not measurements, so that a script places its work
//! in the same way on every run, and so gets the same bits.

use crate::array::ir::{Array, ArrayType, Op, Primitive, dtype};
use crate::array::schedule::{Kind, Snapshot, Vertex};
use crate::types::Scalar;
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

const BYTES_PER_SECOND: f64 = 12e9;
/// These two are for floats. Doubles take twice as long.
const ADDITIONS_PER_SECOND: f64 = 25e9;
const MULTIPLICATIONS_PER_SECOND: f64 = 60e9;
/// The additions that one term of a matmul of wide integers takes.
const INTEGER_PRODUCT_COST: f64 = 6.0;

/// All are seconds.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub memory: f64,
    /// Element-wise arithmetic, which a compiled kernel does quicker than an interpreter.
    pub arithmetic: f64,
    /// The work of loops that are compiled on the host too, such as matmuls and sorts.
    pub library: f64,
}

/// Returns how many times as long arithmetic takes in a type as in floats.
fn slowdown(dtype: Scalar) -> f64 {
    dtype::computed_as(dtype).size().max(4) as f64 / 4.0
}

impl Estimate {
    pub fn total(&self) -> f64 {
        self.memory + self.arithmetic + self.library
    }

    /// Goes down a graph, and counts only as many elements of each vertex as its users need.
    pub fn of_graph(graph: &Snapshot) -> Self {
        let vertices = &graph.vertices;
        let root = &vertices[vertices.len() - 1];
        let mut needed: SmallVec<[f64; 16]> = smallvec![0.0; vertices.len()];
        needed[vertices.len() - 1] = root.size() as f64;
        let mut bytes = (root.size() * root.dtype.size()) as f64;
        let mut estimate = Self::default();
        for (number, vertex) in vertices.iter().enumerate().rev() {
            let elements = needed[number].min(vertex.size() as f64);
            match &vertex.kind {
                Kind::Input(_) => bytes += elements * vertex.dtype.size() as f64,
                Kind::Const | Kind::Iota(_) => {}
                Kind::Op(op) => {
                    let steps = elements * depth_of(op, vertex, &vertices[vertex.operand(0)]);
                    estimate.add_op(op, vertex.dtype, steps);
                    for operand in vertex.operands() {
                        needed[operand] += steps;
                    }
                }
            }
        }
        Self { memory: bytes / BYTES_PER_SECOND, ..estimate }
    }

    fn add_op(&mut self, op: &Op, dtype: Scalar, steps: f64) {
        let steps = steps * slowdown(dtype);
        match op {
            Op::Matmul { .. } if dtype == Scalar::Long => {
                self.arithmetic += steps * INTEGER_PRODUCT_COST / ADDITIONS_PER_SECOND
            }
            Op::Matmul { summand, .. } => {
                self.library += steps * summand.operations().len() as f64 / MULTIPLICATIONS_PER_SECOND
            }
            _ => self.arithmetic += steps * op.cost() as f64 / ADDITIONS_PER_SECOND,
        }
    }

    pub fn of_primitive(primitive: &Primitive, operands: &[Rc<Array>], results: &[ArrayType]) -> Self {
        let first = &operands[0];
        let size = first.size() as f64;
        let size_of = |result: &ArrayType| result.shape.iter().product::<usize>() as f64;
        let result_bytes: f64 = results.iter().map(|result| size_of(result) * result.dtype.size() as f64).sum();
        let bytes = result_bytes + operands.iter().map(|operand| operand.byte_size() as f64).sum::<f64>();

        // A factorization of a matrix takes about this many multiplications for each of its elements.
        let side = || first.shape[1].min(first.shape[2]) as f64;
        let nanoseconds = match primitive {
            Primitive::Sort { .. } => 6.0 * size,
            Primitive::ArgSort { .. } => 10.0 * size,
            Primitive::Partition => 4.0 * size,
            Primitive::SearchSorted { .. } => operands[1].size() as f64 * (size + 2.0).log2(),
            Primitive::FindLeaves => 8.0 * size_of(&results[0]),
            Primitive::Fft { axis, .. } => 0.2 * size * (first.shape[*axis] as f64).log2(),
            Primitive::Pool { windows, .. } | Primitive::DepthwiseConv { windows, .. } => {
                size_of(&results[0]) * (0.5 + 0.04 * windows.taps() as f64)
            }
            Primitive::Conv { .. } => {
                let terms = operands[1].size() / operands[1].shape[0];
                1e9 * size_of(&results[0]) * terms as f64 * slowdown(results[0].dtype) / MULTIPLICATIONS_PER_SECOND
            }
            Primitive::Recurrent => size * (1.0 + 0.02 * operands[1].shape[1] as f64),
            Primitive::Attention { .. } => {
                let keys = operands[1].shape[operands[1].shape.len() - 2] as f64;
                0.06 * size_of(&results[0]) * keys
            }
            Primitive::Solve | Primitive::Pivots | Primitive::Cholesky => size * (5.0 + 0.03 * side()),
            Primitive::Qr { .. } => size * (20.0 + 0.15 * side()),
            Primitive::Svd { .. } | Primitive::Eigen { .. } => size * (100.0 + 0.5 * side()),
            _ => 0.5 * size,
        };
        Self { memory: bytes / BYTES_PER_SECOND, arithmetic: 0.0, library: nanoseconds * 1e-9 }
    }
}

/// Returns how many elements of its first operand an op takes for each of its own.
fn depth_of(op: &Op, vertex: &Vertex, operand: &Vertex) -> f64 {
    match op {
        Op::Reduce { .. } => operand.size() as f64 / vertex.size() as f64,
        Op::Matmul { axes, .. } => operand.shape.iter().rev().take(*axes).product::<usize>() as f64,
        _ => 1.0,
    }
}
