//! The parts, bases and interfaces of a type, and what runs when it is first used.

use std::rc::Rc;
use std::sync::Arc;

use super::names;
use crate::eval::{Class, Machine, V, Val};
use crate::ir::{Method, setter_name};
use crate::lang::sdk_reach::lists;
use crate::lang::typed::classes::facts::{self, TypeFacts};
use crate::lang::typed::classes::{Dialect, STANDARD, start_of};
use crate::lang::typed::companions::export;
use crate::source::Span;

/// The static field that lists all its parts, and then those of what it derives from.
const FAMILY: &str = "the family";
const MAX_FAMILY: usize = 64;

fn as_class(val: &Val) -> Option<Rc<Class>> {
    match &val.kind {
        V::Class(class) => Some(Rc::clone(class)),
        _ => None,
    }
}

fn place(class: &Class) -> Span {
    class.module.file.span(class.definition.range)
}

pub fn qualified(class: &Class) -> &str {
    facts::of_class(class).map_or("", |facts| &facts.qualified)
}

/// Nearest first.
pub fn family(machine: &Machine<'_>, class: &Rc<Class>) -> Vec<Rc<Class>> {
    match machine.heap[class.statics]
        .fields
        .get(FAMILY)
        .map(|field| &field.val.kind)
    {
        Some(V::List(id)) => machine.heap[*id]
            .entries
            .iter()
            .filter_map(|entry| as_class(&entry.val))
            .collect(),
        _ => class.lineage().cloned().collect(),
    }
}

pub fn class_of(machine: &Machine<'_>, val: &Val) -> Option<Rc<Class>> {
    match &val.kind {
        V::Object(id) => machine.heap[*id].class.clone(),
        _ => as_class(val),
    }
}

/// Each as the part that lists it sees it. The class comes before the interfaces.
fn bases(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    qualified: &str,
    span: &Span,
) -> Vec<(usize, Val)> {
    let (outer, mut bases) = (
        qualified.rsplit_once('.').map_or("", |(outer, _)| outer),
        Vec::new(),
    );
    for (_, module) in names::declaring(machine, qualified) {
        let parts = facts::of_module(&module).into_iter().flat_map(|facts| {
            facts.declared[qualified]
                .iter()
                .filter_map(|range| facts.types.get(range))
        });
        for (position, written) in parts.flat_map(|part| part.bases.iter().enumerate()) {
            let at = Span {
                range: span.range,
                ..span.clone()
            };
            bases.push((
                position,
                machine.on_behalf_of(&module, |machine| {
                    names::unstarted_type(machine, dialect, outer, written, &at)
                }),
            ));
        }
    }
    bases
}

pub fn simple_name(base: &Val) -> &str {
    match &base.kind {
        V::External(external)
            if external.is_in_sdk()
                || &*external.package == STANDARD
                || external.path.len() != 1 =>
        {
            external.path.last().unwrap_or(&external.package)
        }
        V::External(external)
            if external.package.starts_with(char::is_uppercase)
                && !external.path[0].starts_with(char::is_uppercase) =>
        {
            &external.package
        }
        V::External(external) => {
            if external.path[0].contains(['.', ' ']) {
                &external.package
            } else {
                &external.path[0]
            }
        }
        V::Class(class) => class.definition.name.as_deref().unwrap_or_default(),
        _ => "",
    }
}

/// The class that a type derives from. Undefined if it has none that does anything.
pub fn base_class(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    qualified: &str,
    span: &Span,
) -> Val {
    let is_class = |(position, base): &(usize, Val)| {
        let name = simple_name(base);
        let is_interface = match &base.kind {
            V::Class(class) => facts::of_class(class).is_some_and(|facts| facts.is_interface),
            _ => name.starts_with('I') && name[1..].starts_with(char::is_uppercase),
        };
        let is_inert = !matches!(base.kind, V::Class(_))
            && (lists("Object ResourceArgs InvokeArgs Attribute", name)
                || name.ends_with("Exception"));
        *position == 0 && !is_interface && !is_inert
    };
    bases(machine, dialect, qualified, span)
        .into_iter()
        .find(is_class)
        .map_or(Val::undefined(span), |(_, base)| base)
}

/// The first base that the program does not declare.
pub fn foreign_base(class: &Rc<Class>) -> Option<Val> {
    class
        .lineage()
        .last()?
        .parent
        .clone()
        .filter(|base| !base.is_nullish())
}

pub fn start(machine: &mut Machine<'_>, dialect: &dyn Dialect, class: &Rc<Class>) {
    if machine.heap[class.statics].fields.contains_key(FAMILY) {
        return;
    }
    let span = place(class);
    machine.unconditionally(|machine| {
        machine.on_behalf_of(&class.module, |machine| {
            let parts = names::parts(machine, qualified(class), &span);
            let set_family = |machine: &mut Machine<'_>, family: &[Val]| {
                let list = machine.list_of(family.iter().cloned(), &span);
                for part in parts.iter().filter_map(as_class) {
                    machine.set_field(part.statics, &FAMILY.into(), &span, list.clone());
                }
            };
            set_family(machine, &parts);
            let mut all = parts.clone();
            for (_, base) in bases(machine, dialect, qualified(class), &span) {
                let Some(base) = as_class(&base) else {
                    continue;
                };
                machine.deeper(|machine| start(machine, dialect, &base));
                for member in family(machine, &base) {
                    if all.len() < MAX_FAMILY
                        && !all
                            .iter()
                            .filter_map(as_class)
                            .any(|known| Rc::ptr_eq(&known, &member))
                    {
                        all.push(Val::new(V::Class(member), &span));
                    }
                }
            }
            set_family(machine, &all);
            for part in parts.iter().filter_map(as_class) {
                note_unfollowed(machine, &part);
                let (Some(facts), Some(id)) =
                    (facts::of_class(&part), machine.load(&part.module.file.path))
                else {
                    continue;
                };
                export(
                    machine,
                    &Val::new(V::Module(id), &span),
                    &start_of(&facts.export).into(),
                    &span,
                );
            }
        })
    });
}

/// An instance has one field of a name, and a call finds the nearest method.
fn note_unfollowed(machine: &mut Machine<'_>, class: &Rc<Class>) {
    let Some(own) = facts::of_class(class) else {
        return;
    };
    let hides = |base: &TypeFacts| {
        base.qualified != own.qualified
            && !base.is_interface
            && own
                .fields
                .keys()
                .any(|name| base.fields.contains_key(name) && !own.components.contains(name))
    };
    let hides_method = |base: &Rc<Class>| {
        let is_same = |one: &Method, other: &Method| {
            let [one_takes, other_takes] = [(class, one), (base, other)].map(|(class, method)| {
                facts::signature(class, &method.function).map(|signature| &signature.parameters)
            });
            one.name == other.name && one_takes == other_takes
        };
        let hideable = base.definition.methods.iter().filter(|method| {
            facts::of_class(base).is_some_and(|facts| {
                facts.qualified != own.qualified
                    && !facts.is_interface
                    && facts.hideable.contains(&*method.name)
            })
        });
        hideable.into_iter().any(|hidden| {
            class
                .definition
                .methods
                .iter()
                .any(|method| is_same(method, hidden))
        })
    };
    let family = family(machine, class);
    let has_setter = class
        .definition
        .methods
        .iter()
        .any(|method| method.name.starts_with(&*setter_name("")));
    if let Some((what, at)) = own.unfollowed {
        machine.note_unfollowed(what, &class.module.file.span(at));
    } else if family
        .iter()
        .any(|base| facts::of_class(base).is_some_and(hides) || hides_method(base))
    {
        machine.note_unfollowed("a member that hides one of its base class", &place(class));
    } else if own.is_partial && has_setter {
        machine.note_unfollowed("a setter in a partial class", &place(class));
    }
}

pub fn has_member(machine: &Machine<'_>, class: &Rc<Class>, name: &str) -> bool {
    family(machine, class).iter().any(|class| {
        machine.heap[class.statics].fields.contains_key(name)
            || class
                .definition
                .methods
                .iter()
                .any(|method| &*method.name == name)
            || facts::of_class(class).is_some_and(|facts| {
                facts.fields.contains_key(name) || facts.static_fields.contains_key(name)
            })
    })
}

/// A type that is nested in a base of `holder`.
pub fn inherited_type(
    machine: &mut Machine<'_>,
    holder: &str,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let module = Arc::clone(machine.module());
    let own = facts::of_module(&module)?;
    own.types
        .get(own.declared.get(holder)?.first()?)
        .filter(|facts| !facts.bases.is_empty())?;
    let class = as_class(names::parts(machine, holder, span).first()?)?;
    family(machine, &class)
        .iter()
        .skip(1)
        .find_map(|base| names::nested_type(machine, base, name, span))
}
