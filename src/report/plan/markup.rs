//! Keeps text from the program text in Markdown.
//!
//! Escapes would not do: GitHub makes links and mentions of the text that it has already unescaped. Only a code span
//! is safe from that.

use crate::report::words::printable_char;

const MAX_NAME: usize = 160;
const MAX_SENTENCE: usize = 500;

fn clipped(text: &str, limit: usize) -> String {
    let mut characters = text.chars().map(printable_char);
    let mut line: String = characters.by_ref().take(limit).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}

/// All of the text, as a code span.
pub(super) fn whole_code(text: &str) -> String {
    let text = clipped(text, usize::MAX);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub(super) fn code(text: &str) -> String {
    whole_code(&clipped(text, MAX_NAME))
}

/// A table is split at its bars before its code spans are read, and readers differ on a backslash before an escape.
pub(super) fn cell(text: &str) -> String {
    code(text).replace("\\|", "\\ |").replace('|', "\\|")
}

/// Digits could make it a commit or an issue.
fn is_plain(word: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic() || c == '\'' || c == '-';
    let is_hash = word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit());
    let is_number = word.len() < 7 && word.chars().all(|c| c.is_ascii_digit());
    is_number || (word.chars().all(is_letter) && !is_hash)
}

/// For a sentence that may hold anything. Every word that is not plain becomes code.
pub(super) fn prose(text: &str) -> String {
    let mut words = Vec::new();
    for word in clipped(text, MAX_SENTENCE).split_whitespace() {
        let core = word.trim_end_matches([',', ';', ':', '.']);
        let end = &word[core.len()..];
        if is_plain(core) {
            words.push(word.to_owned());
        } else {
            words.push(format!("{}{end}", code(core.trim_matches('`'))));
        }
    }
    words.join(" ")
}
