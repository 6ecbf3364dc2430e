//! OpenCL C that is written once for all types and vector widths.
//!
//! | placeholder | meaning |
//! | --- | --- |
//! | `$T`, `$S` | the type, and that of one lane |
//! | `$I`, `$U` | the signed and the unsigned integers of its size |
//! | `$X` | the unsigned type that its arithmetic wraps around in |
//! | `$W`, `$N` | the width as a type's suffix, which is nothing for a scalar, and as a number |
//! | `$L` | the last lane's hexadecimal digit |
//! | `$each(…)` | the text for each lane, with commas between; `#` is the lane's hexadecimal digit |
//! | `@name`, `@name:double` | the function for this type or the one given, at this width; `@@` is the one being defined |
//!
//! In the .cl files a line `//: name condition…` starts a function. The first whose conditions all hold is taken, and
//! with none the name is OpenCL's own.

use crate::array::ir::dtype::{self, computed_as, is_float, is_signed};
use crate::array::schedule::Target;
use crate::types::Scalar;

/// The start of each of our programs. Some compilers print warnings despite `-w`.
pub const PRELUDE: &str = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n\
    #pragma clang diagnostic ignored \"-Weverything\"\n";

const FILES: [&str; 6] = [
    include_str!("memory.cl"),
    include_str!("arithmetic.cl"),
    include_str!("math.cl"),
    include_str!("random.cl"),
    include_str!("range.cl"),
    include_str!("complex.cl"),
];

/// Returns the name of a type in a kernel, at some vector width.
pub fn vector(dtype: Scalar, width: usize) -> String {
    let name = computed_as(dtype).name();
    if width == 1 { name.into() } else { format!("{name}{width}") }
}

/// The functions that one kernel uses.
pub struct Library {
    target: Target,
    /// The full names of the functions that are in `source`.
    defined: Vec<String>,
    /// Their definitions, each after those that it calls.
    pub source: String,
}

impl Library {
    pub fn new(target: Target) -> Self {
        Self { target, defined: Vec::new(), source: String::new() }
    }

    /// Fills in the placeholders, and defines the functions that the text calls.
    pub fn expand(&mut self, text: &str, dtype: Scalar, width: usize) -> String {
        let dtype = computed_as(dtype);
        let mut expanded = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(['$', '@']) {
            expanded += &rest[..start];
            rest = &rest[start..];
            if let Some(after) = rest.strip_prefix('@') {
                let name = leading_word(after);
                rest = &after[name.len()..];
                let mut function_type = dtype;
                if let Some(after) = rest.strip_prefix(':') {
                    let given = leading_word(after);
                    function_type = Scalar::ALL.into_iter().find(|scalar| scalar.name() == given).unwrap_or(dtype);
                    rest = &after[given.len()..];
                }
                expanded += &self.function(name, function_type, width);
            } else if rest.starts_with("$each(") {
                let inner = parenthesized(&rest["$each".len()..]);
                let lanes: Vec<_> = (0..width).map(|lane| inner.replace('#', &format!("{lane:x}"))).collect();
                expanded += &self.expand(&lanes.join(", "), dtype, width);
                rest = &rest["$each()".len() + inner.len()..];
            } else {
                expanded += &type_name(&rest[1..2], dtype, width);
                rest = &rest[2..];
            }
        }
        expanded + rest
    }

    /// Returns the name by which a kernel calls a function at this type and width, and defines it on its first use.
    fn function(&mut self, name: &str, dtype: Scalar, width: usize) -> String {
        let Some(template) = self.find_template(name, dtype, width) else { return name.into() };
        let full_name = format!("{name}_{}", vector(dtype, width));
        if !self.defined.contains(&full_name) {
            self.defined.push(full_name.clone());
            let definition = self.expand(&template.replace("@@", &full_name), dtype, width);
            self.source += &format!("{}\n\n", definition.trim_end());
        }
        full_name
    }

    /// Returns the text of the first function of that name whose conditions all hold.
    fn find_template(&self, name: &str, dtype: Scalar, width: usize) -> Option<&'static str> {
        for file in FILES {
            for section in file.split("\n//: ").skip(1) {
                let Some((heading, template)) = section.split_once('\n') else { continue };
                let mut words = heading.split(' ');
                if words.next() == Some(name) && words.all(|condition| self.holds(condition, dtype, width)) {
                    return Some(template);
                }
            }
        }
        None
    }

    /// Whether one condition of a `//:` line holds. Any word that is not listed here is the name of a type.
    fn holds(&self, condition: &str, dtype: Scalar, width: usize) -> bool {
        match condition {
            "floats" => is_float(dtype),
            "signed" => is_signed(dtype),
            "small" => dtype.size() <= 2,
            "narrow" => dtype.size() <= 4,
            "eight" => width == 8,
            "gpu" => self.target.is_gpu,
            "doubles" => self.target.has_doubles,
            "inexact" => !self.target.divides_exactly,
            "slow" => self.target.has_slow_math,
            "vectors" => self.target.has_vectors,
            name => dtype.name() == name,
        }
    }
}

/// Returns the text for the placeholder `$` and one letter.
fn type_name(letter: &str, dtype: Scalar, width: usize) -> String {
    match letter {
        "T" => vector(dtype, width),
        "S" => vector(dtype, 1),
        "I" => vector(dtype::signed(dtype.size()), width),
        // Narrow scalars are promoted to int.
        "X" if width == 1 => vector(dtype::unsigned(dtype.size().max(4)), width),
        "U" | "X" => vector(dtype::unsigned(dtype.size()), width),
        "W" if width == 1 => String::new(),
        "W" | "N" => width.to_string(),
        "L" => format!("{:x}", width - 1),
        _ => unreachable!("there is no placeholder ${letter}"),
    }
}

/// Returns the identifier that the text starts with.
fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// Returns what stands between the parenthesis at the start and its partner.
fn parenthesized(text: &str) -> &str {
    let mut depth = 0;
    for (position, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return &text[1..position];
        }
    }
    unreachable!("the parenthesis is closed")
}
