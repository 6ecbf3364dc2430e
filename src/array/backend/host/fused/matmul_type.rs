//! Chooses the type in which a matmul multiplies.

use crate::array::ir::{ElementwiseOp, Function, dtype};
use crate::array::schedule::{Body, Id, Value};
use crate::types::Scalar;
use host_kernels::short_product;
use smallvec::smallvec;

/// With fewer rows or columns than this, arranging the shorts costs more than they save.
const MIN_SIDE_FOR_SHORTS: usize = 16;

/// Returns the float type to multiply in, for `k` products of an `operand` type that are added up as `sum`. Short
/// integers are multiplied as floats that hold every partial sum exactly.
pub fn float_for(operand: Scalar, sum: Scalar, k: usize) -> Option<Scalar> {
    if dtype::is_float(sum) {
        return Some(sum);
    }
    let largest_sum = (largest_magnitude_in(operand) as f64).powi(2) * k as f64;
    let holds = |digits: u32| largest_sum <= f64::from(digits).exp2();
    if holds(f32::MANTISSA_DIGITS) {
        Some(Scalar::Float)
    } else {
        holds(f64::MANTISSA_DIGITS).then_some(Scalar::Double)
    }
}

/// Whether a product is quicker as one of shorts, and its sums then fit ints.
pub fn suits_shorts(body: &Body, operands: [Id; 2], [m, n, k, _]: [usize; 4]) -> bool {
    let [Some(a), Some(b)] = operands.map(|operand| Bytes::of(body, operand)) else { return false };
    let fits = k.saturating_mul(a.largest_magnitude(body) * b.largest_magnitude(body)) <= i32::MAX as usize;
    fits && m.min(n) >= MIN_SIDE_FOR_SHORTS && short_product::is_fast()
}

/// Adds an operand to the body as the type that is multiplied.
pub fn push_factor(body: &mut Body, operand: Id, dtype: Scalar) -> Id {
    let bytes = Bytes::of(body, operand).filter(|_| dtype == Scalar::Short);
    let mut cast = |id: Id| body.push(Value::Map(Function::Cast, smallvec![id]), dtype);
    let Some(Bytes { values, zero_point }) = bytes else { return cast(operand) };
    let Some(zero_point) = zero_point else { return cast(values) };
    let terms = smallvec![cast(values), cast(zero_point)];
    body.push(Value::Map(Function::Table(ElementwiseOp::Subtract), terms), dtype)
}

/// An operand that is bytes, or the difference of bytes and a zero point, as a quantized model has them.
struct Bytes {
    values: Id,
    zero_point: Option<Id>,
}

impl Bytes {
    fn of(body: &Body, operand: Id) -> Option<Self> {
        let is_byte = |id: &Id| matches!(body.dtypes[*id], Scalar::Char | Scalar::UChar);
        let byte_of = |id: Id| match &body.values[id] {
            Value::Map(Function::Cast, from) if holds_differences(body.dtypes[id]) => Some(from[0]).filter(is_byte),
            _ => Some(id).filter(is_byte),
        };
        match &body.values[operand] {
            Value::Map(Function::Table(ElementwiseOp::Subtract), terms) if holds_differences(body.dtypes[operand]) => {
                Some(Self { values: byte_of(terms[0])?, zero_point: Some(byte_of(terms[1])?) })
            }
            _ => Some(Self { values: byte_of(operand)?, zero_point: None }),
        }
    }

    fn largest_magnitude(&self, body: &Body) -> usize {
        let largest = |id: Id| largest_magnitude_in(body.dtypes[id]) as usize;
        largest(self.values) + self.zero_point.map_or(0, largest)
    }
}

/// The type is one of integers, or of bools.
fn largest_magnitude_in(dtype: Scalar) -> u64 {
    let [least, greatest] = dtype::integer_limits(dtype).unwrap_or([0, 1]);
    least.abs().max(greatest) as u64
}

fn holds_differences(dtype: Scalar) -> bool {
    matches!(dtype, Scalar::Short | Scalar::Int | Scalar::Long | Scalar::Float | Scalar::Double)
}
