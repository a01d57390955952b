//! The result of a data source, which a plan leaves unknown while something that it waits for has a change pending.

use std::collections::BTreeSet;

use super::folder::Folder;
use super::{meta, named_files, unknowns};
use crate::eval::{Args, Goal, Machine, V, Val, resources};
use crate::model::{Origin, Scalar, Source, Symbol, Unknown};
use crate::source::Span;

/// The arguments keep what they are given. Every other attribute is computed.
pub fn read(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let span = &args.span;
    let [name, token, provider, arguments, named, has_conditions] =
        [0, 1, 2, 3, 4, 5].map(|index| machine.arg(args, index));
    if !matches!(machine.request.goal, Goal::Resources) {
        let unknown = (machine.symbol(&name), machine.symbol(&arguments));
        return Some(Val::unknown(unknown, Origin::DataSource, span));
    }
    let arguments = meta::overridable(machine, name.as_str()?, arguments);
    let mut names = BTreeSet::new();
    for name in machine.known_items(&named)? {
        names.insert(name.as_str()?.to_string());
    }
    // One that checks a condition waits for all that it depends on, at any remove.
    if matches!(has_conditions.kind, V::Scalar(Scalar::Bool(true))) {
        let folder = machine.context::<Folder>()?;
        names.extend(folder.all_dependencies(name.as_str()?));
        machine.spend(names.len());
    }
    let awaited = awaited(machine, &names, span);
    let settings = meta::settings_of(machine, provider.as_str()?, span);
    let settings = settings.map(|settings| Symbol::of(machine.symbol(&settings)));
    let asked = unknowns::from_all_of(machine, "data", &[token, arguments.clone()], span);
    let files = named_files::symbols(machine, &arguments);
    let symbol = Symbol::strict((machine.symbol(&asked), settings, files, awaited));

    let id = machine.new_object_id();
    for (key, field) in machine.written_fields(&arguments) {
        if !field.val.is_nullish() {
            let given = as_given(machine, &field.val);
            machine.set_field(id, &key, &field.key_span, given);
        }
    }
    let origin = Origin::DataSource;
    machine.heap.set_rest(id, Some(Unknown { symbol, origin }));
    Some(Val::new(V::Object(id), span))
}

/// A provider may add to a map, and reorder a list.
fn as_given(machine: &mut Machine<'_>, val: &Val) -> Val {
    let origin = Origin::DataSource;
    match val.kind {
        V::Object(id) if machine.is_dictionary(val) && machine.heap[id].rest.is_none() => {
            let (copy, symbol) = (machine.copy_object(id), Symbol::of(machine.symbol(val)));
            machine
                .heap
                .set_rest(copy, Some(Unknown { symbol, origin }));
            Val::new(V::Object(copy), &val.span)
        }
        V::Object(_) | V::List(_) => machine.derive("given", [val], &val.span),
        _ => val.clone(),
    }
}

/// Stands for every instance of the resources and module calls among `names`.
fn awaited(machine: &mut Machine<'_>, names: &BTreeSet<String>, span: &Span) -> Vec<Symbol> {
    let mut awaited = Vec::new();
    for name in names {
        let root = name.split('.').next().unwrap_or_default();
        if matches!(root, "var" | "local" | "data" | "ephemeral") {
            continue;
        }
        let Some(block) = machine.read_if_declared(name, span) else {
            continue;
        };
        for index in meta::instances_in(machine, &block) {
            let target = resources::resource_symbol(machine, index).as_target();
            awaited.push(Symbol::of_source(Source::Awaited(target), "awaited"));
        }
    }
    awaited
}
