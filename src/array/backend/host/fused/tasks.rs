//! Runs a plan over its tiles: all of them on several threads, or a block of them on one.

use super::machine::Machine;
use super::slots::Slot;
use super::steps::{PART, Plan, X, Y, Z};
use host_threads::{Result, check_time, for_each, items_per_task};
use std::ops::Range;

/// Large work is cut into about this many tasks. Each thread then writes long stretches of memory by itself.
const FEW_TASKS: usize = 64;
/// A task looks at the time limit after about this many nanoseconds.
const TIME_BETWEEN_CHECKS: usize = 1_000_000;

impl Plan {
    /// Computes all tiles.
    ///
    /// # Safety
    /// The slots' memory is alive and can be overrun by a chunk, and nothing else uses what the plan writes.
    pub unsafe fn run(&self, slots: &[Slot]) -> Result {
        let counts = self.grid.outer_tiles();
        let total: usize = counts.iter().product();
        let share = items_per_task(self.nanoseconds).max(total / FEW_TASKS);
        let tiles_between_checks = (TIME_BETWEEN_CHECKS / self.nanoseconds.max(1)).max(1).next_power_of_two();
        // The last task also takes the rest, since a short one would not pay for a thread.
        let tasks = (total / share).max(1);
        for_each(tasks, &|task| {
            let end = if task + 1 == tasks { total } else { (task + 1) * share };
            let run_tiles = |machine: &mut Machine| {
                for number in task * share..end {
                    machine.run_tile(self.start_of(number, counts), [self.grid.lengths[X], self.grid.lengths[Y]])?;
                    if (number + 1) & (tiles_between_checks - 1) == 0 {
                        check_time()?;
                    }
                }
                Ok(())
            };
            // SAFETY: the caller's promise, and no two tiles write the same element.
            unsafe { Machine::with(self, slots, run_tiles) }
        })
    }

    /// Returns where an outer tile starts along each counter.
    fn start_of(&self, mut number: usize, counts: [usize; 4]) -> [usize; 4] {
        let mut start = [0; 4];
        for counter in [X, PART, Y, Z] {
            if counts[counter] > 1 {
                start[counter] = number % counts[counter] * self.grid.tile.get(counter).unwrap_or(&1);
                number /= counts[counter];
            }
        }
        start
    }

    /// Computes a block of a plan that reduces nothing. It starts at 0 along a counter that has only one tile.
    ///
    /// # Safety
    /// As for `run`.
    pub unsafe fn run_block(&self, slots: &[Slot], [x, y]: [Range<usize>; 2], z: usize, part: usize) -> Result {
        let run_tiles = |machine: &mut Machine| {
            for top in y.clone().step_by(self.grid.tile[Y]) {
                for left in x.clone().step_by(self.grid.tile[X]) {
                    machine.run_tile([left, top, z, part], [x.end, y.end])?;
                }
            }
            Ok(())
        };
        // SAFETY: the caller's promise.
        unsafe { Machine::with(self, slots, run_tiles) }
    }
}
