//! Reads the examples of a rule page.
//!
//! A fenced block's info string is `LANGUAGE FILE [VERDICT] [FLAG...]`.
//!
//! - `VERDICT` is `error`, `warning` or `info` for one finding at that level, `silent` for none, or `unchecked` for
//!   none and an unchecked entry. A block without one is a further file of the next example.
//! - The language `diff` gives the file before and after an edit. Each line starts with `-`, `+` or a space.
//! - Flags go to `pulint check`.

pub const LEVELS: [&str; 3] = ["error", "warning", "info"];
const QUIET_VERDICTS: [&str; 2] = ["silent", "unchecked"];

pub struct File {
    pub name: String,
    pub before: String,
    pub after: String,
}

pub struct Example {
    /// Where its last block starts on the page.
    pub line: usize,
    pub heading: String,
    pub files: Vec<File>,
    pub verdict: String,
    pub flags: Vec<String>,
}

impl Example {
    pub fn fires(&self) -> bool {
        LEVELS.contains(&self.verdict.as_str())
    }

    pub fn is_edit(&self) -> bool {
        self.files.iter().any(|file| file.before != file.after)
    }
}

pub fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut files = Vec::new();
    let mut heading = "";
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        if let Some(title) = text.strip_prefix("## ") {
            heading = title;
        }
        let Some(info) = text.strip_prefix("```") else {
            continue;
        };
        let body: Vec<&str> = lines
            .by_ref()
            .map(|(text, _)| text)
            .take_while(|text| *text != "```")
            .collect();
        let words: Vec<&str> = info.split_whitespace().collect();
        let [language, name, rest @ ..] = &words[..] else {
            panic!("line {line}: `{info}` names no file")
        };
        let version = |dropped| {
            if *language == "diff" {
                side(&body, dropped)
            } else {
                body.join("\n") + "\n"
            }
        };
        files.push(File {
            name: (*name).to_owned(),
            before: version('+'),
            after: version('-'),
        });
        if let [verdict, flags @ ..] = rest {
            assert!(
                LEVELS.contains(verdict) || QUIET_VERDICTS.contains(verdict),
                "line {line}: `{verdict}`"
            );
            examples.push(Example {
                line,
                heading: heading.to_owned(),
                files: std::mem::take(&mut files),
                verdict: (*verdict).to_owned(),
                flags: flags.iter().map(|flag| (*flag).to_owned()).collect(),
            });
        }
    }
    assert!(files.is_empty(), "the last block has no verdict");
    examples
}

fn side(diff: &[&str], dropped: char) -> String {
    assert!(
        diff.iter()
            .all(|line| line.is_empty() || line.starts_with(['-', '+', ' '])),
        "not a diff: {diff:?}"
    );
    let kept = diff.iter().filter(|line| !line.starts_with(dropped));
    kept.map(|line| format!("{}\n", line.get(1..).unwrap_or_default()))
        .collect()
}
