//! Properties of the programs for random graphs.

use crate::array::ir::{Axes, ElementwiseOp, Function, Op, ReduceOp, Shape, Summand, ViewMap, shape};
use crate::array::schedule::*;
use crate::types::Scalar;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

fn target(is_gpu: bool, group: usize, local_memory: usize) -> Target {
    Target {
        hardware: if is_gpu { Hardware::Gpu } else { Hardware::Cpu },
        is_gpu,
        group,
        local_memory,
        parameter_space: 1024,
        max_allocation: 1 << 40,
        compute_units: 8,
        has_vectors: true,
        lanes: 16,
        has_long_loops: true,
        has_doubles: true,
        divides_exactly: true,
        has_slow_math: false,
    }
}

fn targets() -> impl Strategy<Value = Target> {
    let cpu = target(false, 1, 32 << 10);
    prop::sample::select(vec![cpu, Target { lanes: 8, ..cpu }, target(true, 256, 48 << 10), target(true, 64, 4 << 10)])
}

/// Each choice is a kind of op, and two numbers that pick its operands or its axis.
fn graph(input: &[usize], choices: &[(u8, usize, usize)]) -> Snapshot {
    let vertex = |shape: Shape, kind, operands: &[usize]| {
        let operands = operands.iter().map(|operand| *operand as u8).collect();
        Vertex { dtype: Scalar::Float, shape, kind, operands, hold: Hold::None }
    };
    let memory = Memory { strides: shape::contiguous(input), misalignment: 0, has_slack: true, is_wide: false };
    let mut vertices = vec![vertex(input.into(), Kind::Input(memory), &[])];
    for &(kind, other, axis) in choices {
        let (last, other, axis) = (vertices.len() - 1, other % vertices.len(), axis % input.len());
        let mut shape = vertices[last].shape.clone();
        let (op, operands) = match (kind, shape::broadcast(&shape, &vertices[other].shape)) {
            (0, _) => {
                shape[axis] = 1;
                (Op::Reduce { op: ReduceOp::Sum, axes: Axes::one(axis) }, vec![last])
            }
            (1, _) => {
                shape.reverse();
                (Op::View(ViewMap::permutation(&Vec::from_iter((0..input.len()).rev()))), vec![last])
            }
            (2, _) => {
                shape.rotate_left(1);
                (Op::Reshape, vec![last])
            }
            (3..7, Ok(both)) => {
                shape = both;
                (Op::Map(Function::Table(ElementwiseOp::Add)), vec![last, other])
            }
            _ => (Op::Map(Function::Table(ElementwiseOp::Exp)), vec![last]),
        };
        vertices.push(vertex(shape, Kind::Op(op), &operands));
    }
    Snapshot { vertices, destination: None }
}

fn lengths() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec((0..11u32, 0..1024usize).prop_map(|(bits, length)| 1 + (length >> bits)), 1..4)
}

/// `[batch, rows, 1, k]` by `[batch, 1, columns, k]`.
fn matmul([batch, rows, columns, k]: [usize; 4], [operand, sum]: [Scalar; 2]) -> Snapshot {
    let input = |shape: [usize; 4]| {
        let memory = Memory { strides: shape::contiguous(&shape), misalignment: 0, has_slack: true, is_wide: false };
        Vertex {
            dtype: operand,
            shape: shape.into(),
            kind: Kind::Input(memory),
            operands: Default::default(),
            hold: Hold::None,
        }
    };
    let (kind, shape) =
        (Kind::Op(Op::Matmul { axes: 1, summand: Summand::Product }), [batch, rows, columns][..].into());
    let result = Vertex { dtype: sum, shape, kind, operands: [0, 1][..].into(), hold: Hold::None };
    Snapshot { vertices: vec![input([batch, rows, 1, k]), input([batch, 1, columns, k]), result], destination: None }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_matmul_stays_within_local_memory(
        sizes in prop::array::uniform4((0..14u32, 0..8192usize).prop_map(|(bits, length)| 2 + (length >> bits))),
        types in prop::sample::select(&[[Scalar::Float; 2], [Scalar::Double; 2], [Scalar::Char, Scalar::Long]][..]),
        target in targets(),
    ) {
        let program = Program::of(&matmul(sizes, types), &target);
        let Launch { kernel, arguments, .. } = &program.stages[0].code[0];
        let size = |name| match arguments[kernel.size_names().iter().position(|own| *own == name).unwrap()] {
            Argument::Number(number) => number as usize,
            _ => unreachable!(),
        };
        let needed = match kernel.matmul.as_ref().map(|matmul| matmul.core) {
            None => 0,
            Some(Core::Gpu(tile)) => tile.local_memory(types[0], types[1]),
            Some(Core::Cpu(registers)) => {
                let working = Registers::working_type(types[0], types[1]).size();
                let strip = registers.strip();
                let kept = if size("length_k") > size("k_tile") { size("span_y") } else { strip };
                let copies = strip * (registers.max_k_tile(&target, working) + 16) + size("span_x") * size("k_tile");
                copies * working + kept * (size("span_x") + 16) * types[1].size()
            }
        };
        prop_assert!(needed <= target.local_memory && kernel.group <= target.group);
    }

    #[test]
    fn each_slot_is_written_once_and_before_it_is_read(
        input in lengths(), choices in prop::collection::vec((0..8u8, 0..99usize, 0..3usize), 1..24), target in targets(),
    ) {
        let graph = graph(&input, &choices);
        let (program, mut stored) = (Program::of(&graph, &target), BTreeSet::from([0]));
        for stage in &program.stages {
            for Launch { kernel, arguments, groups, .. } in &stage.code {
                prop_assert!(*groups > 0 && kernel.group <= target.group);
                let slots = |is_output| {
                    let of_kind = arguments.iter().zip(&kernel.parameters);
                    let of_kind = of_kind.filter(move |(_, parameter)| matches!(parameter, Parameter::Output(_)) == is_output);
                    of_kind.filter_map(|(argument, _)| if let Argument::Slot(slot) = argument { Some(*slot) } else { None })
                };
                prop_assert!(slots(false).all(|slot| stored.contains(&slot)));
                prop_assert!(slots(true).all(|slot| stored.insert(slot)));
            }
            prop_assert!(stage.results.iter().all(|(vertex, _)| stored.contains(vertex)));
            stored.retain(|slot| *slot < graph.vertices.len());
        }
        prop_assert!(stored.contains(&choices.len()));
    }

    #[test]
    fn element_wise_ops_are_one_kernel(
        input in lengths(), choices in prop::collection::vec((3..8u8, 0..99usize, 0..1usize), 1..40), target in targets(),
    ) {
        let program = Program::of(&graph(&input, &choices), &target);
        prop_assert_eq!(program.stages.iter().map(|stage| stage.code.len()).sum::<usize>(), 1);
    }

    #[test]
    fn sizes_alone_bring_no_new_element_wise_kernel(first in lengths(), second in lengths(), target in targets()) {
        let fingerprint = |input: &[usize]| {
            let mut hasher = DefaultHasher::new();
            Program::of(&graph(input, &[(7, 0, 0), (3, 0, 0)]), &target).stages[0].code[0].kernel.hash(&mut hasher);
            hasher.finish()
        };
        prop_assert_eq!(fingerprint(&first), fingerprint(&second));
    }
}
