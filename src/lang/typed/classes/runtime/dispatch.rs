//! Finds the member or the method that a name means for a receiver.

use std::rc::Rc;
use std::sync::Arc;

use super::hierarchy::{class_of, family, foreign_base, qualified};
use super::overloads::{Overload, call_best, overloads};
use super::{lists, literals, maps, names, sdk, texts};
use crate::eval::{Args, Class, Entry, Machine, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::lang::sdk_reach::starts_with_word;
use crate::lang::typed::classes::facts::{self, Lookup};
use crate::lang::typed::classes::{BUILTINS, CONSTRUCTOR, Dialect, FIELDS, MEMBER_NAME, static_of};
use crate::lang::typed::companions::export;
use crate::source::Span;

pub fn call_main(machine: &mut Machine<'_>, class: &Val, name: &str, args: &Args) {
    let classes = class_of(machine, class)
        .map(|class| family(machine, &class))
        .unwrap_or_default();
    // A call without text is not shown as a resource's caller.
    if let Some(main) = overloads(&classes, name, false).first() {
        main.call(machine, class, args);
    }
}

fn parts_named(machine: &Machine<'_>, instance: &Val, name: &str) -> Vec<Rc<Class>> {
    let mut classes = class_of(machine, instance)
        .map(|class| family(machine, &class))
        .unwrap_or_default();
    classes.retain(|class| qualified(class) == name);
    classes
}

pub fn fill_fields(machine: &mut Machine<'_>, instance: &Val, class: &str, args: &Args) {
    for part in overloads(&parts_named(machine, instance, class), FIELDS, false)
        .iter()
        .filter(|part| !part.function.body.is_empty())
    {
        part.call(
            machine,
            instance,
            &Args {
                entries: Vec::new(),
                ..args.clone()
            },
        );
    }
}

pub fn construct(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    instance: &Val,
    class: &str,
    args: &Args,
) {
    let parts = parts_named(machine, instance, class);
    let constructors = overloads(&parts, CONSTRUCTOR, false);
    if call_best(machine, &constructors, instance, args).is_some() {
        return;
    }
    construct_base(
        machine,
        dialect,
        instance,
        class,
        &Args {
            entries: Vec::new(),
            ..args.clone()
        },
    );
    fill_fields(machine, instance, class, args);
    // An annotation may have given it the constructor.
    if let (V::Object(id), Some(first), false) =
        (&instance.kind, parts.first(), args.entries.is_empty())
    {
        let class = Val::new(V::Class(Rc::clone(first)), &args.span);
        let fields = machine.derive("constructed", args.vals().chain([&class]), &args.span);
        machine.spread(*id, &fields);
    }
}

pub fn construct_base(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    instance: &Val,
    class: &str,
    args: &Args,
) {
    let Some(base) = parts_named(machine, instance, class)
        .iter()
        .find_map(|part| part.parent.clone())
    else {
        return;
    };
    match &base.kind {
        V::Class(base) => drop(
            machine.deeper(|machine| construct(machine, dialect, instance, qualified(base), args)),
        ),
        _ if base.is_nullish() => {}
        _ => sdk::construct_base(machine, &base, instance, args),
    }
}

pub fn call_base(
    machine: &mut Machine<'_>,
    instance: &Val,
    class: &str,
    name: &str,
    args: &Args,
) -> Val {
    let own = parts_named(machine, instance, class);
    let mut classes = own
        .first()
        .map(|own| family(machine, own))
        .unwrap_or_default();
    classes.retain(|base| qualified(base) != class);
    let found = [
        overloads(&classes, name, false),
        overloads(&classes, name, true),
    ]
    .concat();
    call_best(machine, &found, instance, args).unwrap_or_else(|| {
        match machine.own_member(instance, &name.into()) {
            Some(field) if args.entries.is_empty() => field,
            _ => machine.derive(name, args.vals().chain([instance]), &args.span),
        }
    })
}

/// The instance behind a member of an enum, or else the value itself.
pub fn instance_of(machine: &mut Machine<'_>, val: &Val) -> Val {
    let kept = machine.enum_member(val).and_then(|(class, name)| {
        machine.heap[class.statics]
            .fields
            .get(&*static_of(MEMBER_NAME, name))
    });
    kept.map_or(val, |field| &field.val).clone()
}

fn static_member(
    machine: &mut Machine<'_>,
    classes: &[Rc<Class>],
    name: &str,
    span: &Span,
) -> Option<Val> {
    for class in classes {
        if let Some(field) = machine.heap[class.statics].fields.get(name) {
            return Some(machine.settle(&field.val));
        }
        if let Some(is_constant) = facts::of_class(class)?.static_fields.get(name) {
            if !is_constant {
                return Some(machine.derive(("not yet set", name), [], span));
            }
            let module = Val::new(V::Module(machine.load(&class.module.file.path)?), span);
            return export(
                machine,
                &module,
                &static_of(qualified(class), name).into(),
                span,
            );
        }
    }
    None
}

pub fn member(machine: &mut Machine<'_>, holder: &Val, name: &str, span: &Span) -> Option<Val> {
    let holder = instance_of(machine, holder);
    let class = class_of(machine, &holder)?;
    let classes = family(machine, &class);
    if let Some(getter) = overloads(&classes, name, true).first()
        && !is_hidden_by_field(&classes, getter, name)
    {
        return Some(getter.call(machine, &holder, &Args::of([], span)));
    }
    if let V::Object(id) = holder.kind {
        let component = name
            .parse::<usize>()
            .ok()
            .and_then(|index| facts::of_class(&class)?.components.get(index));
        if let Some(field) = machine.heap[id]
            .fields
            .get(component.map_or(name, |own| own))
        {
            return Some(machine.settle(&field.val));
        }
    }
    if let Some(found) = static_member(machine, &classes, name, span)
        .or_else(|| names::nested_type(machine, &class, name, span))
    {
        let started = class_of(machine, &found).filter(|_| matches!(found.kind, V::Class(_)));
        return Some(started.map_or(found, |inner| {
            machine.eval(&Lookup::Exact.of("", qualified(&inner), span.range))
        }));
    }
    if overloads(&classes, name, false).len() > 1 {
        let call = Val::external(BUILTINS, ["call method"], span);
        return Some(machine.partial(
            &call,
            &Args::of([holder, Val::string(name, span)], span),
            false,
        ));
    }
    let method = overloads(&classes, name, false).pop()?;
    Some(Val::new(
        V::Function(method.class.closure(&method.function, &holder)),
        span,
    ))
}

/// A property that a nearer class keeps a value for.
fn is_hidden_by_field(classes: &[Rc<Class>], getter: &Overload, name: &str) -> bool {
    let nearer = classes
        .iter()
        .take_while(|class| !Rc::ptr_eq(class, &getter.class));
    nearer
        .filter_map(|class| facts::of_class(class))
        .any(|facts| facts.fields.contains_key(name))
}

/// For the list operations, which give a callback more than the language does.
pub fn with_arity(machine: &mut Machine<'_>, function: &Val, count: usize) -> Val {
    if matches!(&function.kind, V::Function(closure) if closure.function.is_arrow && closure.function.name.is_none() && closure.function.rest.is_none())
    {
        return function.clone();
    }
    let (call, span) = (
        Val::external(BUILTINS, ["call with"], &function.span),
        &function.span,
    );
    machine.partial(
        &call,
        &Args::of([function.clone(), Val::number(count as f64, span)], span),
        false,
    )
}

fn call_extension(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let mut found = Vec::new();
    for file in &machine.assembly().extending {
        let Some((_, module)) = machine
            .may_export(file, name)
            .then(|| names::load(machine, file))
            .flatten()
        else {
            continue;
        };
        let facts = facts::of_module(&module)?;
        for own in facts
            .types
            .iter()
            .filter(|(at, _)| {
                facts.signatures.iter().any(|(inner, signature)| {
                    signature.is_extension && at.start <= inner.start && inner.end <= at.end
                })
            })
            .map(|(_, own)| own)
        {
            let class = machine.on_behalf_of(&module, |machine| {
                names::find(
                    machine,
                    dialect,
                    Lookup::Exact,
                    "",
                    &own.qualified,
                    &args.span,
                )
            });
            let classes = class_of(machine, &class)
                .map(|class| family(machine, &class))
                .unwrap_or_default();
            found.extend(
                overloads(&classes, name, false)
                    .into_iter()
                    .filter(|overload| {
                        overload
                            .signature()
                            .is_some_and(|signature| signature.is_extension)
                    }),
            );
        }
    }
    found.dedup_by(|one, other| Arc::ptr_eq(&one.function, &other.function));
    let mut args = args.clone();
    args.entries.insert(0, Entry::certain(receiver.clone()));
    call_best(machine, &found, receiver, &args)
}

/// A record's accessors, and those that an annotation may have made.
fn call_accessor(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    instance: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let V::Object(id) = instance.kind else {
        return None;
    };
    let has = |field: &str| {
        machine.heap[id]
            .fields
            .get(field)
            .map(|field| field.val.clone())
    };
    let field = ["get", "set", "is"]
        .iter()
        .find_map(|start| name.strip_prefix(start))
        .map(super::engine_name);
    match (
        has(name),
        field.as_deref().and_then(has),
        args.entries.len(),
    ) {
        (Some(own), _, 0) if !dialect.habits().has_delegates => Some(machine.settle(&own)),
        (Some(function), ..) => Some(machine.call(&function, None, args)),
        (None, Some(own), 0) => Some(machine.settle(&own)),
        (None, Some(_), 1) if starts_with_word(name, "set") => {
            machine.set_member(
                instance,
                &Val::string(field?, &args.callee_span),
                &args.entries[0].val,
            );
            Some(instance.clone())
        }
        _ => None,
    }
}

pub fn call_own(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    let instance = instance_of(machine, receiver);
    let class = class_of(machine, &instance)?;
    call_best(
        machine,
        &overloads(&family(machine, &class), name, false),
        &instance,
        args,
    )
}

pub fn call_method(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    // What a callback declares is declared whichever value it is given.
    if matches!(name, "Apply" | "apply" | "applyValue")
        && class_of(machine, receiver).is_none()
        && args.entries.len() == 1
        && !matches!(receiver.kind, V::Function(_))
        && matches!(args.entries[0].val.kind, V::Function(_))
    {
        return Some(intrinsics::call(machine, Intrinsic::Apply, receiver, args));
    }
    if matches!(receiver.kind, V::Choice(_)) {
        return None;
    }
    if let Some(result) = call_own(machine, receiver, name, args) {
        return Some(result);
    }
    if literals::is_untyped(machine, receiver) && !maps::is_map(machine, receiver) {
        return Some(
            machine.note_unfollowed("a method of a `new()` whose type is not known", &args.span),
        );
    }
    let known = dialect
        .call_method(machine, receiver, name, args)
        .or_else(|| texts::call(machine, dialect, receiver, name, args))
        .or_else(|| maps::call(machine, dialect, receiver, name, args))
        .or_else(|| lists::call(machine, dialect, receiver, name, args))
        .or_else(|| call_extension(machine, dialect, receiver, name, args));
    if known.is_some() || receiver.is_opaque() || receiver.is_nullish() {
        return known;
    }
    if let Some(class) = class_of(machine, receiver) {
        if let Some(result) = call_accessor(machine, dialect, receiver, name, args) {
            return Some(result);
        }
        if let Some(function) = static_member(machine, &family(machine, &class), name, &args.span) {
            return Some(machine.call(&function, None, args));
        }
        if foreign_base(&class).is_some() || matches!(receiver.kind, V::Class(_)) {
            return None;
        }
    }
    Some(call_unfollowed(machine, receiver, name, args))
}

/// A method of the library that is not worked out. One that is not named as a question may change its receiver.
fn call_unfollowed(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Val {
    const QUESTIONS: &str = "To to Get get Is is As as Has has Contains contains Equals equals Index index Count count Sum Min Max \
        min max Order Group Zip Join Aggregate Except Intersect Union Distinct Single Last First Find find collect reduce sorted hashCode";
    let is_resource = matches!(receiver.kind, V::Object(id) if machine.heap[id].resource.is_some());
    let mut all = args.clone();
    all.entries
        .insert(0, Entry::certain(instance_of(machine, receiver)));
    // A provider's resource has a few methods that declare others.
    if let Some(class) = super::hidden(machine, receiver, super::REFLECTED) {
        if !starts_with_word(name, "getResource getClassLoader") {
            return machine.note_unfollowed("reflection", &args.span);
        }
        let loader = machine.derive("loader", [], &class.span);
        return machine.call_method(&loader, name, args);
    }
    let package = if is_resource {
        "a resource's methods"
    } else {
        super::super::STANDARD
    };
    machine.call_unknown(
        &Val::external(package, [name], &args.callee_span),
        &all,
        !starts_with_word(name, QUESTIONS),
    )
}
