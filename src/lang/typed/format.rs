//! Formats in the manner of `printf`.

use crate::eval::{Args, Machine, V, Val};
use crate::model::Scalar;

/// Such as `%02d`, without its `%`.
struct Verb<'t> {
    flags: &'t str,
    letter: char,
    /// Which argument it takes, if it says so: `%[2]s` or `%2$s`.
    position: Option<usize>,
}

fn verb(text: &str) -> Option<(Verb<'_>, &str)> {
    let end = text.find(|c: char| c.is_ascii_alphabetic() || c == '%')?;
    let (mut flags, mut position) = (&text[..end], None);
    if let Some((number, rest)) = flags.split_once(['$', ']']) {
        position = Some(
            number
                .trim_start_matches('[')
                .parse::<usize>()
                .ok()?
                .checked_sub(1)?,
        );
        flags = rest;
    }
    let letter = text[end..].chars().next()?;
    Some((
        Verb {
            flags,
            letter,
            position,
        },
        &text[end + 1..],
    ))
}

fn padded(number: f64, flags: &str) -> Option<String> {
    const MAX_WIDTH: usize = 100;
    let width: usize = flags.parse().ok().filter(|width| *width <= MAX_WIDTH)?;
    Some(if flags.starts_with('0') {
        format!("{number:0width$}")
    } else {
        format!("{number:width$}")
    })
}

fn written(machine: &mut Machine<'_>, verb: &Verb<'_>, val: &Val) -> Val {
    machine.each(
        val,
        &mut |machine, val| match (verb.letter, verb.flags, &val.kind) {
            ('s' | 'v' | 'd' | 't' | 'b', _, V::List(_) | V::Object(_) | V::Null) => {
                machine.derive("formatted", [val], &val.span)
            }
            // What a map lacks is the zero of its type.
            ('s', "", V::Undefined) => Val::string("", &val.span),
            (_, _, V::Undefined) => machine.derive("zero", [val], &val.span),
            ('s' | 'v' | 'd' | 't', "", _) => val.clone(),
            ('q', "", V::Scalar(Scalar::String(text))) if text.is_ascii() => {
                Val::string(serde_json::Value::from(&**text).to_string(), &val.span)
            }
            ('d', flags, V::Scalar(Scalar::Number(number))) if padded(*number, flags).is_some() => {
                Val::string(padded(*number, flags).unwrap_or_default(), &val.span)
            }
            (letter, flags, _) => machine.derive((letter, flags), [val], &val.span),
        },
    )
}

/// The first argument is the format. `None` if that is not known.
pub fn printf(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let format = machine.arg(args, 0);
    let mut rest = &**format.as_str()?;
    let (mut parts, mut next) = (Vec::new(), 0);
    while let Some((before, after)) = rest.split_once('%') {
        parts.push(Val::string(before, &format.span));
        let (verb, after) = verb(after)?;
        rest = after;
        parts.push(match verb.letter {
            '%' => Val::string("%", &format.span),
            'n' => Val::string("\n", &format.span),
            _ => {
                next = verb.position.unwrap_or(next) + 1;
                let val = machine.arg(args, next);
                written(machine, &verb, &val)
            }
        });
    }
    parts.push(Val::string(rest, &format.span));
    Some(machine.concat_all(Val::string("", &args.span), parts.iter(), &args.span))
}
