//! Operations on text.

use super::Method;
use crate::eval::lists::clamp_index;
use crate::eval::state::MAX_STRING_BYTES;
use crate::eval::{Args, Entry, Machine, Val};
use crate::ir::Intrinsic;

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
    if let Some(text) = receiver.as_str()
        && machine.spend(text.len() / 256)
        && let Some(intrinsic) = method.meaning
        && let Some(result) = on_known_text(machine, text, intrinsic, args)
    {
        return result;
    }
    machine.note_tested(receiver);
    machine.call_unknown_method(receiver, method, args)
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
            let end = vals
                .get(1)
                .map_or(Some(f64::INFINITY), |end| end.as_number())?;
            let [start, end] =
                [vals[0].as_number()?, end].map(|bound| clamp_index(bound.max(least), text.len()));
            text.get(start..end)?.to_owned()
        }
        (Intrinsic::StartsWith, 1) => return Some(Val::bool(text.starts_with(word(0)?), span)),
        (Intrinsic::EndsWith, 1) => return Some(Val::bool(text.ends_with(word(0)?), span)),
        (Intrinsic::Contains, 1) => return Some(Val::bool(text.contains(word(0)?), span)),
        (Intrinsic::Split, 1) => {
            let separator = word(0).filter(|separator| !separator.is_empty())?;
            let parts: Vec<Entry> = text
                .split(separator)
                .map(|part| Entry::certain(Val::string(part, span)))
                .collect();
            return machine
                .spend(parts.len())
                .then(|| machine.new_list(parts, true, span));
        }
        _ => return None,
    };
    Some(Val::string(changed, span))
}

/// `None` where languages differ, or the result could be too long.
fn replaced(text: &str, pattern: &str, replacement: &str, count: usize) -> Option<String> {
    let is_plain = !pattern.is_empty()
        && !replacement.contains('$')
        && text.len() * replacement.len() < MAX_STRING_BYTES;
    is_plain.then(|| text.replacen(pattern, replacement, count))
}
