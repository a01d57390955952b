//! Reads `plans.txt`, for its test and for `cargo xtask compare-plans`.
//!
//! A case starts with `== name | what OpenTofu plans | what pulint says`. Its text is `main.tf`, up to a line
//! `-- path` that starts another file. `«old→new»` marks each edit, and a file that is blank is not there.

pub struct Case {
    pub name: &'static str,
    /// Whether the plan replaces or deletes a resource.
    pub destroys: bool,
    pub answer: &'static str,
    text: &'static str,
}

/// Both versions of a text in which `«old→new»` marks each edit.
pub fn versions(marked: &str) -> [String; 2] {
    let mut edits = marked.split(['«', '»']).skip(1).step_by(2);
    assert!(
        edits.all(|edit| edit.contains('→')),
        "an edit has no arrow in {marked}"
    );
    [0, 1].map(|side| {
        let parts = marked.split(['«', '»']).enumerate();
        parts
            .filter_map(|(nth, part)| {
                if nth % 2 == 0 {
                    Some(part)
                } else {
                    part.split('→').nth(side)
                }
            })
            .collect()
    })
}

pub fn cases() -> Vec<Case> {
    let case = |written: &'static str| {
        let (heading, text) = written.split_once('\n').unwrap_or_default();
        let mut fields = heading.trim_start_matches("== ").split(" | ");
        let mut field = || fields.next().unwrap_or_default();
        Case {
            name: field(),
            destroys: field() == "destroys",
            answer: field(),
            text,
        }
    };
    include_str!("plans.txt").split("\n== ").map(case).collect()
}

impl Case {
    /// The paths and texts before the edit (side 0) or after it (side 1).
    pub fn files(&self, side: usize) -> Vec<(String, String)> {
        let all = format!("main.tf\n\n{}", versions(self.text)[side]);
        let files = all.split("\n-- ").filter_map(|file| file.split_once('\n'));
        files
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(path, text)| (path.into(), format!("{text}\n")))
            .collect()
    }
}
