//! `format` and `formatlist`.

use unicode_segmentation::UnicodeSegmentation;

use super::call::{Call, Function, MAX_TEXT_BYTES, Outcome, Stop, require};
use super::encoding::to_json;
use crate::eval::{V, Val};
use crate::lang::hcl::runtime::syntax::template;
use crate::lang::hcl::runtime::types::primitive;
use crate::lang::hcl::runtime::{given, unknowns};
use crate::model::Scalar;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "format" => |call| {
            let (pattern, args) = (call.text(0)?, call.args);
            format(call, &pattern, &args[1..])
        },
        "formatlist" => format_list,
        _ => return None,
    })
}

/// Such as `%-8.2[1]f`.
#[derive(Hash)]
struct Verb<'p> {
    flags: &'p str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

fn take_number(rest: &mut &str) -> Outcome<Option<usize>> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &rest[..rest.len() - after.len()];
    *rest = after;
    match digits.parse() {
        _ if digits.is_empty() => Ok(None),
        Ok(number) if number < usize::from(u16::MAX) => Ok(Some(number)),
        _ => Err(Stop::Unknown),
    }
}

impl<'p> Verb<'p> {
    /// `rest` starts after the percent sign.
    fn take(rest: &mut &'p str) -> Outcome<Self> {
        let after = rest.trim_start_matches(['0', '#', '-', '+', ' ']);
        let flags = &rest[..rest.len() - after.len()];
        *rest = after;
        let width = take_number(rest)?.unwrap_or(0);
        let (mut precision, mut position) = (None, None);
        if let Some(after) = rest.strip_prefix('.') {
            *rest = after;
            precision = Some(take_number(rest)?.unwrap_or(0));
        }
        if let Some(after) = rest.strip_prefix('[') {
            *rest = after;
            position = take_number(rest)?;
            *rest = rest.strip_prefix(']').ok_or(Stop::Fails)?;
        }
        let letter = rest.chars().next().ok_or(Stop::Fails)?;
        *rest = &rest[letter.len_utf8()..];
        Ok(Self {
            flags,
            width,
            precision,
            position,
            letter,
        })
    }

    fn is_plain(&self) -> bool {
        self.flags.is_empty() && self.width == 0 && self.precision.is_none()
    }

    fn padded(&self, sign: &str, text: &str) -> String {
        let missing = self
            .width
            .saturating_sub(sign.len() + text.graphemes(true).count());
        if self.flags.contains('-') {
            format!("{sign}{text}{}", " ".repeat(missing))
        } else if self.flags.contains('0') {
            format!("{sign}{}{text}", "0".repeat(missing))
        } else {
            format!("{}{sign}{text}", " ".repeat(missing))
        }
    }

    fn number(&self, number: f64) -> Outcome<String> {
        let (size, whole) = (number.abs(), number.abs() as u64);
        if self.flags.contains('#') || size >= 1e15 {
            return Err(Stop::Unknown);
        }
        let digits = match (self.letter, self.precision) {
            ('f', precision) => {
                let precision = precision.unwrap_or(6);
                let written = size.to_string();
                let decimals = written.split_once('.').map_or("", |(_, decimals)| decimals);
                // A float rounds a tie, and shows its far digits, otherwise than Terraform's numbers do.
                let is_tie = decimals.len() == precision + 1 && decimals.ends_with('5');
                if is_tie || whole.to_string().len() + precision > 15 {
                    return Err(Stop::Unknown);
                }
                format!("{size:.precision$}")
            }
            ('d' | 'b' | 'o' | 'x' | 'X', _) if size.fract() != 0.0 => return Err(Stop::Fails),
            ('d', None) => whole.to_string(),
            ('b', None) => format!("{whole:b}"),
            ('o', None) => format!("{whole:o}"),
            ('x', None) => format!("{whole:x}"),
            ('X', None) => format!("{whole:X}"),
            _ => return Err(Stop::Unknown),
        };
        let asked = ["+", " "]
            .into_iter()
            .find(|sign| self.flags.contains(sign));
        let sign = if number < 0.0 { Some("-") } else { asked };
        Ok(self.padded(sign.unwrap_or(""), &digits))
    }

    fn apply(&self, call: &mut Call<'_, '_>, val: &Val) -> Outcome<String> {
        let text = match (self.letter, &val.kind) {
            ('v', V::Scalar(Scalar::String(text))) if !self.flags.contains('#') => text.to_string(),
            // Beyond these it has an exponent.
            ('v', V::Scalar(Scalar::Number(number)))
                if *number != 0.0 && !(1e-4..1e6).contains(&number.abs()) =>
            {
                return Err(Stop::Unknown);
            }
            ('v', _) => {
                let json = to_json(call, val)?;
                call.text_of(&json)?.to_string()
            }
            ('s' | 'q', _) => {
                let text = call.text_of(val)?;
                let limit = self.precision.filter(|limit| *limit > 0);
                let text: String = text
                    .graphemes(true)
                    .take(limit.unwrap_or(usize::MAX))
                    .collect();
                if self.letter == 's' {
                    text
                } else {
                    let json = to_json(call, &Val::string(text, call.span))?;
                    call.text_of(&json)?.to_string()
                }
            }
            ('t', _) => {
                call.text_of(val)?;
                return Ok(primitive(val, "bool").ok_or(Stop::Fails)?.to_string());
            }
            _ => return self.number(call.number_of(val)?),
        };
        Ok(self.padded("", &text))
    }
}

/// A value that is not known leaves a hole in the text.
fn format(call: &mut Call<'_, '_>, pattern: &str, vals: &[Val]) -> Outcome {
    let (mut rest, mut pieces) = (pattern, Vec::new());
    let (mut next, mut highest, mut size) = (1, 0, 0);
    while let Some((before, after)) = rest.split_once('%') {
        call.spend(1)?;
        pieces.push(Val::string(before, call.span));
        rest = after;
        let verb = Verb::take(&mut rest)?;
        if verb.letter == '%' {
            pieces.push(Val::string("%", call.span));
            continue;
        }
        let position = verb.position.unwrap_or(next);
        (next, highest) = (position + 1, highest.max(position));
        let val = position.checked_sub(1).and_then(|at| vals.get(at));
        let val = given::value(call.machine, val.ok_or(Stop::Fails)?);
        pieces.push(match verb.apply(call, &val) {
            Ok(text) => {
                size += text.len();
                call.string(text)?
            }
            Err(Stop::Unknown) if verb.is_plain() && verb.letter == 's' => val,
            Err(Stop::Unknown) => unknowns::from_all_of(call.machine, &verb, &[val], call.span),
            Err(Stop::Fails) => return Err(Stop::Fails),
        });
        if size > MAX_TEXT_BYTES {
            return Err(Stop::Unknown);
        }
    }
    require(highest == vals.len())?;
    pieces.push(Val::string(rest, call.span));
    Ok(template(call.machine, &pieces, call.span))
}

/// The lists among the arguments give one entry to each text, and the others are repeated.
fn format_list(call: &mut Call<'_, '_>) -> Outcome {
    let (pattern, args) = (call.text(0)?, call.args);
    let (mut columns, mut length) = (Vec::new(), None);
    for val in &args[1..] {
        if !matches!(val.kind, V::List(_) | V::Choice(_)) && !val.is_opaque() {
            columns.push(vec![val.clone()]);
            continue;
        }
        let Ok(items) = call.items_of(val) else {
            return Ok(call.machine.derive(call.name, args, call.span));
        };
        require(*length.get_or_insert(items.len()) == items.len())?;
        columns.push(items);
    }
    let mut texts = Vec::new();
    for row in 0..length.unwrap_or(1) {
        let vals = columns
            .iter()
            .filter_map(|column| column.get(row).or(column.first()));
        texts.push(format(call, &pattern, &vals.cloned().collect::<Vec<_>>())?);
    }
    call.list(texts)
}
