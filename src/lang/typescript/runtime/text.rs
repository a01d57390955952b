//! The methods of strings, buffers, hashes and regular expressions that only JavaScript has.

use crate::eval::intrinsics::patterns::Search;
use crate::eval::intrinsics::{encoding, json, text};
use crate::eval::{Args, Machine, V, Val};
use crate::model::Symbol;
use crate::source::Span;

/// The text of a buffer in an encoding. A buffer stands for the text that it holds.
pub fn encoded(machine: &mut Machine<'_>, buffer: &Val, name: &Val, span: &Span) -> Option<Val> {
    if name.is_nullish() {
        return Some(buffer.clone());
    }
    match name.as_str()?.to_ascii_lowercase().as_str() {
        "utf8" | "utf-8" | "ascii" => Some(buffer.clone()),
        "base64" => Some(encoding::to_base64(machine, buffer, span)),
        other @ ("hex" | "base64url") => Some(encoding::encoded(machine, other, buffer, span)),
        _ => None,
    }
}

pub fn buffer_from(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let (text, name) = (machine.arg(args, 0), machine.arg(args, 1));
    match name.as_str().map(|name| &**name) {
        _ if matches!(text.kind, V::List(_) | V::Object(_)) => None,
        Some("base64") => encoding::from_base64(machine, &text, &args.span),
        Some("utf8" | "utf-8" | "ascii") => Some(text),
        _ => name.is_nullish().then_some(text),
    }
}

pub fn of_hasher(machine: &mut Machine<'_>, hasher: &Val, name: &str, args: &Args) -> Option<Val> {
    let first = machine.arg(args, 0);
    match name {
        "update" => {
            encoding::feed(machine, hasher, &first, &args.span);
            Some(hasher.clone())
        }
        "digest" => {
            let digits = encoding::digest(machine, hasher, &args.span)?;
            Some(match first.as_str().map(|name| &**name) {
                Some("hex") => digits,
                Some(other) => encoding::encoded(machine, other, &digits, &args.span),
                None => machine.derive_strict("bytes", [&digits, &first], &args.span),
            })
        }
        _ => None,
    }
}

pub fn stringify(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    const MAX_INDENT: usize = 10;
    let [val, replacer, indent] = [0, 1, 2].map(|index| machine.arg(args, index));
    if !replacer.is_nullish() || matches!(val.kind, V::Undefined | V::Missing) {
        return None;
    }
    let indent = match (indent.as_number(), indent.as_str()) {
        (Some(width), _) => " ".repeat((width as usize).min(MAX_INDENT)),
        (_, Some(text)) => text.chars().take(MAX_INDENT).collect(),
        _ => indent.is_nullish().then(String::new)?,
    };
    let layout = json::Layout {
        colon: if indent.is_empty() { ":" } else { ": " }.into(),
        indent: (!indent.is_empty()).then_some(indent),
        omits_undefined: true,
        ..json::Layout::compact()
    };
    Some(json::write(machine, &val, &layout, &args.span))
}

/// A literal that is not worked out is an unknown that its text alone decides.
pub fn literal_text(val: &Val) -> Option<&str> {
    let written = val.span.text();
    matches!(&val.kind, V::Unknown(unknown) if unknown.symbol == Symbol::of(written))
        .then_some(written)
}

/// The pattern of a literal, and whether it has the flag `g`.
fn pattern(val: &Val) -> Option<(String, bool)> {
    let (source, flags) = literal_text(val)?.strip_prefix('/')?.rsplit_once('/')?;
    let start = if flags.contains('i') { "(?i)" } else { "" };
    let is_plain = flags
        .chars()
        .all(|flag| matches!(flag, 'g' | 'i' | 'm' | 's'));
    is_plain.then(|| (format!("{start}{source}"), flags.contains('g')))
}

pub fn test(machine: &mut Machine<'_>, regex: &Val, args: &Args) -> Option<Val> {
    // With `g`, a test starts where the last one ended.
    let (pattern, _) = pattern(regex).filter(|(_, is_global)| !is_global)?;
    let text = machine.arg(args, 0);
    Some(Val::bool(
        Search::new(machine, &pattern, &text)?.is_match(),
        &args.span,
    ))
}

pub fn of_string(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let text = receiver
        .as_str()
        .filter(|text| machine.spend(text.len() / 256))?;
    let (first, second) = (machine.arg(args, 0), machine.arg(args, 1));
    if let Some((pattern, is_global)) = pattern(&first) {
        let search = Search::new(machine, &pattern, receiver)?;
        return match name {
            "replace" | "replaceAll" => {
                search.replace(second.as_str()?, '$', usize::from(!is_global), span)
            }
            "split" if second.is_nullish() => search.split(machine, span),
            "match" if !is_global && !pattern.contains("(?<") => Some(search.groups(machine, span)),
            _ => None,
        };
    }
    let filling = || {
        if second.is_nullish() {
            Some(" ")
        } else {
            second.as_str().map(|text| &**text)
        }
    };
    let changed = match name {
        "trimStart" | "trimLeft" => text.trim_start().to_owned(),
        "trimEnd" | "trimRight" => text.trim_end().to_owned(),
        "padStart" => text::padding(text, first.as_number()?, filling()?)? + text,
        "padEnd" => format!(
            "{text}{}",
            text::padding(text, first.as_number()?, filling()?)?
        ),
        "repeat" => text::repeated(machine, text, first.as_number()?)?,
        "charAt" if text.is_ascii() && first.as_number()? >= 0.0 => text
            .chars()
            .skip(first.as_number()? as usize)
            .take(1)
            .collect(),
        "split" if args.entries.len() == 2 => {
            let separator = first.as_str().filter(|separator| !separator.is_empty())?;
            let most = second.as_number().filter(|most| *most >= 0.0)?;
            return text::list_of_texts(
                machine,
                text.split(&**separator).take(most as usize),
                span,
            );
        }
        "lastIndexOf" if text.is_ascii() && second.is_nullish() => {
            let at = text.rfind(&**first.as_str()?);
            return Some(Val::number(at.map_or(-1.0, |at| at as f64), span));
        }
        "localeCompare" if second.is_nullish() => {
            // The usual collation puts these in the order of their codes.
            let is_plain = |text: &str| {
                text.bytes()
                    .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-')
            };
            let other = first
                .as_str()
                .filter(|other| is_plain(text) && is_plain(other))?;
            return Some(Val::number(f64::from(text.cmp(other) as i8), span));
        }
        _ => return None,
    };
    Some(Val::string(changed, span))
}
