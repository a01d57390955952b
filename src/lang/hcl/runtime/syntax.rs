//! The functions that stand for Terraform's syntax and its meta-arguments.

use super::here::Here;
use super::unknowns::{self, failure, is_failure};
use super::{calls, data, given, instances, members, meta, providers, terragrunt, variables};
use crate::eval::{Args, Machine, V, Val};
use crate::lang::hcl::lower::operator;
use crate::source::Span;

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let first = machine.arg(args, 0);
    let second = machine.arg(args, 1);
    Some(match name {
        "get" => members::get(machine, &first, &second, span),
        "splat" => members::splat(machine, &first, &second, span),
        "given" => given::value(machine, &first),
        // The value, with the place where it is named.
        "at" => Val::new(first.kind, span),
        "template" => template(machine, args.entries.iter().map(|entry| &entry.val), span),
        "joined" => match machine.known_items(&first) {
            Some(pieces) => template(machine, &pieces, span),
            None if is_failure(&first) => first,
            None => unknowns::from_all_of(machine, name, &[first], span),
        },
        "operate" => operate(machine, args)?,
        "outputs" => calls::outputs(machine, args)?,
        "entries" => instances::entries(machine, &first, span),
        "blocks" => instances::blocks(machine, &first, span),
        "for" => instances::comprehension(machine, &first, &second, span),
        "keyed" => instances::keyed(machine, &first, span),
        "grouped" => instances::grouped(machine, &first, span)?,
        "count" => instances::count(machine, &first, args),
        "each" => instances::for_each(machine, &first, &second, span),
        "included" | "dependency" => terragrunt::call(machine, name, args)?,
        _ => in_module(machine, name, args)?,
    })
}

/// Those that stand for a block of a module.
fn in_module(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let here = &Here::of(machine)?;
    let [first, second] = [0, 1].map(|index| machine.arg(args, index));
    Some(match name {
        "variable" => variables::value(machine, here, first.as_str()?, args),
        "sensitive" => variables::sensitive(machine, here, &first),
        "instance" => meta::instance(machine, here, args),
        "providers" if machine.wants_all_resources() => {
            providers::passed(machine, here, first.as_str()?, &args.span)
        }
        "providers" => Val::undefined(&args.span),
        "overridable" => meta::overridable(machine, here, first.as_str()?, second),
        "data" => data::read(machine, here, args)?,
        _ => return None,
    })
}

pub fn template<'v>(
    machine: &mut Machine<'_>,
    pieces: impl IntoIterator<Item = &'v Val> + Clone,
    span: &Span,
) -> Val {
    let mut text = Val::string("", span);
    for piece in pieces.clone() {
        let is_collection = matches!(piece.kind, V::List(_) | V::Object(_));
        if is_collection || piece.is_nullish() || is_failure(piece) {
            return failure(machine, pieces.clone(), span);
        }
        for (_, leaf) in machine.leaves(piece) {
            given::remember(machine, &leaf);
        }
        text = machine.concat(&text, piece, span);
    }
    text
}

/// The arguments are operands, with the token of an operator between each two.
fn operate(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let span = &args.span;
    let mut vals = args.vals();
    let mut left = given::value(machine, vals.next()?);
    while let (Some(token), Some(right)) = (vals.next(), vals.next()) {
        let (precedence, operator) = operator(token.as_str()?)?;
        let right = given::value(machine, right);
        if is_failure(&left) || is_failure(&right) {
            return Some(failure(machine, args.vals(), span));
        }
        let operands = [left, right];
        // A plan may tell how an unknown compares, from what it does know of it.
        let is_arithmetic = precedence > 3;
        left = if is_arithmetic && operands.iter().any(Val::is_opaque) {
            unknowns::from_all_of(machine, operator, &operands, span)
        } else {
            machine.combine(&operands[0], operator, &operands[1], span)
        };
    }
    Some(left)
}
