//! Finding the host's kernels for the graph's types and functions.

use crate::array::ir::{ElementwiseOp, Function, ReduceOp, dtype, operations};
use crate::types::Scalar;
use host_kernels::reduce::Reduction;
use host_kernels::{Encoding, Kernel, Lane, complex, convert};

/// Returns the type that values of a real `dtype` are computed in.
pub fn lane_of(dtype: Scalar) -> Lane {
    match dtype {
        Scalar::Char => Lane::I8,
        Scalar::Short => Lane::I16,
        Scalar::Int => Lane::I32,
        Scalar::Long => Lane::I64,
        Scalar::Bool | Scalar::UChar => Lane::U8,
        Scalar::UShort => Lane::U16,
        Scalar::UInt => Lane::U32,
        Scalar::ULong => Lane::U64,
        Scalar::Half | Scalar::BFloat | Scalar::Float => Lane::F32,
        Scalar::Double => Lane::F64,
        Scalar::ComplexFloat | Scalar::ComplexDouble => unreachable!("complex values are computed by their parts"),
    }
}

/// Describes how the bits of a real `dtype` are ordered.
pub fn encoding_of(dtype: Scalar) -> Encoding {
    let infinity = match dtype {
        Scalar::Half => Some(half::f16::INFINITY.to_bits().into()),
        Scalar::BFloat => Some(half::bf16::INFINITY.to_bits().into()),
        Scalar::Float => Some(f32::INFINITY.to_bits().into()),
        Scalar::Double => Some(f64::INFINITY.to_bits()),
        _ => None,
    };
    Encoding { size: dtype.size(), is_signed: dtype::is_signed(dtype), infinity }
}

/// Makes `table_kernel`. A row of the table that has no function of its name in the crate does not compile.
macro_rules! define_lookup {
    ($($group:ident { $($variant:ident $name:ident: $rule:expr, $cost:expr, $floats:expr, $integers:expr;)* })*) => {
        fn table_kernel(operation: ElementwiseOp, lane: Lane) -> Option<Kernel> {
            match operation {
                $($(ElementwiseOp::$variant => host_kernels::operations::$variant(lane),)*)*
            }
        }
    };
}
operations!(define_lookup);

fn complex_kernel(operation: ElementwiseOp, lane: Lane, is_imaginary: bool) -> Option<Kernel> {
    macro_rules! one_of {
        ($($variant:ident)*) => {
            match operation {
                $(ElementwiseOp::$variant => complex::$variant(lane, is_imaginary),)*
                _ => None,
            }
        };
    }
    one_of!(
        Multiply Square Divide Reciprocal Sign Power Sqrt Exp Expm1 Log Log1p Log2 Log10
        Sin Cos Tan Sinh Cosh Tanh Asin Acos Atan Asinh Acosh Atanh
    )
}

/// Returns the kernel of a built-in function whose last operand has the type `from`, and whose result the type `to`. A
/// result of 16 bits is still to be rounded.
pub fn kernel_of(function: &Function, from: Scalar, to: Scalar) -> Kernel {
    let lane = lane_of(from);
    let kernel = match *function {
        Function::Cast if to == Scalar::Bool => Some(convert::cast_to_bool(lane)),
        Function::Cast if from == Scalar::Double && dtype::is_short_float(to) => Some(convert::ROUND_TO_ODD),
        Function::Cast => Some(convert::cast(lane, lane_of(to))),
        Function::Table(operation) => table_kernel(operation, lane),
        Function::Part { operation, is_imaginary } => complex_kernel(operation, lane, is_imaginary),
        Function::Custom(_) => None,
    };
    kernel.unwrap_or_else(|| panic!("the host has no kernel for {function:?} of {from:?}"))
}

/// The kernels between a float of 16 bits and the `f32` that it is computed as.
pub struct ShortFloat {
    pub widen: Kernel,
    pub narrow: Kernel,
}

impl ShortFloat {
    pub fn of(dtype: Scalar) -> Option<Self> {
        match dtype {
            Scalar::Half => Some(Self { widen: convert::WIDEN_HALF, narrow: convert::NARROW_TO_HALF }),
            Scalar::BFloat => Some(Self { widen: convert::WIDEN_BFLOAT, narrow: convert::NARROW_TO_BFLOAT }),
            _ => None,
        }
    }
}

pub fn reduction_of(op: ReduceOp) -> Reduction {
    match op {
        ReduceOp::Sum | ReduceOp::Sums { .. } | ReduceOp::Matmul(_) => Reduction::Sum,
        ReduceOp::Product => Reduction::Product,
        ReduceOp::Min => Reduction::Min,
        ReduceOp::Max => Reduction::Max,
        ReduceOp::ArgMin => Reduction::ArgMin,
        ReduceOp::ArgMax => Reduction::ArgMax,
        ReduceOp::Moments => Reduction::Moments,
    }
}

/// Returns the reduction whose running results a scan gives.
pub fn reduction_of_scan(combine: &Function) -> Reduction {
    match combine {
        Function::Table(ElementwiseOp::Add) => Reduction::Sum,
        Function::Table(ElementwiseOp::Multiply) => Reduction::Product,
        Function::Table(ElementwiseOp::Minimum) => Reduction::Min,
        Function::Table(ElementwiseOp::Maximum) => Reduction::Max,
        other => panic!("the host has no scan for {other:?}"),
    }
}
