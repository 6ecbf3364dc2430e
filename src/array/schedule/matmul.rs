//! From a product in blocks to a kernel. The epilogue and each factor are lowered by themselves, with one list of
//! parameters.

use super::blocking::Blocking;
use super::body::{Access, Body, Id, Value};
use super::kernel::{Form, Matmul, MatmulOperand};
use super::lower::{Launch, Lowering};
use super::snapshot::Memory;
use super::target::{Target, needs_wide_index};
use super::tuning::Core;

/// `part` counts the parts of the depth, if their sums are merged later.
pub(super) fn lower_matmul<'a>(
    mut body: Body,
    blocking: &Blocking,
    part: Option<Id>,
    target: Target,
    views: &dyn Fn(usize) -> Option<&'a Memory>,
) -> Launch {
    let Blocking { lengths, spans, chunk, core, is_transposed, streams_rows, .. } = *blocking;
    let (counts, views) = (blocking.counts(), |slot| views(slot));
    body.is_wide |= needs_wide_index(lengths[3].max(lengths[..3].iter().product::<usize>() * counts[3]));
    let [columns, rows, batch, depth] = body.flatten(&blocking.levels);
    let part = part.unwrap_or_else(|| body.add_loop(1));
    let lowering = |x, y, width| Lowering::new(&body, [x, y, batch, part], &views, target, Form::Matmul, width);

    let sizes = lengths.into_iter().chain(spans).chain([counts[0], counts[1], counts[3], chunk]);
    let epilogue = lowering(columns, rows, if target.is_gpu { 4 } else { 16 });
    let mut launch = epilogue.finish(sizes.map(|size| size as i64), counts.iter().product());
    let factors = [(blocking.factors[0], rows), (blocking.factors[1], columns)].map(|((id, is_k_major), edge)| {
        let attempt = |width, is_spaced: bool| {
            let mut own =
                if is_k_major && !is_spaced { lowering(depth, edge, width) } else { lowering(edge, depth, width) };
            own.kernel.is_spaced = is_spaced;
            (own.kernel.parameters, own.arguments) = (launch.kernel.parameters.clone(), launch.arguments.clone());
            let value = own.line(id);
            let is_apart = |access: &Access| !matches!(access, Access::Packed | Access::Uniform);
            let has_apart =
                own.kernel.lines.iter().any(|line| matches!(&line.value, Value::Load(.., at) if is_apart(at)));
            (
                MatmulOperand { kernel: own.kernel, value, is_k_major, is_packed: !has_apart && !is_spaced },
                own.arguments,
            )
        };
        let (mut factor, arguments) = match core {
            Core::Cpu(_) => attempt(16, false),
            Core::Gpu(tile) => {
                let packed = attempt(if tile.has_tensor_cores { 16 / body.values[id].1.size() } else { 4 }, false);
                if packed.0.is_packed { packed } else { attempt(4, true) }
            }
        };
        (launch.kernel.parameters, launch.arguments) = (std::mem::take(&mut factor.kernel.parameters), arguments);
        factor
    });
    launch.kernel.group = if let Core::Gpu(tile) = core { tile.group() } else { 1 };
    launch.kernel.matmul = Some(Box::new(Matmul { core, factors, is_transposed, streams_rows }));
    launch
}
