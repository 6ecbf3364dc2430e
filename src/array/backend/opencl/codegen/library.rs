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

/// What starts each of our programs. Some compilers print warnings despite `-w`.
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

/// A type as a kernel names it at some vector width.
pub fn vector(dtype: Scalar, width: usize) -> String {
    let name = computed_as(dtype).name();
    if width == 1 { name.into() } else { format!("{name}{width}") }
}

/// The functions that one kernel uses.
pub struct Library {
    target: Target,
    defined: Vec<String>,
    pub source: String,
}

impl Library {
    pub fn new(target: Target) -> Self {
        Self { target, defined: Vec::new(), source: String::new() }
    }

    /// Fills in the placeholders, and defines the functions that the text calls.
    pub fn expand(&mut self, text: &str, dtype: Scalar, width: usize) -> String {
        let (dtype, mut expanded, mut rest) = (computed_as(dtype), String::new(), text);
        while let Some(start) = rest.find(['$', '@']) {
            let (before, mark) = rest.split_at(start);
            let (replacement, length) = match mark.strip_prefix('@') {
                Some(after) => {
                    let name = leading_word(after);
                    let other = after[name.len()..].strip_prefix(':').map(leading_word);
                    let own = other.and_then(|other| Scalar::ALL.into_iter().find(|scalar| scalar.name() == other));
                    (
                        self.function(name, own.unwrap_or(dtype), width),
                        1 + name.len() + other.map_or(0, |other| 1 + other.len()),
                    )
                }
                None if mark.starts_with("$each(") => {
                    let inner = parenthesized(&mark[5..]);
                    let lanes: Vec<_> = (0..width).map(|lane| inner.replace('#', &format!("{lane:x}"))).collect();
                    (self.expand(&lanes.join(", "), dtype, width), 7 + inner.len())
                }
                None => (type_name(&mark[1..2], dtype, width), 2),
            };
            expanded.extend([before, &replacement]);
            rest = &mark[length..];
        }
        expanded + rest
    }

    fn function(&mut self, name: &str, dtype: Scalar, width: usize) -> String {
        let mut sections =
            FILES.iter().flat_map(|file| file.split("\n//: ").skip(1)).filter_map(|text| text.split_once('\n'));
        let suits = |(heading, _): &(&str, &str)| {
            let mut words = heading.split(' ');
            words.next() == Some(name) && words.all(|condition| self.holds(condition, dtype, width))
        };
        let Some((_, text)) = sections.find(suits) else { return name.into() };
        let own = format!("{name}_{}", vector(dtype, width));
        if !self.defined.contains(&own) {
            self.defined.push(own.clone());
            let definition = self.expand(&text.replace("@@", &own), dtype, width);
            self.source += &format!("{}\n\n", definition.trim_end());
        }
        own
    }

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
            name => dtype.name() == name,
        }
    }
}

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

fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// What stands between the parenthesis at the start and its partner.
fn parenthesized(text: &str) -> &str {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    &text[1..text.find(closes).expect("the parenthesis is closed")]
}
