//! Checks by position those fields of a stated struct whose names the source's struct lacks.
//!
//! C cannot name a struct's n-th field, but it can initialize it. So the compiler fills one struct with 1 in every
//! number and another with -1, and their bytes show where each number lies, how wide it is, and whether it is a float.

use crate::types::{Scalar, Type};

/// The most bytes that are sampled, from a struct's start.
const MAX_BYTES: usize = 4096;

/// A field of the stated struct, with its offset from the start of the whole.
pub(super) struct Field {
    pub path: String,
    pub offset: usize,
    pub ty: Type,
}

/// Returns the source of a probe's kernel, and the number of its answers. The answers are the bytes of the two samples,
/// interleaved.
pub(super) fn sampling(type_name: &str, size: usize, kernel: &str) -> (String, usize) {
    let size = size.min(MAX_BYTES);
    // There are enough values for a struct of bytes. C drops those that are left over.
    let ones = vec!["1"; size].join(",");
    let minus_ones = vec!["-1"; size].join(",");
    let mut source = format!("__constant {type_name} opencl_ones = {{{ones}}};\n");
    source += &format!("__constant {type_name} opencl_minus_ones = {{{minus_ones}}};\n");
    source += &format!(
        "__kernel void {kernel}(__global ulong *opencl_answers) {{
            for (int opencl_at = 0; opencl_at < {size}; opencl_at++) {{
                opencl_answers[2 * opencl_at] = ((__constant uchar *)&opencl_ones)[opencl_at];
                opencl_answers[2 * opencl_at + 1] = ((__constant uchar *)&opencl_minus_ones)[opencl_at];
            }}
        }}\n"
    );
    (source, 2 * size)
}

/// Returns the answers that a scalar of this type gives: the bytes of 1 and of -1, interleaved.
fn expected_answers(scalar: Scalar) -> Vec<u64> {
    let [one, minus_one]: [u64; 2] = match scalar {
        Scalar::Bool => [1, 1],
        Scalar::Half => [0x3C00, 0xBC00],
        Scalar::Float => [1_f32, -1.0].map(|value| value.to_bits().into()),
        Scalar::Double => [1_f64, -1.0].map(f64::to_bits),
        _ => [1, u64::MAX],
    };
    let mut answers = Vec::new();
    for index in 0..scalar.size() {
        answers.push(one.to_le_bytes()[index].into());
        answers.push(minus_one.to_le_bytes()[index].into());
    }
    answers
}

/// Returns the answers for the bytes that a `scalar` at `offset` would take, if those were sampled.
fn answers_at(answers: &[u64], offset: usize, scalar: Scalar) -> Option<&[u64]> {
    answers.get(2 * offset..2 * (offset + scalar.size()))
}

/// Returns the scalar that starts at `offset` in the source's struct. Unsigned integers look like signed ones.
fn scalar_at(answers: &[u64], offset: usize) -> Option<Scalar> {
    // The widest goes first, since an integer starts as a narrower one does.
    for scalar in Scalar::ALL.into_iter().rev() {
        let is_unsigned = scalar.name().starts_with('u');
        if !is_unsigned && answers_at(answers, offset, scalar) == Some(&expected_answers(scalar)[..]) {
            return Some(scalar);
        }
    }
    None
}

impl Field {
    /// Returns how the source's struct differs at this field's position, going by the answers of `sampling`.
    pub fn difference(&self, answers: &[u64]) -> Option<String> {
        match &self.ty {
            // Bytes can stand for anything, as they do in a buffer.
            Type::Array(array) if matches!(array.element, Type::Number(Scalar::Char | Scalar::UChar, 1)) => {}
            Type::Array(array) => {
                for index in 0..array.length {
                    let offset = self.offset + index * array.element.size();
                    if 2 * offset >= answers.len() {
                        break;
                    }
                    let element = Self { path: self.path.clone(), offset, ty: array.element.clone() };
                    if let Some(difference) = element.difference(answers) {
                        return Some(difference);
                    }
                }
            }
            Type::Struct(record) => {
                for field in &record.fields {
                    let path = format!("{}.{}", self.path, field.name);
                    let member = Self { path, offset: self.offset + field.offset, ty: field.ty.clone() };
                    if let Some(difference) = member.difference(answers) {
                        return Some(difference);
                    }
                }
            }
            Type::Number(scalar, lanes) => {
                for lane in 0..usize::from(*lanes) {
                    let offset = self.offset + lane * scalar.size();
                    if let Some(difference) = self.difference_at(offset, *scalar, answers) {
                        return Some(difference);
                    }
                }
            }
        }
        None
    }

    /// Returns how the source's struct differs from one `stated` scalar at `offset`. Padding agrees with anything.
    fn difference_at(&self, offset: usize, stated: Scalar, answers: &[u64]) -> Option<String> {
        let sampled = answers_at(answers, offset, stated)?;
        let is_padding = sampled.iter().all(|byte| *byte == 0);
        let real = scalar_at(answers, offset);
        if is_padding || real.is_some_and(|real| super::probe_source::are_compatible(real, stated)) {
            return None;
        }
        let real = real.map_or("part of another field", Scalar::name);
        Some(format!("has {real} at byte {offset}, not the {} of {}", stated.name(), self.path))
    }
}
