//! What dataclasses, pydantic and `enum` give to a program's classes.

use std::rc::Rc;

use super::library::deep_copy;
use crate::eval::intrinsics::objects;
use crate::eval::{Args, Class, Entry, External, Machine, V, Val};
use crate::model::Scalar;
use crate::source::Span;

const MAX_DUMPED_LEVELS: usize = 16;

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let (by_position, keywords) = machine.split_keywords(args);
    let first = machine.arg(&by_position, 0);
    match name {
        "Field" | "field" | "PrivateAttr" => field(machine, args),
        "replace" | "evolve" => Some(updated(machine, &first, keywords)),
        "asdict" if args.entries.len() == 1 && is_record(machine, &first) => {
            Some(dumped(machine, &first, false, MAX_DUMPED_LEVELS))
        }
        _ => None,
    }
}

/// A field's declaration stands for its default.
fn field(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let names = [
        "default",
        "default_factory",
        "factory",
        "alias",
        "validation_alias",
    ];
    let [default, factory, attrs_factory, alias, read_alias] =
        <[Val; 5]>::try_from(machine.arguments_named(args, &names, 1).0).ok()?;
    let default = match [factory, attrs_factory]
        .into_iter()
        .find(|factory| !factory.is_nullish())
    {
        Some(factory) => machine.call_with(&factory, [], &args.span),
        None if matches!(default.kind, V::Undefined) => {
            Val::unknown("required", crate::model::Origin::Expression, &args.span)
        }
        None => default,
    };
    Some(match [read_alias, alias].iter().find_map(Val::as_str) {
        Some(alias) => machine.with_field_alias(default, alias, &args.span),
        None => default,
    })
}

fn updated(machine: &mut Machine<'_>, original: &Val, changes: Val) -> Val {
    let copy = machine.each(original, &mut |machine, leaf| machine.copied(leaf, 0));
    objects::assign(machine, &copy, &[Entry::certain(changes)]);
    copy
}

fn class_of(machine: &Machine<'_>, val: &Val) -> Option<Rc<Class>> {
    let V::Object(id) = val.kind else { return None };
    machine.heap[id]
        .class
        .clone()
        .filter(|_| machine.heap[id].resource.is_none())
}

fn is_record(machine: &Machine<'_>, val: &Val) -> bool {
    class_of(machine, val).is_some_and(|class| !class.field_names().is_empty())
}

/// The value with a dictionary in place of each record.
fn dumped(machine: &mut Machine<'_>, val: &Val, omits_none: bool, levels: usize) -> Val {
    let Some(levels) = levels.checked_sub(1).filter(|_| machine.spend(1)) else {
        return val.clone();
    };
    machine.each(val, &mut |machine, val| match val.kind {
        V::List(_) => {
            let mut entries = machine.entries(val);
            for entry in &mut entries {
                entry.val = dumped(machine, &entry.val, omits_none, levels);
            }
            machine.new_list(entries, true, &val.span)
        }
        V::Object(_) if machine.is_dictionary(val) || is_record(machine, val) => {
            let (copy, declared) = (
                machine.shallow_copy(val),
                class_of(machine, val).map(|class| class.field_names()),
            );
            for (name, field) in machine.written_fields(&copy) {
                let inner = dumped(machine, &field.val, omits_none, levels);
                let inner = machine.each(&inner, &mut |_, leaf| match &declared {
                    Some(names) if !names.contains(&name) || (omits_none && leaf.is_nullish()) => {
                        Val::new(V::Missing, &leaf.span)
                    }
                    _ => leaf.clone(),
                });
                machine.set_member(&copy, &Val::string(name, &field.key_span), &inner);
            }
            copy
        }
        _ => val.clone(),
    })
}

/// A method that pydantic gives to a model or to its class.
pub fn method(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    if let V::Class(class) = &receiver.kind {
        let is_own = class.lineage().any(|class| {
            class
                .definition
                .methods
                .iter()
                .any(|own| *own.name == *name)
        });
        let given = machine.arg(args, 0);
        let given = match name {
            _ if is_own || !class.is_model() => return None,
            "model_validate" | "parse_obj" => given,
            "model_validate_json" | "parse_raw" => objects::parse_json(machine, &given)?,
            _ => return None,
        };
        return Some(machine.as_instance(receiver, &given));
    }
    if !class_of(machine, receiver)?.is_model() || machine.has_own_method(receiver, name) {
        return None;
    }
    let names: &[&str] = match name {
        "model_dump" | "dict" => &["exclude_none", "mode"],
        "model_copy" | "copy" => &["deep", "update"],
        _ => return None,
    };
    let (named, others) = machine.arguments_named(args, names, 0);
    let flag = match named[0].kind {
        V::Scalar(Scalar::Bool(holds)) => holds,
        _ => named[0].is_nullish().then_some(false)?,
    };
    if !machine.written_fields(&others).is_empty() {
        return None;
    }
    if matches!(name, "model_dump" | "dict") {
        return Some(dumped(machine, receiver, flag, MAX_DUMPED_LEVELS));
    }
    let original = if flag {
        deep_copy(machine, receiver)
    } else {
        receiver.clone()
    };
    Some(updated(machine, &original, named[1].clone()))
}

/// The first ancestor that the program does not define.
pub fn foreign_base(class: &Rc<Class>) -> Option<&External> {
    match &class.lineage().last()?.parent.as_ref()?.kind {
        V::External(base) => Some(base),
        _ => None,
    }
}

/// Of several bases only the first is kept, which for an enum may be the type of its values.
pub fn finish_class(machine: &mut Machine<'_>, class: &Rc<Class>) {
    let Some(base) = foreign_base(class) else {
        return;
    };
    let name = base.dotted();
    if &*base.package != "enum" && !matches!(name.as_str(), "str" | "int") {
        return;
    }
    machine.define_enum(class, &|member, number, written| match &written.kind {
        V::External(call) if &*call.package == "enum" && name == "StrEnum" => {
            Val::string(member.to_lowercase(), &written.span)
        }
        V::External(call) if &*call.package == "enum" => Val::number(number as f64, &written.span),
        _ => written.clone(),
    });
}

/// An attribute of a member of an enum.
pub fn of_enum_member(
    machine: &mut Machine<'_>,
    member: &Val,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let own_name = machine.enum_member(member)?.1.clone();
    match name {
        "name" => Some(Val::string(own_name, span)),
        "value" => Some(member.clone()),
        _ => machine.enum_method(member, name, span),
    }
}
