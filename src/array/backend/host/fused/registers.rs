//! Finds room for a plan's registers. Those that are done with hand their room on, which keeps a tile in the cache.

use super::steps::{Register, Step};

/// Registers start at multiples of a cache line.
pub const ALIGNMENT: usize = 64;

/// Where a register is used.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Unused,
    /// Only in one list of steps, up to the step at `last`.
    Local {
        list: usize,
        last: usize,
    },
    /// In several lists, or from one tile to the next.
    Lasting,
}

/// Returns the offset of each register, and the bytes that all of them take.
pub fn allocate(setup: &[Step], steps: &[Step], sizes: &[usize], lasting: &[Register]) -> (Vec<usize>, usize) {
    let mut lists = vec![setup, steps];
    for step in steps {
        if let Step::Pass(inner) = step {
            lists.push(inner);
        }
    }
    let usages = usages(&lists, sizes.len(), lasting);

    let mut offsets = vec![None; sizes.len()];
    let mut bytes = 0;
    for (list, steps) in lists.iter().enumerate() {
        let mut free: Vec<Register> = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            let mut registers = step.registers();
            registers.sort_unstable();
            registers.dedup();
            for &register in &registers {
                if offsets[register].is_some() {
                    continue;
                }
                let may_reuse =
                    |other: &Register| usages[register] != Usage::Lasting && sizes[*other] == sizes[register];
                if let Some(place) = free.iter().rposition(may_reuse) {
                    offsets[register] = offsets[free.remove(place)];
                } else {
                    offsets[register] = Some(bytes);
                    bytes += sizes[register].next_multiple_of(ALIGNMENT);
                }
            }
            // A step's result never shares room with its operands, since these are freed only now.
            registers.retain(|register| usages[*register] == Usage::Local { list, last: position });
            free.extend(registers);
        }
    }
    (offsets.into_iter().map(Option::unwrap_or_default).collect(), bytes)
}

fn usages(lists: &[&[Step]], count: usize, lasting: &[Register]) -> Vec<Usage> {
    let mut usages = vec![Usage::Unused; count];
    for register in lasting {
        usages[*register] = Usage::Lasting;
    }
    for (list, steps) in lists.iter().enumerate() {
        for (position, step) in steps.iter().enumerate() {
            for register in step.registers() {
                usages[register] = match usages[register] {
                    Usage::Local { list: earlier, .. } if earlier != list => Usage::Lasting,
                    Usage::Lasting => Usage::Lasting,
                    _ => Usage::Local { list, last: position },
                };
            }
        }
    }
    usages
}
