//! Fusion turns all that a vertex needs into one `Body`, or else names a vertex that has to be stored first.
//!
//! 1. `stores` makes a loop for each axis of the result, and asks for the result's value at that index.
//! 2. `builder` answers by walking down the graph. An element-wise op becomes a value, a view changes the index, and a
//!    vertex in memory becomes a load.
//! 3. `reductions` handles reductions, scans and matmuls. All of them must share the body's one set of reduced loops.
//! 4. `stores` then chooses the result's layout, and adds the stores.
//!
//! The walk ends with an `Obstacle` if a reduction does not fit, or if `recompute` finds that an expensive value would
//! be computed many times. `context` has the rules for which vertex is best stored then.

mod builder;
mod context;
mod recompute;
mod reductions;
mod stores;

pub use context::{Context, Obstacle};
pub use stores::{Destination, fuse};
