//! Turns a matmul's body and its blocking into a launch. The epilogue and each operand are lowered separately, but they
//! share one list of parameters.

use super::blocking::{Blocking, Operand};
use super::tile::{Core, Registers};
use crate::array::schedule::body::Body;
use crate::array::schedule::kernel::{Argument, Form, Launch, Matmul, MatmulOperand};
use crate::array::schedule::lowering::{Counters, Lowering, Views};
use crate::array::schedule::target::{Target, needs_wide_index};
use crate::array::schedule::value::{Access, Id};

/// The lanes of a GPU's vectors.
const GPU_WIDTH: usize = 4;
/// The bytes of a packed vector of an operand for tensor cores.
const TENSOR_VECTOR_BYTES: usize = 16;

/// What the three lowerings have in common.
struct MatmulLowering<'a> {
    body: &'a Body,
    views: Views<'a>,
    target: Target,
    core: Core,
    /// The counters of K, of the batch, and of the parts of K.
    k: Id,
    batch: Id,
    part: Id,
}

/// A lowered operand, with all of the launch's arguments up to its own.
struct LoweredOperand {
    operand: MatmulOperand,
    arguments: Vec<Argument>,
}

/// Lowers a body. If K is split, `part` is the counter of the parts.
pub fn lower_matmul(mut body: Body, blocking: &Blocking, part: Option<Id>, target: Target, views: Views) -> Launch {
    let problem = &blocking.problem;
    let sums = problem.n.length * problem.m.length * problem.batch.length * blocking.parts();
    body.is_wide |= needs_wide_index(sums.max(problem.k.length));
    let [n, m, batch, k] = body.flatten([&problem.n.loops, &problem.m.loops, &problem.batch.loops, &problem.k.loops]);
    let part = part.unwrap_or_else(|| body.add_loop(1));
    let lowering = MatmulLowering { body: &body, views, target, core: blocking.core, k, batch, part };

    let epilogue_width = if target.is_gpu { GPU_WIDTH } else { Registers::LANES };
    let epilogue = lowering.start(n, m, epilogue_width);
    let mut launch = epilogue.finish(&blocking.sizes(), problem.groups());
    let a = lowering.add_operand(&mut launch, problem.a, m);
    let b = lowering.add_operand(&mut launch, problem.b, n);

    launch.kernel.group = match blocking.core {
        Core::Gpu(tile) => tile.group(),
        Core::Cpu(_) => 1,
    };
    let matmul =
        Matmul { core: blocking.core, a, b, is_transposed: problem.is_transposed, streams_rows: problem.streams_rows };
    launch.kernel.matmul = Some(Box::new(matmul));
    launch
}

impl MatmulLowering<'_> {
    /// Starts a lowering whose vectors run along the counter `x`.
    fn start(&self, x: Id, y: Id, width: usize) -> Lowering<'_> {
        let counters = Counters { x, y, z: self.batch, part: self.part };
        Lowering::new(self.body, counters, self.views, self.target, Form::Matmul, width)
    }

    /// Lowers an operand, and adds its parameters to the launch. `side` is the counter of M for A, and of N for B.
    fn add_operand(&self, launch: &mut Launch, operand: Operand, side: Id) -> MatmulOperand {
        let width = match self.core {
            Core::Cpu(_) => Registers::LANES,
            Core::Gpu(tile) if tile.has_tensor_cores => TENSOR_VECTOR_BYTES / self.body.dtypes[operand.value].size(),
            Core::Gpu(_) => GPU_WIDTH,
        };
        let mut lowered = self.try_operand(launch, operand, side, width, false);
        // If a GPU cannot load whole vectors, it spaces the lanes out along M or N.
        if self.target.is_gpu && !lowered.operand.is_packed {
            lowered = self.try_operand(launch, operand, side, GPU_WIDTH, true);
        }
        launch.kernel.parameters = std::mem::take(&mut lowered.operand.kernel.parameters);
        launch.arguments = lowered.arguments;
        lowered.operand
    }

    /// Lowers an operand with a copy of the launch's parameters, so that the attempt can be dropped.
    fn try_operand(
        &self,
        launch: &Launch,
        operand: Operand,
        side: Id,
        width: usize,
        is_spaced: bool,
    ) -> LoweredOperand {
        let is_along_k = operand.is_k_major && !is_spaced;
        let mut lowering = if is_along_k { self.start(self.k, side, width) } else { self.start(side, self.k, width) };
        lowering.kernel.is_spaced = is_spaced;
        lowering.kernel.parameters = launch.kernel.parameters.clone();
        lowering.arguments = launch.arguments.clone();

        let value = lowering.line(operand.value);
        let is_packed = !is_spaced && lowering.kernel.load_accesses().all(Access::is_single);
        LoweredOperand {
            operand: MatmulOperand { kernel: lowering.kernel, value, is_k_major: operand.is_k_major, is_packed },
            arguments: lowering.arguments,
        }
    }
}
