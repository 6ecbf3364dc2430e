//! NumPy's rules: shapes, promotion, and each operation as steps of the graph. No kernel text.

mod along;
mod blockwise;
mod closeness;
mod create;
mod custom;
mod elementwise;
mod gather;
mod index;
mod moments;
mod power;
mod product;
mod reduce;
mod view;

pub(super) use blockwise::Blocks;
pub use create::Maker;
pub use elementwise::Operand;
pub(super) use gather::READ_WHOLE;
pub use index::Index;
pub use reduce::{Reducing, Reduction};
