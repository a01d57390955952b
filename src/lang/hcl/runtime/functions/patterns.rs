//! Functions that search text.

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::call::{Call, Function, MAX_TEXT_BYTES, Outcome, Stop, require};
use crate::eval::{V, Val};

const MAX_COMPILED_BYTES: usize = 1 << 20;
/// What compiling a pattern takes from the budget.
const STEPS_PER_PATTERN: usize = 50;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "replace" => replace,
        "regex" => |call| matches(call, 1)?.pop().ok_or(Stop::Fails),
        "regexall" => |call| {
            let found = matches(call, usize::MAX)?;
            call.list(found)
        },
        _ => return None,
    })
}

/// Unknown wherever Go's patterns and this library's may differ.
fn compile(call: &mut Call<'_, '_>, pattern: &str, text: &str) -> Outcome<Regex> {
    let differs = ["&&", "~~", "--", "\\<", "\\>", "(?x", "[[^:]"]
        .iter()
        .any(|mark| pattern.contains(mark))
        || has_bracket_in_class(pattern);
    if differs {
        return Err(Stop::Unknown);
    }
    call.spend(STEPS_PER_PATTERN + text.len() * pattern.len() / 256)?;
    RegexBuilder::new(pattern)
        .unicode(!pattern.is_ascii() || !text.is_ascii())
        .size_limit(MAX_COMPILED_BYTES)
        .build()
        .ok()
        // Go's classes hold only ASCII.
        .filter(|_| text.is_ascii() || !pattern.contains('\\'))
        .ok_or(Stop::Unknown)
}

/// Go takes it as a character, and the library as the start of a nested class.
fn has_bracket_in_class(pattern: &str) -> bool {
    let (mut bytes, mut is_in_class) = (pattern.bytes().peekable(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' if is_in_class && bytes.peek() != Some(&b':') => return true,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            _ => {}
        }
    }
    false
}

fn replace(call: &mut Call<'_, '_>) -> Outcome {
    let (text, sought, replacement) = (call.text(0)?, call.text(1)?, call.text(2)?);
    let Some(pattern) = sought
        .strip_prefix('/')
        .and_then(|rest| rest.strip_suffix('/'))
    else {
        if text.matches(&*sought).count() * replacement.len() > MAX_TEXT_BYTES {
            return Err(Stop::Unknown);
        }
        return call.string(text.replace(&*sought, &replacement));
    };
    let regex = compile(call, pattern, &text)?;
    let (bytes, copies) = (text.as_bytes(), replacement.matches('$').count());
    let (mut replaced, mut end) = (Vec::new(), 0);
    for found in regex.captures_iter(bytes) {
        let whole = found.get(0).ok_or(Stop::Unknown)?;
        call.spend(1)?;
        if replaced.len() + copies * whole.len() > MAX_TEXT_BYTES {
            return Err(Stop::Unknown);
        }
        replaced.extend(&bytes[end..whole.start()]);
        found.expand(replacement.as_bytes(), &mut replaced);
        end = whole.end();
    }
    replaced.extend(&bytes[end..]);
    call.string(String::from_utf8(replaced).map_err(|_| Stop::Unknown)?)
}

fn matches(call: &mut Call<'_, '_>, limit: usize) -> Outcome<Vec<Val>> {
    let (pattern, text) = (call.text(0)?, call.text(1)?);
    let regex = compile(call, &pattern, &text)?;
    let mut all = Vec::new();
    for found in regex.captures_iter(text.as_bytes()).take(limit) {
        all.push(groups(call, &regex, &found)?);
    }
    Ok(all)
}

/// The whole match, or a list of its groups, or an object of them if they have names.
fn groups(call: &mut Call<'_, '_>, regex: &Regex, found: &Captures<'_>) -> Outcome {
    let mut vals = Vec::new();
    for group in found.iter() {
        call.spend(1)?;
        vals.push(match group {
            Some(group) => {
                call.string(str::from_utf8(group.as_bytes()).map_err(|_| Stop::Unknown)?)?
            }
            None => Val::new(V::Null, call.span),
        });
    }
    let whole = vals.remove(0);
    let names: Vec<&str> = regex.capture_names().flatten().collect();
    if vals.is_empty() {
        return Ok(whole);
    }
    if names.is_empty() {
        return call.list(vals);
    }
    require(names.len() == vals.len())?;
    Ok(call
        .machine
        .new_object(names.into_iter().zip(vals), call.span))
}
