//! Finds what a name means: in the types and namespaces around it, through the usings, and outside the program.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::hierarchy;
use crate::catalog::Query;
use crate::eval::{Class, External, Machine, V, Val};
use crate::ir::{Module, PULUMI_SDK, Using};
use crate::lang::sdk_reach::{lists, starts_with_word};
use crate::lang::typed::classes::facts::{self, Lookup};
use crate::lang::typed::classes::{Dialect, Outside, STANDARD, joined, last_step};
use crate::lang::typed::companions::export;
use crate::lang::typed::sdk::{is_provider, type_name};
use crate::schema::Missing;
use crate::source::Span;

/// The package of a namespace that may still lead to the program's own types.
const NAMESPACE: &str = "a namespace";
/// Of one type in one file.
pub const MAX_PARTS: usize = 16;

pub fn note_unfollowed(machine: &mut Machine<'_>, module: &Module) {
    for (what, at) in facts::of_module(module)
        .iter()
        .flat_map(|facts| &facts.unfollowed)
    {
        machine.note_unfollowed(what, &module.file.span(*at));
    }
}

pub fn load(machine: &mut Machine<'_>, file: &Path) -> Option<(Val, Arc<Module>)> {
    let id = machine.load(file)?;
    let module = Arc::clone(&machine.modules[id].module);
    note_unfollowed(machine, &module);
    Some((Val::new(V::Module(id), &module.file.start()), module))
}

/// The files that declare a type, or a part of it.
pub fn declaring(machine: &mut Machine<'_>, qualified: &str) -> Vec<(Val, Arc<Module>)> {
    let (assembly, own) = (machine.assembly(), Arc::clone(machine.module()));
    let declares = |module: &Module| {
        facts::of_module(module).is_some_and(|facts| facts.declared.contains_key(qualified))
    };
    let mut found = Vec::new();
    for file in assembly
        .declaring
        .get(last_step(qualified))
        .into_iter()
        .flatten()
    {
        found.extend(load(machine, file).filter(|(_, module)| declares(module)));
    }
    // Such as a test, which is no part of the project that it sees.
    if found.is_empty() && declares(&own) {
        found.extend(load(machine, &own.file.path));
    }
    found
}

/// The declarations of a type, none of which has run its static code.
pub fn parts(machine: &mut Machine<'_>, qualified: &str, span: &Span) -> Vec<Val> {
    let mut parts = Vec::new();
    for (holder, module) in declaring(machine, qualified) {
        let Some(facts) = facts::of_module(&module) else {
            continue;
        };
        for range in facts
            .declared
            .get(qualified)
            .into_iter()
            .flatten()
            .take(MAX_PARTS)
        {
            parts.extend(
                facts
                    .types
                    .get(range)
                    .and_then(|own| export(machine, &holder, &own.export.as_str().into(), span)),
            );
        }
    }
    parts
}

fn own_type(machine: &mut Machine<'_>, qualified: &str, span: &Span) -> Option<Val> {
    let parts = parts(machine, qualified, span);
    let is_partial = |part: &Val| matches!(&part.kind, V::Class(class) if facts::of_class(class).is_some_and(|facts| facts.is_partial));
    if parts.len() > 1 && !parts.iter().all(is_partial) {
        return Some(machine.note_unfollowed("two types of one name", span));
    }
    Some(Val::new(parts.into_iter().next()?.kind, span))
}

fn outside(dialect: &dyn Dialect, dotted: &str, span: &Span) -> Option<Val> {
    let steps: Vec<&str> = dotted.split('.').collect();
    match dialect.outside(&steps) {
        Outside::Namespace => Some(Val::external(NAMESPACE, steps, span)),
        Outside::Package(package, count) => Some(Val::external(
            &package,
            steps[count..].iter().copied(),
            span,
        )),
        Outside::Other => None,
    }
}

fn in_program(machine: &mut Machine<'_>, dotted: &str, span: &Span) -> Option<Val> {
    own_type(machine, dotted, span).or_else(|| {
        machine
            .assembly()
            .namespaces
            .contains(dotted)
            .then(|| Val::external(NAMESPACE, dotted.split('.'), span))
    })
}

fn absolute(machine: &mut Machine<'_>, dialect: &dyn Dialect, dotted: &str, span: &Span) -> Val {
    in_program(machine, dotted, span)
        .or_else(|| outside(dialect, dotted, span))
        .unwrap_or_else(|| {
            Val::external(
                dotted.split('.').next().unwrap_or(dotted),
                dotted.split('.').skip(1),
                span,
            )
        })
}

pub fn member_of_namespace(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    holder: &External,
    name: &str,
    span: &Span,
) -> Option<Val> {
    (&*holder.package == NAMESPACE).then(|| {
        let found = absolute(machine, dialect, &joined(&holder.dotted(), name), span);
        started(machine, dialect, found)
    })
}

fn started(machine: &mut Machine<'_>, dialect: &dyn Dialect, found: Val) -> Val {
    match &found.kind {
        V::Class(class) => hierarchy::start(machine, dialect, class),
        // Even a constant of another package may change with its version.
        V::External(other) if &*other.package != NAMESPACE => {
            machine.note_package(other, &found.span)
        }
        _ => {}
    }
    found
}

pub fn find(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    lookup: Lookup,
    scope: &str,
    name: &str,
    span: &Span,
) -> Val {
    let found = match lookup {
        Lookup::Exact => own_type(machine, name, span).unwrap_or(Val::undefined(span)),
        Lookup::Type => unstarted_type(machine, dialect, scope, name, span),
        Lookup::Holder => {
            static_holder(machine, dialect, scope, name, span).unwrap_or(Val::undefined(span))
        }
        Lookup::Value => match (
            visible(machine, dialect, scope, name, span),
            static_holder(machine, dialect, scope, name, span),
        ) {
            (Some(found), _) => found,
            (None, Some(holder))
                if matches!(holder.kind, V::Class(_)) || is_imported_by_name(machine, name) =>
            {
                machine.member(&holder, &Val::string(name, span), span)
            }
            (None, _) => unqualified(machine, dialect, scope, name, false, span),
        },
    };
    started(machine, dialect, found)
}

/// `dotted` is as it is written in `scope`.
pub fn unstarted_type(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    scope: &str,
    dotted: &str,
    span: &Span,
) -> Val {
    let mut steps = dotted.split('.');
    let first = steps.next().unwrap_or(dotted);
    let mut found = visible(machine, dialect, scope, first, span)
        .unwrap_or_else(|| unqualified(machine, dialect, scope, first, first == dotted, span));
    for step in steps {
        found = match &found.kind {
            V::Class(class) => nested_type(machine, class, step, span)
                .unwrap_or_else(|| machine.derive(step, [&found], span)),
            V::External(holder) if &*holder.package == NAMESPACE => {
                absolute(machine, dialect, &joined(&holder.dotted(), step), span)
            }
            _ => machine.field(&found, step),
        };
    }
    found
}

pub fn nested_type(
    machine: &mut Machine<'_>,
    class: &Rc<Class>,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let qualified = joined(&facts::of_class(class)?.qualified, name);
    machine.on_behalf_of(&class.module, |machine| own_type(machine, &qualified, span))
}

fn usings(machine: &Machine<'_>) -> Vec<Using> {
    let own = facts::of_module(machine.module()).map_or(&[][..], |facts| &facts.usings);
    [own, &machine.assembly().usings].concat()
}

fn is_imported_by_name(machine: &Machine<'_>, wanted: &str) -> bool {
    usings(machine)
        .iter()
        .any(|using| matches!(using, Using::Member { name, .. } if name == wanted))
}

/// The scope and those around it, innermost first, and last the root.
fn around(scope: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(scope), |inner| {
        (!inner.is_empty()).then(|| inner.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
}

/// A using may be written from inside a namespace.
fn target(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    scope: &str,
    dotted: &str,
    span: &Span,
) -> Val {
    let is_rooted = outside(dialect, dotted, span).is_some() || !dialect.habits().nests_namespaces;
    let mut holders = around(scope).filter(|_| !is_rooted);
    holders
        .find_map(|holder| in_program(machine, &joined(holder, dotted), span))
        .unwrap_or_else(|| absolute(machine, dialect, dotted, span))
}

/// What the program declares, or gives a name to.
fn visible(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    scope: &str,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let (assembly, usings) = (machine.assembly(), usings(machine));
    let aliased = usings.iter().find_map(|using| match using {
        Using::Alias { name: own, target } if own == name => Some(target),
        _ => None,
    });
    let may_be_own = assembly.declaring.contains_key(name)
        || facts::of_module(machine.module())
            .is_some_and(|facts| facts.declared.keys().any(|own| last_step(own) == name));
    let nests = dialect.habits().nests_namespaces;
    for holder in around(scope) {
        let is_namespace = holder.is_empty() || assembly.namespaces.contains(holder);
        if is_namespace && let Some(aliased) = aliased {
            return Some(target(machine, dialect, scope, aliased, span));
        }
        let qualified = joined(holder, name);
        if may_be_own
            && let Some(found) = own_type(machine, &qualified, span)
                .or_else(|| hierarchy::inherited_type(machine, holder, name, span))
        {
            return Some(found);
        }
        if nests && !holder.is_empty() && assembly.namespaces.contains(&qualified) {
            return in_program(machine, &qualified, span);
        }
        if is_namespace && !nests {
            break;
        }
    }
    if assembly.namespaces.contains(name) {
        return in_program(machine, name, span);
    }
    for using in usings.iter().filter(|_| may_be_own) {
        let (Using::Namespace(holder) | Using::Members(holder) | Using::Member { holder, .. }) =
            using
        else {
            continue;
        };
        for outer in around(scope) {
            if let Some(found) = own_type(machine, &joined(&joined(outer, holder), name), span) {
                return Some(found);
            }
        }
    }
    outside(dialect, name, span)
}

/// Of the types around the place, and those whose members it imports.
fn static_holder(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    scope: &str,
    wanted: &str,
    span: &Span,
) -> Option<Val> {
    let mut holders: Vec<Val> = around(scope)
        .skip(1)
        .filter_map(|outer| own_type(machine, outer, span))
        .collect();
    for using in usings(machine) {
        match using {
            Using::Member { name, holder } if name == wanted => {
                return Some(target(machine, dialect, scope, &holder, span));
            }
            Using::Members(holder) => holders.push(target(machine, dialect, scope, &holder, span)),
            _ => {}
        }
    }
    let mut others = Vec::new();
    for holder in holders {
        let holder = started(machine, dialect, holder);
        match &holder.kind {
            V::Class(class) if hierarchy::has_member(machine, class, wanted) => {
                return Some(holder);
            }
            V::Class(_) => {}
            _ => others.push(holder),
        }
    }
    others.pop().filter(|_| others.is_empty())
}

/// A name that only a package can have. A provider's table tells which of its namespaces has a class.
fn unqualified(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    scope: &str,
    name: &str,
    is_type: bool,
    span: &Span,
) -> Val {
    let habits = dialect.habits();
    let (mut providers, mut others) = (Vec::new(), Vec::new());
    for using in usings(machine) {
        let (Using::Namespace(namespace) | Using::Members(namespace)) = using else {
            continue;
        };
        match target(machine, dialect, scope, &namespace, span).kind {
            V::External(external) if is_provider(&external) => providers.push(external),
            V::External(external)
                if ![NAMESPACE, STANDARD, PULUMI_SDK].contains(&&*external.package) =>
            {
                others.push(namespace)
            }
            _ => {}
        }
    }
    let inside = |namespace: &External| {
        Val::external(
            &namespace.package,
            namespace.path.iter().map(|step| &**step).chain([name]),
            span,
        )
    };
    let is_data = name.ends_with("Args")
        || name.ends_with("Functions")
        || (!is_type && starts_with_word(name, "Get List") && name != "List");
    let mut without_table = Vec::new();
    for namespace in providers.iter().filter(|_| {
        !is_data && !lists("Output Input InputList InputMap Deployment Config", name)
            || name == "Deployment" && is_type
    }) {
        let class = inside(namespace);
        let V::External(external) = &class.kind else {
            continue;
        };
        let Some(name) = type_name(habits.platform, external) else {
            continue;
        };
        match machine.request.loader.catalog.find(&Query {
            name: &name,
            folder: span.file.folder(),
            version: None,
        }) {
            Ok(_) => return class,
            Err(Missing::Type { .. })
                if external.dotted() != "Provider" && !is_of_api_version(namespace) => {}
            Err(_) => without_table.push(class),
        }
    }
    if lists(habits.core_types, name) {
        return Val::external(PULUMI_SDK, [name], span);
    }
    if lists(habits.standard_types, name) || name.ends_with("Exception") {
        return Val::external(STANDARD, [name], span);
    }
    if let [only] = &without_table[..]
        && is_type
        && others.is_empty()
    {
        return only.clone();
    }
    if let Some(first) = providers.iter().min_by_key(|namespace| &namespace.package)
        && is_data
    {
        return Val::external(&first.package, [name], span);
    }
    // Another using may give the name another meaning.
    others.extend(without_table.iter().filter_map(|class| match &class.kind {
        V::External(class) if is_type => Some(format!("{}.{}", class.package, class.dotted())),
        _ => None,
    }));
    others.sort();
    Val::external(name, [others.join(" ")], span)
}

/// Such as `V20210301`. A table has only each type's default version.
fn is_of_api_version(namespace: &External) -> bool {
    namespace
        .path
        .last()
        .is_some_and(|last| last.to_lowercase().starts_with("v20"))
}

/// Whether nothing at all is known of a name.
pub fn is_unresolved(found: &Val, name: &str) -> bool {
    matches!(&found.kind, V::External(external) if &*external.package == name)
}
