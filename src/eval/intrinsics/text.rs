//! Operations on text.

use super::Method;
use crate::eval::lists::clamp_index;
use crate::eval::state::MAX_STRING_BYTES;
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::model::{Symbol, TextPart};
use crate::source::Span;

pub fn call(machine: &mut Machine<'_>, receiver: &Val, method: Method<'_>, args: &Args) -> Val {
    match method.meaning {
        Some(Intrinsic::ToText) if args.entries.is_empty() => {
            return machine.concat(&Val::string("", &args.span), receiver, &receiver.span);
        }
        Some(Intrinsic::Concat) => {
            return machine.concat_all(receiver.clone(), args.vals(), &args.span);
        }
        _ => {}
    }
    let result = match (&receiver.kind, receiver.as_str(), method.meaning) {
        (_, Some(text), Some(intrinsic)) if machine.spend(text.len() / 256) => {
            on_known_text(machine, text, intrinsic, args)
        }
        (V::Text(_), _, Some(Intrinsic::Split)) => split_start(machine, receiver, args),
        (V::Text(parts), _, Some(intrinsic)) => on_partly_known_text(parts, intrinsic, args),
        _ => None,
    };
    result.unwrap_or_else(|| {
        machine.note_tested(receiver);
        machine.call_unknown_method(receiver, method, args)
    })
}

fn on_known_text(
    machine: &mut Machine<'_>,
    text: &str,
    intrinsic: Intrinsic,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let vals: Vec<&Val> = args.vals().collect();
    let word = |index: usize| vals.get(index)?.as_str().map(|text| &**text);
    let changed = match (intrinsic, vals.len()) {
        (Intrinsic::Lowercase, 0) => text.to_lowercase(),
        (Intrinsic::Uppercase, 0) => text.to_uppercase(),
        (Intrinsic::Trim, 0) => text.trim().to_owned(),
        (Intrinsic::ReplaceFirst, 2) => replaced(text, word(0)?, word(1)?, 1)?,
        (Intrinsic::ReplaceAll, 2) => replaced(text, word(0)?, word(1)?, usize::MAX)?,
        (Intrinsic::Slice | Intrinsic::Substring, 1 | 2) if text.is_ascii() => {
            let least = if intrinsic == Intrinsic::Slice {
                f64::NEG_INFINITY
            } else {
                0.0
            };
            let bound = |index: usize, unset: f64| match vals.get(index) {
                Some(bound) if !bound.is_nullish() => bound.as_number(),
                _ => Some(unset),
            };
            let [start, end] = [bound(0, 0.0)?, bound(1, f64::INFINITY)?]
                .map(|bound| clamp_index(bound.max(least), text.len()));
            text.get(start..end)?.to_owned()
        }
        (Intrinsic::At, 1) if text.is_ascii() => {
            let index = vals[0].as_number()?;
            let at = if index < 0.0 {
                index + text.len() as f64
            } else {
                index
            };
            text.get(at as usize..)?
                .get(..1)
                .filter(|_| at >= 0.0)?
                .to_owned()
        }
        (Intrinsic::IndexOf, 1) if text.is_ascii() => {
            return Some(Val::number(
                text.find(word(0)?).map_or(-1.0, |at| at as f64),
                span,
            ));
        }
        (Intrinsic::StartsWith, 1) => return Some(Val::bool(text.starts_with(word(0)?), span)),
        (Intrinsic::EndsWith, 1) => return Some(Val::bool(text.ends_with(word(0)?), span)),
        (Intrinsic::Contains, 1) => return Some(Val::bool(text.contains(word(0)?), span)),
        (Intrinsic::Split, 1) if word(0) == Some("") => return letters(machine, text, span),
        (Intrinsic::Split, 1) => {
            let separator = word(0).filter(|separator| !separator.is_empty())?;
            return list_of_texts(machine, text.split(separator), span);
        }
        _ => return None,
    };
    Some(Val::string(changed, span))
}

pub fn letters(machine: &mut Machine<'_>, text: &str, span: &Span) -> Option<Val> {
    let letters = (0..text.len()).filter_map(|at| text.get(at..=at));
    text.is_ascii()
        .then(|| list_of_texts(machine, letters, span))?
}

pub fn list_of_texts<'t>(
    machine: &mut Machine<'_>,
    texts: impl IntoIterator<Item = &'t str>,
    span: &Span,
) -> Option<Val> {
    let entries: Vec<Entry> = texts
        .into_iter()
        .map(|text| Entry::certain(Val::string(text, span)))
        .collect();
    machine
        .spend(entries.len())
        .then(|| machine.new_list(entries, true, span))
}

/// The pieces that end before the first hole are known.
fn split_start(machine: &mut Machine<'_>, text: &Val, args: &Args) -> Option<Val> {
    let (V::Text(parts), [separator]) = (&text.kind, &args.entries[..]) else {
        return None;
    };
    let TextPart::Literal(start) = parts.first()? else {
        return None;
    };
    let letter = &**separator.val.as_str().filter(|letter| letter.len() == 1)?;
    let pieces = list_of_texts(
        machine,
        start.rsplit_once(letter)?.0.split(letter),
        &args.span,
    )?;
    let others = machine.derive(Intrinsic::Split, [text, &separator.val], &args.span);
    let entries = [machine.entries(&pieces), vec![machine.any_entries(&others)]].concat();
    Some(machine.new_list(entries, true, &args.span))
}

/// What works letter by letter works on each part, so an edit to a known part stays certain.
fn on_partly_known_text(parts: &[TextPart], intrinsic: Intrinsic, args: &Args) -> Option<Val> {
    let words: Vec<&str> = args
        .vals()
        .map(|val| val.as_str().map(|word| &**word))
        .collect::<Option<_>>()?;
    let literal = |part: Option<&'_ TextPart>| match part {
        Some(TextPart::Literal(text)) => Some(text.clone()),
        _ => None,
    };
    let answer = |holds| Some(Val::bool(holds, &args.span));
    let change: &dyn Fn(&str) -> Option<String> = match (intrinsic, &words[..]) {
        (Intrinsic::Lowercase, []) => &|text| Some(text.to_lowercase()),
        (Intrinsic::Uppercase, []) => &|text| Some(text.to_uppercase()),
        (Intrinsic::ReplaceAll, [letter, _]) if letter.len() == 1 => {
            &|text| replaced(text, words[0], words[1], usize::MAX)
        }
        (Intrinsic::StartsWith, [word]) => {
            let start = literal(parts.first()).filter(|start| start.len() >= word.len())?;
            return answer(start.starts_with(word));
        }
        (Intrinsic::EndsWith, [word]) => {
            let end = literal(parts.last()).filter(|end| end.len() >= word.len())?;
            return answer(end.ends_with(word));
        }
        _ => return None,
    };
    let mut changed = Vec::new();
    for part in parts {
        changed.push(match part {
            TextPart::Literal(text) => {
                TextPart::Literal(change(text).filter(|text| !text.is_empty())?.into())
            }
            // No two generated names or IDs differ by their case alone.
            TextPart::Hole(hole) if words.is_empty() => {
                TextPart::Hole(Symbol::strict((intrinsic, hole)))
            }
            TextPart::Hole(hole) => TextPart::Hole(Symbol::of((intrinsic, &words, hole))),
        });
    }
    Some(Val::new(V::Text(changed.into()), &args.span))
}

/// `None` where languages differ, or the result could be too long.
fn replaced(text: &str, pattern: &str, replacement: &str, count: usize) -> Option<String> {
    let is_special = ["$$", "$&", "$`", "$'"]
        .iter()
        .any(|mark| replacement.contains(mark));
    if pattern.is_empty() || is_special {
        return None;
    }
    let added = text
        .matches(pattern)
        .count()
        .min(count)
        .saturating_mul(replacement.len());
    (text.len().saturating_add(added) < MAX_STRING_BYTES)
        .then(|| text.replacen(pattern, replacement, count))
}

/// What it takes of `filling` to bring ASCII text to a width.
pub fn padding(text: &str, width: f64, filling: &str) -> Option<String> {
    const MAX_PADDING: usize = 256;
    let missing = (width as usize).saturating_sub(text.len());
    (text.is_ascii() && missing <= MAX_PADDING)
        .then(|| filling.chars().cycle().take(missing).collect())
}

pub fn repeated(machine: &mut Machine<'_>, text: &str, times: f64) -> Option<String> {
    let size = text.len().checked_mul(times as usize)?;
    (size < MAX_STRING_BYTES && machine.spend(size / 256)).then(|| text.repeat(times as usize))
}
