//! The functions that stand for Terraform's syntax and its meta-arguments.

use super::{data, instances, members, meta, variables};
use crate::eval::{Args, Machine, Val};

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let first = machine.arg(args, 0);
    let second = machine.arg(args, 1);
    Some(match name {
        "get" => members::get(machine, &first, &second, span),
        // The value, with the place where it is named.
        "at" => Val::new(first.kind, span),
        "variable" => variables::value(machine, first.as_str()?, args),
        "entries" => instances::entries(machine, &first, span),
        "count" => instances::count(machine, &first, args),
        "each" => instances::for_each(machine, &first, &second, span),
        "instance" => meta::instance(machine, args),
        "providers" => meta::passed_providers(machine, args),
        "overridable" => meta::overridable(machine, first.as_str()?, second),
        "data" => data::read(machine, args)?,
        _ => return None,
    })
}
