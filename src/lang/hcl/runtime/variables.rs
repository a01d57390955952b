//! The value of an input variable.

use super::here::Here;
use super::tree::Tree;
use super::{calls, types};
use crate::eval::{Args, Machine, V, Val};
use crate::model::{Origin, Scalar};

/// A caller or a flag can set any variable, so its value says what an edit does, but never that an input is unset.
pub fn value(machine: &mut Machine<'_>, here: &Here, name: &str, args: &Args) -> Val {
    let span = &args.span;
    let unknown = Val::unknown(("variable", name), Origin::Variable, span);
    if !machine.wants_all_resources() {
        return unknown;
    }
    let [default, constraint, is_nullable] = [1, 2, 3].map(|index| machine.arg(args, index));
    let is_nullable = matches!(is_nullable.kind, V::Scalar(Scalar::Bool(true)));
    let is_root = here.node() == Tree::ROOT;
    let values = &here.root.values;
    let given = if is_root {
        values.get(machine, name)
    } else {
        calls::argument(machine, here, name)
    };
    let val = match given {
        Some(given) => or_default(machine, &given, &default, is_nullable, is_root),
        None => default.clone(),
    };
    machine.note_named(name, &val);
    let mut overrides = Vec::new();
    for name in here.folder().overrides_of(name) {
        overrides.extend(machine.read_if_declared(&name, span));
    }
    let is_open = is_root && may_be_set_unseen(machine, here, name);
    if !is_open && overrides.is_empty() && !matches!(val.kind, V::Undefined) {
        return types::converted(machine, &val, &constraint);
    }
    let unread = values.unread.filter(|_| is_root);
    let how = ("variable", types::shaping(machine, &constraint), unread);
    if is_root && values.may_be_input(machine, name) {
        overrides.push(default);
    }
    machine.derive(how, [&unknown, &val].into_iter().chain(&overrides), span)
}

fn may_be_set_unseen(machine: &Machine<'_>, here: &Here, name: &str) -> bool {
    let values = &here.root.values;
    let is_closed = machine.request.deployment.is_some_and(|deployment| {
        let has_caller = deployment.is_library && !deployment.new_variables.contains(name);
        !deployment.is_open && !has_caller && !deployment.unseen_variables.contains(name)
    });
    !is_closed || values.unread.is_some() || values.may_be_input(machine, name)
}

/// Null takes the default only where the variable is not nullable.
fn or_default(
    machine: &mut Machine<'_>,
    given: &Val,
    default: &Val,
    is_nullable: bool,
    is_root: bool,
) -> Val {
    machine.each(given, &mut |machine, leaf| match &leaf.kind {
        V::Undefined | V::Missing if is_root => default.clone(),
        V::Undefined | V::Missing | V::Null if is_nullable => Val::new(V::Null, &leaf.span),
        V::Undefined | V::Missing | V::Null => default.clone(),
        V::Unknown(unknown)
            if unknown.origin == Origin::Variable && !is_nullable && !default.is_nullish() =>
        {
            machine.derive("unless null", [leaf, default], &leaf.span)
        }
        _ => leaf.clone(),
    })
}

/// Between modules a collection keeps its shape, so that an edit to one part reaches only those who read that.
pub fn sensitive(machine: &mut Machine<'_>, here: &Here, val: &Val) -> Val {
    if here.node() == Tree::ROOT {
        return machine.secret(val);
    }
    let hidden = machine.deeper(|machine| {
        machine.each(val, &mut |machine, leaf| match leaf.kind {
            V::Reference(_) => leaf.clone(),
            V::Object(_) if !machine.is_dictionary(leaf) => leaf.clone(),
            V::Object(_) | V::List(_) => types::map_parts(machine, leaf, &mut |machine, part| {
                sensitive(machine, here, part)
            }),
            _ => machine.secret(leaf),
        })
    });
    hidden.unwrap_or_else(|| machine.secret(val))
}
