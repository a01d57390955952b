//! The methods of strings.

use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::lists::clamp_index;
use crate::eval::state::MAX_STRING_BYTES;
use crate::eval::val::{Entry, Val};

impl Machine<'_> {
    pub(super) fn string_method(&mut self, receiver: &Val, name: &str, args: &Args) -> Val {
        match name {
            "toString" if args.entries.is_empty() => {
                self.concat(&Val::string("", &args.span), receiver, &receiver.span)
            }
            "concat" => args.vals().fold(receiver.clone(), |text, part| {
                self.concat(&text, part, &args.span)
            }),
            _ => {
                let known = receiver
                    .as_str()
                    .and_then(|text| self.known_string_method(text, name, args));
                known.unwrap_or_else(|| {
                    self.note_tested(receiver);
                    self.call_unknown(&self.derive(name, [receiver], &args.span), args, false)
                })
            }
        }
    }

    fn known_string_method(&mut self, text: &str, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        let vals: Vec<&Val> = args.vals().collect();
        let word = |index: usize| vals.get(index)?.as_str().map(|text| &**text);
        let changed = match (name, vals.len()) {
            _ if !self.spend(text.len() / 256) => return None,
            ("toLowerCase", 0) => text.to_lowercase(),
            ("toUpperCase", 0) => text.to_uppercase(),
            ("trim", 0) => text.trim().to_owned(),
            ("replace" | "replaceAll", 2) => {
                let (pattern, replacement) = (word(0)?, word(1)?);
                let is_plain = !pattern.is_empty()
                    && !replacement.contains('$')
                    && text.len() * replacement.len() < MAX_STRING_BYTES;
                is_plain.then(|| {
                    text.replacen(
                        pattern,
                        replacement,
                        if name == "replace" { 1 } else { usize::MAX },
                    )
                })?
            }
            ("slice" | "substring", 1 | 2) if text.is_ascii() => {
                let bounds = [
                    vals[0].as_number()?,
                    vals.get(1)
                        .map_or(Some(f64::INFINITY), |end| end.as_number())?,
                ];
                let [start, end] = bounds.map(|bound| {
                    clamp_index(
                        if name == "slice" {
                            bound
                        } else {
                            bound.max(0.0)
                        },
                        text.len(),
                    )
                });
                text.get(start..end)?.to_owned()
            }
            ("startsWith", 1) => return Some(Val::bool(text.starts_with(word(0)?), span)),
            ("endsWith", 1) => return Some(Val::bool(text.ends_with(word(0)?), span)),
            ("includes", 1) => return Some(Val::bool(text.contains(word(0)?), span)),
            ("split", 1) => {
                let separator = word(0).filter(|separator| !separator.is_empty())?;
                let parts: Vec<Entry> = text
                    .split(separator)
                    .map(|part| Entry::certain(Val::string(part, span)))
                    .collect();
                return self
                    .spend(parts.len())
                    .then(|| self.new_list(parts, true, span));
            }
            _ => return None,
        };
        Some(Val::string(changed, span))
    }
}
