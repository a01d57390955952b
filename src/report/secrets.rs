//! Finds the secrets on a line of source by its text alone, since the line may not have been evaluated.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::lang;
use crate::model::secrets::{is_secret_name, spells_out_secret};
use crate::source::{Range, SourceFile};
use crate::syntax::Grammar;

/// A quoted string, a word, or any other byte but a blank.
static TOKEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?-u)"(?:[^"\\]|\\.)*"?|'[^']*'?|`[^`]*`?|[\w-]+|[^\s]"#).ok());

fn is_quoted(token: &[u8]) -> bool {
    matches!(token.first(), Some(b'"' | b'\'' | b'`'))
}

/// What a line gives to a secret's name or passes to `secret(…)`. Outside data files, only strings are values.
pub(super) fn secrets_on(file: &SourceFile, line: Range) -> Vec<Range> {
    let Some(token) = &*TOKEN else {
        return vec![line];
    };
    let tokens: Vec<_> = token.find_iter(file.slice(line).as_bytes()).collect();
    let takes_bare_values = lang::grammar_of(&file.path) == Grammar::DATA;
    // A name that is given to a secret's name is one too, wherever it stands on the line.
    let mut names: Vec<&[u8]> = Vec::new();
    let mut found = Vec::new();
    for _ in 0..2 {
        found.clear();
        let (mut depth, mut hidden_from) = (0, None);
        for (index, token) in tokens.iter().enumerate() {
            let bytes = token.as_bytes();
            let word = String::from_utf8_lossy(bytes);
            let next = tokens.get(index + 1).map(|next| next.as_bytes());
            let is_key = matches!(next, Some(b":" | b"=" | b"("));
            match bytes {
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => {
                    depth -= 1;
                    hidden_from = hidden_from.filter(|from| depth >= *from);
                }
                b"," | b";" => hidden_from = hidden_from.filter(|from| depth > *from),
                b":" | b"=" => {}
                _ if hidden_from.is_none() && is_key && opens_secret(&word, next, &names) => {
                    hidden_from = Some(depth)
                }
                _ if hidden_from.is_some() && !is_quoted(bytes) && !takes_bare_values => {
                    names.push(bytes)
                }
                _ if hidden_from.is_some() || (is_quoted(bytes) && spells_out_secret(&word)) => {
                    let start = line.start as usize;
                    found.push(Range::new(start + token.start(), start + token.end()));
                }
                _ => {}
            }
        }
        names.sort_unstable();
    }
    found
}

fn opens_secret(word: &str, next: Option<&[u8]>, names: &[&[u8]]) -> bool {
    match next {
        Some(b"(") => ["secret", "sensitive"].contains(&word),
        _ => is_secret_name(word) || names.binary_search(&word.as_bytes()).is_ok(),
    }
}
