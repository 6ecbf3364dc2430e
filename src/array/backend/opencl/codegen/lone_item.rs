//! Kernels for groups of one work-item. See `Quirks::repeats_lone_work_items`.

/// What each kernel starts with. The test never holds, but the compiler takes all that follows it to differ between
/// work-items, and so adds no barriers of its own.
const GUARD: &str = "if (get_local_id(0) != 0) return;";

/// Returns the source without its barriers, which a group of one work-item does not need.
pub fn without_barriers(source: &str) -> String {
    let mut pieces: Vec<_> = source.split("\nKERNEL ").map(String::from).collect();
    // The first piece is what comes before any kernel.
    for kernel in &mut pieces[1..] {
        *kernel = kernel.replacen(") {", &format!(") {{ {GUARD}"), 1);
    }
    format!("#undef barrier\n#define barrier(flags)\n{}", pieces.join("\nKERNEL "))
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
