//! NumPy's rules: shapes, promotion, and each operation as steps of the graph. No kernel text.

mod arrange;
mod blockwise;
mod comparison;
mod create;
mod custom;
mod distance;
mod einsum;
mod elementwise;
mod exact;
mod gather;
mod groups;
mod index;
mod labels;
mod matmul;
mod mean;
mod norms;
mod operand;
mod power;
mod random;
mod reduce;
mod reduced_axes;
mod result_types;
mod rounding;
mod scaled_sums;
mod scan;
mod variance;
mod view;

pub use arrange::Margin;
pub(super) use blockwise::Blocks;
pub(super) use comparison::Comparable;
pub use create::CreateOptions;
pub use distance::Metric;
pub(super) use gather::READ_WHOLE;
pub use index::Index;
pub use operand::Operand;
pub use reduce::ReduceOptions;
