//! Byte searches that several front ends share.
//!
//! There is no regular expression here: compiling a few takes longer than checking a small project.

use memchr::memmem;

/// Whether the text has one of the names, each of which has `ransform` in it.
pub fn names_transform(text: &str, names: &[&str]) -> bool {
    const STEM: &str = "ransform";
    let is_at = |at: usize, name: &str| {
        name.split_once(STEM).is_some_and(|(start, end)| {
            text[..at].ends_with(start) && text[at + STEM.len()..].starts_with(end)
        })
    };
    memmem::find_iter(text.as_bytes(), STEM).any(|at| names.iter().any(|name| is_at(at, name)))
}
