//! NumPy's rules: shapes, promotion, and each operation as steps of the graph. No kernel text.

mod along;
mod arrange;
mod blockwise;
mod closeness;
mod create;
mod custom;
mod distance;
mod einsum;
mod elementwise;
mod gather;
mod index;
mod moments;
mod power;
mod product;
mod reduce;
mod rounding;
mod view;

pub use arrange::Margin;
pub(super) use blockwise::Blocks;
pub use create::Maker;
pub(super) use custom::check_expression;
pub use distance::Metric;
pub use elementwise::Operand;
pub(super) use gather::READ_WHOLE;
pub use index::Index;
pub use reduce::{Reducing, Reduction};
