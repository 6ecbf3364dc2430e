//! NumPy's rules: shapes, promotion, and each operation as steps of the graph. No kernel text.

mod blockwise;
mod create;
mod custom;
mod elementwise;
mod gather;
mod index;
mod power;
mod product;
mod statistics;
mod view;

pub(super) use blockwise::Blocks;
pub use create::Maker;
pub use elementwise::Operand;
pub(super) use gather::READ_WHOLE;
pub use index::Index;
pub use statistics::Reduction;
