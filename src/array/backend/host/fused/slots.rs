//! The memory and the constants that a stage's plans refer to.

use host_kernels::moves::Elements;

/// What a stage does with one of the program's slots.
#[derive(Clone, Copy, PartialEq)]
pub struct SlotUse {
    pub slot: usize,
    /// The bytes of an element.
    pub size: usize,
    pub is_written: bool,
}

/// The slots of a stage. Its plans refer to each by its position here.
#[derive(Default)]
pub struct SlotTable(pub Vec<SlotUse>);

impl SlotTable {
    /// Returns a slot's position, and adds it first if need be.
    pub fn position(&mut self, slot: usize, size: usize, is_written: bool) -> usize {
        let Some(position) = self.0.iter().position(|known| known.slot == slot) else {
            self.0.push(SlotUse { slot, size, is_written });
            return self.0.len() - 1;
        };
        self.0[position].is_written |= is_written;
        position
    }
}

/// What a slot stands for in one run.
#[derive(Clone, Copy)]
pub struct Slot {
    pub elements: Elements,
    /// The offset of a view, or the bits of a constant.
    pub number: i64,
}

impl Slot {
    /// Makes a slot that has no memory.
    pub fn constant(bits: u64) -> Self {
        Self { elements: Elements { start: std::ptr::null_mut(), count: 0, size: 1 }, number: bits as i64 }
    }
}
