//! Rewrites a compiler's log so that it names the user's own files and lines.

/// The file name in NVIDIA's logs. That compiler ignores `#line`, and gives each position in the text that it was
/// passed as `<kernel>:LINE:`.
const NVIDIA_FILE_NAME: &str = "<kernel>";

/// Returns the file and the line that line `line` of `text` came from, going by the last `#line` before it.
fn original_position(text: &str, line: usize) -> Option<(&str, usize)> {
    let earlier_lines: Vec<_> = text.split('\n').take(line.checked_sub(1)?).collect();
    for (distance, earlier) in earlier_lines.iter().rev().enumerate() {
        let Some(operands) = earlier.strip_prefix("#line ") else { continue };
        let operands = operands.trim_end();
        let (number, name) = operands.split_once(' ').unwrap_or((operands, NVIDIA_FILE_NAME));
        if let Ok(number) = number.parse::<usize>() {
            return Some((name.trim_matches('"'), number.saturating_add(distance)));
        }
    }
    None
}

/// Replaces each `<kernel>:LINE:` in the log with the position that the `#line` directives of `text` give.
pub(super) fn follow_line_directives(log: &str, text: &[u8]) -> String {
    /// The most positions that are rewritten, since each costs a pass over the source.
    const MAX_POSITIONS: usize = 200;
    let text = String::from_utf8_lossy(text);
    let marker = format!("{NVIDIA_FILE_NAME}:");
    let mut parts = log.splitn(MAX_POSITIONS, &marker);
    let mut rewritten = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((line, rest)) = part.split_once(':')
            && let Ok(line) = line.parse()
            && let Some((name, line)) = original_position(&text, line)
        {
            rewritten += &format!("{name}:{line}:{rest}");
        } else {
            rewritten += &marker;
            rewritten += part;
        }
    }
    rewritten
}

/// Replaces a descriptor's `path` in the log with `name`. It leaves `/fd/12` alone when it replaces `/fd/1`.
pub(super) fn rename(log: &str, path: &str, name: &str) -> String {
    let mut parts = log.split(path);
    let mut renamed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_longer_number = part.starts_with(|c: char| c.is_ascii_digit());
        renamed += if is_longer_number { path } else { name };
        renamed += part;
    }
    renamed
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
