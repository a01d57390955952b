//! `yamldecode`, which reads some plain words otherwise than other parsers do.

use super::call::{Call, Outcome, Stop};
use crate::eval::files::documents::{self, Booleans};
use crate::eval::{V, Val};
use crate::model::Origin;
use crate::source::{SourceFile, Span};

pub fn decode(call: &mut Call<'_, '_>) -> Outcome {
    let (content, given) = (call.text(0)?, call.arg(0)?);
    // The parts show how they are written only where they have places of their own.
    let (text, place) = if documents::is_whole_file(given) {
        (given.clone(), None)
    } else {
        let start = SourceFile::new("", &*content).start();
        (Val::string(content, &start), Some(&given.span))
    };
    let parsed = documents::parse(call.machine, &text, Booleans::TrueAndFalse);
    reread(call, &parsed.ok_or(Stop::Unknown)?, place)
}

fn boolean(written: &str) -> Option<bool> {
    match written {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// A date is written out in full, and a float may not hold a long number.
fn is_respelt(written: &str, val: &Val) -> bool {
    let starts_as_date = written.split_once('-').is_some_and(|(year, rest)| {
        year.len() == 4 && year.parse::<u16>().is_ok() && rest.contains('-')
    });
    let has_radix = written.starts_with("0x") || written.starts_with("0o");
    let has_leading_zero = written.starts_with('0') && written.len() > 1 && !written.contains('.');
    starts_as_date
        || has_radix
        || (val.as_number().is_some() && (has_leading_zero || written.len() > 15))
}

/// `place` stands in for those of its parts.
fn reread(call: &mut Call<'_, '_>, val: &Val, place: Option<&Span>) -> Outcome {
    let (written, span) = (val.span.text(), place.unwrap_or(&val.span));
    let inner = |call: &mut Call<'_, '_>, part: &Val| {
        let (name, args, span) = (call.name, call.args, call.span);
        let deeper = call.machine.deeper(|machine| {
            reread(
                &mut Call {
                    machine,
                    name,
                    args,
                    span,
                },
                part,
                place,
            )
        });
        deeper.ok_or(Stop::Unknown)?
    };
    let kind = match (&val.kind, boolean(written)) {
        (V::Scalar(_), Some(holds)) => return Ok(Val::bool(holds, span)),
        (V::Scalar(_), _) if is_respelt(written, val) => {
            return Ok(Val::unknown(written, Origin::File, span));
        }
        (V::List(_), _) => {
            let mut items = Vec::new();
            for item in call.items_of(val)? {
                items.push(inner(call, &item)?);
            }
            call.list(items)?.kind
        }
        (V::Object(id), _) if call.machine.heap[*id].rest.is_some() => return Err(Stop::Unknown),
        (V::Object(_), _) => {
            let id = call.machine.new_object_id();
            for (key, field) in call.machine.written_fields(val) {
                let key =
                    boolean(field.key_span.text()).map_or(key, |holds| holds.to_string().into());
                let part = inner(call, &field.val)?;
                call.machine
                    .set_field(id, &key, place.unwrap_or(&field.key_span), part);
            }
            V::Object(id)
        }
        (other, _) => other.clone(),
    };
    Ok(Val::new(kind, span))
}
