//! A compiler's log, in the user's own files and lines.

/// NVIDIA's compiler ignores `#line`, and names a place in the text that it was given as `<kernel>:LINE:`.
const WHOLE: &str = "<kernel>";

/// The file and line that `line` of the text came from.
fn origin(text: &str, line: usize) -> Option<(&str, usize)> {
    let before: Vec<_> = text.split('\n').take(line.checked_sub(1)?).collect();
    before.iter().rev().enumerate().find_map(|(distance, text)| {
        let directive = text.strip_prefix("#line ")?.trim_end();
        let (first, name) = directive.split_once(' ').unwrap_or((directive, WHOLE));
        Some((name.trim_matches('"'), first.parse::<usize>().ok()?.saturating_add(distance)))
    })
}

pub(super) fn follow_line_directives(log: &str, text: &[u8]) -> String {
    /// Each place costs a pass over the source.
    const MOST_PLACES: usize = 200;
    let (text, mark) = (String::from_utf8_lossy(text), format!("{WHOLE}:"));
    let mut parts = log.splitn(MOST_PLACES, &mark);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let place = part.split_once(':').and_then(|(line, rest)| Some((origin(&text, line.parse().ok()?)?, rest)));
        match place {
            Some(((name, line), rest)) => format!("{done}{name}:{line}:{rest}"),
            None => format!("{done}{mark}{part}"),
        }
    })
}

/// Replaces a path that ends in a number, but not those whose number only starts so.
pub(super) fn rename(log: &str, path: &str, name: &str) -> String {
    let mut parts = log.split(path);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        done + if part.starts_with(|c: char| c.is_ascii_digit()) { path } else { name } + part
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_follow_the_line_directives() {
        let text = b"#define A 1\n#line 1\nx\n#line 1 \"c.h\"\ny\n#line 7 \"a b.cl\"\n\nz";
        let log = "<kernel>:1:9: note\n<kernel>:3:1: x\n<kernel>:5:1: y\n<kernel>:8:2: z\n<kernel>:";
        assert_eq!(
            super::follow_line_directives(log, text),
            "<kernel>:1:9: note\n<kernel>:1:1: x\nc.h:1:1: y\na b.cl:8:2: z\n<kernel>:"
        );
    }

    #[test]
    fn only_the_whole_number_is_renamed() {
        assert_eq!(super::rename("/fd/1:2: x /fd/12:3", "/fd/1", "a.h"), "a.h:2: x /fd/12:3");
    }
}
