//! A compiler's log, in the user's own files and lines.

/// NVIDIA's compiler ignores `#line`, and names a place in the assembled source as `<kernel>:LINE:`.
const ASSEMBLED: &str = "<kernel>:";

/// The file and line that `line` of the assembled source came from.
fn origin(source: &str, line: usize) -> Option<(&str, usize)> {
    let before: Vec<_> = source.split('\n').take(line.checked_sub(1)?).collect();
    before.iter().rev().enumerate().find_map(|(distance, text)| {
        let (first, name) = text.strip_prefix("#line ")?.split_once(' ')?;
        Some((name.trim_end().trim_matches('"'), first.parse::<usize>().ok()?.saturating_add(distance)))
    })
}

pub fn relocate(log: &str, source: &[u8]) -> String {
    /// Each place costs a pass over the source.
    const MOST_PLACES: usize = 200;
    let source = String::from_utf8_lossy(source);
    let mut parts = log.splitn(MOST_PLACES, ASSEMBLED);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let place = part.split_once(':').and_then(|(line, rest)| Some((origin(&source, line.parse().ok()?)?, rest)));
        match place {
            Some(((name, line), rest)) => format!("{done}{name}:{line}:{rest}"),
            None => format!("{done}{ASSEMBLED}{part}"),
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_follow_the_line_directives() {
        let source = b"#define A 1\n#line 1 \"a b.cl\"\nx\n#line 1 \"c.h\"\ny\n#line 7 \"a b.cl\"\n\nz";
        let log = "<kernel>:1:9: note\n<kernel>:5:1: error: y\n<kernel>:8:2: error: z\n<kernel>:";
        assert_eq!(
            super::relocate(log, source),
            "<kernel>:1:9: note\nc.h:1:1: error: y\na b.cl:8:2: error: z\n<kernel>:"
        );
    }
}
