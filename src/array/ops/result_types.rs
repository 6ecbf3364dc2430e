//! The types of results, by the rules of `ir/promotion.rs`.

use super::operand::Operand;
use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use smallvec::SmallVec;
use std::rc::Rc;

type Types = SmallVec<[Scalar; 4]>;

impl Array {
    /// The type to work in where more digits are welcome, but not worth leaving a device that has no doubles.
    pub(in crate::array) fn widest_float(&self) -> Scalar {
        if target_of(&self.session).has_doubles { Scalar::Double } else { Scalar::Float }
    }

    /// Whether it may come from a list with no values, whose type therefore says nothing.
    pub(in crate::array) fn is_empty_list(&self) -> bool {
        self.size() == 0 && self.dtype == Scalar::Double
    }

    /// The type of this array's mean, its norm or its factors.
    pub(in crate::array) fn statistic_type(&self) -> Scalar {
        dtype::statistic(self.dtype)
    }

    /// The type of a mean or a variance, and the one to compute it in. `asked` is the type that the script names.
    pub(in crate::array) fn statistic_types(&self, asked: Option<Scalar>) -> Result<[Scalar; 2]> {
        let result = asked.unwrap_or(self.statistic_type());
        if !dtype::is_float(result) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(result))));
        }
        let as_float = if dtype::is_float(self.dtype) { self.dtype } else { Scalar::Double };
        let working = dtype::computed_as(dtype::promote(as_float, result));
        Ok([result, working])
    }

    /// Converts the values to floats of at least 32 bits. Complex values stay as they are.
    pub(in crate::array) fn inexact(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.astype(dtype::computed_as(self.statistic_type()))
    }

    /// The type that it and all the others can be brought to.
    pub(in crate::array) fn common_type<'a>(&self, others: impl IntoIterator<Item = &'a Rc<Self>>) -> Scalar {
        let dtypes: Types = others.into_iter().map(|other| other.dtype).chain([self.dtype]).collect();
        dtype::promote_all(&dtypes)
    }

    /// The type of a sum of `count` products of its elements and the other's.
    pub(in crate::array) fn dot_type(&self, other: &Self, count: usize) -> Scalar {
        dtype::sum_of_products(&[self.dtype, other.dtype], count)
    }
}

impl Operand {
    /// The types of those operands that are arrays.
    fn array_types(operands: &[&Self]) -> Types {
        operands.iter().filter_map(|operand| operand.array()).map(|array| array.dtype).collect()
    }

    /// The type that all operands can be brought to.
    pub(in crate::array) fn common_type(operands: &[&Self]) -> Scalar {
        let mut common = dtype::promote_all(&Self::array_types(operands));
        for operand in operands {
            if let Self::Number(number) = operand {
                common = dtype::promote_weak(common, *number);
            }
        }
        common
    }

    /// The type of an element-wise float from the operands, such as their quotient.
    pub(in crate::array) fn float_type(operands: &[&Self]) -> Scalar {
        dtype::elementwise_float(&Self::array_types(operands))
    }
}
