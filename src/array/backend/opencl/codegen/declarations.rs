//! Declarations of just the built-in functions that one of our kernels calls. See `Quirks::parses_all_built_ins`.

use super::custom::{EXPRESSION_MARK, FUNCTIONS};
use std::collections::BTreeSet;

const FLOATS: [&str; 2] = ["float", "double"];
const INTEGERS: [&str; 8] = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
const WIDTHS: [&str; 5] = ["", "2", "4", "8", "16"];

/// To go before the source. `None` if it holds a user's expression, which may call anything.
pub fn declarations(source: &str) -> Option<String> {
    let words: BTreeSet<_> = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let each = |name: &str| {
        overloads(name).into_iter().map(|text| format!("__attribute__((overloadable)) {text};\n")).collect::<String>()
    };
    (!source.contains(EXPRESSION_MARK)).then(|| words.into_iter().map(each).collect())
}

/// Nothing for a word that is no function which we use.
fn overloads(name: &str) -> Vec<String> {
    let all = [&FLOATS[..], &INTEGERS].concat();
    let (stem, rounding) =
        name.rsplit_once('_').filter(|(_, end)| ["sat", "rte", "rtn"].contains(end)).unwrap_or((name, ""));
    let (stem, width) = stem.split_at(stem.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    // `T` is each type, `S` one lane of it, and `@` the name.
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
    let result = format!("{}{width}", stem.trim_start_matches("convert_"));
    let spell = |form: &str, lane: &str, width: &str| {
        form.replace('T', &format!("{lane}{width}")).replace('S', lane).replace('R', &result).replace('@', name)
    };
    types
        .iter()
        .flat_map(|lane| widths.iter().flat_map(|width| forms.iter().map(|form| spell(form, lane, width))))
        .collect()
}

fn is_function_of_one_float(name: &str) -> bool {
    let name = name.trim_start_matches("native_");
    FUNCTIONS.contains(&name) || ["recip", "rint", "trunc"].contains(&name)
}
