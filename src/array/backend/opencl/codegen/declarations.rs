//! Declarations of just the built-in functions that one of our kernels calls. See `Quirks::parses_all_built_ins`.

use super::custom::{EXPRESSION_MARK, FUNCTIONS};
use std::collections::BTreeSet;

const FLOATS: [&str; 2] = ["float", "double"];
const INTEGERS: [&str; 8] = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
const WIDTHS: [&str; 5] = ["", "2", "4", "8", "16"];

/// Returns the declarations to put before a source, or `None` if it has a user's expression, which may call anything.
pub fn declarations(source: &str) -> Option<String> {
    if source.contains(EXPRESSION_MARK) {
        return None;
    }
    let words: BTreeSet<_> = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let mut text = String::new();
    for word in words {
        for overload in overloads(word) {
            text += &format!("__attribute__((overloadable)) {overload};\n");
        }
    }
    Some(text)
}

/// Returns the signatures of a built-in function, or none for a word that is not a function which we use.
fn overloads(name: &str) -> Vec<String> {
    let all = [&FLOATS[..], &INTEGERS].concat();
    // The name `convert_int4_sat`, for example, has the stem `convert_int`, the width `4` and the rounding `sat`.
    let (without_rounding, rounding) = match name.rsplit_once('_') {
        Some((start, end @ ("sat" | "rte" | "rtn"))) => (start, end),
        _ => (name, ""),
    };
    let stem = without_rounding.trim_end_matches(|c: char| c.is_ascii_digit());
    let width = &without_rounding[stem.len()..];

    // Each form is declared for each type at each width. In a form, `T` is the type, `S` is one lane of it, `R` is the
    // result of a conversion, and `@` is the name.
    let (types, widths, forms): (&[&str], &[&str], &[&str]) = match (name, stem) {
        ("get_group_id" | "get_local_id" | "get_global_id", _) => (&["uint"], &[""], &["size_t @(T)"]),
        ("barrier", _) => (&["uint"], &[""], &["void @(T)"]),
        ("atomic_inc", _) => (&["uint"], &[""], &["T @(volatile global T *)", "T @(volatile local T *)"]),
        ("atomic_add" | "atomic_max", _) => {
            (&["uint"], &[""], &["T @(volatile global T *, T)", "T @(volatile local T *, T)"])
        }
        ("atom_add", _) => (&["long"], &[""], &["T @(volatile global T *, T)"]),
        ("popcount" | "clz", _) => (&["uint", "ulong"], &[""], &["T @(T)"]),
        ("ldexp", _) => (&FLOATS, &[""], &["T @(T, int)"]),
        ("any", _) => (&["char", "short", "int", "long"], &WIDTHS, &["int @(T)"]),
        ("min" | "max", _) => (&all, &WIDTHS, &["T @(T, T)", "T @(T, S)"]),
        ("mul_hi", _) => (&INTEGERS, &WIDTHS, &["T @(T, T)"]),
        ("fma", _) => (&FLOATS, &WIDTHS, &["T @(T, T, T)"]),
        ("atan2" | "copysign" | "fmax" | "fmod" | "hypot" | "native_divide" | "pow", _) => {
            (&FLOATS, &WIDTHS, &["T @(T, T)"])
        }
        (_, "vload") => (&all, &[width], &["T @(size_t, const global S *)", "T @(size_t, const private S *)"]),
        (_, "vstore") => (&all, &[width], &["void @(T, size_t, global S *)", "void @(T, size_t, private S *)"]),
        (_, "vload_half") => {
            (&["float"], &[width], &["T @(size_t, const global half *)", "T @(size_t, const private half *)"])
        }
        (_, "vstore_half") => {
            (&FLOATS, &[width], &["void @(T, size_t, global half *)", "void @(T, size_t, private half *)"])
        }
        (_, stem) if stem.strip_prefix("convert_").is_some_and(|to| all.contains(&to)) => (&all, &[width], &["R @(T)"]),
        _ if rounding.is_empty() && is_function_of_one_float(name) => (&FLOATS, &WIDTHS, &["T @(T)"]),
        _ => (&[], &[], &[]),
    };

    let converted = format!("{}{width}", stem.trim_start_matches("convert_"));
    let mut signatures = Vec::new();
    for lane in types {
        for width in widths {
            let ty = format!("{lane}{width}");
            for form in forms {
                signatures.push(form.replace('T', &ty).replace('S', lane).replace('R', &converted).replace('@', name));
            }
        }
    }
    signatures
}

fn is_function_of_one_float(name: &str) -> bool {
    let name = name.trim_start_matches("native_");
    FUNCTIONS.contains(&name) || ["recip", "rint", "trunc"].contains(&name)
}
