//! Checking by position the fields of a stated struct whose names the source's struct lacks.
//!
//! C cannot name a struct's n-th field, but it can initialize it. So the compiler fills one struct with 1 in every
//! number and another with -1, and their bytes show where each number lies, how wide it is, and whether it is a float.

use crate::types::{Scalar, Type};

/// Only a struct's start is sampled.
const MAX_BYTES: usize = 4096;

/// A field of the stated struct, with its offset from the start of the whole.
pub(super) struct Field {
    pub path: String,
    pub offset: usize,
    pub ty: Type,
}

/// The source of a probe's kernel that answers with the bytes of both samples in turn, and the number of its answers.
pub(super) fn sampling(type_name: &str, size: usize, kernel: &str) -> (String, usize) {
    let size = size.min(MAX_BYTES);
    // There are enough values for a struct of bytes. C drops those that are left over.
    let sample =
        |name: &str, value: &str| format!("__constant {type_name} {name} = {{{}}};\n", vec![value; size].join(","));
    let kernel = format!(
        "__kernel void {kernel}(__global ulong *opencl_answers) {{
            for (int opencl_at = 0; opencl_at < {size}; opencl_at++) {{
                opencl_answers[2 * opencl_at] = ((__constant uchar *)&opencl_ones)[opencl_at];
                opencl_answers[2 * opencl_at + 1] = ((__constant uchar *)&opencl_minus_ones)[opencl_at];
            }}
        }}\n"
    );
    (sample("opencl_ones", "1") + &sample("opencl_minus_ones", "-1") + &kernel, 2 * size)
}

/// A number's bytes in both samples, in the order of the answers.
fn signature(scalar: Scalar) -> Vec<u64> {
    let [one, minus_one]: [u64; 2] = match scalar {
        Scalar::Bool => [1, 1],
        Scalar::Half => [0x3C00, 0xBC00],
        Scalar::Float => [1_f32, -1.0].map(|value| value.to_bits().into()),
        Scalar::Double => [1_f64, -1.0].map(f64::to_bits),
        _ => [1, u64::MAX],
    };
    (0..scalar.size()).flat_map(|byte| [one >> (8 * byte) & 0xFF, minus_one >> (8 * byte) & 0xFF]).collect()
}

impl Field {
    /// How the source's struct differs at this field's place, going by the answers of `sampling`.
    pub fn difference(&self, answers: &[u64]) -> Option<String> {
        let part = |path: String, offset: usize, ty: &Type| Self { path, offset: self.offset + offset, ty: ty.clone() };
        let is_sampled = |field: &Self| 2 * field.offset < answers.len();
        match &self.ty {
            // Bytes can stand for anything, as they do in a buffer.
            Type::Array(array) if matches!(array.element, Type::Number(Scalar::Char | Scalar::UChar, 1)) => None,
            Type::Array(array) => (0..array.length)
                .map(|index| part(self.path.clone(), index * array.element.size(), &array.element))
                .take_while(is_sampled)
                .find_map(|element| element.difference(answers)),
            Type::Struct(record) => record.fields.iter().find_map(|field| {
                part(format!("{}.{}", self.path, field.name), field.offset, &field.ty).difference(answers)
            }),
            Type::Number(scalar, lanes) => (0..usize::from(*lanes))
                .find_map(|lane| self.difference_at(self.offset + lane * scalar.size(), *scalar, answers)),
        }
    }

    fn difference_at(&self, offset: usize, stated: Scalar, answers: &[u64]) -> Option<String> {
        let bytes_of = |scalar: Scalar| answers.get(2 * offset..2 * (offset + scalar.size()));
        let is_there = |scalar: &Scalar| bytes_of(*scalar).is_some_and(|bytes| bytes == signature(*scalar));
        let is_padding = bytes_of(stated)?.iter().all(|byte| *byte == 0);
        // The widest goes first, since an integer starts as a narrower one does.
        let real = Scalar::ALL.into_iter().rev().filter(|scalar| !scalar.name().starts_with('u')).find(is_there);
        if is_padding || real.is_some_and(|real| super::questions::are_alike(real, stated)) {
            return None;
        }
        let (real, path) = (real.map_or("part of another field", Scalar::name), &self.path);
        Some(format!("has {real} at byte {offset}, not the {} of {path}", stated.name()))
    }
}
