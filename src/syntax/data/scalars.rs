//! The text of YAML scalars in each of their styles.

/// Line breaks inside a plain or quoted scalar become a space, and blank lines a line break.
pub(super) fn fold(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let last = text.matches('\n').count();
    let mut folded = String::new();
    let mut blank_lines = 0;
    for (index, line) in text.split('\n').enumerate() {
        let line = if index > 0 { line.trim_start() } else { line };
        let line = if index < last { line.trim_end() } else { line };
        if line.is_empty() && index > 0 && index < last {
            blank_lines += 1;
            continue;
        }
        if blank_lines > 0 {
            folded.push_str(&"\n".repeat(blank_lines));
        } else if index > 0 {
            folded.push(' ');
        }
        blank_lines = 0;
        folded.push_str(line);
    }
    folded
}

/// `None` for an escape that JSON does not share with YAML.
pub(super) fn double_quoted(text: &str) -> Option<String> {
    serde_json::from_str(&fold(text).replace('\t', "\\t")).ok()
}

/// As [`fold`], but the breaks around a line that is indented further stay, and so do blanks.
fn fold_block(text: &str) -> String {
    let is_plain = |line: &str| !line.starts_with([' ', '\t']);
    let (mut folded, mut previous, mut blank_lines) = (String::new(), None, 0);
    for line in text.split('\n') {
        if line.is_empty() {
            blank_lines += 1;
            continue;
        }
        match previous.map(|previous| is_plain(previous) && is_plain(line)) {
            Some(true) if blank_lines == 0 => folded.push(' '),
            Some(false) => folded.push('\n'),
            _ => {}
        }
        folded += &"\n".repeat(blank_lines);
        folded += line;
        (previous, blank_lines) = (Some(line), 0);
    }
    folded
}

/// A `|` or `>` scalar, with its header line.
pub(super) fn block(text: &str) -> String {
    let mut lines = text.lines();
    let header = lines
        .next()
        .unwrap_or_default()
        .split('#')
        .next()
        .unwrap_or_default();
    let lines: Vec<&str> = lines.collect();
    let indent_of = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let indent = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(indent_of)
        .min()
        .unwrap_or(0);
    let joined = lines
        .iter()
        .map(|line| line.get(indent..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n");
    let content = joined.trim_end_matches('\n');
    let content = if header.starts_with('>') {
        fold_block(content)
    } else {
        content.to_owned()
    };
    if header.contains('-') || content.is_empty() {
        content
    } else {
        content + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_gives_its_text() {
        assert_eq!(fold("a\r\n  b\n\n  c"), "a b\nc");
        assert_eq!(double_quoted(r#""a[\"b\"]""#).unwrap(), "a[\"b\"]");
        assert_eq!(block("|\n  a\n   b\n"), "a\n b\n");
        assert_eq!(block(">-\n  a\n  b\n"), "a b");
        assert_eq!(block(">\n a\n  b\n c\n\n d\n"), "a\n b\nc\nd\n");
    }
}
