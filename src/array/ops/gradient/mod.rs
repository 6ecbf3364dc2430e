//! Gradients. A tape is read backwards, and each step's rule records ordinary ops, so a backward pass fuses as any other
//! work does, and has a gradient itself.
//!
//! An array's *cotangent* is the gradient of the final result with respect to it. A rule turns the cotangent of a step's
//! result into those of its operands. Where a function has a corner, the rules choose as PyTorch does.

mod attention;
mod backward;
mod composites;
mod elementwise;
mod images;
mod moves;
mod primitives;
mod reductions;
mod rule;
mod total;
