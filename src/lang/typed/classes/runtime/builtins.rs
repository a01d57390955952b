//! The functions that lowered code calls.

use super::hierarchy::{self, class_of, family, foreign_base};
use super::{dispatch, lists, literals, names, texts};
use crate::eval::{Args, Machine, Truth, V, Val};
use crate::lang::typed::classes::Dialect;
use crate::lang::typed::classes::lower::CELL;
use crate::lang::typed::classes::types::{NUMBER, TEXT};
use crate::lang::typed::numbers;
use crate::model::Scalar;

/// The value that an object of the library keeps under a key which no program can name.
pub fn hidden(machine: &mut Machine<'_>, holder: &Val, key: &str) -> Option<Val> {
    matches!(holder.kind, V::Object(id) if machine.heap[id].fields.contains_key(key))
        .then(|| machine.field(holder, key))
}

/// Writes to an argument that is passed by reference.
pub fn write_out(machine: &mut Machine<'_>, cell: &Val, val: &Val) {
    machine.set_member(cell, &Val::string(CELL, &cell.span), val);
}

fn has_type(machine: &mut Machine<'_>, val: &Val, written: &Val) -> Val {
    machine.each(val, &mut |machine, val| {
        let instance = dispatch::instance_of(machine, val);
        let known = match (
            &val.kind,
            &written.kind,
            written.as_str().map(|kind| &**kind),
        ) {
            _ if val.is_nullish() => Some(false),
            (_, V::Class(wanted), _) if !val.is_opaque() && !literals::is_untyped(machine, val) => {
                let classes = class_of(machine, &instance)
                    .map(|class| family(machine, &class))
                    .unwrap_or_default();
                Some(
                    classes
                        .iter()
                        .any(|class| std::rc::Rc::ptr_eq(class, wanted)),
                )
            }
            (V::Scalar(Scalar::String(_)) | V::Text(_), _, Some(kind)) => {
                Some(kind == TEXT && machine.enum_member(val).is_none())
            }
            (V::Scalar(Scalar::Number(_)), _, Some(kind)) if kind != NUMBER => Some(false),
            (V::Scalar(Scalar::Bool(_)), _, Some(kind)) => Some(kind != NUMBER && kind != TEXT),
            (V::List(_) | V::Object(_), _, Some(_)) => Some(false),
            (_, V::External(_), _) => return machine.is_instance(val, written).to_val(&val.span),
            _ => None,
        };
        known.map_or_else(
            || machine.derive("has type", [val, written], &val.span),
            |known| Val::bool(known, &val.span),
        )
    })
}

/// Whether a name without a receiver is a member that the class around it inherits.
fn inherits(machine: &Machine<'_>, own: &Val, name: &str, is_found_elsewhere: bool) -> bool {
    class_of(machine, own).is_some_and(|class| {
        hierarchy::has_member(machine, &class, name)
            || (!is_found_elsewhere && foreign_base(&class).is_some())
    })
}

/// One argument may be the whole list.
fn variadic(machine: &mut Machine<'_>, given: &Val) -> Val {
    let Some([only]) = machine
        .known_items(given)
        .and_then(|items| <[Val; 1]>::try_from(items).ok())
    else {
        return given.clone();
    };
    machine.each(&only, &mut |machine, only| match only.kind {
        V::List(_) | V::Unknown(_) => only.clone(),
        _ => machine.list_of([only.clone()], &given.span),
    })
}

pub fn call(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let given = |index: usize| {
        args.entries
            .get(index)
            .map_or(Val::undefined(span), |entry| entry.val.clone())
    };
    let [first, second, third] = [0, 1, 2].map(given);
    match name {
        "construct" => {
            dispatch::construct(machine, dialect, &first, second.as_str()?, &args.after(2))
        }
        "construct base" => {
            dispatch::construct_base(machine, dialect, &first, second.as_str()?, &args.after(2))
        }
        "fill fields" => dispatch::fill_fields(machine, &first, second.as_str()?, args),
        "make room" => literals::make_room(
            machine,
            &first,
            &second,
            matches!(third.kind, V::Scalar(Scalar::Bool(true))),
        ),
        _ => return value_of(machine, dialect, name, [first, second, third], args),
    }
    Some(Val::undefined(span))
}

fn value_of(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    name: &str,
    [first, second, third]: [Val; 3],
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    Some(match name {
        "base" => hierarchy::base_class(machine, dialect, first.as_str()?, span),
        "call base" => dispatch::call_base(
            machine,
            &first,
            second.as_str()?,
            third.as_str()?,
            &args.after(3),
        ),
        "call method" => machine.call_method(&first, second.as_str()?, &args.after(2)),
        "call with" => machine.call(
            &first,
            None,
            &Args {
                entries: args
                    .after(2)
                    .entries
                    .into_iter()
                    .take(second.as_number()? as usize)
                    .collect(),
                ..args.clone()
            },
        ),
        // A reference through a type is to a static method, or to one of its first argument.
        "call through type" => {
            let (name, given) = (second.as_str()?, args.after(2));
            let is_static = matches!(&first.kind, V::Class(class) if family(machine, class).iter().flat_map(|class| &class.definition.methods).any(|method| method.name == *name && method.is_static));
            match &first.kind {
                V::External(class) if !class.is_in_sdk() || name.starts_with("of") => {
                    let is_of_first = dialect.text_operation(name).is_some()
                        || dialect.list_operation(name).is_some()
                        || matches!(&**name, "getKey" | "getValue" | "toString");
                    if is_of_first {
                        machine.call_method(&third, name, &given.after(1))
                    } else {
                        machine.call_method(&first, name, &given)
                    }
                }
                _ if is_static => machine.call_method(&first, name, &given),
                _ => machine.call_method(&third, name, &given.after(1)),
            }
        }
        "holder" if second.is_nullish() && first.is_nullish() => {
            Val::package(third.as_str()?, span)
        }
        "holder" if second.is_nullish() || inherits(machine, &first, third.as_str()?, true) => {
            first
        }
        "holder" => second,
        "inherited"
            if inherits(
                machine,
                &first,
                third.as_str()?,
                !names::is_unresolved(&second, third.as_str()?)
                    || third.as_str()?.starts_with(char::is_uppercase)
                        && &**third.as_str()? != "Urn"
                        && !is_resource(machine, &first),
            ) =>
        {
            machine.member(&first, &third, span)
        }
        "inherited" => second,
        "value or type" => {
            let is_of_type =
                match &second.kind {
                    V::Class(class) => {
                        machine.heap[class.statics]
                            .fields
                            .contains_key(&**third.as_str()?)
                            || class.definition.methods.iter().any(|method| {
                                method.is_static && Some(&method.name) == third.as_str()
                            })
                    }
                    _ => !matches!(
                        first.kind,
                        V::Object(_) | V::Config(_) | V::Unknown(_) | V::Choice(_)
                    ),
                };
            if is_of_type { second } else { first }
        }
        "label" if names::is_unresolved(&first, second.as_str()?) => second,
        "label" => first,
        "unless set" => machine
            .own_member(&first, second.as_str()?)
            .filter(|own| !matches!(own.kind, V::Function(_) | V::Reference(_)))
            .unwrap_or(third),
        "variadic" => variadic(machine, &first),
        "written" if matches!(first.kind, V::Undefined) => {
            machine.derive("written", [&second], span)
        }
        "written" => first,
        "items" => lists::items(machine, &first),
        "text" => texts::as_text(machine, dialect, &first),
        // A name in a pattern may be a type or a constant.
        "matches"
            if matches!(second.kind, V::Class(_))
                || matches!(second.kind, V::External(_)) && matches!(first.kind, V::Object(_)) =>
        {
            has_type(machine, &first, &second)
        }
        "matches" => machine.combine(&first, crate::ir::Operator::LooseEqual, &second, span),
        "resolved text" => {
            machine.with_outputs_resolved(|machine| texts::as_text(machine, dialect, &first))
        }
        // That of an enum is whichever member has the number zero.
        "zero" if machine.enum_members(&first).is_some() => machine.derive("zero", [&first], span),
        "zero" => Val::new(V::Null, span),
        "viewed" => {
            machine.note_given(&first, 0, span);
            machine.note_handed_over(&first);
            first
        }
        "disposed"
            if class_of(machine, &first).is_some_and(|class| {
                ["Dispose", "DisposeAsync", "close"]
                    .iter()
                    .any(|method| hierarchy::has_member(machine, &class, method))
            }) =>
        {
            machine.note_unfollowed("the closing of an instance of the program's own", span);
            first
        }
        "disposed" => first,
        "has type" => has_type(machine, &first, &second),
        "to whole" | "cast" => machine.each(&first, &mut |machine, val| match (
            val.as_number(),
            machine.enum_member(val),
        ) {
            (_, Some((class, _))) if name != "cast" => {
                let class = Val::new(V::Class(class.clone()), span);
                machine.derive(name, [val, &class], span)
            }
            (Some(number), _) if name == "to whole" => Val::number(number.trunc(), span),
            (Some(_), _) => machine.derive(name, [val, &second], span),
            (None, None) if val.as_str().is_some() && name == "to whole" => {
                machine.derive(name, [val], span)
            }
            (None, None) if name == "cast" && second.as_str().is_some() && val.is_opaque() => {
                machine.derive(name, [val], span)
            }
            _ => val.clone(),
        }),
        "fraction" => numbers::as_fraction(machine, &first, span),
        "is untyped" => Truth::Known(literals::holds_untyped(machine, &first)).to_val(span),
        "give type" => literals::give_type(machine, &first, &second),
        "new" => literals::new_collection(machine, &first, &args.after(1)),
        "untyped" => literals::new_untyped(machine, &first, &args.after(1)),
        "initialise" => literals::initialise(machine, &first, &second),
        "copy" => machine.each(&first, &mut |machine, val| match val.kind {
            V::Object(id) => Val::new(V::Object(machine.copy_object(id)), span),
            _ => machine.shallow_copy(val),
        }),
        "class of" => reflected(machine, &first, span),
        "array" => lists::filled(machine, &first, &second)?,
        "unfollowed" => machine.note_unfollowed(first.as_str()?, span),
        _ => return None,
    })
}

/// The key under which the object that describes a class has the class.
pub const REFLECTED: &str = " reflected class";

/// What `typeof` and its like give. It has the class's name, and nothing else of it is followed.
pub fn reflected(machine: &mut Machine<'_>, class: &Val, span: &crate::source::Span) -> Val {
    let name = match (&class.kind, class_of(machine, class)) {
        (_, Some(class)) => Val::string(class.definition.name.clone().unwrap_or_default(), span),
        (V::External(_), _) => Val::string(hierarchy::simple_name(class), span),
        _ => machine.derive("name", [class], span),
    };
    let class =
        class_of(machine, class).map_or(class.clone(), |class| Val::new(V::Class(class), span));
    machine.new_object([(REFLECTED, class), ("Name", name)], span)
}

fn is_resource(machine: &Machine<'_>, instance: &Val) -> bool {
    matches!(instance.kind, V::Object(id) if machine.heap[id].resource.is_some_and(|index| !machine.registry.resources()[index].is_component()))
}
