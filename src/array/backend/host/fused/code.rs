//! The host's code for one stage of a program: how the scheduler gets it, and how it runs.

use super::matmul_plan::{BLOCK_SLOTS, Blocking, MatmulPlan};
use super::planner::Planner;
use super::slots::{Slot, SlotTable};
use super::steps::{PART, Plan};
use super::tiling::Tiling;
use crate::array::backend::Binding;
use crate::array::schedule::{Body, Id, Lowered, Lowerer, Target, Views};
use crate::cl::Result;
use crate::runtime::Access;
use host_kernels::moves::Elements;
use smallvec::SmallVec;

/// The plans of one stage. There is more than one if a reduction was split.
#[derive(Default)]
pub struct HostCode {
    slots: SlotTable,
    matmul: Option<Box<MatmulPlan>>,
    /// They run in order, after the matmul.
    plans: Vec<Plan>,
}

pub struct HostLowerer;

impl Lowerer for HostLowerer {
    type Code = HostCode;

    fn target(&self) -> Target {
        Target::HOST
    }

    fn lower(&self, mut body: Body, views: Views) -> std::result::Result<Lowered<HostCode>, Id> {
        let first_scratch_slot = views.first_scratch_slot();
        let mut code = HostCode::default();
        let mut scratch = Vec::new();
        match Blocking::of(&body) {
            Some(blocking) if blocking.parts == 1 => {
                code.matmul = Some(Box::new(MatmulPlan::new(body, blocking, None, &mut code.slots)));
                return Ok(Lowered { code, scratch });
            }
            Some(blocking) => {
                let halves = body.split(blocking.split(), first_scratch_slot);
                let plan = MatmulPlan::new(halves.first, blocking, Some(halves.part), &mut code.slots);
                code.matmul = Some(Box::new(plan));
                scratch = halves.scratch;
                body = halves.second;
            }
            None => body.expand_matmul(),
        }

        let mut tiling = Tiling::of(&body);
        if let Some(split) = tiling.split(&body) {
            if let Some(reduction) = body.reduction_used_within() {
                return Err(reduction);
            }
            tiling.grid.lengths[PART] = split.parts;
            let halves = body.split(split, first_scratch_slot + scratch.len());
            code.add_plan(halves.first, &tiling, Some(halves.part));
            scratch.extend(halves.scratch);
            body = halves.second;
            tiling = Tiling::of(&body);
        }
        code.add_plan(body, &tiling, None);
        Ok(Lowered { code, scratch })
    }

    fn is_too_large(&self, _: &HostCode) -> bool {
        false
    }
}

impl HostCode {
    /// Plans a body. If it is the first half of a split reduction, `part` is the counter of the parts.
    fn add_plan(&mut self, mut body: Body, tiling: &Tiling, part: Option<Id>) {
        let [x, y, z] = body.flatten(tiling.loops.each_ref().map(|loops| &loops[..]));
        let part = part.unwrap_or_else(|| body.add_loop(1));
        self.plans.push(Planner::new(&body, [x, y, z, part], tiling.grid, &mut self.slots).finish());
    }

    /// Runs the stage. `bind` tells what each slot stands for.
    pub fn run(&self, bind: impl Fn(usize) -> Binding) -> Result<()> {
        let mut slots = SmallVec::<[Slot; 8]>::new();
        let mut buffers = SmallVec::<[_; 8]>::new();
        for used in &self.slots.0 {
            // Each task of a matmul puts its own blocks there.
            let binding = if BLOCK_SLOTS.contains(&used.slot) { Binding::Constant(0) } else { bind(used.slot) };
            slots.push(match binding {
                Binding::Constant(bits) => Slot::constant(bits),
                Binding::Memory { storage, offset } => {
                    let buffer = storage.on_host(if used.is_written { Access::Write } else { Access::Read })?;
                    let elements =
                        Elements { start: buffer.start(), count: buffer.size() / used.size, size: used.size };
                    buffers.push(buffer);
                    Slot { elements, number: offset as i64 }
                }
            });
        }
        // SAFETY: `buffers` keeps the memory alive, and every buffer on the host can be overrun by a chunk. A stage writes
        // only elements that no array shows yet.
        unsafe {
            if let Some(matmul) = &self.matmul {
                matmul.run(&slots)?;
            }
            for plan in &self.plans {
                plan.run(&slots)?;
            }
        }
        Ok(())
    }
}
