//! Kernels for groups of one work-item. See `Quirks::repeats_lone_work_items`.

/// Drops the barriers, which such a group does not need. The test of the id never holds, but the compiler takes all
/// that follows it to differ between work-items, and so adds no barriers of its own.
pub fn without_barriers(source: &str) -> String {
    let guarded: Vec<_> = source
        .split("\nKERNEL ")
        .enumerate()
        .map(|(number, text)| text.replacen(") {", ") { if (get_local_id(0) != 0) return;", number.min(1)))
        .collect();
    format!("#undef barrier\n#define barrier(flags)\n{}", guarded.join("\nKERNEL "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_each_kernel_is_guarded() {
        let source = "void f() {}\nKERNEL a(int n,\n  int m) {\nif (n) {}\n}\nKERNEL b() {}";
        let guarded = without_barriers(source).replace(" if (get_local_id(0) != 0) return;", "!");
        assert!(guarded.ends_with("\nvoid f() {}\nKERNEL a(int n,\n  int m) {!\nif (n) {}\n}\nKERNEL b() {!}"));
    }
}
