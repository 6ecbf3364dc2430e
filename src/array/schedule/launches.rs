//! Turns a body into the launches of a device's kernels. There is more than one if a reduction is split.

use super::body::Body;
use super::kernel::Launch;
use super::lower::lower;
use super::lowering::Views;
use super::program::{Lowered, Lowerer};
use super::target::Target;
use super::value::Id;
use crate::array::schedule::matmul::{Blocking, lower_matmul};
use crate::array::schedule::tiling::Tiling;

impl Lowerer for Target {
    type Code = Vec<Launch>;

    fn target(&self) -> Target {
        *self
    }

    /// Tiles and lowers a body, and splits it for as long as its reduction is too long for one group.
    fn lower(&self, mut body: Body, views: Views) -> Result<Lowered<Vec<Launch>>, Id> {
        let target = *self;
        let first_scratch_slot = views.first_scratch_slot();
        let mut kernels = Lowered { code: Vec::new(), scratch: Vec::new() };
        if let Some(blocking) = Blocking::of(&body, &target) {
            let work = body.work(&target);
            if blocking.parts() == 1 {
                kernels.push(lower_matmul(body, &blocking, None, target, views), work);
                return Ok(kernels);
            }
            let halves = body.split(blocking.split(), first_scratch_slot);
            kernels.push(lower_matmul(halves.first, &blocking, Some(halves.part), target, views), work);
            kernels.scratch = halves.scratch;
            body = halves.second;
        } else {
            body.expand_matmul();
        }

        loop {
            let tiling = Tiling::of(&body, &target);
            let work = body.work(&target);
            let Some(split) = tiling.split(&body, &target) else {
                kernels.push(lower(body, &tiling, None, target, views), work);
                return Ok(kernels);
            };
            if let Some(reduction) = body.reduction_used_within() {
                return Err(reduction);
            }
            let halves = body.split(split, first_scratch_slot + kernels.scratch.len());
            kernels.push(lower(halves.first, &tiling, Some(halves.part), target, views), work);
            kernels.scratch.extend(halves.scratch);
            body = halves.second;
        }
    }

    fn is_too_large(&self, launches: &Vec<Launch>) -> bool {
        launches.iter().any(|launch| launch.kernel.parameter_space() > self.parameter_space)
    }
}

impl Lowered<Vec<Launch>> {
    /// Adds a launch, and limits how many of its groups run at once. `work` is that of all its groups.
    fn push(&mut self, mut launch: Launch, work: f64) {
        launch.groups_at_once = launch.kernel.target.groups_at_once(launch.groups, work);
        self.code.push(launch);
    }
}
