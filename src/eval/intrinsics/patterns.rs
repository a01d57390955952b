//! Regular expressions on known ASCII text, as far as their dialects agree.

use regex::bytes::{Regex, RegexBuilder};

use super::text::list_of_texts;
use crate::eval::state::MAX_STRING_BYTES;
use crate::eval::{Machine, V, Val};
use crate::source::Span;

const MAX_COMPILED_BYTES: usize = 1 << 16;
const MAX_TEXT_BYTES: usize = 1 << 12;
const STEPS_TO_COMPILE: usize = 200;
/// Each means something else, or nothing, in one of the dialects.
const DISPUTED: [&str; 12] = [
    "[[", "[:", "&&", "--", "~~", "[]", "[^]", "{,", "\\<", "\\>", "\\A", "\\z",
];

/// A pattern with the text that it is tried on.
pub struct Search<'t> {
    regex: Regex,
    text: &'t str,
}

impl<'t> Search<'t> {
    /// `None` where the answer is not worked out.
    pub fn new(machine: &mut Machine<'_>, pattern: &str, text: &'t Val) -> Option<Self> {
        let text = text.as_str()?;
        let is_plain =
            text.len() < MAX_TEXT_BYTES && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if !is_plain || !machine.spend(text.len() / 16) {
            return None;
        }
        if !machine.library.patterns.contains_key(pattern) && machine.spend(STEPS_TO_COMPILE) {
            machine
                .library
                .patterns
                .insert(pattern.to_owned(), compile(pattern));
        }
        let regex = machine.library.patterns.get(pattern)?.clone()?;
        Some(Self { regex, text })
    }

    pub fn is_match(&self) -> bool {
        self.regex.is_match(self.text.as_bytes())
    }

    /// The first match and its groups as a list, or null.
    pub fn groups(&self, machine: &mut Machine<'_>, span: &Span) -> Val {
        let Some(found) = self.regex.captures(self.text.as_bytes()) else {
            return Val::new(V::Null, span);
        };
        let groups = found.iter().map(|group| match group {
            Some(group) => Val::string(&self.text[group.range()], span),
            None => Val::undefined(span),
        });
        machine.list_of(groups, span)
    }

    fn matches_nothing_somewhere(&self) -> bool {
        self.regex
            .find_iter(self.text.as_bytes())
            .any(|found| found.is_empty())
    }

    /// `mark` and a digit stand for a group. A `count` of zero replaces every match.
    pub fn replace(&self, replacement: &str, mark: char, count: usize, span: &Span) -> Option<Val> {
        let mut pieces = replacement.split(mark);
        let mut template = pieces.next()?.replace('$', "$$");
        for piece in pieces {
            let (group, rest) = piece.split_at_checked(1)?;
            let is_group = (1..self.regex.captures_len()).contains(&group.parse().ok()?);
            if !is_group || rest.starts_with(|c: char| c.is_ascii_digit()) {
                return None;
            }
            template.push_str(&format!("${{{group}}}{}", rest.replace('$', "$$")));
        }
        if self.matches_nothing_somewhere() || template.len() * self.text.len() > MAX_STRING_BYTES {
            return None;
        }
        let replaced = self
            .regex
            .replacen(self.text.as_bytes(), count, template.as_bytes());
        Some(Val::string(std::str::from_utf8(&replaced).ok()?, span))
    }

    pub fn split(&self, machine: &mut Machine<'_>, span: &Span) -> Option<Val> {
        if self.regex.captures_len() > 1 || self.matches_nothing_somewhere() {
            return None;
        }
        let pieces = self.regex.split(self.text.as_bytes());
        list_of_texts(
            machine,
            pieces.filter_map(|piece| std::str::from_utf8(piece).ok()),
            span,
        )
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    let has_nested_class = pattern
        .split(']')
        .any(|piece| piece.replace("\\[", "").matches('[').count() > 1);
    if has_nested_class || DISPUTED.iter().any(|mark| pattern.contains(mark)) {
        return None;
    }
    RegexBuilder::new(pattern)
        .unicode(false)
        .size_limit(MAX_COMPILED_BYTES)
        .build()
        .ok()
}
