//! The functions that lowered code calls: Terraform's own, and those that stand for its meta-arguments.

use super::{types, unknowns};
use crate::eval::{Args, Machine, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::model::{Origin, Scalar, Source, Symbol, Unknown};
use crate::source::Span;

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let first = machine.arg(args, 0);
    let second = machine.arg(args, 1);
    Some(match name {
        "timestamp" => unstable(Source::Clock, Origin::Clock, name, span),
        "plantimestamp" => unstable(Source::Clock, Origin::Clock, name, span),
        "uuid" | "bcrypt" => unstable(Source::Random, Origin::Random, name, span),
        "tomap" | "nonsensitive" => first,
        "tolist" => machine.each(
            &first,
            &mut |machine, leaf| match machine.known_items(leaf) {
                Some(items) => machine.list_of(items, span),
                None => leaf.clone(),
            },
        ),
        "tostring" if first.as_key().is_some() => {
            machine.concat(&Val::string("", span), &first, span)
        }
        "toset" => {
            let items = machine.known_items(&first)?;
            types::set_of(machine, items, span)
        }
        "length" => Val::number(machine.known_items(&first)?.len() as f64, span),
        "lower" => Val::string(ascii_text(&first)?.to_lowercase(), span),
        "upper" => Val::string(ascii_text(&first)?.to_uppercase(), span),
        "join" if matches!(second.kind, V::List(_)) => {
            intrinsics::call(machine, Intrinsic::Join, &second, &Args::of([first], span))
        }
        "format" => formatted(machine, first.as_str()?, args)?,
        "lookup" => {
            let default = machine.arg(args, 2);
            machine.member_or(&first, &second, default, span)
        }
        // Only traversals get here, so a step that is missing is the only error.
        "try" => args
            .vals()
            .take_while(|val| !val.is_opaque() && !matches!(val.kind, V::Choice(_)))
            .find(|val| !matches!(val.kind, V::Undefined))?
            .clone(),
        "coalesce" => coalesce(args)?,
        "formatdate" | "md5" | "sha1" | "sha256" | "jsonencode" | "base64encode" | "substr" => {
            let operands: Vec<Val> = args.vals().cloned().collect();
            unknowns::from_all_of(machine, name, &operands, span)
        }
        _ => return None,
    })
}

fn unstable(source: Source, origin: Origin, name: &str, span: &Span) -> Val {
    let symbol = Symbol::of_source(source, name);
    Val::new(V::Unknown(Unknown { symbol, origin }), span)
}

fn ascii_text(val: &Val) -> Option<&str> {
    let text = val.as_str()?;
    text.is_ascii().then_some(text)
}

fn coalesce(args: &Args) -> Option<Val> {
    let is_empty = |val: &Val| val.is_nullish() || val.as_str().is_some_and(|text| text.is_empty());
    let first = args.vals().find(|val| !is_empty(val))?;
    match first.kind {
        V::Scalar(Scalar::String(_) | Scalar::Number(_)) => Some(first.clone()),
        _ => None,
    }
}

fn formatted(machine: &mut Machine<'_>, pattern: &str, args: &Args) -> Option<Val> {
    // `%d` would convert a string.
    let mut verbs = pattern.split('%').skip(1).zip(args.vals().skip(1));
    if verbs.any(|(verb, val)| verb.starts_with('d') && val.as_str().is_some()) {
        return None;
    }
    let span = &args.span;
    let pattern = pattern.replace("%d", "%s");
    let pieces: Vec<&str> = pattern.split("%s").collect();
    if pieces.len() != args.entries.len() || pieces.concat().contains('%') {
        return None;
    }
    let mut text = Val::string(pieces[0], span);
    for (val, piece) in args.vals().zip(&pieces).skip(1) {
        text = machine.concat(&text, val, span);
        text = machine.concat(&text, &Val::string(*piece, span), span);
    }
    Some(text)
}
