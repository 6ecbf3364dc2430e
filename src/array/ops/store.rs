//! Computing an expression into memory.

use super::units_per_item;
use crate::array::Array;
use crate::array::formula::Formula;
use crate::array::launch::Arguments;
use crate::array::node::View;
use crate::cl::Result;

/// Writes `value`, broadcast to `shape`, to `target`.
pub(in crate::array) fn store(value: &Array, shape: &[usize], target: &View) -> Result<()> {
    /// Stays under the limit on a launch's work-items.
    const MAX_ITEMS: usize = 1 << 31;
    if shape.contains(&0) {
        return Ok(());
    }
    let mut formula = Formula::new(value, shape, Some(target));
    formula.merge_loops();
    formula.settle(true);
    let (length, stretch) = (formula.inner_length(), formula.style.pick(formula.width, 4096));
    let stretches = length.div_ceil(stretch);
    let units = formula.outer_loops().iter().product::<usize>() * stretches;
    let per_item = units_per_item(formula.style, length.min(stretch)).max(units.div_ceil(MAX_ITEMS));
    let mut arguments = Arguments::new(formula.wide);
    formula.pass(arguments.indexes([units, per_item, stretches, length]));
    let source = || {
        let has_rows = u8::from(formula.loops.len() > 1);
        format!(
            "{}#define STRETCH {stretch}\n#define HAS_ROWS {has_rows}\n{}",
            formula.source(),
            include_str!("store.cl")
        )
    };
    arguments.run(&value.session, "store", &formula, source, units.div_ceil(per_item))
}
