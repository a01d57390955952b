//! The methods of strings that only Python has, and its ways to format text. Bytes stand for their text.

use super::library::strftime;
use crate::eval::intrinsics::text::{list_of_texts, padding};
use crate::eval::intrinsics::{self, json, unstable};
use crate::eval::{Args, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::model::Scalar;
use crate::source::Span;

pub fn str(machine: &mut Machine<'_>, val: &Val, span: &Span) -> Val {
    machine.each(val, &mut |machine, leaf| match leaf.kind {
        V::Scalar(Scalar::Bool(holds)) => Val::string(if holds { "True" } else { "False" }, span),
        V::Scalar(Scalar::String(_)) | V::Text(_) => leaf.clone(),
        V::Null => Val::string("None", span),
        _ => machine.concat(&Val::string("", span), leaf, span),
    })
}

pub fn method(machine: &mut Machine<'_>, text: &Val, name: &str, args: &Args) -> Option<Val> {
    match name {
        "join" => join(machine, text, args),
        "format" => format(machine, text.as_str()?, args),

        "encode" | "decode" if is_utf_8(machine, args) => Some(text.clone()),
        _ => on_known_text(machine, text.as_str()?, name, args),
    }
}

pub fn is_utf_8(machine: &mut Machine<'_>, args: &Args) -> bool {
    let args = machine.in_order(args, &["encoding"]);
    let encoding = machine.arg(&args, 0);
    let is_named = |name: &str| {
        matches!(
            name.to_ascii_lowercase().as_str(),
            "utf-8" | "utf8" | "ascii"
        )
    };
    encoding.is_nullish() || encoding.as_str().is_some_and(|name| is_named(name))
}

fn on_known_text(machine: &mut Machine<'_>, text: &str, name: &str, args: &Args) -> Option<Val> {
    if !machine.spend(text.len() / 256) {
        return None;
    }
    let (span, first, count) = (&args.span, machine.arg(args, 0), args.entries.len());
    let word = || first.as_str().map(|word| &**word);
    let is_among =
        |letter: char| word().map_or(letter.is_whitespace(), |letters| letters.contains(letter));
    let is_word_known = count == 0 || word().is_some();
    let changed = match (name, count) {
        ("strip", 1) if is_word_known => text.trim_matches(is_among).to_owned(),
        ("lstrip", 0 | 1) if is_word_known => text.trim_start_matches(is_among).to_owned(),
        ("rstrip", 0 | 1) if is_word_known => text.trim_end_matches(is_among).to_owned(),
        ("removeprefix", 1) => text.strip_prefix(word()?).unwrap_or(text).to_owned(),
        ("removesuffix", 1) => text.strip_suffix(word()?).unwrap_or(text).to_owned(),
        ("zfill", 1) if !text.starts_with(['-', '+']) => {
            padding(text, first.as_number()?, "0")? + text
        }
        ("title" | "capitalize", 0) if text.is_ascii() => capitalised(text, name == "title"),
        ("casefold", 0) if text.is_ascii() => text.to_lowercase(),
        ("isdigit", 0) if text.is_ascii() => {
            return Some(Val::bool(
                !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit()),
                span,
            ));
        }
        ("startswith" | "endswith", 1) => {
            let mut holds = false;
            for word in machine.known_items(&first)? {
                let word = &**word.as_str()?;
                holds |= if name == "startswith" {
                    text.starts_with(word)
                } else {
                    text.ends_with(word)
                };
            }
            return Some(Val::bool(holds, span));
        }
        ("splitlines", 0) => return list_of_texts(machine, text.lines(), span),
        ("readlines", 0) => return list_of_texts(machine, text.split_inclusive('\n'), span),
        ("split", 0) => return list_of_texts(machine, text.split_whitespace(), span),
        ("split" | "rsplit", _) => return split(machine, text, name == "rsplit", args),
        ("partition" | "rpartition", 1) => {
            let (word, is_from_end) = (word()?, name == "rpartition");
            let parts = match if is_from_end {
                text.rsplit_once(word)
            } else {
                text.split_once(word)
            } {
                Some((start, end)) => [start, word, end],
                None if is_from_end => ["", "", text],
                None => [text, "", ""],
            };
            return list_of_texts(machine, parts, span);
        }
        _ => return None,
    };
    Some(Val::string(changed, span))
}

fn capitalised(text: &str, every_word: bool) -> String {
    let (mut result, mut starts) = (String::new(), true);
    for letter in text.chars() {
        result.push(if starts {
            letter.to_ascii_uppercase()
        } else {
            letter.to_ascii_lowercase()
        });
        starts = every_word && !letter.is_ascii_alphabetic();
    }
    result
}

fn split(machine: &mut Machine<'_>, text: &str, is_from_end: bool, args: &Args) -> Option<Val> {
    let args = machine.in_order(args, &["sep", "maxsplit"]);
    let (separator, most) = (machine.arg(&args, 0), machine.arg(&args, 1));
    let separator = &**separator
        .as_str()
        .filter(|separator| !separator.is_empty())?;
    let most = if most.is_nullish() {
        -1.0
    } else {
        most.as_number()?
    };
    let count = if most < 0.0 {
        usize::MAX
    } else {
        (most as usize).saturating_add(1)
    };
    if !is_from_end {
        return list_of_texts(machine, text.splitn(count, separator), &args.span);
    }
    let parts: Vec<&str> = text.rsplitn(count, separator).collect();
    list_of_texts(machine, parts.into_iter().rev(), &args.span)
}

fn join(machine: &mut Machine<'_>, separator: &Val, args: &Args) -> Option<Val> {
    let items = machine.arg(args, 0);
    machine.note_iterator_read(&items, true, &args.span);
    let may_be_list = machine
        .leaves(&items)
        .iter()
        .any(|(_, leaf)| matches!(leaf.kind, V::List(_)));
    if !may_be_list {
        return None;
    }
    let args = Args::of([separator.clone()], &args.span);
    Some(intrinsics::call(machine, Intrinsic::Join, &items, &args))
}

/// For a format such as `02d`, or one of a time.
pub fn formatted(machine: &mut Machine<'_>, val: &Val, format: &str, span: &Span) -> Option<Val> {
    if unstable::is_clock(val) {
        return Some(strftime(
            machine,
            val,
            &Args::of([Val::string(format, span)], span),
        ));
    }
    let width = format
        .strip_prefix('0')?
        .trim_end_matches('d')
        .parse::<u8>()
        .ok()?;
    let digits = val
        .as_number()
        .filter(|number| number.fract() == 0.0 && *number >= 0.0)?
        .to_string();
    Some(Val::string(
        padding(&digits, width.into(), "0")? + &digits,
        span,
    ))
}

/// `None` for a field with a conversion or a path.
pub fn format(machine: &mut Machine<'_>, pattern: &str, args: &Args) -> Option<Val> {
    let (span, (positional, keywords)) = (&args.span, machine.split_keywords(args));
    let (mut text, mut rest, mut nth) = (Val::string("", span), pattern, 0);
    let literal = |written: &str| Val::string(written.replace("}}", "}"), span);
    while let Some((start, after)) = rest.split_once('{') {
        let val;
        (val, rest) = match after.strip_prefix('{') {
            Some(after) => (Val::string("{", span), after),
            None => {
                let (field, after) = after.split_once('}')?;
                let (field, format) = field.split_once(':').unwrap_or((field, ""));
                if !field.chars().all(|c| c.is_alphanumeric() || c == '_') {
                    return None;
                }
                let val = match field.parse() {
                    Ok(index) => machine.arg(&positional, index),
                    Err(_) if field.is_empty() => machine.arg(&positional, nth),
                    Err(_) => machine.field(&keywords, field),
                };
                nth += 1;
                match format {
                    "" => (str(machine, &val, span), after),
                    _ => (formatted(machine, &val, format, span)?, after),
                }
            }
        };
        text = machine.concat_all(text, [&literal(start), &val], span);
    }
    Some(machine.concat(&text, &literal(rest), span))
}

/// The operator `%`, with nothing but `%s`, `%d` and `%%`.
pub fn interpolate(
    machine: &mut Machine<'_>,
    pattern: &str,
    given: &Val,
    span: &Span,
) -> Option<Val> {
    let vals = match given.kind {
        V::List(_) => machine.known_items(given)?,
        _ => vec![given.clone()],
    };
    let (mut text, mut rest, mut vals) = (Val::string("", span), pattern, vals.into_iter());
    while let Some((start, after)) = rest.split_once('%') {
        let mark;
        (mark, rest) = after.split_at_checked(1)?;
        let val = match mark {
            "%" => Val::string("%", span),
            "s" => str(machine, &vals.next()?, span),
            "d" => Val::number(vals.next()?.as_number()?.trunc(), span),
            _ => return None,
        };
        text = machine.concat_all(text, [&Val::string(start, span), &val], span);
    }
    vals.next()
        .is_none()
        .then(|| machine.concat(&text, &Val::string(rest, span), span))
}

pub fn dumps(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    const MAX_INDENT: f64 = 16.0;
    let names = ["obj", "indent", "separators", "sort_keys", "ensure_ascii"];
    let (named, others) = machine.arguments_named(args, &names, 1);
    let [val, indent, separators, sorts, escapes] = <[Val; 5]>::try_from(named).ok()?;
    if !machine.written_fields(&others).is_empty() {
        return None;
    }
    let flag = |val: &Val, default| match val.kind {
        V::Scalar(Scalar::Bool(holds)) => Some(holds),
        _ => val.is_nullish().then_some(default),
    };
    let indent = match indent.is_nullish() {
        true => None,
        false => {
            Some(" ".repeat(indent.as_number().filter(|width| *width <= MAX_INDENT)? as usize))
        }
    };
    let [comma, colon] = match machine.known_items(&separators).as_deref() {
        Some([comma, colon]) => [comma.as_str()?.to_string(), colon.as_str()?.to_string()],
        _ if separators.is_nullish() => {
            [if indent.is_some() { "," } else { ", " }, ": "].map(str::to_owned)
        }
        _ => return None,
    };
    let layout = json::Layout {
        comma,
        colon,
        indent,
        sorts_keys: flag(&sorts, false)?,
        escapes_non_ascii: flag(&escapes, true)?,
        omits_undefined: false,
    };
    Some(json::write(machine, &val, &layout, &args.span))
}

/// Takes the indent that all lines share from each of them.
pub fn dedent(text: &str) -> Option<String> {
    let is_blank = |line: &&str| line.trim().is_empty();
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let shared = text
        .lines()
        .filter(|line| !is_blank(line))
        .map(indent)
        .min()?;
    let lines = text.split('\n').map(|line| {
        if is_blank(&line) {
            ""
        } else {
            line.get(shared..).unwrap_or(line)
        }
    });
    (!text.contains(['\t', '\r'])).then(|| lines.collect::<Vec<_>>().join("\n"))
}
